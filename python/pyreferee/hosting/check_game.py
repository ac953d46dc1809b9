"""The `check-game` command: plays random games, and names the first mistake in the rules."""

from __future__ import annotations

import collections
import random
import textwrap
import time
from typing import Any

from ..errors import Problem, short
from ..moves import encode
from ..streams import print_any_text
from .host_process import HostProcess, host_process
from .watchdog import end_with_parent

SECONDS = 20.0
Answer = dict[str, Any]


def check_game(source: str, params: dict[str, Any], games: int, max_moves: int, seed: str) -> bool:
    """Prints what it finds, and returns whether the rules are sound."""
    print_any_text()
    end_with_parent()
    with host_process(hash_seed=0) as first, host_process(hash_seed=1) as second:
        checker = Checker(first, second, max_moves, seed)
        try:
            checker.load(source, params)
            deadline = time.monotonic() + SECONDS
            while len(checker.lengths) < games and checker.play(deadline):
                pass
            summary = checker.summary(games)
        except Problem as problem:
            print(checker.report(problem))
            return False
    print(summary)
    return True


class Checker:
    """Plays each game in two hosts, which must agree. The first also watches for slips."""

    def __init__(self, first: HostProcess, second: HostProcess, max_moves: int, seed: str) -> None:
        self.hosts = first, second
        self.max_moves = max_moves
        self.random = random.Random(seed)
        self.loaded: Answer = {}
        self.start: Answer | None = None
        # The moves and rolls of the game in progress, or None between games.
        self.path: list[str] | None = None
        # The first host's choices in the longest game so far.
        self.longest: list[int] = []
        self.lengths: list[int] = []
        self.wins: collections.Counter[int] = collections.Counter()
        self.draws = self.unfinished = 0

    def load(self, source: str, params: dict[str, Any]) -> None:
        """Loads the rules in both hosts."""
        self.loaded, again = (host.ask("load", rules=source, params=params) for host in self.hosts)
        for key, part in (("labels", "list of players"), ("params", "list of parameters")):
            if self.loaded[key] != again[key]:
                raise _differs(part, self.loaded[key], again[key])
        self.hosts[1].ask("reseed", seed=str(self.random.random()))

    def play(self, deadline: float) -> bool:
        """Plays one game. Returns False if the deadline came first."""
        path = self.path = []
        answers = self._step(0, [[], []])
        self.start = self.start or answers[0]
        self._compare(self.start, answers[0])
        moves = 0
        made: list[int] = []
        while "utilities" not in answers[0] and moves < self.max_moves:
            if time.monotonic() > deadline:
                self.path = None
                return False
            is_move = "legal" in answers[0]
            weights = None if is_move else [weight for _, weight in answers[0]["chances"]]
            option = self.random.choices(_options(answers[0]), weights)[0]
            path.append(encode(option) if is_move else f"roll {encode(option)}")
            moves += is_move
            choices = [[_options(answer).index(option)] for answer in answers]
            answers = self._step(len(path) - 1, choices)
            made += choices[0]
            if len(made) > len(self.longest):
                self.longest = made
        self._count(moves, answers[0].get("utilities"))
        self.path = None
        return True

    def _step(self, keep: int, choices: list[list[int]]) -> list[Answer]:
        answers = [
            host.ask(operation, keep=keep, choices=own)
            for host, operation, own in zip(self.hosts, ("careful step", "step"), choices)
        ]
        self._compare(*answers)
        return answers

    def _compare(self, one: Answer, other: Answer) -> None:
        if one == other:
            return
        other_parts = self._parts(other)
        for part, value in self._parts(one).items():
            if value != other_parts[part]:
                raise _differs(part, value, other_parts[part])

    def _parts(self, answer: Answer) -> dict[str, Any]:
        """What must be the same in every run. A set's order need not be, even in `display`."""
        return {
            "result of terminal_test()": "utilities" in answer,
            "player to move": self.loaded["labels"][answer.get("mover", 0)],
            "list of moves": sorted(answer.get("legal", []), key=encode),
            "roll": sorted(answer.get("chances", []), key=encode),
            "list of utilities": answer.get("utilities"),
            "board": answer["view"] if self.loaded["shape"] else None,
        }

    def _count(self, moves: int, utilities: list[float] | None) -> None:
        self.lengths.append(moves)
        if utilities is None:
            self.unfinished += 1
        elif utilities.count(max(utilities)) > 1:
            self.draws += 1
        else:
            self.wins[utilities.index(max(utilities))] += 1

    def report(self, problem: Problem) -> str:
        """The mistake, and the moves that led there."""
        text = f"Found a mistake: {problem}"
        if self.path is None:
            return text
        where = f"after: {', '.join(self.path)}" if self.path else "in the initial state."
        game = len(self.lengths) + 1
        return text + "\n" + textwrap.fill(f"It happened in game {game}, {where}", 100)

    def summary(self, planned: int) -> str:
        """What a teacher wants to know of rules that are sound."""
        survey, played = self.hosts[0].ask("survey", choices=self.longest), len(self.lengths)
        lines = [f"{self.loaded['name']}: no mistakes in {_counted(played, 'random game')}."]
        if played < planned:
            lines[0] += f" It stopped after {SECONDS:.0f} seconds, short of {planned}."
        if played:
            shortest, longest = min(self.lengths), max(self.lengths)
            mean = sum(self.lengths) / played
            labels = enumerate(self.loaded["labels"])
            wins = ", ".join(f"{self.wins[index]} for player {text}" for index, text in labels)
            draws = _counted(self.draws + self.unfinished, "draw")
            lines.append(f"Length    {shortest} to {longest} moves, {mean:.0f} on average")
            lines.append(f"Wins      {wins}, and {draws}")
        speed = float(f"{survey['moves_a_second']:.2g}")
        lines.append(f"Speed     {speed:,.10g} moves a second")
        lines.append(f"Optional  {', '.join(survey['parts']) or 'none'}")
        if self.draws and not self.wins:
            lines.append("Nobody ever won: see that `utility` gives a winner more than a loser.")
        if self.unfinished:
            lines.append(
                f"{_counted(self.unfinished, 'game')} reached --max-moves, {self.max_moves}, which "
                "is a draw. If that is too soon, raise it, or add a rule that ends the game."
            )
        return "\n".join(lines)


def _options(answer: Answer) -> list[Any]:
    return answer.get("legal") or [outcome for outcome, _ in answer["chances"]]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _differs(part: str, one: Any, other: Any) -> Problem:
    return Problem(
        f"the {part} differs between runs, {short(one)} in one and {short(other)} in another: the "
        "rules must not depend on `random`, the time, hash(), the order of a set, or what they "
        "store in `self`. For dice, write chances(), outcome() and probability()"
    )
