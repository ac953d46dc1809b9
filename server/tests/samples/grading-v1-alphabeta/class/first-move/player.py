import json
import sys

print(json.dumps({"type": "hello", "protocol": 1}), flush=True)
for line in sys.stdin:
    turn = json.loads(line)
    if turn["type"] == "turn":
        print(json.dumps({"type": "move", "id": turn["id"], "move": turn["legal"][0]}), flush=True)
