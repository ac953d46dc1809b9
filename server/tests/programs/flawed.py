"""A stdio: player with the flaws that its arguments name, for `referee check` to find."""

import json
import sys

flaws = sys.argv[1:]
answered = set()


def send(message):
    text = str(message) if "repr" in flaws and "id" in message else json.dumps(message)
    ending = "" if "no-newline" in flaws and "id" in message else "\n"
    print(text, end=ending, flush="no-flush" not in flaws or "id" not in message)


if "banner" in flaws:
    print("loading the book", flush=True)
send({"type": "hello", "protocol": 1})
for message in map(json.loads, sys.stdin):
    kind = message["type"]
    assert "strict" not in flaws or kind in ("welcome", "start", "turn", "error", "end", "bye")
    assert "no-tokens" not in flaws or "tokens" not in message
    assert "bye" not in flaws or kind != "bye"
    assert "two-seats" not in flaws or message.get("seat", 1) < 3
    assert "seat-1" not in flaws or message.get("seat", 1) == 1
    if kind == "end" and "one-game" in flaws:
        break
    if kind != "turn" or ("once" in flaws and message["id"] in answered):
        continue
    answered.add(message["id"])
    move = message["legal"][0]
    if "crash" in flaws or ("fifth-game" in flaws and message["game"] == 5):
        raise FileNotFoundError("book.txt")
    if "block" in flaws:
        move = divmod("".join(message["board"]).index("."), 3)
    if "prints" in flaws:
        print("thinking...")
    send({"type": "move", "id": 1 if "id" in flaws else message["id"], "move": move})
