"""Keeps its code in src/, and reads its favourite columns from a file beside it."""

from typing import Any

with open("columns.txt", encoding="utf-8") as file:
    COLUMNS = [int(word) for word in file.read().split()]


def choose_move(turn: dict[str, Any]) -> list[int]:
    legal: list[list[int]] = turn["legal"]
    return min(legal, key=lambda move: COLUMNS.index(move[1]))
