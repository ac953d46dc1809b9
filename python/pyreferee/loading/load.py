"""Loads the rules that the referee names."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..errors import Problem, explain, their_traceback
from ..rules import Rules
from ..states import share_constants
from . import game_object, importing, openspiel, sources


def load(source: str, params: dict[str, Any], skip_unknown: bool = False) -> Rules:
    """`source` is the path of a rules file, or `openspiel:NAME`. A process loads only one.

    A parameter that the game does not have is an error, except with `skip_unknown`.
    """
    if source.startswith(openspiel.PREFIX):
        return openspiel.load(source[len(openspiel.PREFIX) :], params)
    path = os.path.abspath(source)
    if not os.path.isfile(path):
        raise Problem(f"there is no rules file at {source}")
    earlier = set(sys.modules)
    try:
        with importing.beside(path), sources.recording_opened_files() as opened:
            module = importing.run_file(path, importing.free_name(path))
            game, params = game_object.create(module, params, skip_unknown)
    except (Exception, SystemExit) as error:
        raise Problem(_why_not_loaded(error)) from None
    imported = [name for name in sys.modules if name not in earlier]
    files = sources.files_of(path, imported, opened)
    rules = Rules(game, type(game).__name__, params, sources.hash_of(files, params))
    share_constants(game)
    rules.files, rules.about = files, game_object.about(game)
    return rules


def _why_not_loaded(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"the rules have a syntax error\n{their_traceback(error)}"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return (
            f"the rules import {error.name}, which {sys.executable} cannot find: install it "
            f"with pip, or put it beside the rules file\n{their_traceback(error)}"
        )
    if isinstance(error, (SystemExit, EOFError)):
        return (
            "the rules file runs a program of its own when it is imported: put that under "
            f'`if __name__ == "__main__":`\n{their_traceback(error)}'
        )
    if isinstance(error, FileNotFoundError):
        return f"the rules cannot find a file: correct its path\n{their_traceback(error)}"
    return explain(error)
