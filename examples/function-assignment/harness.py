"""The teacher's part of each bot: it speaks the protocol, and asks the student's agent.py to move.

It talks over a socket, so the student's code may print whatever it likes.
"""

import json
import os
import random
import socket
from typing import Any

import agent


def main() -> None:
    """Takes the seat, and answers every turn until the referee says bye."""
    address = (os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"]))
    with socket.create_connection(address) as connection:

        def send(message: dict[str, Any]) -> None:
            connection.sendall(json.dumps(message).encode() + b"\n")

        send({"type": "hello", "protocol": 1, "key": os.environ["REFEREE_KEY"] or None})
        for line in connection.makefile(encoding="utf-8"):
            message = json.loads(line)
            if message["type"] == "start":
                random.seed(message.get("seed"))  # The same seed then repeats the game.
            elif message["type"] == "turn":
                send({"type": "move", "id": message["id"], "move": agent.choose_move(message)})
            elif message["type"] == "bye":
                return


if __name__ == "__main__":
    main()
