"""Looks four moves ahead, and values each cell by the table in weights.txt."""

import json
import sys
from pathlib import Path

Cell = tuple[int, int]
LINES = Path("weights.txt").read_text().splitlines()
WEIGHTS = [[int(word) for word in line.split()] for line in LINES]
WAYS = ((0, 1), (1, 0), (1, 1), (1, -1))


def completes_a_line(own: set[Cell], row: int, col: int) -> bool:
    """Whether a disc on that cell would make four with those that are `own`."""
    for down, right in WAYS:
        cells = ((row + step * down, col + step * right) for step in range(-3, 4))
        if "xxxx" in "".join("x" if c in own or c == (row, col) else "." for c in cells):
            return True
    return False


def search(own: set[Cell], theirs: set[Cell], free: list[int], depth: int) -> tuple[int, Cell]:
    """The best score and move. `free` has the lowest empty row of each column."""
    results = []
    for col, row in enumerate(free):
        if row < 0:
            continue
        if completes_a_line(own, row, col):
            return 1000 * depth, (row, col)
        left = [*free[:col], row - 1, *free[col + 1 :]]
        reply = search(theirs, own | {(row, col)}, left, depth - 1)[0] if depth > 1 else 0
        results.append((WEIGHTS[row][col] - reply, (row, col)))
    return max(results, default=(0, (0, 0)))


print(json.dumps({"type": "hello", "protocol": 1}), flush=True)
for text in sys.stdin:
    turn = json.loads(text)
    if turn["type"] == "turn":
        board, seat = turn["board"], turn["seat"]
        ours, others = (
            {(r, c) for r in range(6) for c in range(7) if board[r][c] == str(owner)}
            for owner in (seat, 3 - seat)
        )
        move = search(ours, others, [column.count(".") - 1 for column in zip(*board)], 4)[1]
        print(json.dumps({"type": "move", "id": turn["id"], "move": move}), flush=True)
