"""Runs the commands as the referee does, and holds the small games that the tests vary."""

import json
import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1]

# Whoever takes the last stone wins, so the mover loses at a multiple of 3.
TAKE = '''
class Take:
    """Take one stone
    or two.

    The last one wins."""

    def __init__(self, stones=7):
        self.initial = (stones, "A")
    def to_move(self, state):
        return state[1]
    def actions(self, state):
        return [take for take in (1, 2) if take <= state[0]]
    def result(self, state, move):
        return (state[0] - move, "B" if state[1] == "A" else "A")
    def terminal_test(self, state):
        return state[0] == 0
    def utility(self, state, player):
        return -1 if player == state[1] else 1
'''

# The same game, in a state that can be changed. It has a roll, which does nothing, before each move.
DICE = """
class Dice(Take):
    def __init__(self, stones=7):
        self.initial = [stones, "A", None]
    def result(self, state, move):
        return [*Take.result(self, state, move), None]
    def chances(self, state):
        return ["low", "high", "never"]
    def probability(self, chance):
        return {"low": 1, "high": 3, "never": 0}[chance]
    def outcome(self, state, chance):
        return [state[0], state[1], chance]
"""


def variant(*lines):
    """A rules file whose game is `Take` with these lines in a subclass."""
    return TAKE + "class Variant(Take):\n" + "".join(f"    {line}\n" for line in lines)


def run(*words, lines=(), text="", folder=FOLDER, cwd=None, env=None):
    """Runs a command to its end. The result's `answers` are its output, if its input is `lines`."""
    done = subprocess.run(
        [sys.executable, str(folder), *map(str, words)],
        input="".join(json.dumps(line) + "\n" for line in lines) + text,
        capture_output=True,
        encoding="utf-8",
        check=False,
        cwd=cwd,
        env={**os.environ, "PYTHONHASHSEED": "0", **(env or {})},
        timeout=300,
    )
    done.answers = [json.loads(line) for line in done.stdout.splitlines() if line[:1] == "{"]
    done.last_line = done.stderr.rstrip().rpartition("\n")[2]
    return done


def impatient(write, *settings):
    """A folder to run in place of ours, which first sets some of the limits on time."""
    start = f"import sys; sys.path.insert(0, {str(FOLDER)!r})"
    imports = "from pyreferee import cli; from pyreferee.hosting import check_game, probe"
    main = write("impatient/__main__.py", start, imports, *settings, "cli.main(sys.argv[1:])")
    return Path(main).parent


def load_request(rules, **params):
    return {"op": "load", "rules": rules, "params": params}


def step(*choices, keep=0, op="step"):
    return {"op": op, "keep": keep, "choices": choices}


def load(rules, **params):
    """The host's answer to `load`."""
    return run("host", lines=[load_request(rules, **params)]).answers[0]


def ask(rules, *requests, **params):
    """The host's answers to `requests`, after a `load` that must work."""
    loaded, *answers = run("host", lines=[load_request(rules, **params), *requests]).answers
    assert "error" not in loaded, loaded["error"]
    return answers


def welcome(rules, max_moves=1000, **params):
    """The welcome to a match of a hosted game."""
    loaded = load(rules, **params)
    described = {"game": loaded["name"], "file": loaded["main"], "max_moves": max_moves}
    described.update({key: loaded[key] for key in ("hash", "params", "labels")})
    return {"type": "welcome", "seat": 1, "rules": described}


def start(seed="5eed"):
    return {"type": "start", "game": 1, "first": 1, "seed": seed}


def turn(*history, legal=(1, 2), **fields):
    message = {"type": "turn", "id": 1, "game": 1, "ply": len(history), "seat": 1}
    return {**message, "history": history, "legal": legal, "time_ms": None, **fields}


def moves(done):
    """The moves that a player sent."""
    return [answer["move"] for answer in done.answers if answer["type"] == "move"]
