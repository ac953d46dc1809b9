"""A game with all that the referee needs to know of it, as JSON."""

from __future__ import annotations

import json
from typing import Any

from ..labels import Labels
from ..loading.load import load
from ..loading.sources import digest
from ..moves import encode
from ..rules import Position
from ..states import fingerprint
from . import careful
from .pictures import Pictures


class HostedGame:
    """Loads rules, and describes them and their positions."""

    def __init__(self, source: str, params: dict[str, Any]) -> None:
        self.rules = load(source, params)
        # A hash of the initial state, which must be the same in every process.
        self.start = digest(fingerprint(self.rules.game.initial))
        careful.sort_shuffled_moves(self.rules)
        careful.check_first_moves(self.rules)
        self.labels = Labels(self.rules)
        self.pictures = Pictures(self.rules.game)

    def introduce(self) -> str:
        """The answer to `load`."""
        rules = self.rules
        return encode(
            {
                "name": rules.name,
                "hash": rules.hash,
                "params": rules.params,
                "labels": self.labels.texts,
                "about": rules.about,
                "shape": self.pictures.shape,
                "spaced": self.pictures.spaced,
                "view": self.pictures.view(rules.game.initial),
                "start": self.start,
                "main": next(iter(rules.files), None),
                "files": rules.files,
            }
        )

    def describe(self, position: Position) -> str:
        """The answer to `step`. It is joined from text, since most of it is JSON already."""
        state = position.state
        answer = '{"view":' + encode(self.pictures.view(state))
        if not position.options:
            return f'{answer},"utilities":{encode(self.utilities(state))}}}'
        if position.probabilities is None:
            answer += f',"mover":{self.labels.mover(state)},"legal":{position.options_json}'
            if self.pictures.cells is not None:
                answer += ',"cells":' + self.pictures.cells_json(position.options)
        else:
            chances = list(zip(json.loads(position.options_json), position.probabilities))
            answer += ',"chances":' + encode(chances)
        names = self.rules.names(position)
        return answer + ("}" if names is None else f',"names":{encode(names)}}}')

    def utilities(self, state: Any) -> list[float]:
        """What a terminal state is worth to each label."""
        return [self.rules.utility(state, label) for label in self.labels.values]
