"""The `check-game` command."""

import re

import pytest
from commands import DICE, TAKE, impatient, run, variant


def late(method, arguments, body):
    """Rules whose `method` runs `body` once three stones are left, and so not while they load."""
    return "import os, random\n" + variant(
        "def __init__(self): self.initial = (30, 'A')",
        f"def {method}(self, {arguments}):",
        f"    if state[0] <= 3: {body}",
        f"    return Take.{method}(self, {arguments})",
    )


CHANGES_LATE = variant(
    "def __init__(self): self.initial = (30, 'A', [])",
    "def result(self, state, move):",
    "    if state[0] <= 3: state[2].append(move)",
    "    return (*Take.result(self, state, move), [])",
)


def test_sound_rules_get_a_summary(write):
    text = """
        class Sets(Dice):
            def actions(self, state): return list({f"take {n}" for n in Take.actions(self, state)})
            def result(self, state, move): return Dice.result(self, state, int(move[-1]))
            def display(self, state): print(set("abcdefgh"))
    """
    path = write("rules.py", TAKE, DICE, text)
    done = run("check-game", path, "--games", 20, "--params", '{"stones": 3}')
    assert done.returncode == 0
    assert re.fullmatch(
        r"Sets: no mistakes in 20 random games\.\n"
        r"Length    2 to 3 moves, \d on average\n"
        r"Wins      \d+ for player A, \d+ for player B, and 0 draws\n"
        r"Speed     [\d,.]+ moves a second\n"
        r"Optional  display, dice\n",
        done.stdout,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CHANGES_LATE, "changes its argument"),
        (late("result", "state, move", "return [0, 'A', random.random()]"), "called twice"),
        (late("result", "state, move", "return None"), "result() returned None"),
        (late("actions", "state", "return []"), "no move in a state that is not terminal"),
        (late("actions", "state", "return [None]"), "gave None, which is not JSON"),
        (late("actions", "state", "return [str(hash('a'))]"), "moves differs between runs"),
        (late("actions", "state", "return state[5]"), "raised IndexError in actions()"),
        (late("actions", "state", "os._exit(3)"), "died, with exit status 3"),
        (late("actions", "state", "return [random.random()]"), "moves differs between runs"),
        (late("utility", "state, player", "return random.random()"), "differs between runs"),
        (late("utility", "state, player", "return 'won'"), "utility() gave 'won' for 'A'"),
        (
            "\n".join([late("to_move", "state", "return 0"), "    players = 'AB'"]),
            "not in `players`",
        ),
        (
            variant("def estimate(self, s, p): return 0 if s[0] > 3 else None"),
            "estimate() gave None",
        ),
        (variant("def board(self, s): return ['.' * (68 - s[0])]"), "must give 1 to 64"),
        (TAKE + DICE.replace('"never"]', '"never"] * (state[0] > 3)'), "no outcome"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_each_slip_is_named_with_the_moves_that_led_there(write, text, words):
    done = run("check-game", write("rules.py", text))
    assert done.returncode == 1 and words in done.stdout
    assert re.search(r"It happened in game \d+, after: (1|2|roll)", done.stdout)


def test_a_hang_is_named_with_its_line(write):

    # Only the request that hangs has a short limit, so a slow machine cannot trip another.
    text = late("actions", "state", "signal.setitimer(0, 0.1); sum(range(10**15))")
    path = write("rules.py", "import signal", text)
    done = run("check-game", path)
    assert done.returncode == 1 and "the rules hang" in done.stdout
    assert f'File "{path}", line 25 in actions' in done.stdout and "pyreferee" not in done.stdout


def test_games_that_reach_max_moves_are_counted(write):
    done = run("check-game", write("take.py", TAKE), "--games", 5, "--max-moves", 3)
    assert done.returncode == 0 and "5 games reached --max-moves, 3" in done.stdout


def test_it_stops_early_and_says_so(write):
    folder = impatient(write, "check_game.SECONDS = 0.1")
    done = run("check-game", write("take.py", TAKE), "--games", 10**9, folder=folder)
    assert done.returncode == 0 and "short of 1000000000" in done.stdout


def test_a_file_that_is_first_read_in_play_is_named(write):
    data = write("weights.txt", "1")
    done = run(
        "check-game", write("rules.py", late("utility", "state, player", f"open({data!r}).close()"))
    )
    assert done.returncode == 1
    assert "weights.txt in play" in done.stdout


def test_rules_by_which_nobody_wins_get_a_hint(write):
    path = write("rules.py", variant("def utility(self, state, player): return -1"))
    done = run("check-game", path, "--games", 5)
    assert done.returncode == 0
    assert "Nobody ever won" in done.stdout
