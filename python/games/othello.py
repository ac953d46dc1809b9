"""The rules of Othello."""

from __future__ import annotations

from typing import Any, NamedTuple

Move = tuple[int, int]

# These turn a board's text into binary digits, with a 1 for each cell that holds the given mark.
BITS = {
    mark: str.maketrans({other: "1" if other == mark else "0" for other in "12./"})
    for mark in "12."
}


class State(NamedTuple):
    board: tuple[str, ...]
    to_move: int
    moves: tuple[Move, ...]  # Kept here because `result` must find them anyway, to see a pass.
    blocked: Move | None = None  # The referee forbids this move, on this turn only.


class Othello:
    """Trap lines of the other player's discs to flip them, and end with the most discs.

    A move is (row, col), from 0 at the top left. A player is a seat number, 1 or 2.
    A pass is not a move: if the other seat cannot move, the same seat is to move again.
    A state is immutable, so it can be a dictionary's key.

    state.board    the rows from the top, like "...12...": a digit is that seat's disc
    state.to_move  the seat to move
    """

    def __init__(self, size: int = 8) -> None:
        if size < 4 or size % 2:
            raise ValueError("size must be an even number, 4 or more")
        self.size = size
        self.players = (1, 2)
        # In the rows joined by "/", a step across, down or along a diagonal is a fixed distance,
        # and a "/" stops a line from wrapping round the edge.
        self._steps = (1, size, size + 1, size + 2)
        margin, side = ["." * size] * (size // 2 - 1), "." * (size // 2 - 1)
        board = [*margin, f"{side}21{side}", f"{side}12{side}", *margin]
        self.initial = self.state_of({"board": board, "seat": 1})

    def to_move(self, state: State) -> int:
        return state.to_move

    def actions(self, state: State) -> list[Move]:
        return [move for move in state.moves if move != state.blocked]

    def result(self, state: State, move: Move) -> State:
        seat, other = state.to_move, 3 - state.to_move
        own, theirs = str(seat), str(other)
        cells, start = list("/".join(state.board)), move[0] * (self.size + 1) + move[1]
        cells[start] = own
        for distance in self._steps:
            for step in (distance, -distance):
                end = start + step
                while 0 <= end < len(cells) and cells[end] == theirs:
                    end += step
                if 0 <= end < len(cells) and cells[end] == own:
                    for trapped in range(start + step, end, step):
                        cells[trapped] = own
        text = "".join(cells)
        board, replies = tuple(text.split("/")), self._moves(text, other)
        if replies:
            return State(board, other, replies)
        return State(board, seat, self._moves(text, seat))

    def terminal_test(self, state: State) -> bool:
        return not state.moves

    def utility(self, state: State, player: int) -> int:
        """1 for a win, 0 for a draw and -1 for a loss."""
        text = "".join(state.board)
        lead = text.count(str(player)) - text.count(str(3 - player))
        return 1 if lead > 0 else -1 if lead < 0 else 0

    def estimate(self, state: State, player: int) -> float:
        """A guess at the utility, from each seat's corners and its number of moves."""
        text, top, bottom = "/".join(state.board), state.board[0], state.board[-1]
        corners = top[0] + top[-1] + bottom[0] + bottom[-1]
        own, theirs = (
            10 * corners.count(str(seat)) + len(self._moves(text, seat))
            for seat in (player, 3 - player)
        )
        return (own - theirs) / (abs(own - theirs) + 20)

    def board(self, state: State) -> tuple[str, ...]:
        return state.board

    def cells(self, move: Move) -> list[Move]:
        return [move]

    def state_of(self, turn: dict[str, Any]) -> State:
        """Builds the state from the referee's `turn` message."""
        board, seat = tuple(turn["board"]), turn["seat"]
        blocked = tuple(turn["blocked"]) if turn.get("blocked") else None
        return State(board, seat, self._moves("/".join(board), seat), blocked)

    def _moves(self, text: str, seat: int) -> tuple[Move, ...]:
        """The seat's moves on the board whose rows, joined by "/", are `text`."""
        # Bit i stands for text[i], so one shift takes a step from every disc at once.
        own, theirs, empty = (
            int(text.translate(BITS[mark])[::-1], 2) for mark in (str(seat), str(3 - seat), ".")
        )
        found = 0
        for step in self._steps:
            forwards, backwards = (own << step) & theirs, (own >> step) & theirs
            while forwards or backwards:
                forwards, backwards = forwards << step, backwards >> step
                found |= (forwards | backwards) & empty
                forwards, backwards = forwards & theirs, backwards & theirs
        moves = []
        while found:
            lowest = found & -found
            moves.append(divmod(lowest.bit_length() - 1, self.size + 1))
            found ^= lowest
        return tuple(moves)
