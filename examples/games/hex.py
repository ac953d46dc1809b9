"""Hex, with the swap rule. Try: referee run hex.py --param size=7"""

from __future__ import annotations

from typing import NamedTuple

Cell = tuple[int, int]
NEIGHBOURS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


class State(NamedTuple):
    board: tuple[str, ...]
    to_move: str
    empty: tuple[Cell, ...]
    joined: frozenset[Cell] = frozenset()  # X's stones joined to the top, and O's to the left.
    winner: str | None = None


class Hex:
    """X joins the top to the bottom, and O joins the left to the right. O's first move may be
    to swap: X's stone becomes O's, mirrored in the long diagonal.

    A move is (row, col), from 0 at the top left, or "swap". state.board has the rows, like
    ".XO..", each half a cell to the right of the one above. state.empty has the empty cells.
    """

    shape = "hex"

    def __init__(self, size: int = 11) -> None:
        if size < 2:
            raise ValueError("size must be 2 or more")
        self.size = size
        cells = tuple((row, col) for row in range(size) for col in range(size))
        self.initial = State(("." * size,) * size, "X", cells)
        self.neighbours = {cell: self.around(*cell) for cell in cells}

    def around(self, row: int, col: int) -> list[Cell]:
        cells = [(row + down, col + right) for down, right in NEIGHBOURS]
        return [(r, c) for r, c in cells if 0 <= r < self.size and 0 <= c < self.size]

    def to_move(self, state: State) -> str:
        return state.to_move

    def actions(self, state: State) -> list[Cell | str]:
        if state.to_move == "O" and len(state.empty) == self.size**2 - 1:
            return [*state.empty, "swap"]
        return [] if state.winner else list(state.empty)

    def result(self, state: State, move: Cell | str) -> State:
        if isinstance(move, str):
            row, col = divmod("".join(state.board).index("X"), self.size)
            return self.result(self.initial._replace(to_move="O"), (col, row))
        (row, col), player = move, state.to_move
        board, empty, joined, winner = list(state.board), list(state.empty), state.joined, None
        board[row] = board[row][:col] + player + board[row][col + 1 :]
        empty.remove(move)
        # Only stones that this move joins to the player's first side are visited. That is much
        # quicker than looking for a whole path after every move.
        axis = 0 if player == "X" else 1
        friends = [(r, c) for r, c in self.neighbours[move] if board[r][c] == player]
        found = {move} if move[axis] == 0 or not joined.isdisjoint(friends) else set()
        while found:
            joined = joined | found
            if any(cell[axis] == self.size - 1 for cell in found):
                winner = player
            beside = {near for cell in found for near in self.neighbours[cell]} - joined
            found = {(r, c) for r, c in beside if board[r][c] == player}
        return State(tuple(board), "O" if player == "X" else "X", tuple(empty), joined, winner)

    def terminal_test(self, state: State) -> bool:
        return state.winner is not None

    def utility(self, state: State, player: str) -> int:
        return 1 if player == state.winner else -1

    def board(self, state: State) -> tuple[str, ...]:
        return state.board

    def cells(self, move: Cell | str) -> list[Cell]:
        return [] if isinstance(move, str) else [move]  # A move with no cells gets a button.
