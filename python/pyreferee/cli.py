"""The commands that the referee runs.

Each imports only what it needs. That keeps start-up short, and a function bot is given a copy of
this package that has no `opponents` and no `hosting`.
"""

from __future__ import annotations

import argparse
import json
import sys


def main(words: list[str]) -> None:
    """Runs the command that `words` name."""
    options = _parser().parse_args(words)
    try:
        _run(options)
    except KeyboardInterrupt:
        sys.exit(130)


def _run(options: argparse.Namespace) -> None:
    if options.command == "host":
        from .hosting.host import serve

        serve()
    elif options.command == "check-game":
        from .hosting.check_game import check_game

        limits = options.games, options.max_moves
        sys.exit(0 if check_game(options.rules, options.params, *limits, options.seed) else 1)
    elif options.command == "opponent":
        from .opponents.opponent import play_as_opponent

        play_as_opponent(options)
    elif options.command == "bot":
        from .players.function_bot import play_as_bot

        play_as_bot(options.rules, options.file, options.module)
    else:
        from .players.debug import debug

        bot = options.rules, options.file, options.module
        sys.exit(0 if debug(*bot, options.position, not options.no_debugger) else 1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pyreferee", description="The referee's Python side.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("host", help="run the rules for the referee")

    check = commands.add_parser("check-game", help="look for mistakes in the rules")
    check.add_argument("rules")
    check.add_argument("--params", type=json.loads, default={})
    check.add_argument("--games", type=_positive, default=100)
    check.add_argument("--max-moves", type=_positive, default=1000)
    check.add_argument("--seed", default="0")

    opponent = commands.add_parser("opponent", help="play by searching")
    opponent.add_argument("--rules")
    searches = opponent.add_subparsers(dest="search", required=True)
    effort = searches.add_parser("mcts").add_mutually_exclusive_group()
    effort.add_argument("--playouts", type=_positive)
    effort.add_argument("--level", type=int, choices=range(1, 6))
    searches.add_parser("alphabeta").add_argument("--depth", type=_positive)

    bot = commands.add_parser("bot", help="play by calling choose_action")
    debug = commands.add_parser("debug", help="call choose_action once, under the debugger")
    for command in (bot, debug):
        command.add_argument("--rules")
        entry = command.add_mutually_exclusive_group(required=True)
        entry.add_argument("--file")
        entry.add_argument("--module")
    debug.add_argument("--position", required=True)
    debug.add_argument("--no-debugger", action="store_true")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number, 1 or more")
    return int(text)
