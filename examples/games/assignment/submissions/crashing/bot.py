"""Plays nearest the centre, but forgets that one of the moves may be "swap"."""

from typing import Any


def choose_action(game: Any, state: Any) -> Any:
    centre = game.size // 2
    return min(game.actions(state), key=lambda move: abs(move[0] - centre) + abs(move[1] - centre))
