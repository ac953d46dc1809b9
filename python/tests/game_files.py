"""Loads rules files by path, so that the tests of a game depend on nothing but its file."""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def load(path):
    """The module in the file at `path`, from the root of the repository."""
    name = path.removesuffix(".py").replace("/", "_")
    spec = importlib.util.spec_from_file_location(name, ROOT / path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def play(game, *moves):
    """The state after these moves, each of which must be legal."""
    state = game.initial
    for move in moves:
        assert move in game.actions(state)
        state = game.result(state, move)
    return state
