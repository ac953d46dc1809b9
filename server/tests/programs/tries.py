"""A player that tries the Python in tries.json, and plays the first legal move.

That file maps a moment (start, turn or answered) to a list of pieces of code. Each piece's outcome
goes to stderr. The player speaks TCP, or stdio with --stdio.
"""

# ruff: noqa: S102 - running the test's code is this player's whole job

import json
import os
import socket
import sys

PRELUDE = "import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, threading, time"

with open("tries.json") as file:
    TRIES = json.load(file)
names = {}
exec(PRELUDE, names)


def attempt(moment):
    for number, code in enumerate(TRIES.get(moment, [])):
        try:
            exec(code, names)
            outcome = "worked"
        except (OSError, KeyError) as error:
            outcome = f"refused: {error!r}"
        print(f"{moment} {number} {outcome}", file=sys.stderr, flush=True)


def send(**message):
    out.write(json.dumps(message).encode() + b"\n")
    out.flush()


if "--stdio" in sys.argv:
    # A program can open these only if they are real pipes.
    lines, out = open("/dev/stdin", "rb"), open("/dev/stdout", "wb")  # noqa: SIM115
else:
    link = socket.create_connection((os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])))
    lines, out = link.makefile("rb"), link.makefile("wb")
attempt("start")
send(type="hello", protocol=1)
for line in lines:
    turn = names["turn"] = json.loads(line)
    if turn["type"] == "turn":
        attempt("turn")
        send(type="move", id=turn["id"], move=turn["legal"][0])
        attempt("answered")
os._exit(0)
