"""The rules of tic-tac-toe and gomoku, for two to nine players."""

from __future__ import annotations

from typing import Any, NamedTuple

Move = tuple[int, int]


class State(NamedTuple):
    board: tuple[str, ...]
    to_move: int
    active: tuple[int, ...]
    empty: tuple[Move, ...]
    winner: int | None = None
    blocked: Move | None = None  # The referee forbids this move, on this turn only.


class Line:
    """Mark empty cells, and be the first to make a line across, down or diagonally.

    A move is (row, col), from 0 at the top left.
    A player is a seat number, from 1. A state is immutable, so it can be a dictionary's key.

    state.board    the rows from the top, like ("1..", ".2.", "..."): a digit is that seat's mark
    state.to_move  the seat to move
    state.active   the seats that are still in the game
    state.empty    the empty cells
    state.winner   the seat that has made a line of game.line marks, or None
    """

    def __init__(self, size: int = 3, line: int = 3, seats: int = 2) -> None:
        if not 2 <= line <= size or not 2 <= seats <= 9:
            raise ValueError("give 2 to 9 seats, and a line of 2 or more that fits on the board")
        self.size, self.line = size, line
        self.players = tuple(range(1, seats + 1))
        self.initial = self.state_of(
            {"board": ["." * size] * size, "seat": 1, "active": self.players}
        )
        # In the rows joined by "/", a step across, down or along a diagonal is a fixed distance.
        # So a line is a slice of that text, and a "/" stops it from wrapping round the edge.
        self._steps = (1, size, size + 1, size + 2)
        text = "/".join(self.initial.board)
        slices = (slice(i, i + line * step, step) for i in range(len(text)) for step in self._steps)
        self._lines = [cells for cells in slices if text[cells] == "." * line]

    def to_move(self, state: State) -> int:
        return state.to_move

    def actions(self, state: State) -> list[Move]:
        moves = [] if state.winner else list(state.empty)
        if state.blocked:
            moves.remove(state.blocked)
        return moves

    def result(self, state: State, move: Move) -> State:
        (row, col), seat, active = move, state.to_move, state.active
        mark, board, empty = str(seat), list(state.board), list(state.empty)
        board[row] = board[row][:col] + mark + board[row][col + 1 :]
        empty.remove(move)
        text, index, winner = "/".join(board), row * (self.size + 1) + col, None
        for step in self._steps:
            if mark * self.line in text[index % step :: step]:
                winner = seat
        following = active[(active.index(seat) + 1) % len(active)]
        return State(tuple(board), following, active, tuple(empty), winner)

    def terminal_test(self, state: State) -> bool:
        return state.winner is not None or not state.empty

    def utility(self, state: State, player: int) -> int:
        """1 for a win, 0 for a draw and -1 for a loss. A seat that went out has lost."""
        if state.winner:
            return 1 if player == state.winner else -1
        return 0 if player in state.active else -1

    def estimate(self, state: State, player: int) -> float:
        """A guess at the utility, from the lines that each seat has begun and can still finish."""
        text, lead = "/".join(state.board), 0
        for cells in self._lines:
            marks = text[cells].replace(".", "")
            if marks and marks.count(marks[0]) == len(marks) and int(marks[0]) in state.active:
                lead += 4 ** len(marks) * (1 if int(marks[0]) == player else -1)
        return lead / (abs(lead) + 100)

    def board(self, state: State) -> tuple[str, ...]:
        return state.board

    def cells(self, move: Move) -> list[Move]:
        return [move]

    def state_of(self, turn: dict[str, Any]) -> State:
        """Builds the state from the referee's `turn` message."""
        board, indices = tuple(turn["board"]), range(self.size)
        empty = tuple((row, col) for row in indices for col in indices if board[row][col] == ".")
        blocked = tuple(turn["blocked"]) if turn.get("blocked") else None
        return State(board, turn["seat"], tuple(turn["active"]), empty, blocked=blocked)
