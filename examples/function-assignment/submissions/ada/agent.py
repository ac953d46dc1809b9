"""Plays as near to the middle column as it can."""

from typing import Any


def choose_move(turn: dict[str, Any]) -> list[int]:
    legal: list[list[int]] = turn["legal"]
    return min(legal, key=lambda move: abs(move[1] - 3))
