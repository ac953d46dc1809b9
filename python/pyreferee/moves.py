"""Moves as JSON. The outcome of a roll is written in the same way."""

from __future__ import annotations

import enum
import json
import math
import re
from typing import Any

from .errors import Problem, short

encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode

# JSON text with none of these holds no None, dictionary, fraction or huge number.
_needs_a_closer_look = re.compile(r"null|[{.+]|e-|\d{19}").search


def plain(move: Any) -> Any:
    """`move` made only of numbers, text and tuples. Raises ValueError if it cannot be."""
    if isinstance(move, enum.Enum):
        return plain(move.value)
    if isinstance(move, (bool, str)):
        return move
    if isinstance(move, int) and -(2**63) <= move < 2**64:
        return int(move)
    if isinstance(move, float) and math.isfinite(move):
        # The protocol reads 1.0 as 1.
        return int(move) if move.is_integer() and abs(move) < 2**63 else float(move)
    if isinstance(move, (tuple, list)):
        return tuple(plain(part) for part in move)
    if hasattr(move, "dtype") and hasattr(move, "tolist"):  # It is from numpy.
        return plain(move.tolist())
    raise ValueError(move)


def checked(move: Any, source: str) -> Any:
    """`plain(move)`, for a move that the rules' method called `source` gave."""
    try:
        return plain(move)
    except (ValueError, RecursionError):
        raise Problem(
            f"{source}() gave {short(move)}, which is not JSON that a player can send: use numbers "
            'of up to 64 bits, text such as "pass", or tuples of them'
        ) from None


def listed(moves: Any, source: str) -> list[Any]:
    """A new list of what `source` returned, in an order that is the same in every process."""
    if type(moves) is list:
        return moves[:]
    if isinstance(moves, (set, frozenset)):
        return in_order(moves, source)
    if not hasattr(moves, "__iter__"):
        raise Problem(f"{source}() returned {short(moves)}: it must return a list")
    return list(moves)


def in_order(moves: Any, source: str) -> list[Any]:
    """A sorted list of what `source` returned."""
    return sorted(moves, key=lambda move: _rank(checked(move, source)))


def _rank(value: Any) -> tuple[int, Any]:
    """A key by which numbers, text and tuples can be sorted together."""
    if isinstance(value, tuple):
        return 2, [_rank(part) for part in value]
    return int(isinstance(value, str)), value


def distinct(moves: list[Any], source: str) -> tuple[list[Any], str]:
    """`moves` with none repeated, and that list as JSON."""
    # Nearly every list can be written in one call of C code, which beats even a cache.
    try:
        text = encode(moves)
        if len(set(moves)) == len(moves) and not _needs_a_closer_look(text):
            return moves, text
    except (TypeError, ValueError, RecursionError):
        pass
    by_value: dict[Any, Any] = {}
    for move in moves:
        value = checked(move, source)
        earlier = by_value.setdefault(value, move)
        if earlier is not move and not _is_same(earlier, move):
            raise Problem(
                f"{source}() gave both {short(earlier)} and {short(move)}, which are the same in "
                f"JSON, {encode(value)}: write one of them in another way"
            )
    return list(by_value.values()), encode(list(by_value))


def _is_same(one: Any, other: Any) -> bool:
    equal = one == other
    return bool(equal.all() if hasattr(equal, "all") else equal)
