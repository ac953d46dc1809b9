"""What OpenSpiel itself says of its games, with none of the referee's code.

With no arguments, it lists those that the referee must accept. With pairs of a game and a log, it
plays each logged game again, checks who moved and who won, and prints how many it checked.
"""

import json
import sys

import pyspiel

Kind = pyspiel.GameType


def acceptable():
    return [
        kind.short_name
        for kind in pyspiel.registered_games()
        if kind.dynamics == Kind.Dynamics.SEQUENTIAL
        and kind.information == Kind.Information.PERFECT_INFORMATION
        and kind.default_loadable
        and pyspiel.load_game(kind.short_name).num_players() >= 2
    ]


def judge(game, record):
    state, seats, seat_of = game.new_initial_state(), game.num_players(), {}
    for step in [record, *record["turns"]]:
        if "move" in step:
            mover = state.current_player()
            seat_of = seat_of or {
                (mover + later) % seats: (record["first"] - 1 + later) % seats + 1
                for later in range(seats)
            }
            assert step["seat"] == seat_of[mover] and step["move"] in state.legal_actions()
            state.apply_action(step["move"])
        for roll in step.get("rolls", []):
            assert roll in dict(state.chance_outcomes())
            state.apply_action(roll)
    assert state.is_terminal() == (record["reason"] == "utility")
    returns = state.returns()
    best = [seat_of[player] for player in range(seats) if returns[player] == max(returns)]
    assert record["winner"] == (best[0] if state.is_terminal() and len(best) == 1 else None)


def judge_logs(arguments):
    count = 0
    for name, path in zip(arguments[::2], arguments[1::2]):
        with open(path, encoding="utf-8") as log:
            for record in map(json.loads, log):
                if "turns" in record:
                    judge(pyspiel.load_game(name), record)
                    count += 1
    return count


print(json.dumps(judge_logs(sys.argv[1:]) if sys.argv[1:] else acceptable()))
