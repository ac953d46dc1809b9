"""The player of docs/reference/lab.md. It plays its first legal move, with the mistakes that you ask for.

For a player to build on, see player.py.
"""

import argparse
import json
import os
import socket
import sys
from collections.abc import Iterator
from typing import Any


def line_by_line(connection: socket.socket) -> Iterator[bytes]:
    """Buffers what it reads until it has a newline, however many reads that takes."""
    pending = b""
    while received := connection.recv(4096):
        *lines, pending = (pending + received).split(b"\n")
        yield from lines


def read_by_read(connection: socket.socket) -> Iterator[bytes]:
    """The mistake: it expects every read to end where a line does."""
    while received := connection.recv(4096):
        yield from received.splitlines()


def play(connection: socket.socket, options: argparse.Namespace) -> None:
    """Takes the seat, and answers every turn until the referee says bye."""

    def send(**message: Any) -> None:
        text = json.dumps(message).encode()
        if options.two_writes:
            connection.sendall(text)
            connection.sendall(b"\n")
        else:
            connection.sendall(text + b"\n")

    send(type="hello", protocol=1, name="lab", key=os.environ.get("REFEREE_KEY"))
    for line in read_by_read(connection) if options.trust_reads else line_by_line(connection):
        try:
            message = json.loads(line)
        except ValueError:
            sys.exit(f"this is not a whole message: {line!r}")
        if message["type"] == "turn":
            send(type="move", id=message["id"], move=message["legal"][0])
        elif message["type"] == "bye":
            return
    sys.exit("the referee closed the connection before bye")


def main() -> None:
    """Connects to the port on the command line, or else to the one in REFEREE_PORT."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", nargs="?", type=int, default=os.environ.get("REFEREE_PORT", "7401"))
    parser.add_argument("--host", default=os.environ.get("REFEREE_HOST", "127.0.0.1"))
    parser.add_argument("--trust-reads", action="store_true", help="never wait for a newline")
    parser.add_argument("--two-writes", action="store_true", help="send the newline by itself")
    parser.add_argument("--no-delay", action="store_true", help="turn Nagle's algorithm off")
    options = parser.parse_args()
    try:
        with socket.create_connection((options.host, options.port)) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, options.no_delay)
            play(connection, options)
    except OSError as error:
        sys.exit(f"the connection failed: {error}")


if __name__ == "__main__":
    main()
