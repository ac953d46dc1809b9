"""Kalah, with six pits a side. Try: referee run kalah.py"""

from __future__ import annotations

from typing import NamedTuple

# Seeds are sown anticlockwise, which is upwards in these numbers:
#
#        13 12 11 10  9  8
#    N 0                   7 S
#         1  2  3  4  5  6
PITS = {"S": range(1, 7), "N": range(8, 14)}
STORE = {"S": 7, "N": 0}
OTHER = {"S": "N", "N": "S"}


class State(NamedTuple):
    seeds: tuple[int, ...]
    to_move: str


class Kalah:
    """S has the bottom pits and the right store, N the top and the left. Pick a pit to sow its
    seeds anticlockwise. End in your store to move again, or in an empty pit of yours to capture
    the seeds opposite. The most seeds win.

    A move is a pit: 1 to 6 for "S", and 8 to 13 for "N". state.seeds[pit] counts its seeds.
    S's store is state.seeds[7], and N's is state.seeds[0]. Opposite a pit is 14 - pit.
    """

    def __init__(self, seeds: int = 4) -> None:
        if seeds < 1:
            raise ValueError("seeds must be 1 or more")
        self.initial = State((0, *[seeds] * 6) * 2, "S")

    def to_move(self, state: State) -> str:
        return state.to_move

    def actions(self, state: State) -> list[int]:
        return [pit for pit in PITS[state.to_move] if state.seeds[pit]]

    def result(self, state: State, move: int) -> State:
        player, seeds, pit = state.to_move, list(state.seeds), move
        hand, seeds[pit] = seeds[pit], 0
        while hand:
            pit = (pit + 1) % 14
            if pit != STORE[OTHER[player]]:
                seeds[pit] += 1
                hand -= 1
        if pit in PITS[player] and seeds[pit] == 1 and seeds[14 - pit]:
            seeds[STORE[player]] += 1 + seeds[14 - pit]
            seeds[pit] = seeds[14 - pit] = 0
        if not any(seeds[1:7]) or not any(seeds[8:14]):
            # One side is empty, so the game ends and each player stores what is on its own side.
            south, north = sum(seeds[1:8]), seeds[0] + sum(seeds[8:14])
            seeds = [north, *[0] * 6, south, *[0] * 6]
        return State(tuple(seeds), player if pit == STORE[player] else OTHER[player])

    def terminal_test(self, state: State) -> bool:
        return not any(state.seeds[1:7])

    def utility(self, state: State, player: str) -> int:
        lead = self.estimate(state, player)
        return 1 if lead > 0 else -1 if lead < 0 else 0

    def estimate(self, state: State, player: str) -> float:
        """The lead in stored seeds, as a share of all the seeds."""
        return (state.seeds[STORE[player]] - state.seeds[STORE[OTHER[player]]]) / sum(state.seeds)

    def board(self, state: State) -> list[list[str]]:
        seeds = [str(count) for count in state.seeds]
        return [
            ["N", *reversed(seeds[8:14]), "."],
            [seeds[0], *["."] * 6, seeds[7]],
            [".", *seeds[1:7], "S"],
        ]

    def cells(self, move: int) -> list[tuple[int, int]]:
        return [(2, move) if move in PITS["S"] else (0, 14 - move)]
