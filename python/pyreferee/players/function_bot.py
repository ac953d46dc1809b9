"""The `bot` command: a player that is one function, `choose_action(game, state)`."""

from __future__ import annotations

import contextlib
import copy
import functools
import importlib
import inspect
import json
import math
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

from ..errors import Problem, short, their_traceback
from ..loading.game_object import DICE_METHODS, METHODS
from ..loading.importing import seed_generators
from ..moves import encode, listed, plain
from ..states import private_copy
from . import blame, bot_module
from .client import fail, play, say
from .tracker import Message, Tracker

# A longer answer is surely no move, and a line that is too long would cost the connection.
LONGEST_ANSWER = 10_000


def play_as_bot(source: str | None, file: str | None, module: str | None) -> None:
    """Plays a match with the function in `file`, or else in `module`."""
    play(lambda welcome: FunctionBot(Tracker(source, welcome), file, module))


class FunctionBot:
    """Calls a student's function on each turn."""

    def __init__(self, tracker: Tracker, file: str | None, module: str | None) -> None:
        self.tracker = tracker
        self.explained: tuple[int, str] | None = None
        self.game = _for_a_student(tracker.rules.game)
        if file is not None and not os.path.isfile(file):
            raise Problem(f"there is no bot at {file}")
        try:
            if file is not None:
                imported = bot_module.import_file(file, tracker.rules)
            else:
                imported = bot_module.import_module(str(module), tracker.rules)
        except (Exception, SystemExit) as error:
            crash(error)
        if "numpy" in sys.modules:
            # It loads this part only on first use, which would be too late for `start` to seed.
            importlib.import_module("numpy.random")
        self.function: Any = getattr(imported, "choose_action", None)
        if not callable(self.function):
            raise Problem(
                f"{file or module} must define choose_action(game, state), with just that name "
                "and outside any class"
            )
        self.time_parameter = _time_parameter(self.function)

    def start(self, start: Message) -> None:
        # The referee's --seed then repeats the games of a bot that uses `random`.
        seed_generators(start["seed"])

    def choose(self, turn: Message) -> Message:
        arguments, keywords = self.arguments(turn)
        try:
            returned = self.function(*arguments, **keywords)
        except (Exception, SystemExit) as error:
            return self._blame_the_rules_or_crash(error, turn)
        # Nearly every answer is a number, some text or a flat tuple, and needs no closer look.
        with contextlib.suppress(ValueError, TypeError):
            move = list(returned) if type(returned) is tuple else returned
            if type(move) in (list, int, str):
                return {"move": turn["legal"][turn["legal"].index(move)]}
        move = on_the_wire(returned)
        if move not in turn["legal"]:
            why = why_illegal(returned, self.tracker.position(turn).options)
            # The referee sends the same turn again, and once is enough for the student.
            if self.explained != (turn["id"], why):
                say(why)
            self.explained = turn["id"], why
            return {"move": move}
        return {"move": turn["legal"][turn["legal"].index(move)]}

    def _blame_the_rules_or_crash(self, error: BaseException, turn: Message) -> Message:
        root = self.tracker.position(turn).state
        if not (self.tracker.is_hosted and blame.is_a_fair_call(error, self.tracker.rules, root)):
            crash(error)
        # This comes first, since the clock may run out in the second search.
        say(f"{their_traceback(error)}\n{blame.RULES_FAILED}")
        arguments, keywords = self.arguments(turn)
        moves = blame.moves_to_error(
            self.game, arguments[1], lambda: self.function(*arguments, **keywords)
        )
        if moves is None:
            fail(f"{type(error).__name__} in the rules: see above")
        return {"type": "yield", "rules_fail_after": moves}

    def arguments(self, turn: Message) -> tuple[list[Any], dict[str, float]]:
        """What the function is called with on `turn`."""
        began = time.monotonic()
        arguments = [self.game, private_copy(self.tracker.position(turn).state)]
        if self.time_parameter is None:
            return arguments, {}
        allowed = math.inf if turn.get("time_ms") is None else turn["time_ms"] / 1000
        time_left = max(0.0, allowed - (time.monotonic() - began))
        if self.time_parameter.kind == inspect.Parameter.POSITIONAL_ONLY:
            return [*arguments, time_left], {}
        return arguments, {self.time_parameter.name: time_left}


def crash(error: BaseException) -> NoReturn:
    """Ends the process as Python would have, had it run the student's code directly."""
    fail(their_traceback(error))


def on_the_wire(returned: Any) -> Any:
    """What the function returned, as it would be read from JSON. Any other thing becomes text."""
    try:
        text = encode(plain(returned))
    except (ValueError, RecursionError):
        return short(returned)
    return json.loads(text) if len(text) <= LONGEST_ANSWER else short(returned)


def why_illegal(returned: Any, legal: list[Any]) -> str:
    """A line for the student whose function returned something that is not in `legal`."""
    slip = " (is a `return` missing?)" if returned is None else ""
    return (
        f"choose_action returned {short(returned)}{slip}, which is not in game.actions(state): "
        f"{short(legal)}"
    )


def _time_parameter(function: Callable[..., Any]) -> inspect.Parameter | None:
    signature = inspect.signature(function)
    parameters = [
        parameter
        for parameter in signature.parameters.values()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    # A third parameter such as `depth=3` is the student's own, and keeps its default.
    wanted = [
        parameter
        for parameter in parameters[2:]
        if parameter.name == "time_left" or parameter.default is parameter.empty
    ]
    try:
        by_name = [each.name for each in wanted[:1] if each.kind != each.POSITIONAL_ONLY]
        signature.bind(*range(2 + len(wanted[:1]) - len(by_name)), **dict.fromkeys(by_name))
    except TypeError:
        raise Problem(
            f"choose_action{signature} must take (game, state), or (game, state, time_left)"
        ) from None
    return wanted[0] if wanted else None


def _for_a_student(game: Any) -> Any:
    """A twin of `game` whose lists of moves, and initial state, are the student's to change.

    `actions` always gives it a new list, even where the rules keep theirs or give a generator.
    """
    if not hasattr(game, "__dict__"):
        return game
    twin = copy.copy(game)
    for name in (*METHODS, *DICE_METHODS, "estimate"):
        if hasattr(game, name):
            vars(twin)[name] = getattr(game, name)
    vars(twin)["actions"] = functools.partial(_actions, game)
    vars(twin)["initial"] = private_copy(game.initial)
    return twin


def _actions(game: Any, state: Any) -> list[Any]:
    return listed(game.actions(state), "actions")
