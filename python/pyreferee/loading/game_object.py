"""Finds the game in a rules file, and creates it from the parameters."""

from __future__ import annotations

import inspect
import math
import os
from types import ModuleType
from typing import Any

from ..errors import Problem

METHODS = ("to_move", "actions", "result", "terminal_test", "utility")
DICE_METHODS = ("chances", "outcome", "probability")
LONGEST_ABOUT = 300


def create(
    module: ModuleType, given: dict[str, Any], skip_unknown: bool
) -> tuple[Any, dict[str, Any]]:
    """The game in `module`, and all its parameters."""
    file = os.path.basename(str(module.__file__))
    found = _find(module, file)
    if isinstance(found, type):
        if skip_unknown:
            known = inspect.signature(found).parameters
            given = {key: value for key, value in given.items() if key in known}
        params = _with_defaults(found, given)
        game = found(**given)
    elif given:
        raise Problem(
            f"{file} makes its own object called `game`, which takes no --param: change the "
            "values in the file, or write `game = TheClass` with no brackets"
        )
    else:
        game, params = found, {}
    name = type(game).__name__
    if not hasattr(game, "initial"):
        raise Problem(f"{name} has no `initial`: set self.initial to the first state in __init__")
    if callable(getattr(game, "chances", None)) and (missing := _missing(game, DICE_METHODS)):
        raise Problem(f"{name} has chances(), so it has dice, and it also needs {_calls(missing)}")
    return game, params


def about(game: Any) -> str | None:
    """The first paragraph of the docstring of the game's own class, on one line."""
    docstring = inspect.cleandoc(vars(type(game)).get("__doc__") or "")
    paragraph = "\n".join(line.strip() for line in docstring.splitlines()).split("\n\n")[0]
    text = " ".join(paragraph.split())
    # A dataclass with no docstring is given its signature as one.
    if not text or text.startswith(type(game).__name__ + "("):
        return None
    return text if len(text) <= LONGEST_ABOUT else text[: LONGEST_ABOUT - 1] + "…"


def _missing(candidate: Any, methods: tuple[str, ...] = METHODS) -> list[str]:
    return [method for method in methods if not callable(getattr(candidate, method, None))]


def _calls(methods: list[str] | tuple[str, ...]) -> str:
    return ", ".join(method + "()" for method in methods)


def _find(module: ModuleType, file: str) -> Any:
    """The object called `game`, or else the one class that is a game."""
    named = getattr(module, "game", None)
    if not isinstance(named, ModuleType) and not _missing(named):
        return named
    classes = list(dict.fromkeys(item for item in vars(module).values() if isinstance(item, type)))
    own = [item for item in classes if item.__module__ == module.__name__]
    games = [item for item in own if not _missing(item)]
    if not games:
        nearest = min([*own, type(named)], key=lambda item: len(_missing(item)))
        if hasattr(module, "choose_action"):
            raise Problem(
                f"{file} defines choose_action and no game, so it is a player: put it after "
                "--player"
            )
        games = [item for item in classes if not _missing(item)]
        # A state's class may well share a name or two with the five methods.
        if len(_missing(nearest)) <= (2 if games else 4):
            raise Problem(
                f"the class {nearest.__name__} in {file} has no {_calls(_missing(nearest))}: a "
                f"game needs {_calls(METHODS)}"
            )
    games = [item for item in games if not any(item in other.__mro__[1:] for other in games)]
    if not games:
        raise Problem(
            f"{file} has no game: write a class with {_calls(METHODS)}, or make an object "
            f"called `game`; if it is a player, name it after the game, as in --player {file}"
        )
    if len(games) > 1:
        names = [item.__name__ for item in games]
        raise Problem(
            f"{file} has several games, {', '.join(names)}: choose one with a line such as "
            f"`game = {names[-1]}`"
        )
    return games[0]


def _with_defaults(game_class: type, given: dict[str, Any]) -> dict[str, Any]:
    """`given`, checked against the constructor, with its defaults that JSON can hold."""
    name = game_class.__name__
    parameters = inspect.signature(game_class).parameters.values()
    known = {
        parameter.name: parameter.default
        for parameter in parameters
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        check_known(name, given, list(known))
    for key, default in known.items():
        if default is inspect.Parameter.empty and key not in given:
            raise Problem(f"{name} needs a value for {key}: add --param {key}=VALUE")
    return {**{key: value for key, value in known.items() if _is_scalar(value)}, **given}


def check_known(name: str, given: dict[str, Any], known: list[str]) -> None:
    """Refuses a parameter that the game called `name` does not have."""
    for key in given:
        if key not in known:
            choice = f"its parameters are {', '.join(known)}" if known else "it has none"
            raise Problem(f"{name} has no parameter called {key}: {choice}")


def _is_scalar(value: Any) -> bool:
    if type(value) is float:
        return math.isfinite(value)
    if type(value) is int:
        return -(2**63) <= value < 2**64
    return value is None or type(value) in (bool, str)
