"""Reads an SGF collection with sgfmill, and prints each game's nodes as JSON."""

import json
import sys
from pathlib import Path

from sgfmill import sgf_grammar

games = []
for tree in sgf_grammar.parse_sgf_collection(Path(sys.argv[1]).read_bytes()):
    nodes = [
        {
            name: [sgf_grammar.text_value(raw).decode() for raw in raws]
            for name, raws in node.items()
        }
        for node in sgf_grammar.main_sequence_iter(tree)
    ]
    games.append(nodes)
print(json.dumps(games))
