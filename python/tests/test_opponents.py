"""`mcts` and `alphabeta`."""

import math

import pytest
from commands import TAKE, moves, run, start, turn, variant, welcome
from pyreferee.labels import Labels
from pyreferee.opponents import alphabeta, mcts, opponent
from pyreferee.opponents.model import Model
from pyreferee.rules import Rules

SEARCHES = [
    pytest.param(lambda model, state: mcts.search(model, state, 600), id="mcts"),
    pytest.param(lambda model, state: alphabeta.search(model, state, None), id="alphabeta"),
]


class Tree:
    """A game written out: a state is (label, {move: state}), or a list of utilities."""

    def __init__(self, root, players=(0, 1)):
        self.initial, self.players = root, players

    def to_move(self, state):
        return state[0]

    def actions(self, state):
        return state[1].keys()

    def result(self, state, move):
        return state[1][move]

    def terminal_test(self, state):
        return isinstance(state, list)

    def utility(self, state, player):
        return state[player]


class Gamble(Tree):
    """Player 0 picks its chance of a win, in tenths. A state is (chance, has won)."""

    def terminal_test(self, state):
        return state[1] is not None

    def to_move(self, state):
        return 0

    def actions(self, state):
        return [2, 8, 5]

    def result(self, state, move):
        return move, None

    def chances(self, state):
        return [(True, state[0]), (False, 10 - state[0])]

    def probability(self, chance):
        return chance[1]

    def outcome(self, state, chance):
        return state[0], chance[0] if state[0] else None

    def utility(self, state, player):
        return state[1] == (player == 0)


def chosen(search, game, moves_left=1000):
    """The moves that `search` makes in the initial state, over several seeds."""
    rules = Rules(game, "", {}, "")
    models = [Model(rules, Labels(rules), moves_left, math.inf, str(seed)) for seed in range(12)]
    return {search(model, game.initial).move for model in models}


@pytest.mark.parametrize("search", SEARCHES)
def test_it_sees_that_a_player_moves_again_whatever_the_scale_of_utility(search):
    win, loss = [1e6 + 1e-3, 1e6], [5e6, 6e6]
    choice = {"a": win, "b": loss, "c": loss}
    assert chosen(search, Tree((0, {"again": (0, choice), "pass": (1, choice)}))) == {"again"}


@pytest.mark.parametrize("search", SEARCHES)
def test_it_plays_three_players(search):
    risky = (1, {"a": [1, 0, 0], "b": (2, {"c": [0, 1, 0]})})
    root = (0, {"risky": risky, "safe": (2, {"d": [1, 0, 1], "e": [1, 0, 0]})})
    assert chosen(search, Tree(root, players=(0, 1, 2))) == {"safe"}


@pytest.mark.parametrize("search", SEARCHES)
def test_it_weighs_the_dice(search):
    assert chosen(search, Gamble((0, None))) == {8}


@pytest.mark.parametrize("search", SEARCHES)
def test_a_game_that_would_never_end_is_a_draw_at_max_moves(search):
    endless = (1, {})
    endless[1]["on"] = endless
    slow_win = (1, {"a": (1, {"b": (1, {"c": [1, 0]})})})
    game = Tree((0, {"endless": endless, "slow win": slow_win, "loss": [0, 1]}))
    assert chosen(search, game, moves_left=4) == {"slow win"}
    assert chosen(search, game, moves_left=3) == {"endless", "slow win"}


def test_mcts_takes_a_win_in_one_with_a_single_playout():
    game = Tree((0, {move: [move == 17, 0.5] for move in range(40)}))
    assert chosen(lambda model, state: mcts.search(model, state, 1), game) == {17}


@pytest.mark.parametrize("size", [0.01, 1e12, math.inf])
def test_alphabeta_follows_the_estimate_but_trusts_a_result_more(size):
    good, bad = (1, {"a": [0, 1]}, size), (1, {"a": [1, 0]}, -size)

    def best(options):
        game = Tree((0, options, 0))
        game.estimate = lambda state, player: state[2]
        return chosen(lambda model, state: alphabeta.search(model, state, 1), game)

    assert best({"good": good, "bad": bad}) == {"good"}
    assert best({"good": good, "win": [1, 0]}) == {"win"}
    assert best({"bad": bad, "loss": [0, 1]}) == {"bad"}


def test_a_move_depends_on_the_seed_and_not_on_earlier_turns(write):
    path = write("take.py", TAKE)
    lines = [welcome(path, stones=90), start()]
    turns = [turn(*[1] * count) for count in range(24)]

    def played(turns, seed):
        words = "opponent", "--rules", path, "mcts", "--playouts", 3
        return moves(run(*words, lines=lines + turns, env={"REFEREE_PLAYER_SEED": seed}))

    assert played(turns, "a") == played(turns[::-1], "a")[::-1] != played(turns, "b")


@pytest.mark.parametrize("search", [["mcts", "--playouts", 10**9], ["alphabeta", "--depth", 150]])
def test_the_clock_cuts_a_search_short_with_one_warning(write, search):
    path = write("take.py", TAKE)
    turns = [turn(time_ms=20), turn(time_ms=0), turn(time_ms=10**9, clock_ms=[300, 10**9])]
    lines = [welcome(path, stones=900), start(), *turns]
    done = run("opponent", "--rules", path, *search, lines=lines)
    assert len(moves(done)) == 3 and set(moves(done)) <= {1, 2}
    assert done.stderr.count("warning") == 1 and "raise --move-time" in done.stderr


@pytest.mark.parametrize(("base", "increment"), [(1000, 0), (60_000, 0), (200, 10_000)])
def test_a_game_clock_is_used_but_never_runs_out(base, increment):
    left = base
    for moves_left in range(400, 0, -2):
        message = turn(clock_ms=[left, 0], increment_ms=increment)
        left -= 1000 * opponent._clock_share(message, moves_left) + 0.5
        assert left > 0
        left += increment
    assert left < (base + 200 * increment) / 2


@pytest.mark.parametrize("search", ["mcts", "alphabeta"])
def test_it_plays_our_games_and_reports_its_search(search):
    position = {"piles": [1, 2, 0], "active": [1, 2], "legal": [[0, 1], [1, 1], [1, 2]]}
    lines = [{"type": "welcome", "rules": {"game": "nim", "seats": 2}}, start(), turn(**position)]
    answer = run("opponent", search, lines=lines).answers[1]
    assert (answer["move"], answer["info"]["score"]) == ([1, 1], 100)
    assert answer["info"]["nodes"] > 0


def test_a_fault_in_the_rules_ends_it_with_the_teachers_traceback(write):
    path = write("rules.py", variant("def utility(self, state, player): return 1 / 0"))
    done = run("opponent", "--rules", path, "mcts", lines=[welcome(path), start(), turn()])
    assert (done.returncode, done.last_line) == (
        1,
        "the rules raised ZeroDivisionError in utility()",
    )
    assert path in done.stderr.splitlines()[1]
