"""Looks for a fault in the rules where a player's search may have met one."""

from __future__ import annotations

import collections
import json
import random
import time
from typing import Any

from ..errors import Problem, explain
from ..rules import Position
from . import careful
from .hosted_game import HostedGame

SECONDS_FOR_EACH_PART = 0.17
LONGEST_GAME = 1000


def probe(game: HostedGame, root: Position, suspected: list[Any]) -> None:
    """Raises a Problem, with the moves from `root` that led to it, if it finds one.

    A player has `suspected` the moves in that list. They need not be legal.
    """
    _follow(game, root, suspected)
    if root.options:
        for search in (_breadth_first, _depth_first, _random_games):
            search(game, root, time.monotonic() + SECONDS_FOR_EACH_PART)


def _follow(game: HostedGame, position: Position, moves: list[Any]) -> None:
    path: list[str] = []
    for move in moves:
        options = json.loads(position.options_json)
        if move not in options:
            return
        path.append(careful.option_text(position, options.index(move)))
        position = _visit(game, position, options.index(move), path)


def _depth_first(game: HostedGame, root: Position, deadline: float) -> None:
    """Tries the first moves first, as alpha-beta does. Random games seldom go that way."""
    waiting: list[tuple[Position, int, list[str]]] = [(root, 0, [])]
    while waiting and time.monotonic() < deadline:
        position, choice, path = waiting.pop()
        if choice < len(position.options) and len(path) < LONGEST_GAME:
            longer = [*path, careful.option_text(position, choice)]
            waiting.append((position, choice + 1, path))
            waiting.append((_visit(game, position, choice, longer), 0, longer))


def _breadth_first(game: HostedGame, root: Position, deadline: float) -> None:
    waiting: collections.deque[tuple[Position, list[str]]] = collections.deque([(root, [])])
    while waiting:
        position, path = waiting.popleft()
        for choice in range(len(position.options)):
            if time.monotonic() > deadline:
                return
            longer = [*path, careful.option_text(position, choice)]
            waiting.append((_visit(game, position, choice, longer), longer))


def _random_games(game: HostedGame, root: Position, deadline: float) -> None:
    generator = random.Random(0)
    position = root
    path: list[str] = []
    while time.monotonic() < deadline:
        choice = position.random_choice(generator)
        path.append(careful.option_text(position, choice))
        position = _visit(game, position, choice, path)
        if not position.options or len(path) == LONGEST_GAME:
            position, path = root, []


def _visit(game: HostedGame, position: Position, choice: int, path: list[str]) -> Position:
    try:
        reached = careful.after(game.rules, position, choice)
        careful.ask_as_a_search_would(game.rules, game.labels, reached)
        return reached
    except (Exception, SystemExit) as error:
        sentence, _, details = explain(error).partition("\n")
        where = f"{sentence} (looking ahead by {', '.join(path)})"
        raise Problem(f"{where}\n{details}".rstrip()) from None
