"""A Gomocup engine that keeps its own board and dies of any breach of the protocol.

It plays the first empty cell, and writes what it is told to engine.txt and its seed to seeds.txt.
Arguments add habits.
"""

import os
import sys
import threading
import time

habits = set(sys.argv[1:])
board, size, limit, spoke = {}, 0, None, None
tidying = threading.Event()


def tidy_up():
    """A second thread, which stays busy for a while after each move."""
    while tidying.wait():
        sum(range(300_000))
        tidying.clear()


def say(line):
    sys.stdout.write(line + ("\r" if "cr" in habits else "\r\n"))
    sys.stdout.flush()


def place(text, owner):
    x, y = map(int, text.split(",")[:2])
    assert 0 <= x < size and 0 <= y < size and (x, y) not in board, text
    board[x, y] = owner


def move():
    global spoke
    assert limit is not None
    assert not tidying.is_set() or time.monotonic() - spoke >= 0.05, "asked too soon"
    say("MESSAGE 0,0")
    say("MESSAGE 1,1")
    say("debug 2,2")
    say("ERROR only a grumble")
    free = next(f"{x},{y}" for y in range(size) for x in range(size) if (x, y) not in board)
    if "stray" in habits:
        say("thinking hard")
    if "nonsense" in habits:
        say("H8")
    elif "illegal" in habits:
        say("-1,99")
    elif "crash" in habits:
        sys.exit(3)
    elif "suggest" in habits:
        say(f"SUGGEST {free}")
    elif "silent" not in habits:
        place(free, 1)
        if "drowsy" in habits:
            spoke = time.monotonic()
            tidying.set()
        say(free)


if "drowsy" in habits:
    threading.Thread(target=tidy_up, daemon=True).start()
if "slow" in habits:
    time.sleep(3)
say("a banner")
with open("seeds.txt", "a") as seeds:
    print(os.environ["REFEREE_PLAYER_SEED"], file=seeds)
with open("engine.txt", "ab", buffering=0) as told:
    for raw in sys.stdin.buffer:
        assert raw.endswith(b"\r\n")
        told.write(raw)
        command, _, rest = raw.decode().strip().partition(" ")
        assert size or command in ("START", "END"), "START must come first"
        if command == "START" and "book" in habits and not os.path.exists("book.txt"):
            say("ERROR no book.txt")
        elif command == "START":
            size = int(rest)
            say("OK" if size >= 10 else "ERROR too small")
        elif command == "RESTART" and "no-restart" not in habits:
            board.clear()
            say("ok")
        elif rest.startswith("max_memory") and "table" in habits:
            until = time.process_time() + 0.2
            while time.process_time() < until:
                pass
            told.write(b"the table is filled")
        elif command == "INFO":
            limit = rest if rest.startswith("timeout_turn") else limit
        elif command in ("BEGIN", "BOARD"):
            assert not board
            if command == "BEGIN":
                move()
        elif command == "TURN":
            place(rest, 2)
            move()
        elif command[0].isdigit():
            place(command, int(command[-1]))
        elif command == "DONE":
            assert list(board.values())[::-1] == ([2, 1] * size * size)[: len(board)]
            move()
        elif command == "PLAY":
            place(rest, 1)
            say(rest)
        elif command == "END":
            break
        else:
            say("UNKNOWN")
