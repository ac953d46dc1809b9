"""Alpha-beta search, deepened one move at a time."""

from __future__ import annotations

import math
from typing import Any

from .model import Choice, Model, OutOfTime

# With no depth given, it stops after this many states, so that a seed repeats on any machine.
NODE_BUDGET = 20_000
# Python allows only so many nested calls.
DEEPEST = 200
# Every estimate is scaled to lie between a loss, -WIN, and a win.
WIN = 1.0
LARGEST_ESTIMATE = 0.999999
# A win is worth up to this much more for coming soon.
HASTE = 0.001


class OutOfNodes(Exception):
    """The budget is spent."""


class Search:
    """Values are for the player at the root. It assumes that all the others are against it."""

    def __init__(self, model: Model, state: Any) -> None:
        self.model = model
        self.player = model.labels.mover(state)
        self.label = model.labels.values[self.player]
        self.nodes = 0
        self.most_nodes = math.inf
        self.met_horizon = False
        # The size of a typical estimate, which may be in any units.
        self.scale = 1.0
        if model.rules.has_estimate:
            size = abs(model.rules.estimate(state, self.label))
            self.scale = size if 1 < size < math.inf else 1.0

    def value(
        self, state: Any, follows_roll: bool, ply: int, depth: int, alpha: float, beta: float
    ) -> float:
        """The value of `state`, `ply` moves from the root, in a search to `depth` moves."""
        model, game = self.model, self.model.game
        self.nodes += 1
        if self.nodes > self.most_nodes:
            raise OutOfNodes
        model.check_time()
        if game.terminal_test(state):
            points = model.points(state)[self.player]
            return 0.0 if 0 < points < 1 else (WIN + HASTE / ply) * (1 if points else -1)
        if ply >= model.moves_left:
            return 0.0
        if ply >= depth:
            self.met_horizon = True
            return self._estimate(state)
        if model.rules.is_roll(state, follows_roll):
            outcomes, weights = model.chances(state)
            total = 0.0
            for outcome, weight in zip(outcomes, weights):
                rolled = game.outcome(state, outcome)
                total += weight * self.value(rolled, True, ply, depth, -math.inf, math.inf)
            return total / sum(weights)
        is_ours = model.labels.mover(state) == self.player
        for move in model.actions(state):
            value = self.value(game.result(state, move), False, ply + 1, depth, alpha, beta)
            alpha, beta = (max(alpha, value), beta) if is_ours else (alpha, min(beta, value))
            if alpha >= beta:
                break
        return alpha if is_ours else beta

    def _estimate(self, state: Any) -> float:
        if not self.model.rules.has_estimate:
            return 0.0
        estimate = self.model.rules.estimate(state, self.label)
        if math.isinf(estimate):
            return math.copysign(LARGEST_ESTIMATE, estimate)
        return LARGEST_ESTIMATE * estimate / (self.scale + abs(estimate))


def search(model: Model, state: Any, depth: int | None) -> Choice:
    """The best move in `state`, looking `depth` moves ahead, or as far as the budget allows."""
    tree = Search(model, state)
    moves = model.actions(state)
    # The first of several equal moves is chosen, so this is how the seed breaks ties.
    model.random.shuffle(moves)
    choice = Choice(moves[0])
    try:
        for reach in range(1, min(depth or DEEPEST, DEEPEST) + 1):
            tree.met_horizon = False
            best, best_value = 0, -math.inf
            for index, move in enumerate(moves):
                after = model.game.result(state, move)
                value = tree.value(after, False, 1, reach, best_value, math.inf)
                if value > best_value:
                    # The last depth's best is tried first, so a move that beats it can be trusted
                    # even if this depth is never finished.
                    best, best_value, choice.move = index, value, move
            moves.insert(0, moves.pop(best))
            choice.info = {"score": round(100 * best_value), "depth": reach}
            if abs(best_value) > WIN and not model.rules.has_dice:
                choice.info["comment"] = "a proven win" if best_value > 0 else "a proven loss"
                break
            if not tree.met_horizon:
                break
            if depth is None:
                tree.most_nodes = NODE_BUDGET
    except OutOfNodes:
        pass
    except OutOfTime:
        choice.was_cut_short = True
    choice.info["nodes"] = tree.nodes
    return choice
