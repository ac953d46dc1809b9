"""What people see of a state: its board and the cells of each move, or else its text."""

from __future__ import annotations

import contextlib
import io
import operator
import re
from typing import Any

from ..errors import Problem, short
from ..moves import encode
from ..states import fields_of

LARGEST_SIDE = 64
LONGEST_TEXT = 8000
MOST_CACHED_MOVES = 100_000
EMPTY = "."
ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+>")
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class Pictures:
    """Calls the optional `board`, `cells` and `display` of a game."""

    def __init__(self, game: Any) -> None:
        self.board = _method(game, "board")
        self.cells: Any = _method(game, "cells") if self.board else None
        self.display = _method(game, "display")
        self.shape = _shape(game) if self.board else None
        self.spaced = self.board is not None and _is_spaced(_rows(self.board(game.initial)))
        # The rows and columns of the latest view, which the cached cells are known to fit.
        self.size = (0, 0)
        self.cells_by_move: dict[Any, str] = {}

    def view(self, state: Any) -> list[str]:
        """The rows of the board, or the lines of text."""
        if self.board is None:
            return self._text(state)
        given = _rows(self.board(state))
        rows: list[Any]
        if self.spaced:
            rows = [row.split() if isinstance(row, str) else _cell_texts(row) for row in given]
        else:
            rows = [row if isinstance(row, str) else _characters(row) for row in given]
        size = height, width = len(rows), max(map(len, rows), default=0)
        if size != self.size:
            if not (0 < height <= LARGEST_SIDE and 0 < width <= LARGEST_SIDE):
                raise Problem(
                    f"board() gave {height} rows of {width} cells: it must give 1 to "
                    f"{LARGEST_SIDE} of each"
                )
            self.size, self.cells_by_move = size, {}
        if self.spaced:
            view = [" ".join(row + [EMPTY] * (width - len(row))) for row in rows]
        else:
            view = [row.ljust(width, EMPTY) for row in rows]
        if not "".join(view).isprintable() and TERMINAL_CODES.search("".join(view)):
            raise Problem(f"board() gave {short(view)}: leave out colours and control characters")
        return view

    def cells_json(self, moves: list[Any]) -> str:
        """The cells of each move, as JSON. They must fit the latest view."""
        known = self.cells_by_move
        try:
            return f"[{','.join([known[move] for move in moves])}]"
        except (KeyError, TypeError):
            pass
        if len(known) > MOST_CACHED_MOVES:
            known.clear()
        texts = []
        for move in moves:
            try:
                text = known.get(move)
            except TypeError:  # A list cannot be a key.
                text = self._cells_of(move)
            if text is None:
                text = known[move] = self._cells_of(move)
            texts.append(text)
        return f"[{','.join(texts)}]"

    def _cells_of(self, move: Any) -> str:
        given = self.cells(move)
        items = list(given) if hasattr(given, "__iter__") else [] if given is None else [given]
        try:
            cells = [(operator.index(row), operator.index(col)) for row, col in items]
        except (TypeError, ValueError):
            raise Problem(
                f"cells({short(move)}) gave {short(given)}: it must give a list of (row, col) "
                "pairs, such as [(0, 2)], or [] for a move that needs a button"
            ) from None
        height, width = self.size
        for row, col in cells:
            if not (0 <= row < height and 0 <= col < width):
                raise Problem(
                    f"cells({short(move)}) gave ({row}, {col}), which is off the board of {height} "
                    f"rows and {width} columns: count from (0, 0) at the top left of board()"
                )
        return encode(cells)

    def _text(self, state: Any) -> list[str]:
        text = ""
        if self.display is not None:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                returned = self.display(state)
            if isinstance(returned, (list, tuple)):
                returned = "\n".join(map(str, returned))
            text = printed.getvalue() or ("" if returned is None else str(returned))
        text = text or str(state)
        if ADDRESS.search(text):
            # An address tells people nothing, and would make each run's log different.
            if text.strip() == object.__repr__(state):
                text = "\n".join(f"{name}: {value}" for name, value in fields_of(state).items())
            text = ADDRESS.sub(">", text)
        text = TERMINAL_CODES.sub("", text).expandtabs()[:LONGEST_TEXT]
        return [line.rstrip() for line in text.rstrip().splitlines()]


def _method(game: Any, name: str) -> Any:
    """The method called `name`, or None. A game may well keep data under such a name."""
    found = getattr(game, name, None)
    return found if callable(found) else None


def _shape(game: Any) -> str:
    shape = getattr(game, "shape", None)
    if not isinstance(shape, str):
        return "squares"
    if shape not in ("squares", "hex"):
        raise Problem(f'`shape` is {short(shape)}: it must be "squares" or "hex"')
    return shape


def _rows(board: Any) -> list[Any]:
    if isinstance(board, str):
        return board.strip("\r\n").splitlines()
    if not hasattr(board, "__iter__") or isinstance(board, dict):
        raise _not_rows(board)
    return list(board)


def _not_rows(found: Any) -> Problem:
    return Problem(f'board() gave {short(found)}: it must give rows, such as ["X.O", ".X."]')


def _is_spaced(rows: list[Any]) -> bool:
    # A cell in a list may grow to any length later on, as a count of seeds does.
    if not all(isinstance(row, str) for row in rows):
        return True
    counts = {len(row.split()) for row in rows}
    return len(counts) == 1 and min(counts) >= 2


def _cell_texts(row: Any) -> list[str]:
    if not hasattr(row, "__iter__"):
        raise _not_rows(row)
    return [EMPTY if cell is None else "_".join(str(cell).split()) or EMPTY for cell in row]


def _characters(row: Any) -> str:
    cells = _cell_texts(row)
    if any(len(cell) > 1 for cell in cells):
        raise Problem(
            f"board() gave the row {short(row)}, but the initial board has one character to a "
            "cell: give lists of cells in every state"
        )
    return "".join(cells)
