"""Plays any legal move."""

import random
from typing import Any


def choose_action(game: Any, state: Any) -> Any:
    return random.choice(game.actions(state))
