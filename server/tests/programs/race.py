"""A rules file for the tests: a race to `goal` in steps of 1 or 2, which can be made to go wrong.

The `fault` strikes when a step of 2 is taken from the total `at`. With `wide`, there is a large
board, and every move changes a row of it.
"""

import os
import time


class Race:
    def __init__(self, goal=6, seats=2, fault="", at=0, wide=False):
        self.goal, self.fault, self.at = goal, fault, at
        self.players = list("ABCDEFGHI"[:seats])
        self.initial = (0, 0)
        if wide:
            self.board = self.wide_board
        if fault == "print":
            print("hello from the rules")

    def to_move(self, state):
        return self.players[state[1] % len(self.players)]

    def actions(self, state):
        return [] if self.fault == "stuck" and state[0] == self.at else [1, 2]

    def result(self, state, move):
        if (state[0], move) == (self.at, 2):
            self.go_wrong()
        return state[0] + move, state[1] + 1

    def go_wrong(self):
        if self.fault == "raise":
            raise ValueError("two is too many")
        if self.fault == "die":
            os._exit(3)
        while self.fault == "hang":
            time.sleep(1)

    def terminal_test(self, state):
        return state[0] >= self.goal

    def utility(self, state, player):
        if self.fault == "tie":
            return 5
        return int(player == self.to_move((0, state[1] - 1)))

    def wide_board(self, state):
        total = state[1]
        return [("X" * (total // 50 + (row < total % 50))).ljust(50, ".") for row in range(50)]
