"""Holds our games' Python rules to a referee's trace: rules_judge.py GAMES_FOLDER TRACE

It plays each game by those rules, compares every state, list of moves and result, and prints how
many of each case it has seen.
"""

import inspect
import json
import runpy
import sys


def load(rules):
    names = runpy.run_path(f"{sys.argv[1]}/{rules['game']}.py")
    (game_class,) = [value for value in names.values() if hasattr(value, "state_of")]
    parameters = inspect.signature(game_class).parameters
    return game_class(**{name: value for name, value in rules.items() if name in parameters})


def check_turn(game, state, turn):
    """`state` was reached by playing moves, so it knows nothing of a blocked move."""
    assert state == game.state_of({**turn, "blocked": None}), (state, turn)
    assert game.to_move(state) == turn["seat"] and not game.terminal_test(state), (state, turn)
    legal = [tuple(move) for move in turn["legal"]]
    assert sorted(game.actions(game.state_of(turn))) == legal, turn
    blocked = [tuple(turn["blocked"])] if turn.get("blocked") else []
    assert sorted(game.actions(state)) == sorted(legal + blocked), (state, turn)


def check_end(game, state, end, active):
    assert game.terminal_test(state), (state, end)
    if "board" in end:
        assert list(game.board(state)) == end["board"], (state, end)
    for seat in game.players:
        is_draw = end["winner"] is None and seat in active
        expected = 0 if is_draw else 1 if seat == end["winner"] else -1
        assert game.utility(state, seat) == expected, (seat, state, end)


def without_mover(state):
    """The state once the seat to move has gone out."""
    index = state.active.index(state.to_move)
    active = state.active[:index] + state.active[index + 1 :]
    return state._replace(active=active, to_move=active[index % len(active)])


def messages(path):
    with open(path, encoding="utf-8") as trace:
        for line in trace:
            if not line.startswith("#") and "{" in line:
                yield json.loads(line[line.index("{") :])


def main():
    counts = dict.fromkeys(["games", "moves", "draws", "blocks", "passes", "outs"], 0)
    game = state = turn = None
    for message in messages(sys.argv[2]):
        if message["type"] == "welcome":
            game = load(message["rules"])
        elif message["type"] == "turn":
            turn = message
            if turn["ply"] == 0:
                # Nim's piles are not in the rules, and `initial` always has seat 1 to move.
                is_initial = turn["seat"] == 1 and "piles" not in turn
                state = game.initial if is_initial else game.state_of({**turn, "blocked": None})
            check_turn(game, state, turn)
            counts["blocks"] += bool(turn.get("blocked"))
        elif message["type"] == "move":
            move = tuple(message["move"])
            state = game.result(state, move)
            assert state == game.result(game.state_of(turn), move), (state, turn)
            counts["moves"] += 1
            counts["passes"] += not game.terminal_test(state) and state.to_move == turn["seat"]
        elif message["type"] == "yield":
            state = without_mover(state)
            counts["outs"] += 1
        # Every seat is sent the end, perhaps after another has had its next turn.
        elif message["type"] == "end" and message["game"] > counts["games"]:
            check_end(game, state, message, turn["active"])
            counts["games"] += 1
            counts["draws"] += message["winner"] is None
    print(json.dumps(counts))


main()
