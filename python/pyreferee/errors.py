"""Errors, worded for the person whose code caused them."""

from __future__ import annotations

import os
import reprlib
import sys
from types import TracebackType

OUR_FOLDER = os.path.dirname(os.path.abspath(__file__)) + os.sep
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# We reach other people's code through the import system and the debugger too.
OUR_FRAMES = (
    OUR_FOLDER,
    "<frozen importlib",
    STANDARD_LIBRARY + os.path.join("importlib", "__init__.py"),
    STANDARD_LIBRARY + "bdb.py",
)
# The import path before any rules or bot added to it.
OUR_PATH = [entry for entry in sys.path if entry != os.path.dirname(OUR_FOLDER[:-1])]

READ_EARLY = "players get only the files that the rules read as they load, so read it in __init__"


class Problem(Exception):
    """Something that a person has to put right. The text names the cause and the fix."""


def short(value: object) -> str:
    """`repr(value)`, cut to a length that suits a message."""
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 80
    shortener.maxlist = shortener.maxtuple = 12
    return shortener.repr(value)


def their_traceback(error: BaseException) -> str:
    """The traceback of `error` as Python prints it, less our own frames."""
    # This import is slow, so it waits until now, when a user's `token.py` may be on the path.
    their_path, sys.path = sys.path, OUR_PATH
    try:
        import traceback

        seen = set()
        cause: BaseException | None = error
        while cause is not None and id(cause) not in seen:
            seen.add(id(cause))
            cause.__traceback__ = _without_ours(cause.__traceback__)
            cause = cause.__cause__ or cause.__context__
        return "".join(traceback.format_exception(type(error), error, error.__traceback__)).rstrip()
    finally:
        sys.path = their_path


def _without_ours(entry: TracebackType | None) -> TracebackType | None:
    theirs = []
    while entry is not None:
        if not entry.tb_frame.f_code.co_filename.startswith(OUR_FRAMES):
            theirs.append(entry)
        entry = entry.tb_next
    for kept in reversed(theirs):
        entry = TracebackType(entry, kept.tb_frame, kept.tb_lasti, kept.tb_lineno)
    return entry


def explain(error: BaseException) -> str:
    """What went wrong in the rules: a sentence and then, if they raised, the traceback."""
    if isinstance(error, Problem):
        return str(error)
    details = their_traceback(error)
    function = error.__traceback__.tb_frame.f_code.co_name if error.__traceback__ else "<>"
    place = "" if function.startswith("<") else f" in {function}()"
    advice = f": {READ_EARLY}" if isinstance(error, FileNotFoundError) else ""
    return f"the rules raised {type(error).__name__}{place}{advice}\n{details}"
