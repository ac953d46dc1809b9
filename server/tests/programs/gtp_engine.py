"""A GTP engine for Othello, or with `hex` for Hex, that plays the first cell that it may.

It keeps its own board, and refuses a move that is illegal there or out of turn. Its commands go to
engine.txt. Each argument is a habit, good or bad.
"""

import sys
import time
from pathlib import Path

habits = sys.argv[1:]
OTHER = {"black": "white", "white": "black"}
WAYS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class Refusal(Exception):
    pass


class Board:
    def __init__(self, size):
        self.size, self.mover, self.discs = size, "black", {}
        if "hex" not in habits:
            low, high = size // 2 - 1, size // 2
            self.discs = {(low, low): "white", (high, high): "white"}
            self.discs.update({(low, high): "black", (high, low): "black"})

    def flips(self, row, col):
        found = []
        for down, right in WAYS:
            run, at = [], (row + down, col + right)
            while self.discs.get(at) == OTHER[self.mover]:
                run.append(at)
                at = (at[0] + down, at[1] + right)
            found += run if self.discs.get(at) == self.mover else []
        return found

    def moves(self):
        cells = [divmod(number, self.size) for number in range(self.size**2)]
        empty = [cell for cell in cells if cell not in self.discs]
        legal = [cell for cell in empty if "hex" in habits or self.flips(*cell)]
        return {f"{chr(ord('a') + col)}{row + 1}": (row, col) for row, col in legal}

    def begin_turn(self, colour):
        if "own-passes" in habits and not self.moves():
            self.mover = OTHER[self.mover]
        if colour != self.mover:
            raise Refusal("wrong colour")

    def play(self, vertex):
        if vertex == "swap":
            self.discs = {(col, row): "white" for row, col in self.discs}
        elif vertex in self.moves():
            cell = self.moves()[vertex]
            flipped = [] if "hex" in habits else self.flips(*cell)
            self.discs.update(dict.fromkeys([cell, *flipped], self.mover))
        elif vertex != "pass" or self.moves():
            raise Refusal("illegal move")
        self.mover = OTHER[self.mover]


def is_first_time():
    """True once in this folder, however often the engine is started."""
    if Path("done").exists():
        return False
    Path("done").touch()
    return True


def genmove(board):
    if "silent-once" in habits and is_first_time():
        time.sleep(1000)
    if "dies" in habits:
        sys.exit(3)
    if "resigns" in habits:
        return "resign"
    if "illegal" in habits or ("illegal-once" in habits and is_first_time()):
        board.discs[0, 0], board.mover = board.mover, OTHER[board.mover]
        return "A1"
    vertex = next(iter(board.moves()), "pass")
    board.play(vertex)
    return vertex.upper()


def respond(board, command, args):
    if command == "protocol_version":
        return "1" if "old" in habits else "2"
    if command == "boardsize":
        if "only-8" in habits and args != ["8"]:
            raise Refusal("unacceptable size")
        board.size = int(args[0])
    elif command == "clear_board":
        board.__init__(board.size)
    elif command == "play":
        if "refuses" in habits or ("own-passes" in habits and args[1] == "pass"):
            raise Refusal("illegal move")
        board.begin_turn(args[0])
        board.play(args[1])
    elif command == "genmove":
        board.begin_turn(args[0])
        return genmove(board)
    elif command != "quit" and "no-clock" in habits:
        raise Refusal("unknown command")
    return ""


def main():
    board, end = Board(8), "\r\n\r\n" if "crlf" in habits else "\n\n"
    if "banner" in habits:
        print("=== An engine ===\nready")
    for line in sys.stdin:
        with open("engine.txt", "a") as told:
            told.write(line)
        command, *args = line.split()
        try:
            response = "= " + respond(board, command, args)
        except Refusal as refusal:
            response = f"? {refusal}"
        print(response, end=end, flush=True)
        if command == "quit":
            return


main()
