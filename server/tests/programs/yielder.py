"""A `stdio:` player that moves at random, and gives up on about one turn in eight."""

import json
import random
import sys

print(json.dumps({"type": "hello", "protocol": 1}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
    elif message["type"] == "turn":
        answer = {"type": "move", "move": random.choice(message["legal"])}
        if random.randrange(8) == 0:
            answer = {"type": "yield"}
        print(json.dumps({**answer, "id": message["id"]}), flush=True)
    elif message["type"] == "bye":
        break
