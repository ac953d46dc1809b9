"""Counts the rows from 1, and so reads past the end of the board."""

import json
import os
import socket


def free_column(board: list[str]) -> int:
    """The first column with room in the bottom row."""
    return board[6].index(".")


address = os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])
with socket.create_connection(address) as connection, connection.makefile("rw") as wire:
    print(json.dumps({"type": "hello", "protocol": 1}), file=wire, flush=True)
    for turn in map(json.loads, wire):
        if turn["type"] == "turn":
            answer = {"type": "move", "id": turn["id"], "move": [5, free_column(turn["board"])]}
            print(json.dumps(answer), file=wire, flush=True)
