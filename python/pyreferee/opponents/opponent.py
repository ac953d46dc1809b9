"""The `opponent` command: plays a match with one of the searches."""

from __future__ import annotations

import argparse
import functools
import gc
import math
import os
import time
from collections.abc import Callable
from typing import Any

from ..labels import Labels
from ..moves import plain
from ..players.client import play, say
from ..players.tracker import Message, Tracker
from . import alphabeta, mcts
from .model import Choice, Model

# The share of a turn's clock that a search may use before it is cut off.
SAFE_SHARE = 0.7
# With a game clock, it plans as if it had this many more moves to make.
MOVES_AHEAD = 20
# The milliseconds of a game clock that it never plans to use, since a busy machine may delay it.
# It keeps one more for each move that it may have to make, up to `LONGEST_GAME`.
RESERVE_MS = 100
LONGEST_GAME = 200


def play_as_opponent(options: argparse.Namespace) -> None:
    """Plays a match with the search that the command line names."""
    search: Callable[[Model, Any], Choice]
    if options.search == "mcts":
        playouts = options.playouts or mcts.PLAYOUTS_BY_LEVEL[options.level or mcts.DEFAULT_LEVEL]
        search, setting = functools.partial(mcts.search, playouts=playouts), "mcts:level="
        if options.playouts:
            setting = "mcts:playouts="
    else:
        search = functools.partial(alphabeta.search, depth=options.depth)
        setting = "alphabeta:depth="
    play(lambda welcome: Opponent(options.rules, welcome, search, setting))


class Opponent:
    """Gives a search its position, its seed and its deadline. `setting` makes it quicker."""

    def __init__(
        self,
        source: str | None,
        welcome: Message,
        search: Callable[[Model, Any], Choice],
        setting: str,
    ) -> None:
        self.tracker = Tracker(source, welcome)
        self.labels = Labels(self.tracker.rules)
        self.max_moves = welcome["rules"].get("max_moves") or math.inf
        self.search = search
        self.setting = setting
        self.seed = ""
        self.has_warned = False
        # The collector need never walk through what is loaded, which would pause a timed search.
        gc.freeze()

    def start(self, start: Message) -> None:
        self.seed = start["seed"]

    def choose(self, turn: Message) -> Message:
        began = time.perf_counter()
        if len(turn["legal"]) == 1:
            return {"move": turn["legal"][0], "info": {"comment": "the only move"}}
        moves_left = self.max_moves - turn["ply"]
        limits = {"--move-time": _safe_time(turn), "--time": _clock_share(turn, moves_left)}
        flag = min(limits, key=lambda name: limits[name])
        # No earlier turn goes into the seed, so a restart or a second table changes no move.
        seed = f"{os.environ.get('REFEREE_PLAYER_SEED') or self.seed}/{turn['game']}/{turn['ply']}"
        model = Model(self.tracker.rules, self.labels, moves_left, began + limits[flag], seed)
        choice = self.search(model, self.tracker.position(turn).state)
        if choice.was_cut_short and not self.has_warned:
            self.has_warned = True
            say(
                f"warning: the clock cut a search short in game {turn['game']}, so the same seed "
                f"may give other games: raise {flag}, or lower {self.setting}"
            )
        return {"move": plain(choice.move), "info": choice.info}


def _safe_time(turn: Message) -> float:
    """The seconds that the turn's own limit allows."""
    return math.inf if turn.get("time_ms") is None else SAFE_SHARE * float(turn["time_ms"]) / 1000


def _clock_share(turn: Message, moves_left: float) -> float:
    """This move's share of a game clock, in seconds."""
    if not turn.get("clock_ms"):
        return math.inf
    own_moves = min(moves_left / len(turn["clock_ms"]) + 1, LONGEST_GAME)
    spare: float = max(0, turn["clock_ms"][turn["seat"] - 1] - RESERVE_MS - own_moves)
    # Some of the increment is saved, so that a clock that has run low fills up again.
    share: float = spare / min(own_moves, MOVES_AHEAD) + 0.75 * (turn.get("increment_ms") or 0)
    return min(share, spare / 2) / 1000
