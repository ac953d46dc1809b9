"""Flat Monte Carlo: plays random games after each move, and picks the move that did best."""

import random
from typing import Any

PLAYOUTS = 30


def playout(game: Any, state: Any, player: Any) -> Any:
    while not game.terminal_test(state):
        state = game.result(state, random.choice(game.actions(state)))
    return game.utility(state, player)


def choose_action(game: Any, state: Any) -> Any:
    player = game.to_move(state)

    def value(move: Any) -> Any:
        after = game.result(state, move)
        return sum(playout(game, after, player) for _ in range(PLAYOUTS))

    return max(game.actions(state), key=value)
