"""A player with one fault, named by its argument. It speaks TCP, or stdio with --stdio.

Every process of it adds its id to the file `pids`, so that a test can see that none is left.
"""

import json
import os
import signal
import socket
import sys
import time

FAULT = sys.argv[1]


def note(name, text):
    with open(name, "a") as file:
        file.write(f"{text}\n")


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note("hanging", FAULT)
    time.sleep(1000)


def send(**message):
    out.write(json.dumps(message).encode() + b"\n")
    out.flush()


def answer(turn):
    send(type="move", id=turn["id"], move=turn["legal"][0])


def on_turn(turn):
    if FAULT == "crash" or (FAULT == "crash-once" and turn["game"] == 1):
        raise RuntimeError("the evaluation divided by zero")
    if FAULT == "crash-at-first-turn" and turn["id"] == 1 and turn["game"] <= 2:
        raise RuntimeError("the table was empty")
    if FAULT == "crash-later" and turn["game"] >= 3:
        raise RuntimeError("the opening book ran out")
    if FAULT == "orphan":
        if os.fork() == 0:
            note("pids", os.getpid())
            hang()
        time.sleep(0.1)
        os._exit(3)
    if FAULT.startswith("detach-and-"):
        done, detached = os.pipe()
        if os.fork() == 0:
            os.setsid()
            note("pids", os.getpid())
            os.write(detached, b".")
            time.sleep(1000)
        os.read(done, 1)
        os.kill(os.getppid(), signal.SIGKILL if "kill" in FAULT else signal.SIGSTOP)
        hang()
    if FAULT == "kill-agent":
        os.kill(os.getppid(), signal.SIGKILL)
        hang()
    if FAULT == "hang" or (FAULT == "hang-once" and turn["game"] == 1):
        hang()
    if FAULT == "hang-later" and turn["game"] == 3:
        hang()
    if FAULT == "hang-midgame" and turn["ply"] >= 2:
        hang()
    while FAULT == "spin":
        pass
    while FAULT == "wait-for-go" and not os.path.exists("go"):
        note("hanging", FAULT)
        time.sleep(0.05)
    if FAULT == "illegal":
        return send(type="move", id=turn["id"], move=[9, 9])
    if FAULT == "chatty":
        print(f"thinking about turn {turn['id']}", file=sys.stderr, flush=True)
    if FAULT == "flood-stderr":
        sys.stderr.write(("x" * 999 + "\n") * 10_000 + "y" * 10_000_000)
    while FAULT == "endless-line":
        out.write(b"x" * 1_000_000)
    while FAULT == "flood-blank-lines":
        out.write(b"\n" * 100_000)
    while FAULT == "drip":
        out.write(b" ")
        out.flush()
        time.sleep(0.1)
    return answer(turn)


note("pids", os.getpid())
note("seeds", os.environ["REFEREE_PLAYER_SEED"])
if FAULT == "dead-on-arrival":
    sys.exit("no module named numpy")
if FAULT == "slow-start":
    time.sleep(5)
if "--stdio" in sys.argv:
    lines, out = sys.stdin.buffer, sys.stdout.buffer
else:
    link = socket.create_connection((os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])))
    lines, out = link.makefile("rb"), link.makefile("wb")
send(type="hello", protocol=2 if FAULT == "wrong-protocol" else 1)
if FAULT == "deaf":
    hang()
for line in lines:
    message = json.loads(line)
    if message["type"] == "turn":
        on_turn(message)
    if message["type"] == "bye":
        note("byes", json.dumps(message))
        break
if FAULT == "save-slowly":
    time.sleep(1.5)
    note("saved", "all of it")
