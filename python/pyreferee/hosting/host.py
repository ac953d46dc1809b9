"""The `host` command: runs the rules for the referee, which asks about them in lines of JSON.

The referee sends `load`, `step`, `probe` and `assess`. The other requests are for `check-game`.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import signal
import sys
from collections.abc import Callable
from typing import Any

from ..errors import Problem, explain
from ..loading.importing import seed_generators
from ..moves import encode
from ..rules import Position, Rules
from ..streams import take_standard_streams
from . import careful
from .assess import assess
from .hosted_game import HostedGame
from .probe import probe
from .survey import survey
from .watchdog import Watchdog, end_with_parent

AFTER_LOADING = ("step", "probe", "assess", "careful step", "reseed", "survey")
SECONDS_TO_LOAD = 60.0
SECONDS_TO_ANSWER = 10.0


class Host:
    """Answers requests. It keeps the positions of the latest game, to go on from any of them."""

    def __init__(self) -> None:
        self.game: HostedGame | None = None
        self.line: list[Position] = []

    def answer(self, request: dict[str, Any]) -> str:
        """The answer to `request`, as JSON."""
        operation = request["op"]
        if operation == "load" and self.game is None:
            self.game = HostedGame(request["rules"], request.get("params") or {})
            return self.game.introduce()
        if self.game is None or operation not in AFTER_LOADING:
            raise Problem(f"the host did not expect {operation!r}: it loads once, and then steps")
        if operation == "survey":
            return encode(survey(self.game, request["choices"]))
        if operation == "reseed":
            # Rules that use `random` in play then differ from those in another host.
            seed_generators(request["seed"])
            return "{}"
        keep, choices = request["keep"], request["choices"]
        if operation == "careful step":
            with careful.refusing_new_files(self.game.rules):
                position = self._go_to(self.game, keep, choices, careful.after)
                careful.ask_as_a_search_would(self.game.rules, self.game.labels, position)
                return self.game.describe(position)
        position = self._go_to(self.game, keep, choices, Rules.after)
        if operation == "probe":
            probe(self.game, position, request.get("search", {}).get("suspected", []))
            return "{}"
        if operation == "assess":
            return encode(assess(self.game, position, **request["search"]))
        return self.game.describe(position)

    def _go_to(
        self,
        game: HostedGame,
        keep: int,
        choices: list[int],
        after: Callable[[Rules, Position, int], Position],
    ) -> Position:
        line = self.line
        if not line:
            line.append(game.rules.start())
        if not 0 <= keep < len(line):
            raise Problem(f"the host cannot keep {keep} choices, since it has {len(line) - 1}")
        del line[keep + 1 :]
        for choice in choices:
            if not 0 <= choice < len(line[-1].options):
                raise Problem(
                    "the rules gave fewer moves than before in the same position: "
                    "`referee check-game` may show why"
                )
            line.append(after(game.rules, line[-1], choice))
        return line[-1]


def serve() -> None:
    """Answers each line of the input, until it ends."""
    requests, answers = take_standard_streams()
    # Ctrl-C reaches us too, but the referee may still have a game to finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # After Ctrl-Z, the watchdog would take the pause for a hang.
    if sys.platform != "win32":
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    end_with_parent()
    faulthandler.enable()
    watchdog = Watchdog(answers)
    host = Host()
    with contextlib.suppress(OSError):  # The referee has gone.
        for line in requests:
            watchdog.start(SECONDS_TO_ANSWER if host.game else SECONDS_TO_LOAD)
            try:
                answer = host.answer(json.loads(line.decode()))
            except BaseException as error:
                answer = encode({"error": explain(error)})
            watchdog.stop()
            answers.write(answer.encode() + b"\n")
            answers.flush()
        sys.stdout.flush()
    # A thread that the rules started must not keep the process alive.
    os._exit(0)
