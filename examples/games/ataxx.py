"""Ataxx, on a board of 7 by 7. Try: referee run ataxx.py"""

from __future__ import annotations

from typing import NamedTuple

Cell = tuple[int, int]
Move = tuple[Cell, Cell]
OTHER = {"X": "O", "O": "X"}
CELLS = [(row, col) for row in range(7) for col in range(7)]


def within(distance: int, row: int, col: int) -> list[Cell]:
    return [(r, c) for r, c in CELLS if 0 < max(abs(r - row), abs(c - col)) <= distance]


BESIDE = {cell: within(1, *cell) for cell in CELLS}
IN_REACH = {cell: within(2, *cell) for cell in CELLS}


class State(NamedTuple):
    board: tuple[str, ...]
    to_move: str
    jumps: int = 0  # The jumps since the last clone.


class Ataxx:
    """Pick a piece, then an empty cell: one step away it clones, and two steps away it jumps.
    The other player's pieces beside that cell become yours. The most pieces win, once the board
    is full, one side is gone, or there have been 50 jumps with no clone.

    A move is ((row, col), (row, col)), from and to, or "pass" when there is no other.
    state.board has the rows from the top, like "X.....O".
    """

    def __init__(self) -> None:
        self.initial = State(("X.....O", *["......."] * 5, "O.....X"), "X")

    def to_move(self, state: State) -> str:
        return state.to_move

    def actions(self, state: State) -> list[Move | str]:
        board = state.board
        pieces = [(r, c) for r, c in CELLS if board[r][c] == state.to_move]
        moves: list[Move | str] = [
            (piece, (r, c)) for piece in pieces for r, c in IN_REACH[piece] if board[r][c] == "."
        ]
        return moves or ["pass"]

    def result(self, state: State, move: Move | str) -> State:
        player, other = state.to_move, OTHER[state.to_move]
        if isinstance(move, str):
            return state._replace(to_move=other)
        (start, end), board, jumps = move, [list(row) for row in state.board], 0
        board[end[0]][end[1]] = player
        if end not in BESIDE[start]:
            board[start[0]][start[1]] = "."
            jumps = state.jumps + 1
        for row, col in BESIDE[end]:
            if board[row][col] == other:
                board[row][col] = player
        return State(tuple("".join(row) for row in board), other, jumps)

    def terminal_test(self, state: State) -> bool:
        text = "".join(state.board)
        return state.jumps >= 50 or any(mark not in text for mark in "XO.")

    def utility(self, state: State, player: str) -> int:
        lead = self.estimate(state, player)
        return 1 if lead > 0 else -1 if lead < 0 else 0

    def estimate(self, state: State, player: str) -> float:
        """The lead in pieces, as a share of the board."""
        text = "".join(state.board)
        return (text.count(player) - text.count(OTHER[player])) / len(text)

    def board(self, state: State) -> tuple[str, ...]:
        return state.board

    def cells(self, move: Move | str) -> list[Cell]:
        return [] if isinstance(move, str) else list(move)  # A move with no cells gets a button.
