"""A stdio: player with the one flaw that its argument names, for `referee check` to find."""

import json
import sys

flaw = sys.argv[1]
answered = set()


def send(message):
    text = str(message) if flaw == "repr" and "id" in message else json.dumps(message)
    ending = "" if flaw == "no-newline" and "id" in message else "\n"
    print(text, end=ending, flush=flaw != "no-flush" or "id" not in message)


if flaw == "banner":
    print("loading the book", flush=True)
send({"type": "hello", "protocol": 1})
for message in map(json.loads, sys.stdin):
    kind = message["type"]
    assert flaw != "strict" or kind in ("welcome", "start", "turn", "error", "end", "bye")
    assert flaw != "no-tokens" or "tokens" not in message
    assert flaw != "bye" or kind != "bye"
    assert flaw != "two-seats" or message.get("seat", 1) < 3
    assert flaw != "seat-1" or message.get("seat", 1) == 1
    if kind == "end" and flaw == "one-game":
        break
    if kind != "turn" or (flaw == "once" and message["id"] in answered):
        continue
    answered.add(message["id"])
    move = message["legal"][0]
    if flaw == "block":
        move = divmod("".join(message["board"]).index("."), 3)
    if flaw == "prints":
        print("thinking...")
    send({"type": "move", "id": 1 if flaw == "id" else message["id"], "move": move})
