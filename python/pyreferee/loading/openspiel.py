"""OpenSpiel's games, in the shape of a rules file."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from typing import Any

from ..errors import Problem
from ..rules import Position, Rules
from .game_object import check_known
from .sources import digest

PREFIX = "openspiel:"


class OpenSpielGame:
    """A state is a `pyspiel.State`, a move is an action's number, and a label a player's number.

    `openspiel` is the `pyspiel.Game`. A roll is due wherever `is_chance(state)`: there may be none
    between two moves, or several.
    """

    def __init__(self, game: Any) -> None:
        self.openspiel = game
        self.initial = game.new_initial_state()
        self.players = list(range(game.num_players()))

    def to_move(self, state: Any) -> int:
        return int(state.current_player())

    def actions(self, state: Any) -> list[int]:
        return list(state.legal_actions())

    def result(self, state: Any, move: int) -> Any:
        return state.child(move)

    def terminal_test(self, state: Any) -> bool:
        return bool(state.is_terminal())

    def utility(self, state: Any, player: int) -> float:
        return float(state.returns()[player])

    def is_chance(self, state: Any) -> bool:
        return bool(state.is_chance_node())

    def chances(self, state: Any) -> list[int]:
        """The outcomes of a roll. `state.chance_outcomes()` has their probabilities too."""
        return [outcome for outcome, _ in state.chance_outcomes()]

    def outcome(self, state: Any, chance: int) -> Any:
        return state.child(chance)


class OpenSpielRules(Rules):
    """Rules whose states say for themselves when the dice are rolled."""

    def is_roll(self, state: Any, follows_roll: bool) -> bool:
        return self.has_dice and state.is_chance_node()

    def weights(self, state: Any) -> list[tuple[Any, Any]]:
        return list(state.chance_outcomes())

    def names(self, position: Position) -> list[str]:
        state, player = position.state, position.state.current_player()
        return [state.action_to_string(player, option) for option in position.options]


def install_command() -> str:
    """Debian's and Homebrew's Python refuse a package outside a virtual environment."""
    is_managed = os.path.exists(os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED"))
    if not is_managed or sys.prefix != sys.base_prefix:
        return f"{sys.executable} -m pip install open_spiel"
    return (
        "python3 -m venv --system-site-packages ~/referee-env && "
        "source ~/referee-env/bin/activate && pip install open_spiel"
    )


def load(text: str, given: dict[str, Any]) -> Rules:
    """Loads `NAME` or `NAME(a=1,b=2)`. The parameters in `given` override those in brackets."""
    try:
        import pyspiel
    except ImportError:
        raise Problem(f"OpenSpiel is not installed: run `{install_command()}`") from None
    short_name = text.partition("(")[0].strip()
    name = PREFIX + short_name
    listed = _game_type(pyspiel, short_name)
    defaults = listed.parameter_specification
    try:
        with _quietly():
            params = {**pyspiel.game_parameters_from_string(text.replace(", ", ",")), **given}
            params.pop("name", None)
            check_known(name, params, sorted(defaults))
            params = {key: _typed_like(defaults[key], value) for key, value in params.items()}
            game = pyspiel.load_game(short_name, params)
            _check_playable(name, game.get_type(), game.num_players())
            adapter = OpenSpielGame(game)
    except (RuntimeError, TypeError, ValueError, IndexError) as error:
        reason = str(error).strip().partition("Available games")[0].replace("\n", " ")
        raise Problem(f"OpenSpiel cannot load {text}: {reason[:500]}") from None
    params = {**game.get_parameters(), **params}
    rules = OpenSpielRules(adapter, name, params, digest([name, params]))
    rules.has_dice = game.get_type().chance_mode.name != "DETERMINISTIC"
    return rules


def _game_type(pyspiel: Any, name: str) -> Any:
    if name not in pyspiel.registered_names():
        # The games that are written in Python are slow to import, and register only then.
        with contextlib.suppress(ImportError), _quietly():
            import open_spiel.python.games  # noqa: F401
    types = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name in types:
        return types[name]
    import difflib

    near = difflib.get_close_matches(name.lower(), types, n=5)
    hint = f"did you mean {' or '.join(near)}?" if near else "pyspiel.registered_names() lists them"
    raise Problem(f"OpenSpiel has no game called {name!r}: {hint}")


def _typed_like(default: Any, value: Any) -> Any:
    """OpenSpiel refuses 7 where it expects 7.0 or "7", which a command line cannot tell apart."""
    if type(value) is int and isinstance(default, (float, str)):
        return type(default)(value)
    if isinstance(value, str) and isinstance(default, dict):
        return sys.modules["pyspiel"].game_parameters_from_string(value)
    return value


def _check_playable(name: str, kind: Any, players: int) -> None:
    if kind.dynamics.name == "SIMULTANEOUS":
        reason = "its players move simultaneously, and here they take turns"
    elif kind.dynamics.name != "SEQUENTIAL":
        reason = "it is a mean-field game, and here players take turns"
    elif not 2 <= players <= 9:
        count = "one player" if players == 1 else f"{players} players"
        reason = f"it has {count}, and a game here has 2 to 9"
    elif kind.information.name != "PERFECT_INFORMATION":
        reason = "it has hidden information, and here every player sees the whole game"
    elif kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        reason = "it samples its own chance events, so the referee cannot draw them from the seed"
    else:
        return
    raise Problem(f"{name} cannot be played: {reason}")


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Silences OpenSpiel's C++, which prints each error at great length before it raises it."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
