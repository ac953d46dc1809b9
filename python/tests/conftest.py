"""Lets the tests import `pyreferee`, and gives them a folder to write rules and bots in."""

import sys
import textwrap
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))


@pytest.fixture
def write(tmp_path):
    """Writes a file from some pieces of indented text, and returns its path."""

    def write(name, *pieces):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(map(textwrap.dedent, pieces)), encoding="utf-8")
        return str(path)

    return write
