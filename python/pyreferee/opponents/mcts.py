"""Monte Carlo tree search, with the UCT rule."""

from __future__ import annotations

import math
from typing import Any

from .model import Choice, Model, OutOfTime

PLAYOUTS_BY_LEVEL = {1: 10, 2: 40, 3: 160, 4: 640, 5: 2560}
DEFAULT_LEVEL = 3
# How much a move that has seldom been tried is favoured, where a win is worth 1.
EXPLORATION = 0.7


class Node:
    """A state in the tree, with the results of the playouts that went through it."""

    def __init__(self, model: Model, state: Any, follows_roll: bool, moves_left: float) -> None:
        self.state = state
        self.follows_roll = follows_roll
        self.moves_left = moves_left
        self.visits = 0
        # The points won by the player whose move led here.
        self.total = 0.0
        # Everyone's points with best play from here, once they are known.
        self.proven: list[float] | None = None
        if model.game.terminal_test(state):
            self.proven = model.points(state)
        elif moves_left <= 0:
            self.proven = model.draw
        # Most nodes are visited only once, so the rest waits for `open`.
        self.options: list[Any] = []
        self.weights: list[float] | None = None
        self.mover = 0
        # The child of each option that has been tried, by the option's index.
        self.children: dict[int, Node] = {}

    def open(self, model: Model) -> None:
        """Asks the rules what can happen here."""
        if model.rules.is_roll(self.state, self.follows_roll):
            self.options, self.weights = model.chances(self.state)
        else:
            self.options, self.mover = model.actions(self.state), model.labels.mover(self.state)
            model.random.shuffle(self.options)

    def next_child(self, model: Model) -> Node:
        """The child that the next playout goes through: a roll's, a new one, or the UCT rule's."""
        if not self.options:
            self.open(model)
        if self.weights is not None:
            index = model.random.choices(range(len(self.options)), self.weights)[0]
            if index not in self.children:
                state = model.game.outcome(self.state, self.options[index])
                self.children[index] = Node(model, state, True, self.moves_left)
            return self.children[index]
        index = len(self.children)
        if index < len(self.options):
            state = model.game.result(self.state, self.options[index])
            self.children[index] = Node(model, state, False, self.moves_left - 1)
            return self.children[index]
        curiosity = EXPLORATION * math.sqrt(math.log(self.visits))

        def promise(child: Node) -> float:
            if child.proven is not None:
                return child.proven[self.mover]
            return child.total / child.visits + curiosity / math.sqrt(child.visits)

        return max(self.children.values(), key=promise)

    def learn_from(self, child: Node) -> None:
        """Proves this node too, if the mover has a sure win or every move has a sure result."""
        if child.proven is None or self.weights is not None:
            return
        results = [each.proven for each in self.children.values() if each.proven is not None]
        if child.proven[self.mover] == 1 or len(results) == len(self.options):
            self.proven = max(results, key=lambda points: points[self.mover])


def search(model: Model, state: Any, playouts: int) -> Choice:
    """The best move in `state` after that many playouts, or as many as there is time for."""
    root = Node(model, state, True, model.moves_left)
    root.open(model)
    choice = Choice(root.options[0])
    depth = 0
    try:
        for move in root.options:
            model.check_time()
            after = model.game.result(state, move)
            if model.game.terminal_test(after) and model.points(after)[root.mover] == 1:
                choice.move, choice.info = move, {"score": 100, "depth": 1, "comment": "a win"}
                return choice
        while root.visits < playouts and root.proven is None:
            depth = max(depth, grow(model, root))
    except OutOfTime:
        choice.was_cut_short = True
    best = best_option(root)
    if best is not None:
        score = round(200 * share(root, root.children[best])) - 100
        choice.move = root.options[best]
        choice.info = {"score": score, "depth": depth, "nodes": root.visits}
    return choice


def best_option(root: Node) -> int | None:
    """The index of the best of the root's options that have been tried, if any has."""
    tried = [index for index, child in root.children.items() if child.visits]
    return max(tried, key=lambda index: _merit(root, root.children[index]), default=None)


def grow(model: Model, root: Node) -> int:
    """Adds a node and plays one game out from it. Returns how many moves deep the node is."""
    model.check_time()
    path = [root, root.next_child(model)]
    while path[-1].visits and path[-1].proven is None:
        path.append(path[-1].next_child(model))
    leaf = path[-1]
    points = leaf.proven or model.playout(leaf.state, leaf.follows_roll, leaf.moves_left)
    for index in range(len(path) - 1, 0, -1):
        parent, child = path[index - 1], path[index]
        child.visits += 1
        child.total += points[parent.mover]
        parent.learn_from(child)
    root.visits += 1
    return sum(not node.follows_roll for node in path)


def share(root: Node, child: Node) -> float:
    """The share of the point that the root's mover can expect from `child`."""
    return child.total / child.visits if child.proven is None else child.proven[root.mover]


def _merit(root: Node, child: Node) -> tuple[float, ...]:
    """Sure wins come first and sure losses last. Between them, the most visited move is best."""
    value = share(root, child)
    if root.proven is not None:
        return child.proven is not None, value, child.visits
    return child.proven is None or value > 0, child.visits, value
