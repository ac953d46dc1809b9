"""The rules of Othello, for `referee starter python --game othello`."""

from __future__ import annotations

from typing import Any, NamedTuple

GAME = "othello"
Move = tuple[int, int]  # Row and column, from 0 at the top left.
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class Position(NamedTuple):
    """A position is immutable, so it can be a key in a dictionary."""

    board: tuple[str, ...]  # The rows from the top, like "...12...": a digit is that seat's disc.
    seat: int  # The player to move: 1 or 2.


def position_of(turn: dict[str, Any], rules: dict[str, Any]) -> Position:
    """Builds the position from the referee's `turn` message."""
    assert rules["game"] == GAME, f"these are the rules of {GAME}, but the game is {rules['game']}"
    return Position(tuple(turn["board"]), turn["seat"])


def turned(position: Position, move: Move) -> list[Move]:
    """The opponent's discs that this move would flip."""
    board, own, theirs = position.board, str(position.seat), str(3 - position.seat)
    discs: list[Move] = []
    for down, right in DIRECTIONS:
        row, col = move[0] + down, move[1] + right
        passed: list[Move] = []
        while 0 <= row < len(board) and 0 <= col < len(board):
            if board[row][col] == own:
                discs += passed
            if board[row][col] != theirs:
                break
            passed.append((row, col))
            row, col = row + down, col + right
    return discs


def moves(position: Position) -> list[Move]:
    """The legal moves of the player to move."""
    rows = enumerate(position.board)
    empty = [(row, col) for row, text in rows for col, mark in enumerate(text) if mark == "."]
    return [move for move in empty if turned(position, move)]


def play(position: Position, move: Move) -> Position:
    """The position after one of the moves. After a pass, the same seat moves again."""
    board = list(position.board)
    for row, col in [move, *turned(position, move)]:
        board[row] = board[row][:col] + str(position.seat) + board[row][col + 1 :]
    theirs = Position(tuple(board), 3 - position.seat)
    return theirs if moves(theirs) else Position(theirs.board, position.seat)


def winner(position: Position) -> int | None:
    """The seat that has won, 0 for a draw, or None while the game goes on."""
    if moves(position):
        return None
    ones, twos = ("".join(position.board).count(mark) for mark in "12")
    return 0 if ones == twos else 1 if ones > twos else 2
