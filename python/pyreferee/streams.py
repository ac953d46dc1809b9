"""Keeps other people's `print` and `input` away from our conversation with the referee."""

from __future__ import annotations

import io
import os
import sys
from typing import BinaryIO


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Returns the real input and output. From now on stdin is empty, and stdout is stderr."""
    # Descriptors are moved, not just `sys.stdout`, since C code and child processes print too.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    print_any_text()
    return incoming, outgoing


def print_any_text() -> None:
    """Makes each printed line appear at once, and in UTF-8, which is what the referee reads."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
