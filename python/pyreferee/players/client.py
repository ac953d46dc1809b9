"""The player's side of the protocol, on standard input and output."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn, Protocol

from ..errors import explain
from ..moves import encode
from ..streams import take_standard_streams
from .tracker import Message, Tracker


class Player(Protocol):
    """What differs between a function bot and an opponent."""

    tracker: Tracker

    def start(self, start: Message) -> None:
        """Begins a game."""

    def choose(self, turn: Message) -> Message:
        """The answer's `move`, and any `info`; or another `type` of answer."""


def play(create: Callable[[Message], Player]) -> None:
    """Plays one match as the player that `create` makes from the welcome."""
    incoming, outgoing = take_standard_streams()

    def send(message: Message) -> None:
        try:
            outgoing.write(encode(message).encode() + b"\n")
            outgoing.flush()
        except OSError:
            fail("the referee has closed the connection")

    player = None
    with reporting_errors():
        for line in incoming:
            message = json.loads(line.decode())
            kind = message["type"]
            if kind == "turn" and player is not None:
                answer = player.choose(message)
                send({"type": "move", "id": message["id"], **answer})
                player.tracker.expect(message, answer.get("move"))
            elif kind == "start" and player is not None:
                player.start(message)
            elif kind == "welcome" and player is None:
                # No clock runs before the hello, so all the loading is done first.
                player = create(message)
                send({"type": "hello", "protocol": 1})
            elif kind in ("error", "notice"):
                say(f"referee: {message['message']}")
            elif kind == "bye":
                return


@contextlib.contextmanager
def reporting_errors() -> Iterator[None]:
    """Ends the process if the rules raise, or cannot be used."""
    try:
        yield
    except Exception as error:
        # The referee quotes a player's last line, so the sentence goes after any traceback.
        sentence, _, details = explain(error).partition("\n")
        fail(f"{details}\n{sentence}".lstrip("\n"))


def say(text: str) -> None:
    """Prints for the person who runs the player, wherever a bot has pointed `sys.stderr`."""
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
        print(text, file=sys.__stderr__, flush=True)


def fail(text: str) -> NoReturn:
    """Exits with `text` as the last thing printed. No thread or exit handler can outlast it."""
    say(text)
    os._exit(1)
