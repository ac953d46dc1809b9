"""The commands that the referee runs."""

from __future__ import annotations


def main(words: list[str]) -> None:
    """Runs the command that `words` name."""
    from .hosting.host import serve

    serve()
