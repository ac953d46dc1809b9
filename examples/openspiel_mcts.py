"""OpenSpiel's Monte Carlo tree search as a player: an opponent that we did not write.

    pip install open_spiel
    referee run ttt4x4 --player "cmd:python3 openspiel_mcts.py --seconds 0.5"

It plays OpenSpiel's `mnk` and `nim`. `mnk` has two players and no blocks: with more seats the
others count as one opponent, and a blocked cell is ruled out only for the move in hand.
"""

import argparse
import itertools
import json
import os
import socket
import sys
import zlib
from typing import Any

import pyspiel

Message = dict[str, Any]


def line_state(turn: Message, rules: Message) -> tuple[Any, dict[int, list[int]]]:
    """The board as an OpenSpiel state with us to move, and the move that each action means."""
    size = rules["size"]
    game = pyspiel.load_game("mnk", {"m": size, "n": size, "k": rules["line"]})
    cells, seat = "".join(turn["board"]), str(turn["seat"])
    ours = [cell for cell, mark in enumerate(cells) if mark == seat]
    # `mnk` takes turns strictly, so of several opponents' marks only as many as fit are shown.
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


def choose(turn: Message, rules: Message, args: argparse.Namespace) -> list[int]:
    """Searches, and takes the best of the moves that this turn allows."""
    state, moves = nim_state(turn) if rules["game"] == "nim" else line_state(turn, rules)
    if state.is_terminal():
        return next(iter(moves.values()))
    label = f"{os.environ.get('REFEREE_PLAYER_SEED', os.getpid())}/{turn['game']}/{turn['ply']}"
    seed = zlib.crc32(label.encode()) >> 1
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
        """OpenSpiel's own order: a proven result, then visits, then reward."""
        return child.outcome[mover] if child.outcome else 0, child.explore_count, child.total_reward

    root = bot.mcts_search(state)
    ranked = sorted(root.children, key=merit, reverse=True)
    allowed = (moves[child.action] for child in ranked if child.action in moves)
    return next(allowed, next(iter(moves.values())))


def play(args: argparse.Namespace) -> None:
    """Plays one match."""
    with socket.create_connection((args.host, args.port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def send(**message: object) -> None:
            connection.sendall(json.dumps(message).encode() + b"\n")

        send(type="hello", protocol=1, name="openspiel-mcts", key=args.key)
        rules: Message = {}
        for message in map(json.loads, connection.makefile(encoding="utf-8")):
            match message["type"]:
                case "welcome":
                    rules = message["rules"]
                case "turn":
                    send(type="move", id=message["id"], move=choose(message, rules, args))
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
