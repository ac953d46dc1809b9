"""What a move was worth, for `referee review`. The search is that of the `mcts` player."""

from __future__ import annotations

import contextlib
import time
from typing import Any

from ..opponents.mcts import Node, best_option, grow, share
from ..opponents.model import Model, OutOfTime
from ..rules import Position
from .hosted_game import HostedGame

# For each of the two searches. Both must end before the host takes the rules to hang.
SECONDS = 3.0


def assess(
    game: HostedGame, position: Position, played: int | None, playouts: int, moves_left: int
) -> dict[str, Any]:
    """The index of the best move, and how the mover stands with that and with the one `played`."""
    model = Model(game.rules, game.labels, moves_left, 0, seed="review")
    root = _search(model, position, position.options, playouts)
    tried = best_option(root)
    best = 0 if tried is None else position.options.index(root.options[tried])
    before = after = _standing(root)
    if played is not None and played != best:
        # The first search soon stops trying a move that looks poor, so it knows little of it.
        after = _standing(_search(model, position, [position.options[played]], playouts // 2))
        if after["share"] >= before["share"]:
            best, before = played, after
    return {"best": best, "before": before, "after": after}


def _search(model: Model, position: Position, moves: list[Any], playouts: int) -> Node:
    root = Node(model, position.state, True, model.moves_left)
    root.open(model)
    root.options = list(moves)
    model.random.shuffle(root.options)
    model.deadline = time.perf_counter() + SECONDS
    with contextlib.suppress(OutOfTime):
        # Every move is tried at least once, so that a win in one is never missed.
        while root.visits < max(playouts, len(moves)) and root.proven is None:
            grow(model, root)
    return root


def _standing(root: Node) -> dict[str, Any]:
    """The mover's share of the point with the best move that was tried."""
    best = best_option(root)
    value = 0.5 if best is None else share(root, root.children[best])
    return {"share": value, "proven": root.proven is not None}
