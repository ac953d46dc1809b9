"""Copies and compares states, of which we know nothing but that they are Python objects."""

from __future__ import annotations

import collections
import copy
import enum
import io
import pickle
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

ATOMS = {type(None), bool, int, float, complex, str, bytes, range}
CODE = (type, FunctionType, BuiltinFunctionType, ModuleType, enum.Enum)
# A state may lead to every earlier one, through a field such as `parent`.
DEEPEST = 8

# The objects that a copy shares with its original, by their ids.
_shared: dict[int, Any] = {}


def share_constants(game: Any) -> None:
    """Notes what a state may refer to but does not own: the game, and the likes of `EMPTY`.

    Such an object is equal only to itself, so the rules would not recognise a copy of it.
    """
    owners = [game, type(game), sys.modules.get(type(game).__module__)]
    values = [value for owner in owners for value in getattr(owner, "__dict__", {}).values()]
    values += [item for value in values if type(value) in (list, tuple) for item in value]
    for value in values:
        is_unique = (
            not any("__eq__" in vars(kind) for kind in type(value).__mro__[:-1])
            and type(value) not in ATOMS
        )
        if is_unique and type(value) is not type(game.initial) and not _holds_a_collection(value):
            _shared[id(value)] = value
    _shared[id(game)] = game


def _holds_a_collection(value: Any) -> bool:
    """Whether it looks like a board, which a state does own, even if the game made the first."""
    return any(type(field).__hash__ is None for field in fields_of(value).values())


def private_copy(state: Any) -> Any:
    """A state equal to `state`, which can be changed with no effect on it."""
    if _is_from_openspiel(state):
        return state.clone()
    try:
        if _is_immutable(state):
            return state
        # This is several times as fast as `deepcopy`.
        written = io.BytesIO()
        _Pickler(written, pickle.HIGHEST_PROTOCOL).dump(state)
        return pickle.loads(written.getvalue())
    except Exception:
        try:
            return copy.deepcopy(state, dict(_shared))
        except Exception:  # Nothing can copy it, and most bots change nothing.
            return state


def _is_immutable(value: Any) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return ATOMS.issuperset(map(type, value)) or all(map(_is_immutable, value))
    return type(value) in ATOMS


def _is_from_openspiel(value: Any) -> bool:
    return "pyspiel" in sys.modules and isinstance(value, sys.modules["pyspiel"].State)


def _shared_object(key: int) -> Any:
    return _shared[key]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if value is _shared_object or not (id(value) in _shared or isinstance(value, CODE)):
            return NotImplemented
        _shared[id(value)] = value
        return _shared_object, (id(value),)


def fingerprint(value: Any, depth: int = DEEPEST, inside: tuple[int, ...] = ()) -> str:
    """Text that is the same for equal states, in any process, and different for others."""
    if type(value) in ATOMS or isinstance(value, enum.Enum):
        return repr(value)
    if depth == 0 or id(value) in inside or isinstance(value, CODE):
        return "..."
    if id(value) in _shared:
        return f"constant {list(_shared).index(id(value))}"
    inside += (id(value),)

    def inner(part: Any) -> str:
        return fingerprint(part, depth - 1, inside)

    if isinstance(value, (tuple, list, collections.deque, bytearray)):
        is_flat = ATOMS.issuperset(map(type, value))
        return f"[{','.join(map(repr if is_flat else inner, value))}]"
    if isinstance(value, (set, frozenset)):
        return f"{{{','.join(sorted(map(inner, value)))}}}"
    if isinstance(value, dict):
        items = list(value.items())
        if isinstance(value, collections.defaultdict) and value.default_factory:
            # Merely to read from it adds entries like these.
            blank = inner(value.default_factory())
            items = [item for item in items if inner(item[1]) != blank]
        return f"{{{','.join(sorted(f'{inner(key)}:{inner(item)}' for key, item in items))}}}"
    if _is_from_openspiel(value):
        return str(value)
    if hasattr(value, "tolist"):
        return inner(value.tolist())
    fields = fields_of(value)
    if fields or " at 0x" in repr(value):
        return type(value).__name__ + fingerprint(fields, depth, inside)
    return repr(value)


def fields_of(value: Any) -> dict[str, Any]:
    """An object's attributes, less those that a `cached_property` fills in when first asked."""
    kinds = type(value).__mro__
    slots = [name for kind in kinds for name in vars(kind).get("__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    for name, field in getattr(value, "__dict__", {}).items():
        if type(getattr(type(value), name, None)).__name__ != "cached_property":
            fields[name] = field
    return fields
