"""The players' labels: what `to_move` returns."""

from __future__ import annotations

import enum
import random
from collections.abc import Iterator
from typing import Any

from .errors import Problem, short
from .rules import Rules

# How far to play in search of the second label.
GAMES = 20
LONGEST_GAME = 500


class Labels:
    """The labels of a game, in the order of play, beginning with the one that moves first."""

    def __init__(self, rules: Rules) -> None:
        self.game = rules.game
        players = getattr(self.game, "players", None)
        self.are_listed = players is not None
        movers = _movers(rules)
        if players is None:
            self.values = _first_two(movers)
        else:
            self.values = _listed(players() if callable(players) else players)
            first = self._index(next(movers, self.values[0]))
            self.values = self.values[first:] + self.values[:first]
        self.texts = [_text(label) for label in self.values]
        if len(set(self.texts)) < len(self.texts):
            raise Problem(f"the players {short(self.values)} must each have a different label")

    def mover(self, state: Any) -> int:
        """The index of the label that moves in `state`."""
        return self._index(self.game.to_move(state))

    def _index(self, label: Any) -> int:
        if label in self.values:
            return self.values.index(label)
        if self.are_listed:
            raise Problem(
                f"to_move() gave {short(label)}, which is not in `players`, {short(self.values)}"
            )
        raise Problem(
            f"to_move() gave a third label, {short(label)}: with more than two players, list "
            f"them all in the class, as in players = {short([*self.values, label])}"
        )


def _text(label: Any) -> str:
    if isinstance(label, enum.Enum):
        return label.name
    text = str(label)
    if " at 0x" in text:
        raise Problem(f'the label {text} has no name to show: use text such as "X", or a number')
    return text


def _listed(players: Any) -> list[Any]:
    if not hasattr(players, "__iter__"):
        raise Problem(f'`players` is {short(players)}: it must list the labels, as in ["X", "O"]')
    labels = sorted(players, key=_text) if isinstance(players, (set, frozenset)) else list(players)
    if not 2 <= len(labels) <= 9:
        raise Problem(f"`players` is {short(labels)}, and a game must have 2 to 9 players")
    return labels


def _first_two(movers: Iterator[Any]) -> list[Any]:
    labels = []
    for label in movers:
        if label not in labels:
            labels.append(label)
        if len(labels) == 2:
            return labels
    raise Problem(
        f"to_move() gave only {short(labels[0])} in {GAMES} random games: make result() pass the "
        'turn on, or list the labels in the class, as in players = ["X", "O"]'
        if labels
        else "the game is over before anybody moves: see `initial` and terminal_test()"
    )


def _movers(rules: Rules) -> Iterator[Any]:
    """The label of each move in some random games."""
    generator = random.Random(0)
    faults = []
    for _ in range(GAMES):
        try:
            yield from _movers_of_a_game(rules, generator)
        except Exception as fault:  # Another game may get round it.
            faults.append(fault)
    if faults:
        raise faults[0]


def _movers_of_a_game(rules: Rules, generator: random.Random) -> Iterator[Any]:
    state, follows_roll = rules.game.initial, False
    for _ in range(LONGEST_GAME):
        if rules.game.terminal_test(state):
            return
        # The label is given before the moves are checked, which may never be needed.
        if not rules.is_roll(state, follows_roll):
            yield rules.game.to_move(state)
        position = rules.position(state, follows_roll)
        state = rules.next_state(position, position.random_choice(generator))
        follows_roll = position.probabilities is not None
