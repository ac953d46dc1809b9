"""Plays the move that most shortens its own path, and most lengthens the other player's."""

from typing import Any

from paths import stones_needed


def choose_action(game: Any, state: Any) -> Any:
    player = game.to_move(state)
    other = "O" if player == "X" else "X"

    def value(move: Any) -> int:
        after = game.result(state, move)
        return stones_needed(game, after, other) - stones_needed(game, after, player)

    return max(game.actions(state), key=value)
