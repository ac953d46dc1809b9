"""Shortest paths across a Hex board, by Dijkstra's algorithm."""

import heapq
from typing import Any


def stones_needed(game: Any, state: Any, player: str) -> int:
    """The fewest stones that would join the player's sides, or 1000 if it is cut off."""
    axis = 0 if player == "X" else 1
    cost = {player: 0, ".": 1}
    queue: list[tuple[int, int, int]] = []
    seen = set()

    def visit(row: int, col: int, stones: int) -> None:
        mark = state.board[row][col]
        if mark in cost and (row, col) not in seen:
            seen.add((row, col))
            heapq.heappush(queue, (stones + cost[mark], row, col))

    for row, col in game.neighbours:
        if (row, col)[axis] == 0:
            visit(row, col, 0)
    while queue:
        stones, row, col = heapq.heappop(queue)
        if (row, col)[axis] == game.size - 1:
            return stones
        for r, c in game.neighbours[row, col]:
            visit(r, c, stones)
    return 1000
