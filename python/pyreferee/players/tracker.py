"""Keeps a player's own copy of the game in step with the referee's."""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any

from ..errors import OUR_FOLDER, Problem, short
from ..loading.load import load
from ..moves import encode
from ..rules import Position, Rules

Message = dict[str, Any]

OUR_GAMES = os.path.normpath(os.path.join(OUR_FOLDER, os.pardir, "games"))


class Tracker:
    """Loads the rules that a welcome describes, and finds the position of each turn."""

    def __init__(self, source: str | None, welcome: Message) -> None:
        described = welcome["rules"]
        self.is_hosted = described.get("hash") is not None
        self.rules = _hosted(source, described) if self.is_hosted else _ours(described)
        self.history: list[Any] = []
        self.start = self.latest = self.rules.start()

    def position(self, turn: Message) -> Position:
        """The position in which `turn` asks for a move."""
        if not self.is_hosted:
            return self.rules.position(self.rules.game.state_of(turn), follows_roll=False)
        history = turn.get("history") or []
        known, position = len(self.history), self.latest
        if history[:known] != self.history:
            known, position = 0, self.start
        for event in history[known:]:
            position = self.rules.after(position, _index(position, event))
        self.history, self.latest = history, position
        if list(map(_as_in_python, turn["legal"])) != position.options:
            ours = json.loads(position.options_json)
            # Moves that come from a set may be in another order in each process.
            if sorted(map(encode, ours)) != sorted(map(encode, turn["legal"])):
                raise _another_position(f"its moves are {short(ours)}, not {short(turn['legal'])}")
        return position

    def expect(self, turn: Message, move: Any) -> None:
        """Plays our own `move` now, while the others think, and not on the next turn's clock."""
        if self.is_hosted and self.history == turn.get("history"):
            # If the move is illegal, or the rules fail, the referee finds that out too.
            with contextlib.suppress(Exception):
                move = json.loads(encode(move))
                self.latest = self.rules.after(self.latest, _index(self.latest, move))
                self.history = [*self.history, move]


def _as_in_python(move: Any) -> Any:
    """The form that most rules give a move in, which saves comparing them as JSON."""
    return tuple(move) if type(move) is list else move


def _index(position: Position, event: Any) -> int:
    """Where a move or a roll from the history is among the options."""
    with contextlib.suppress(ValueError):
        return position.options.index(_as_in_python(event))
    options: list[Any] = json.loads(position.options_json)
    if event not in options:
        raise _another_position(f"{encode(event)} could not be played")
    return options.index(event)


def _another_position(detail: str) -> Problem:
    # `server/src/bot/diagnosis.rs` looks for the first words.
    return Problem(
        f"the rules gave another position here than at the referee ({detail}): if the bot changes "
        "nothing in the rules' module, try `referee check-game`"
    )


def _hosted(source: str | None, described: Message) -> Rules:
    name = described.get("file") or described["game"]
    if source is None:
        raise Problem(f"this match is played by {name}, which the player needs: add --rules {name}")
    rules = load(source, described.get("params") or {})
    if rules.hash != described["hash"]:
        raise Problem(
            f"{source} is not the {name} that the referee is playing: get the same version, with "
            "the files that it imports"
        )
    return rules


def _ours(described: Message) -> Rules:
    file = f"{described['game']}.py"
    if file not in os.listdir(OUR_GAMES):
        raise Problem(f"this version of the referee has no game called {described['game']}")
    return load(os.path.join(OUR_GAMES, file), described, skip_unknown=True)
