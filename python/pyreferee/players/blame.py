"""Whose mistake it is when the rules raise inside a student's search.

The referee takes nobody's word for that. So we look for the moves that lead to the error, which its
own host can then play.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..moves import listed, plain
from ..rules import Rules

# `server/src/bot/diagnosis.rs` looks for these words.
RULES_FAILED = "the rules raised on a call that seems right, so this may not be the bot's mistake"

ON_ANY_STATE = ("terminal_test",)
ON_A_FINISHED_GAME = ("utility",)
ON_A_GAME_IN_PLAY = ("actions", "to_move", "result", "estimate", "chances", "outcome")


def is_a_fair_call(error: BaseException, rules: Rules, root: Any) -> bool:
    """Whether `error` came out of a call that the rules should answer. `root` is a real state."""
    frame = _first_frame_of(rules, error)
    if frame is None:
        return False
    code, game = frame.f_code, rules.game
    arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
    arguments = [argument for argument in arguments if argument is not game]
    if not arguments or type(arguments[0]) is not type(root):
        return False
    method, state = code.co_name, arguments[0]
    try:
        if method in ON_ANY_STATE:
            return True
        if game.terminal_test(state):
            return method in ON_A_FINISHED_GAME
        if method == "result":
            return arguments[1] in listed(game.actions(state), "actions")
        return method in ON_A_GAME_IN_PLAY
    except Exception:  # The state is none of the game's.
        return False


def _first_frame_of(rules: Rules, error: BaseException) -> FrameType | None:
    entry = error.__traceback__
    while entry is not None and entry.tb_frame.f_code.co_filename not in rules.files.values():
        entry = entry.tb_next
    return entry.tb_frame if entry else None


def moves_to_error(game: Any, root: Any, search: Callable[[], object]) -> list[Any] | None:
    """Runs `search` again, and returns the moves from `root` to where the rules raise, if it can.

    `game` is the student's twin of the rules, and is changed to watch the calls.
    """
    # The state that each came from and the move, by the state's id. It is kept so that the id is.
    origins: dict[int, tuple[Any, Any, Any]] = {}
    found: list[list[Any]] = []

    def way_to(state: Any) -> list[Any] | None:
        moves = []
        while state is not root:
            if id(state) not in origins:
                return None
            _, state, move = origins[id(state)]
            moves.append(move)
        return moves[::-1]

    def watched(method: Callable[..., Any], leads_on: bool) -> Callable[..., Any]:
        def call(state: Any, *more: Any) -> Any:
            try:
                answer = method(state, *more)
            except Exception:
                way = way_to(state)
                if way is not None:
                    found.append(way + list(more[:leads_on]))
                raise
            if leads_on and answer is not root:
                origins.setdefault(id(answer), (answer, state, more[0]))
            return answer

        return call

    with contextlib.suppress(Exception, SystemExit):
        for name in (*ON_ANY_STATE, *ON_A_FINISHED_GAME, *ON_A_GAME_IN_PLAY):
            if hasattr(game, name):
                vars(game)[name] = watched(getattr(game, name), name in ("result", "outcome"))
        search()
    with contextlib.suppress(IndexError, ValueError):
        return [plain(move) for move in found[-1]]
    return None
