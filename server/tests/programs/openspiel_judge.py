"""Plays every game in a trace again in OpenSpiel, and stops at the first thing that differs.

usage: openspiel_judge.py GAME TRACE

It prints how many games, passes, early endings and draws it saw.
"""

import json
import re
import sys
from collections import Counter

import pyspiel

name, trace = sys.argv[1:]
game = pyspiel.load_game(name)
is_othello = name == "othello"
PASS = 64


def board(state, opener):
    marks = str.maketrans("xo-", f"{opener}{3 - opener}.")
    rows = re.findall(r"^\d? ?([-.xo ]+?) ?\d?$", str(state), re.MULTILINE)
    return [row.replace(" ", "").translate(marks) for row in rows]


def cell(state, action):
    """Where an action puts its disc."""
    if is_othello:
        return list(divmod(action, 8))
    return [[row[action] for row in board(state, 1)].count(".") - 1, action]


seen = Counter()
state, opener = None, None
with open(trace, encoding="utf-8") as lines:
    for line in lines:
        message = json.loads(line[line.index("{") :]) if "{" in line else {"type": None}
        if message["type"] == "start":
            state, opener, ply = game.new_initial_state(), message["first"], 0
            seats = [opener, 3 - opener]
        elif message["type"] == "turn":
            if state.legal_actions() == [PASS]:
                state.apply_action(PASS)
                seen["passes"] += 1
            actions = {tuple(cell(state, action)): action for action in state.legal_actions()}
            assert message["legal"] == sorted(map(list, actions)), line
            assert message["seat"] == seats[state.current_player()], line
            assert (message["board"], message["ply"]) == (board(state, opener), ply), line
        elif message["type"] == "move":
            state.apply_action(actions[tuple(message["move"])])
            ply += 1
        elif message["type"] == "end" and state:
            final = board(state, opener)
            cells = "".join(final)
            winner = {1: seats[0], 0: None, -1: seats[1]}[state.returns()[0]]
            assert state.is_terminal(), line
            assert (message["winner"], message["board"]) == (winner, final), line
            if is_othello:
                ending = "count", [cells.count("1"), cells.count("2")]
            else:
                ending = "line" if winner else "full", None
            assert (message["reason"], message.get("scores")) == ending, line
            seen.update(games=1, early="." in cells, draws=not winner)
            state = None
print(json.dumps({key: int(count) for key, count in seen.items()}))
