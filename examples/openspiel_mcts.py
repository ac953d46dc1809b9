"""OpenSpiel's Monte Carlo tree search as a player: an opponent that we did not write.

    python3 -m venv --system-site-packages ~/referee-env && source ~/referee-env/bin/activate
    pip install open_spiel
    referee run ttt4x4 --player "cmd:python3 openspiel_mcts.py --seconds 0.5"

It plays OpenSpiel's `mnk`, `nim`, `connect_four` and `othello`, which have two players and no blocks.
So a blocked move is ruled out only for the current turn. With more than two seats, `mnk` treats the
others as one opponent. Connect Four and Othello need two seats, and Othello needs an 8×8 board.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import socket
import sys
from typing import Any

import pyspiel

Message = dict[str, Any]

OTHELLO_PASS = 64


def line_state(turn: Message, rules: Message) -> tuple[Any, dict[int, list[int]]]:
    """The board as an OpenSpiel state with us to move, and the move that each action means."""
    size = rules["size"]
    game = pyspiel.load_game("mnk", {"m": size, "n": size, "k": rules["line"]})
    cells, seat = "".join(turn["board"]), str(turn["seat"])
    ours = [cell for cell, mark in enumerate(cells) if mark == seat]
    # In `mnk` two players alternate, so with several opponents their surplus marks are left out.
    theirs = [cell for cell, mark in enumerate(cells) if mark not in (".", seat)][: len(ours) + 1]
    first, second = (theirs, ours) if len(theirs) > len(ours) else (ours, theirs)
    state = game.new_initial_state()
    for cell in itertools.chain(*itertools.zip_longest(first, second)):
        if cell is not None and not state.is_terminal():
            state.apply_action(cell)
    return state, {row * size + col: [row, col] for row, col in turn["legal"]}


def nim_state(turn: Message) -> tuple[Any, dict[int, list[int]]]:
    """The piles as an OpenSpiel state, and the move that each action means."""
    sizes = ";".join(map(str, turn["piles"]))
    game = pyspiel.load_game("nim", {"pile_sizes": sizes, "is_misere": False})
    moves = {(take - 1) * 3 + pile: [pile, take] for pile, take in turn["legal"]}
    return game.new_initial_state(), moves


class Follower:
    """Keeps an OpenSpiel state in step with a game that cannot be set up from its board alone."""

    def __init__(self, rules: Message, opener: int) -> None:
        if rules["seats"] != 2 or rules.get("size", 8) != 8:
            sys.exit(f"OpenSpiel cannot play {rules['game']} with these seats or this size")
        self.is_othello = rules["game"] == "othello"
        if self.is_othello:
            game = pyspiel.load_game("othello")
        else:
            shape = {"rows": rules["rows"], "columns": rules["cols"], "x_in_row": rules["line"]}
            game = pyspiel.load_game("connect_four", shape)
        self.state = game.new_initial_state()
        self.marks = str.maketrans("xo-", f"{opener}{3 - opener}.")

    def board(self, state: Any) -> list[str]:
        """A state's board, as the referee writes it."""
        lines = str(state).splitlines()
        rows = ["".join(line.split()[1:-1]) for line in lines[2:10]] if self.is_othello else lines
        return [row.translate(self.marks) for row in rows]

    def action(self, row: int, col: int) -> int:
        return row * 8 + col if self.is_othello else col

    def reach(self, state: Any, board: list[str]) -> Any:
        """Finds the state with `board` by playing its new discs in every order, or returns None."""
        if state.legal_actions() == [OTHELLO_PASS]:
            state = state.child(OTHELLO_PASS)
        known = self.board(state)
        if known == board:
            return state
        cells = itertools.product(range(len(board)), range(len(board[0])))
        for row, col in cells:
            action = self.action(row, col)
            if known[row][col] == "." != board[row][col] and action in state.legal_actions():
                child = state.child(action)
                # A disc that has dropped keeps its colour, so a wrong one ends the search here.
                fits = self.is_othello or self.board(child)[row][col] == board[row][col]
                if fits and (found := self.reach(child, board)):
                    return found
        return None

    def state_of(self, turn: Message) -> tuple[Any, dict[int, list[int]]]:
        """The state on this turn, and the move that each action means."""
        self.state = self.reach(self.state, turn["board"])
        return self.state, {self.action(row, col): [row, col] for row, col in turn["legal"]}


def choose(
    turn: Message, state: Any, moves: dict[int, list[int]], args: argparse.Namespace
) -> list[int]:
    """Searches `state`, and takes the best of the `moves` that this turn allows."""
    if state.is_terminal():
        return next(iter(moves.values()))
    seed = random.getrandbits(31)
    limits = [args.seconds, turn.get("time_ms") and turn["time_ms"] / 2000]
    bot = pyspiel.MCTSBot(
        state.get_game(),
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2,
        max_simulations=2**31 - 1 if args.seconds else args.simulations,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=min(filter(None, limits)) if args.seconds else -1,
    )
    mover = state.current_player()

    def merit(child: Any) -> tuple[float, int, float]:
        """Ranks moves as OpenSpiel does: a proven result, then visits, then reward."""
        return child.outcome[mover] if child.outcome else 0, child.explore_count, child.total_reward

    root = bot.mcts_search(state)
    ranked = sorted(root.children, key=merit, reverse=True)
    allowed = (moves[child.action] for child in ranked if child.action in moves)
    return next(allowed, next(iter(moves.values())))


def connect(host: str, port: int) -> socket.socket:
    """Opens a connection that fails within 20 seconds if the network dies."""
    connection = socket.create_connection((host, port), timeout=5)
    connection.settimeout(None)  # A turn may be long in coming, so rely on TCP keep-alive.
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    seconds = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2}
    options = {**seconds, "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 15_000, "TCP_NODELAY": 1}
    for name, value in options.items():
        with contextlib.suppress(AttributeError, OSError):  # Each system lacks some options.
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return connection


def play(args: argparse.Namespace) -> None:
    """Plays one match."""
    with connect(args.host, args.port) as connection:

        def send(**message: object) -> None:
            connection.sendall(json.dumps(message).encode() + b"\n")

        send(type="hello", protocol=1, name="openspiel-mcts", key=args.key)
        rules: Message = {}
        for message in map(json.loads, connection.makefile(encoding="utf-8")):
            match message["type"]:
                case "welcome":
                    rules = message["rules"]
                case "start":
                    random.seed(message.get("seed"))
                    if rules["game"] not in ("line", "nim"):
                        follower = Follower(rules, message["first"])
                case "turn":
                    match rules["game"]:
                        case "line":
                            state, moves = line_state(message, rules)
                        case "nim":
                            state, moves = nim_state(message)
                        case _:
                            state, moves = follower.state_of(message)
                    send(type="move", id=message["id"], move=choose(message, state, moves, args))
                case "error":
                    print("referee:", message["message"], file=sys.stderr)
                case "bye":
                    return
    sys.exit("the referee closed the connection before the match was over")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play OpenSpiel's MCTS bot on a referee's seat.")
    parser.add_argument("host", nargs="?", default=os.environ.get("REFEREE_HOST", "127.0.0.1"))
    parser.add_argument("port", nargs="?", type=int, default=os.environ.get("REFEREE_PORT", "7401"))
    parser.add_argument("key", nargs="?", default=os.environ.get("REFEREE_KEY"))
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--seconds", type=float, help="search this long for each move")
    effort.add_argument("--simulations", type=int, default=1000, help="for each move (1000)")
    play(parser.parse_args())
