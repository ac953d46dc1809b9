"""A loaded game, and the one way in which everything here steps through it."""

from __future__ import annotations

import math
import random
from typing import Any

from . import moves
from .errors import Problem, short


class Position:
    """A state, and what can happen next in it.

    `options` are the legal moves or, if there are `probabilities`, the outcomes of a roll. There
    are none once the game is over. `options_json` is the same list as JSON text.
    """

    __slots__ = ("options", "options_json", "probabilities", "state")

    def __init__(
        self,
        state: Any,
        options: list[Any],
        options_json: str,
        probabilities: list[float] | None = None,
    ) -> None:
        self.state = state
        self.options = options
        self.options_json = options_json
        self.probabilities = probabilities

    def random_choice(self, generator: random.Random) -> int:
        """The index of a random option."""
        return generator.choices(range(len(self.options)), self.probabilities)[0]


class Rules:
    """The teacher's `game` object, with a check on everything that it returns."""

    def __init__(self, game: Any, name: str, params: dict[str, Any], digest: str) -> None:
        self.game = game
        self.name = name
        self.params = params
        self.hash = digest
        self.about: str | None = None
        # The files of the rules, by their names in a snapshot. The rules file is the first.
        self.files: dict[str, str] = {}
        self.sorts_moves = False
        self.has_dice = callable(getattr(game, "chances", None))
        self.has_estimate = callable(getattr(game, "estimate", None))

    def is_roll(self, state: Any, follows_roll: bool) -> bool:
        """Whether the dice come next in `state`, which is not terminal."""
        return self.has_dice and not follows_roll

    def weights(self, state: Any) -> list[tuple[Any, Any]]:
        """Each outcome of the roll in `state`, with its weight as the rules give it."""
        outcomes = moves.listed(self.game.chances(state), "chances")
        return [(outcome, self.game.probability(outcome)) for outcome in outcomes]

    def names(self, position: Position) -> list[str] | None:
        """What people call each option, if its JSON would not tell them."""
        return None

    def start(self) -> Position:
        """The position in which every game begins."""
        return self.position(self.game.initial, follows_roll=False)

    def next_state(self, position: Position, choice: int) -> Any:
        """The state that the option with the index `choice` leads to."""
        method = "result" if position.probabilities is None else "outcome"
        state = getattr(self.game, method)(position.state, position.options[choice])
        if state is None:
            raise Problem(f"{method}() returned None: it must return the new state")
        return state

    def after(self, position: Position, choice: int) -> Position:
        """The position that the option with the index `choice` leads to."""
        return self.position(self.next_state(position, choice), position.probabilities is not None)

    def position(self, state: Any, follows_roll: bool) -> Position:
        """Asks the rules what can happen in `state`."""
        if self.game.terminal_test(state):
            return Position(state, [], "[]")
        if self.is_roll(state, follows_roll):
            return self._roll(state)
        legal = moves.listed(self.game.actions(state), "actions")
        if not legal:
            raise no_move()
        if self.sorts_moves:
            legal = moves.in_order(legal, "actions")
        return Position(state, *moves.distinct(legal, "actions"))

    def _roll(self, state: Any) -> Position:
        outcomes = []
        totals: dict[Any, float] = {}
        for outcome, given in self.weights(state):
            weight = finite(given)
            if weight is None or weight < 0:
                raise Problem(
                    f"probability() gave {short(given)} for {short(outcome)}: it must give a "
                    "number, 0 or more"
                )
            if weight > 0:
                outcomes.append(outcome)
                value = moves.checked(outcome, "chances")
                totals[value] = totals.get(value, 0.0) + weight
        if not totals:
            raise Problem(
                "chances() gave no outcome with a probability above 0: there is a roll before "
                "every move, so give a single outcome where the dice do not matter"
            )
        whole = math.fsum(totals.values())
        probabilities = [weight / whole for weight in totals.values()]
        return Position(state, *moves.distinct(outcomes, "chances"), probabilities)

    def utility(self, state: Any, label: Any) -> float:
        """What the terminal `state` is worth to the player `label`."""
        given = self.game.utility(state, label)
        value = finite(given)
        if value is None:
            raise Problem(
                f"utility() gave {short(given)} for {short(label)}: it must give a finite number, "
                "such as 1 for a win, 0 for a draw and -1 for a loss"
            )
        return value

    def estimate(self, state: Any, label: Any) -> float:
        """The rules' guess at how good `state` is for the player `label`."""
        given = self.game.estimate(state, label)
        value = given if given in (math.inf, -math.inf) else finite(given)
        if value is None:
            raise Problem(
                f"estimate() gave {short(given)} for {short(label)}: it must give a number"
            )
        return float(value)


def no_move() -> Problem:
    """The error for a state in which the game can neither go on nor end."""
    return Problem(
        "actions() gave no move in a state that is not terminal: make terminal_test() true "
        'there, or give a move such as "pass"'
    )


def finite(value: Any) -> float | None:
    """`value` as a float, if it is a finite number of any type."""
    try:
        return float(value) if math.isfinite(value) else None
    except (TypeError, ValueError, OverflowError):
        return None
