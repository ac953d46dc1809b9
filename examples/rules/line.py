"""The rules of tic-tac-toe and gomoku, for `referee starter python --game line`."""

from __future__ import annotations

from typing import Any, NamedTuple

GAME = "line"
Move = tuple[int, int]  # Row and column, from 0 at the top left.


class Position(NamedTuple):
    """A position is immutable, so it can be a key in a dictionary."""

    board: tuple[str, ...]  # Like ("1..", ".2.", "..."): a digit is that seat's mark.
    seat: int  # The player to move.
    active: tuple[int, ...]  # The seats that are still in the game.
    line: int  # How many in a line win.
    last: Move | None = None  # The move that led here, if `play` made it.


def position_of(turn: dict[str, Any], rules: dict[str, Any]) -> Position:
    """Builds the position from the referee's `turn` message."""
    assert rules["game"] == GAME, f"these are the rules of {GAME}, but the game is {rules['game']}"
    return Position(tuple(turn["board"]), turn["seat"], tuple(turn["active"]), rules["line"])


def moves(position: Position) -> list[Move]:
    """The legal moves of the player to move. Call it only if the game is not over."""
    rows = enumerate(position.board)
    return [(row, col) for row, text in rows for col, mark in enumerate(text) if mark == "."]


def play(position: Position, move: Move) -> Position:
    """The position after one of the moves."""
    (row, col), board, active = move, list(position.board), position.active
    board[row] = board[row][:col] + str(position.seat) + board[row][col + 1 :]
    following = active[(active.index(position.seat) + 1) % len(active)]
    return Position(tuple(board), following, active, position.line, move)


def winner(position: Position) -> int | None:
    """The seat that has won, 0 for a draw, or None while the game goes on."""
    if position.last is None:
        return None
    board, (row, col) = position.board, position.last
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        length = 1
        for way in (1, -1):
            r, c = row + way * down, col + way * right
            while 0 <= r < len(board) and 0 <= c < len(board[0]) and board[r][c] == board[row][col]:
                length, r, c = length + 1, r + way * down, c + way * right
        if length >= position.line:
            return int(board[row][col])
    return None if any("." in text for text in board) else 0
