"""Pig, a game with a die. Try: referee run pig.py --param goal=30

A game with dice has `chances`, `probability` and `outcome`, and the referee rolls before every
move. This one has no `board`, so the pages show what `display` prints, and a button for each move.
"""

from __future__ import annotations

from typing import NamedTuple


class State(NamedTuple):
    scores: tuple[int, int]
    to_move: str
    at_risk: int = 0
    die: int | None = None


class Pig:
    """Each roll adds to your points at risk. Roll again, or hold to bank them and end your turn.
    A 1 loses them, and you must pass. The first to bank the goal wins.

    A move is "roll", "hold" or "pass". state.scores has the banked points of "A" and "B".
    state.die is the roll to decide on, and state.at_risk sums this turn's earlier rolls.
    After a move state.die is None, until game.outcome(state, face) rolls it.
    """

    players = ("A", "B")

    def __init__(self, goal: int = 100) -> None:
        if goal < 1:
            raise ValueError("goal must be 1 or more")
        self.goal = goal
        self.initial = State((0, 0), "A")

    def chances(self, state: State) -> list[int]:
        return [1, 2, 3, 4, 5, 6]

    def probability(self, chance: int) -> float:
        return 1 / 6

    def outcome(self, state: State, chance: int) -> State:
        return state._replace(die=chance)

    def to_move(self, state: State) -> str:
        return state.to_move

    def actions(self, state: State) -> list[str]:
        if state.die == 1:
            return ["pass"]
        # A player who has enough must hold, so that even one who always rolls ends the game.
        return ["hold"] if max(self.banked(state)) >= self.goal else ["roll", "hold"]

    def result(self, state: State, move: str) -> State:
        if move == "roll":
            return State(state.scores, state.to_move, self.stake(state))
        return State(self.banked(state), "B" if state.to_move == "A" else "A")

    def stake(self, state: State) -> int:
        """The points at risk, with the latest roll."""
        return 0 if state.die == 1 else state.at_risk + (state.die or 0)

    def banked(self, state: State) -> tuple[int, int]:
        """The scores if the turn ended now."""
        (a, b), stake = state.scores, self.stake(state)
        return (a + stake, b) if state.to_move == "A" else (a, b + stake)

    def terminal_test(self, state: State) -> bool:
        return max(state.scores) >= self.goal

    def utility(self, state: State, player: str) -> int:
        return 1 if state.scores[self.players.index(player)] >= self.goal else -1

    def estimate(self, state: State, player: str) -> float:
        """The lead if the turn ended now, scaled to be worth less than a win."""
        a, b = self.banked(state)
        return (a - b if player == "A" else b - a) / (self.goal + 6)

    def display(self, state: State) -> None:
        print(f"A has {state.scores[0]} and B has {state.scores[1]}. The goal is {self.goal}.")
        if state.die:
            print(f"{state.to_move} rolled a {state.die}, and has {self.stake(state)} at risk.")
