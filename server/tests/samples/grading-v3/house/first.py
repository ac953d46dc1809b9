import json
import os
import socket

link = socket.create_connection((os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])))
link.sendall(b'{"type":"hello","protocol":1}\n')
for line in link.makefile():
    turn = json.loads(line)
    if turn["type"] == "turn":
        move = {"type": "move", "id": turn["id"], "move": turn["legal"][0]}
        link.sendall(json.dumps(move).encode() + b"\n")
