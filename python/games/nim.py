"""The rules of Nim."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

Move = tuple[int, int]


class State(NamedTuple):
    piles: tuple[int, ...]
    to_move: int


class Nim:
    """Pick the first, second or any later stone of a row to take that many, and win by taking
    the last stone of all.

    A move is (pile, take): the pile, from 0, and how many stones to take from it.
    A player is a seat number, 1 or 2. A state is immutable, so it can be a dictionary's key.

    state.piles    the stones in each pile, like (3, 4, 5)
    state.to_move  the seat to move
    """

    def __init__(self, piles: Sequence[int] = (3, 4, 5)) -> None:
        is_counts = isinstance(piles, (list, tuple)) and all(isinstance(n, int) for n in piles)
        if not is_counts or not any(piles) or min(piles) < 0:
            raise ValueError("piles must be a list of counts that are not all 0, such as [3,4,5]")
        self.players = (1, 2)
        self.initial = State(tuple(piles), 1)

    def to_move(self, state: State) -> int:
        return state.to_move

    def actions(self, state: State) -> list[Move]:
        piles = enumerate(state.piles)
        return [(pile, take) for pile, stones in piles for take in range(1, stones + 1)]

    def result(self, state: State, move: Move) -> State:
        (pile, take), piles = move, list(state.piles)
        piles[pile] -= take
        return State(tuple(piles), 3 - state.to_move)

    def terminal_test(self, state: State) -> bool:
        return not any(state.piles)

    def utility(self, state: State, player: int) -> int:
        """1 for the seat that took the last stone, and -1 for the other."""
        return -1 if player == state.to_move else 1

    def board(self, state: State) -> list[str]:
        width = max(*self.initial.piles, *state.piles)
        return [("o" * stones).ljust(width, ".") for stones in state.piles]

    def cells(self, move: Move) -> list[tuple[int, int]]:
        pile, take = move
        return [(pile, take - 1)]

    def state_of(self, turn: dict[str, Any]) -> State:
        """Builds the state from the referee's `turn` message."""
        return State(tuple(turn["piles"]), turn["seat"])
