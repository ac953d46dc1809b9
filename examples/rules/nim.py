"""The rules of Nim, for `referee starter python --game nim`."""

from __future__ import annotations

from typing import Any, NamedTuple

GAME = "nim"
Move = tuple[int, int]  # The pile, from 0, and how many stones to take from it.


class Position(NamedTuple):
    """A position is immutable, so it can be a key in a dictionary."""

    piles: tuple[int, ...]  # The stones in each pile.
    seat: int  # The player to move: 1 or 2.


def position_of(turn: dict[str, Any], rules: dict[str, Any]) -> Position:
    """Builds the position from the referee's `turn` message."""
    assert rules["game"] == GAME, f"these are the rules of {GAME}, but the game is {rules['game']}"
    return Position(tuple(turn["piles"]), turn["seat"])


def moves(position: Position) -> list[Move]:
    """The legal moves of the player to move."""
    piles = enumerate(position.piles)
    return [(pile, take) for pile, stones in piles for take in range(1, stones + 1)]


def play(position: Position, move: Move) -> Position:
    """The position after one of the moves."""
    (pile, take), piles = move, list(position.piles)
    piles[pile] -= take
    return Position(tuple(piles), 3 - position.seat)


def winner(position: Position) -> int | None:
    """The seat that took the last stone, or None while the game goes on."""
    return None if any(position.piles) else 3 - position.seat
