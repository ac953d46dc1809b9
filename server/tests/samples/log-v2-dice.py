"""The rules of log-v2-dice.jsonl. An edit changes their hash."""


class LoadedDie:
    initial = (0, None, (0, 0))

    def chances(self, state):
        return ["low", "high"]

    def probability(self, chance):
        return 0.25 if chance == "low" else 0.75

    def outcome(self, state, chance):
        return state[0], chance, state[2]

    def to_move(self, state):
        return state[0] % 2

    def actions(self, state):
        return [("call", state[1]), "pass"]

    def result(self, state, move):
        turn, _, points = state
        gain = 3 * (move == ("call", "high"))
        return turn + 1, None, tuple(p + gain * (i == turn % 2) for i, p in enumerate(points))

    def terminal_test(self, state):
        return state[0] == 6

    def utility(self, state, player):
        return state[2][player]
