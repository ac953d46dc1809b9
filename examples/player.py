"""A player for referee. Write your strategy in `choose_move`; the rest can stay as it is.

    referee run --player "cmd:python3 player.py"       the referee starts it
    python3 player.py HOST PORT [KEY] [--again]        it joins a referee that is running

With --again it joins again after each match. Print whatever you like: it talks over a socket.
"""

import contextlib
import json
import os
import random
import socket
import sys
import time
import traceback
from typing import Any

NAME = "python-starter"


def choose_move(turn: dict[str, Any], rules: dict[str, Any]) -> list[int]:
    """Returns one of turn["legal"]: [row, col] from 0, or [pile, take] in Nim.

    turn["board"] is like ["1..", ".2.", "..."], where your marks are the digit turn["seat"].
    rules["line"] marks in a line win. Nim has turn["piles"] in place of a board.
    In a teacher's own game a move may be any JSON, and turn["history"] has the moves so far.
    """
    move: list[int] = random.choice(turn["legal"])
    return move


def connect(host: str, port: int) -> socket.socket:
    """Opens a connection that fails within 20 seconds if the network dies."""
    connection = socket.create_connection((host, port), timeout=5)
    connection.settimeout(None)  # A turn may be long in coming, so rely on TCP keep-alive.
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    seconds = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2}
    options = {**seconds, "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 15_000, "TCP_NODELAY": 1}
    for name, value in options.items():
        with contextlib.suppress(AttributeError, OSError):  # Each system lacks some options.
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return connection


def play_match(host: str, port: int, key: str) -> None:
    """Takes the seat, and answers every turn until the referee says bye."""
    with connect(host, port) as connection:

        def send(message: dict[str, Any]) -> None:
            connection.sendall(json.dumps(message).encode() + b"\n")

        send({"type": "hello", "protocol": 1, "name": NAME, "key": key or None})
        rules = {}
        for line in connection.makefile(encoding="utf-8"):
            message = json.loads(line)
            if message["type"] == "welcome":
                rules = message["rules"]
            elif message["type"] == "start":
                random.seed(message.get("seed"))  # The referee's --seed then repeats the game.
            elif message["type"] == "turn":
                try:
                    move = choose_move(message, rules)
                except OSError:  # This is a bug, but `main` would mistake it for a network error.
                    sys.exit(traceback.format_exc())
                send({"type": "move", "id": message["id"], "move": move})
            elif message["type"] in ("error", "notice"):
                print("referee:", message["message"], file=sys.stderr)
                # With no key, our own dead connection may hold the seat, so a retry can work.
                if message["code"] == "bad_key" or (message["code"] == "seat_taken" and key):
                    sys.exit(1)
            elif message["type"] == "bye":
                return
    raise ConnectionError("the referee closed the connection")


def main() -> None:
    """Reads the address from the command-line arguments, or else from environment variables."""
    given = iter(word for word in sys.argv[1:] if word != "--again")
    host = next(given, os.environ.get("REFEREE_HOST", "127.0.0.1"))
    port = next(given, os.environ.get("REFEREE_PORT", "7401"))
    key = next(given, os.environ.get("REFEREE_KEY", ""))
    if host.count(":") == 1 or not port.isdigit():
        sys.exit("usage: python3 player.py HOST PORT [KEY] [--again]")
    while True:
        try:
            play_match(host, int(port), key)
            if "--again" not in sys.argv:
                return
        except OSError as error:
            print(f"no match at {host}:{port}: {error}", file=sys.stderr)
            if "--again" not in sys.argv:
                sys.exit(1)
            time.sleep(1)


if __name__ == "__main__":
    main()
