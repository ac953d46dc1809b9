"""Holds the rules in a starter, `player.py` in the current folder, to a referee's trace.

It plays each game by those rules, compares every position, list of moves and result, and prints
how many of each it has compared.
"""

import json
import sys

sys.path.insert(0, ".")
import player

rules, position = {}, None
counts = {"turns": 0, "wins": 0, "draws": 0}
with open(sys.argv[1], encoding="utf-8") as trace:
    for line in trace:
        if line.startswith("#") or "{" not in line:
            continue
        message = json.loads(line[line.index("{") :])
        if message["type"] == "welcome":
            rules = message["rules"]
        elif message["type"] == "turn":
            given = player.position_of(message, rules)
            position = given if message["ply"] == 0 else position
            assert position[:2] == given[:2], (position, message)
            assert player.winner(position) is None and player.winner(given) is None, message
            due = message["legal"] + ([message["blocked"]] if message.get("blocked") else [])
            assert sorted(map(list, player.moves(position))) == sorted(due), message
            counts["turns"] += 1
        elif message["type"] == "move":
            position = player.play(position, tuple(message["move"]))
        elif message["type"] == "end" and position:
            assert player.winner(position) == (message["winner"] or 0), (position, message)
            counts["wins" if message["winner"] else "draws"] += 1
            position = None
print(json.dumps(counts))
