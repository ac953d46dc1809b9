"""What `check-game` reports of the rules themselves: their optional parts, and their speed."""

from __future__ import annotations

import itertools
import time
from typing import Any

from ..rules import Rules
from .hosted_game import HostedGame

SECONDS = 0.1


def survey(game: HostedGame, choices: list[int]) -> dict[str, Any]:
    """`choices` are those of a game that has been checked, so timing it can meet no new fault."""
    parts = {
        "board": game.pictures.board,
        "cells": game.pictures.cells,
        "display": game.pictures.display and not game.pictures.board,
        "estimate": game.rules.has_estimate,
        "dice": game.rules.has_dice,
    }
    found = [name for name, is_there in parts.items() if is_there]
    return {"parts": found, "moves_a_second": _speed(game.rules, choices)}


def _speed(rules: Rules, choices: list[int]) -> float:
    start = position = rules.start()
    moves, began = 0, time.perf_counter()
    for index, choice in itertools.cycle(enumerate(choices)):
        position = position if index else start
        moves += position.probabilities is None
        position = rules.after(position, choice)
        if time.perf_counter() > began + SECONDS:
            return moves / (time.perf_counter() - began)
    return 0.0
