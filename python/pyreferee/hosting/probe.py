"""Looks for a fault in the rules where a player's search may have met one."""

from __future__ import annotations

import collections
import random
import time

from ..errors import Problem, explain
from ..rules import Position
from . import careful
from .hosted_game import HostedGame

SECONDS_FOR_EACH_PART = 0.25
LONGEST_GAME = 1000


def probe(game: HostedGame, root: Position) -> None:
    """Raises a Problem, with the moves from `root` that led to it, if it finds one."""
    if root.options:
        _breadth_first(game, root, time.monotonic() + SECONDS_FOR_EACH_PART)
        _random_games(game, root, time.monotonic() + SECONDS_FOR_EACH_PART)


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
        where = f"{sentence} (after the further moves {', '.join(path)})"
        raise Problem(f"{where}\n{details}".rstrip()) from None
