"""Steps through a game slowly, watching for the slips that raise no exception."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from typing import Any

from ..errors import READ_EARLY, Problem
from ..labels import Labels
from ..loading.sources import is_local, recording_opened_files
from ..moves import encode, plain
from ..rules import Position, Rules
from ..states import fingerprint

MOVES_CHECKED_ON_LOADING = 8
ORDERS_COMPARED = 16


class ChangesItsArgument(Problem):
    """No search can work with such rules."""


def next_state(rules: Rules, position: Position, choice: int) -> Any:
    """`rules.next_state`, which must leave the old state as it was."""
    # A state may remember these answers when it is first asked, and that is no slip.
    if position.probabilities is None:
        rules.game.to_move(position.state)
    with contextlib.suppress(TypeError):
        hash(position.state)
    before = fingerprint(position.state)
    try:
        return rules.next_state(position, choice)
    finally:
        if fingerprint(position.state) != before:
            raise ChangesItsArgument(
                f"{_call(position, choice)} changes its argument: copy the state first, with "
                "copy.deepcopy(state) if it has lists inside lists, and change the copy"
            ) from None


def after(rules: Rules, position: Position, choice: int) -> Position:
    """`rules.after`, which must also give the same state when it is called again."""
    state = next_state(rules, position, choice)
    if fingerprint(state) != fingerprint(rules.next_state(position, choice)):
        raise Problem(
            f"{_call(position, choice)} gave two different states when it was called twice: it "
            "must not use `random`, the time, or anything that it stores in `self`. For dice, "
            "write chances(), outcome() and probability()"
        )
    return rules.position(state, follows_roll=position.probabilities is not None)


@contextlib.contextmanager
def refusing_new_files(rules: Rules) -> Iterator[None]:
    """Raises a Problem if the rules meanwhile read a file that players would not be given."""
    with recording_opened_files() as opened:
        yield
    for path in filter(is_local, opened):
        if path not in rules.files.values():
            raise Problem(f"the rules open {path} in play: {READ_EARLY}")


def ask_as_a_search_would(rules: Rules, labels: Labels, position: Position) -> None:
    """Calls the methods that a search calls on a position, and checks their answers."""
    if not position.options:
        for label in labels.values:
            rules.utility(position.state, label)
        return
    if position.probabilities is None:
        labels.mover(position.state)
    if rules.has_estimate:
        for label in labels.values:
            rules.estimate(position.state, label)


def sort_shuffled_moves(rules: Rules) -> None:
    """Has the moves sorted if `actions` shuffles them, since the referee knows each by its index."""
    with contextlib.suppress(Exception, SystemExit):
        position = rules.start()
        if position.probabilities is not None:
            position = rules.after(position, 0)
        if position.probabilities is not None:  # Only OpenSpiel rolls twice, and it never shuffles.
            return
        again = (rules.position(position.state, follows_roll=True) for _ in range(ORDERS_COMPARED))
        rules.sorts_moves = any(other.options_json != position.options_json for other in again)


def check_first_moves(rules: Rules) -> None:
    """Refuses a `result` that changes its argument. Any other fault is left to be met in play."""
    generator = random.Random(0)
    path: list[str] = []
    try:
        position = rules.start()
        for _ in range(MOVES_CHECKED_ON_LOADING):
            if not position.options:
                return
            choice = position.random_choice(generator)
            state = next_state(rules, position, choice)
            path.append(option_text(position, choice))
            position = rules.position(state, follows_roll=position.probabilities is not None)
    except ChangesItsArgument as slip:
        where = f"after the moves {', '.join(path)}" if path else "in the initial state"
        raise Problem(f"{slip} (seen {where})") from None
    except (Exception, SystemExit):
        return


def option_text(position: Position, choice: int) -> str:
    """A move or a roll, for a list of what led to a fault."""
    text = encode(plain(position.options[choice]))
    return text if position.probabilities is None else f"roll {text}"


def _call(position: Position, choice: int) -> str:
    method = "result" if position.probabilities is None else "outcome"
    return f"{method}(state, {position.options[choice]!r})"
