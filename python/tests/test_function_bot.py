"""The `bot` and `debug` commands."""

import json
import shutil

import pytest
from commands import DICE, FOLDER, TAKE, moves, run, start, turn, variant, welcome

SHOW = """
    def choose_action(game, state):
        print(state)
        return game.actions(state)[0]
"""


@pytest.fixture
def match(write):
    """Runs a bot of this text on these messages, which follow a welcome and a start."""

    def match(bot, *messages, rules=TAKE, name="student/bot.py", **options):
        path = write("course/take.py", rules)
        lines = [welcome(path), start(), *messages]
        return run("bot", "--rules", path, "--file", write(name, bot), lines=lines, **options)

    return match


def test_it_follows_the_history_and_starts_again_when_that_does_not_go_on(match, tmp_path):
    # This is the copy that the referee gives a bot.
    left_out = shutil.ignore_patterns("opponents", "hosting", "tests", ".*")
    folder = shutil.copytree(FOLDER, tmp_path / "copy", ignore=left_out)
    error = {"type": "error", "code": "illegal_move", "message": "try again"}
    turns = [turn(), turn(1, 2), error, turn(1, 2), turn(2, 2, 2, legal=[1]), turn(1)]
    done = match(SHOW, *turns, {"type": "bye"}, turn(), folder=folder)
    assert done.answers[0] == {"type": "hello", "protocol": 1}
    assert (moves(done), done.returncode) == ([1] * 5, 0)
    said = ["(7, 'A')", "(4, 'A')", "referee: try again", "(4, 'A')", "(1, 'B')", "(6, 'B')"]
    assert done.stderr.splitlines() == said


def test_the_history_has_the_rolls(match):
    assert match(SHOW, turn("low", 2, "high"), rules=TAKE + DICE).stderr == "[5, 'B', 'high']\n"


def test_nothing_that_it_prints_or_reads_touches_the_protocol(match):
    bot = """
        import os, sys
        print("importing")
        def choose_action(game, state):
            os.write(1, b"{}")
            return 1 + len(sys.stdin.read())
    """
    done = match(bot, *[turn()] * 200)
    assert moves(done) == [1] * 200 and done.stderr.startswith("importing\n{}")


def test_a_bot_that_changes_what_it_is_given_does_no_harm(match):
    rules = variant(
        "MOVES = [1, 2]",
        "def __init__(self): self.initial = [7, 'A']",
        "def actions(self, state): return self.MOVES",
    )
    bot = """
        def choose_action(game, state):
            print(list(state))
            if isinstance(state, list):
                state[0] = game.initial[0] = 99
            return game.actions(state).pop()
    """
    done = match(bot, turn(), turn(), turn(2, 1), rules=rules)
    assert moves(done) == [2, 2, 2]
    assert done.stderr.splitlines() == ["[7, 'A']", "[7, 'A']", "[4, 'A']"]


@pytest.mark.parametrize(
    ("parameter", "test"),
    [
        ("seconds", "0 < seconds <= 3600 or seconds == float('inf')"),
        ("depth=3, *, time_left=None", "depth == 3 and time_left > 60"),
    ],
)
def test_time_left_is_in_seconds(match, parameter, test):
    bot = f"def choose_action(game, state, {parameter}): return 2 if {test} else 1"
    assert moves(match(bot, turn(time_ms=3_600_000), turn())) == [2, 2]


def test_any_answer_is_passed_on_and_a_wrong_one_is_explained(match):
    bot = """
        import numpy
        answers = [numpy.int8(2), 1.0, [3], None, object]
        def choose_action(game, state): return answers.pop(0)
    """
    done = match(bot, *[turn()] * 5)
    assert moves(done) == [2, 1, [3], "None", "<class 'object'>"]
    assert done.stderr.count("which is not in game.actions(state): [1, 2]") == 3
    assert "None (is a `return` missing?)" in done.stderr


@pytest.mark.parametrize(
    ("bot", "last_line", "answers"),
    [
        ("def choose_action(game, state): game.actions(None)", "TypeError: 'NoneType'", 1),
        ("import sys\ndef choose_action(game, state): sys.exit(0)", "SystemExit: 0", 1),
        ("import missing", "ModuleNotFoundError", 0),
    ],
)
def test_a_traceback_starts_at_the_students_line(match, bot, last_line, answers):
    done = match(bot, turn())
    assert (done.returncode, len(done.answers)) == (1, answers)
    assert "bot.py" in done.stderr.splitlines()[1] and "pyreferee" not in done.stderr
    assert done.last_line.startswith(last_line)


@pytest.mark.parametrize(
    ("bot", "message", "words"),
    [
        ("x = 1", turn(), "must define choose_action(game, state)"),
        ("def choose_action(state): pass", turn(), "must take (game, state)"),
        (SHOW, turn(legal=[1, 3]), "the rules gave another position here"),
        (SHOW, turn(5), "the rules gave another position here"),
    ],
)
def test_it_stops_with_one_clear_line(match, bot, message, words):
    done = match(bot, message)
    assert (done.returncode, moves(done)) == (1, []) and words in done.last_line


def test_it_says_no_hello_without_the_referees_rules(write):
    path, bot = write("take.py", TAKE), write("bot.py", SHOW)
    lines = [welcome(path)]
    write("take.py", TAKE, "# Edited.")
    for flags, words in (([], "add --rules take.py"), (["--rules", path], "is not the take.py")):
        done = run("bot", *flags, "--file", bot, lines=lines)
        assert (done.returncode, done.answers) == (1, []) and words in done.last_line


def test_each_games_seed_seeds_random(match):
    bot = """
        import numpy, random
        def choose_action(game, state): return print(random.random() + numpy.random.rand()) or 1
    """
    first, other, again = match(bot, turn(), start("2"), turn(), start(), turn()).stderr.split()
    assert first == again != other


def test_the_students_modules_and_the_rules_modules_keep_apart(match, write, tmp_path):
    write("course/utils.py", "MOVES = [1, 2]\nclass Pile(list): pass")
    write("student/utils.py", "FAVOURITE = 2")
    rules = "from utils import Pile\n" + variant(
        "def __init__(self): self.initial = Pile([7, 'A'])",
        "def actions(self, state):",
        "    import utils",
        "    return utils.MOVES",
    )
    write("student/take.py", rules, "# Out of date.")
    bot = """
        import os, pickle, sys, take, utils
        assert sys.path[0] == os.path.dirname(__file__) and sys.argv == [__file__]
        def choose_action(game, state):
            assert isinstance(game, take.Variant) and pickle.loads(pickle.dumps(state)) == state
            game.actions(state)
            import utils
            return utils.FAVOURITE
    """
    done = match(bot, turn(), turn(), rules=rules)
    assert moves(done) == [2, 2], done.stderr
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_bot_may_have_the_name_of_the_rules_file(match):
    bot = "import take\ndef choose_action(game, state): return 1 + isinstance(game, take.Take)"
    assert moves(match(bot, turn(), name="student/take.py")) == [2]


def test_a_package_plays_one_of_our_games_without_the_blocked_move(write, tmp_path):
    write("src/line/pick.py", "def first(moves): return moves[0]")
    text = "from .pick import first\ndef choose_action(g, s): return first(g.actions(s))"
    write("src/line/bot.py", text)
    rules = {"game": "line", "seats": 2, "size": 3, "line": 3, "block": "best", "betting": None}
    board = {"board": ["12.", "121", "21."], "active": [1, 2], "blocked": [0, 2], "seat": 2}
    lines = [{"type": "welcome", "rules": rules}, start(), turn(legal=[[2, 2]], **board)]
    done = run("bot", "--module", "line.bot", lines=lines, env={"PYTHONPATH": f"{tmp_path}/src"})
    assert (moves(done), done.stderr) == ([[2, 2]], "")


@pytest.mark.parametrize(
    ("returned", "typed", "status", "printed"),
    [
        ("2", None, 0, ["choose_action returned 2, which is legal"]),
        ("3", None, 1, ["returned 3, which is not in game.actions(state): [1, 2]"]),
        ("2", "p state\nc\n", 0, ["-> stones = state[0]", "(4, 'A')", "which is legal"]),
        ("None", "q\n", 0, ["-> stones = state[0]"]),
        ("1 / 0", "c\np stones * 111\nq\n", 1, ["where it raised", "444"]),
    ],
)
def test_debug_puts_one_position(write, returned, typed, status, printed):
    rules = write("take.py", TAKE)
    bot = write(
        "bot.py", f"def choose_action(game, state):\n stones = state[0]\n return {returned}"
    )
    position = write("position", json.dumps(welcome(rules)), json.dumps(turn(1, 2)))
    flags = ["--rules", rules, "--file", bot, "--position", position]
    done = run("debug", *flags, *([] if typed else ["--no-debugger"]), text=typed or "")
    assert done.returncode == status and "bdb.py" not in done.stderr
    assert all(words in done.stdout for words in printed), done.stdout
