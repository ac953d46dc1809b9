"""A game as a search sees it on one turn."""

from __future__ import annotations

import random
import time
from typing import Any

from ..labels import Labels
from ..loading.openspiel import OpenSpielRules
from ..moves import listed
from ..rules import Rules, no_move


class OutOfTime(Exception):
    """The search must answer with what it has."""


class Model:
    """The rules with few checks, since a search calls them so often, and the turn's limits."""

    def __init__(
        self, rules: Rules, labels: Labels, moves_left: float, deadline: float, seed: str
    ) -> None:
        self.rules = rules
        self.game = rules.game
        self.labels = labels
        # The game is a draw after this many more moves.
        self.moves_left = moves_left
        self.deadline = deadline
        self.random = random.Random(seed)
        self.draw = [1 / len(labels.values)] * len(labels.values)

    def check_time(self) -> None:
        """Raises OutOfTime once the deadline has passed."""
        if time.perf_counter() > self.deadline:
            raise OutOfTime

    def actions(self, state: Any) -> list[Any]:
        """A new list of the moves in a state that is not terminal."""
        moves = listed(self.game.actions(state), "actions")
        if not moves:
            raise no_move()
        return moves

    def chances(self, state: Any) -> tuple[list[Any], list[float]]:
        """The outcomes of a roll that can happen, and their weights."""
        pairs = [pair for pair in self.rules.weights(state) if pair[1] > 0]
        return [outcome for outcome, _ in pairs], [float(weight) for _, weight in pairs]

    def points(self, state: Any) -> list[float]:
        """Each label's share of one point in a terminal state.

        The referee asks only whose utility is highest, so the utilities' scale must not matter.
        """
        utilities = [self.rules.utility(state, label) for label in self.labels.values]
        best = max(utilities)
        return [1 / utilities.count(best) if utility == best else 0.0 for utility in utilities]

    def playout(self, state: Any, follows_roll: bool, moves_left: float) -> list[float]:
        """The points at the end of a game of random moves from `state`."""
        game, has_dice, fraction = self.game, self.rules.has_dice, self.random.random
        result, outcome = game.result, getattr(game, "outcome", None)
        if isinstance(self.rules, OpenSpielRules):
            # An OpenSpiel state holds its whole history, so it is copied once and not every move.
            state, result, outcome = state.clone(), _apply, _apply
        while not game.terminal_test(state):
            if moves_left <= 0:
                return self.draw
            self.check_time()
            follows_roll = has_dice and self.rules.is_roll(state, follows_roll)
            if follows_roll and outcome is not None:
                state = outcome(state, self.random.choices(*self.chances(state))[0])
            else:
                moves = self.actions(state)
                state = result(state, moves[int(fraction() * len(moves))])
                moves_left -= 1
        return self.points(state)


def _apply(state: Any, action: int) -> Any:
    state.apply_action(action)
    return state


class Choice:
    """What a search found. `score` runs from -100 for a sure loss to 100 for a sure win."""

    def __init__(self, move: Any) -> None:
        self.move = move
        self.info: dict[str, Any] = {}
        self.was_cut_short = False
