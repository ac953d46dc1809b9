"""The host's answers to `step` and `probe`."""

import pytest
from commands import DICE, TAKE, ask, impatient, load, load_request, run, step, variant


def test_it_goes_on_from_any_earlier_choice(write):
    path = write("take.py", TAKE)
    answers = ask(path, step(), step(1, 1), step(0, keep=1), step(1, 1, keep=2), step(keep=9))
    assert answers[:4] == [
        {"view": ["(7, 'A')"], "mover": 0, "legal": [1, 2]},
        {"view": ["(3, 'A')"], "mover": 0, "legal": [1, 2]},
        {"view": ["(4, 'A')"], "mover": 0, "legal": [1, 2]},
        {"view": ["(0, 'A')"], "utilities": [-1, 1]},
    ]
    assert "cannot keep 9" in answers[4]["error"]


def test_there_is_a_roll_before_every_move_and_none_at_the_end(write):
    path = write("dice.py", TAKE, DICE)
    first, rolled, again, end = ask(path, step(), step(1), step(1, 0), step(1, 1), stones=2)
    assert first["chances"] == again["chances"] == [["low", 0.25], ["high", 0.75]]
    assert rolled == {"view": ["[2, 'A', 'high']"], "mover": 0, "legal": [1, 2]}
    assert end["utilities"] == [1, -1]


def test_the_rules_may_print_and_read(write):
    text = variant(
        "def actions(self, state):",
        "    import os, sys",
        "    print('said', repr(sys.stdin.read()))",
        "    os.write(1, b'written')",
        "    return [1]",
    )
    done = run("host", lines=[load_request(write("rules.py", text)), step(), step(0)])
    assert len(done.answers) == len(done.stdout.splitlines()) == 3
    assert "said ''\nwritten" in done.stderr


def test_a_traceback_has_only_the_teachers_lines_and_the_host_goes_on(write):
    path = write("rules.py", variant("def utility(self, state, player): return 1 / 0"))
    failed, later = ask(path, step(1), step(), stones=2)
    sentence, heading, frame, *rest = failed["error"].splitlines()
    assert sentence == "the rules raised ZeroDivisionError in utility()"
    assert heading.startswith("Traceback") and frame.startswith(f'  File "{path}"')
    assert rest[-1].startswith("ZeroDivisionError") and "pyreferee" not in failed["error"]
    assert later["legal"] == [1, 2]


def test_rules_that_hang_in_c_code_are_ended_and_the_place_is_named(write):
    # The rules cut the host's own timer short, so the test need neither wait nor race it.
    text = variant(
        "def utility(self, state, player):",
        "    import signal",
        "    assert 0 < signal.getitimer(signal.ITIMER_REAL)[0] <= 10",
        "    signal.setitimer(signal.ITIMER_REAL, 0.1); sum(range(10**15))",
    )
    path = write("rules.py", text)
    done = run("host", lines=[load_request(path, stones=2), step(1)])
    assert done.returncode != 0
    assert f'File "{path}", line 24 in utility' in done.stdout


def test_the_label_that_moves_first_is_first(write):
    assert load(write("rules.py", variant("players = 'CBA'")))["labels"] == ["A", "C", "B"]


def test_a_third_label_needs_players(write):
    text = variant("def to_move(self, state): return state[1] if state[0] > 2 else 'C'")
    assert "players = ['A', 'B', 'C']" in ask(write("r.py", text), step(1, 1, 0))[0]["error"]


def test_a_board_has_padded_rows_and_each_move_its_cells(write):
    text = variant(
        "shape = 'hex'",
        "def board(self, state): return ['o' * state[0], '#']",
        "def cells(self, move): return [(0, 2), (1, move)] if move == 2 else []",
    )
    path = write("rules.py", text)
    assert load(path)["shape"] == "hex"
    fits, shrunk = ask(path, step(), step(1), stones=4)
    assert (fits["view"], fits["cells"]) == (["oooo", "#..."], [[], [[0, 2], [1, 2]]])
    assert "cells(2) gave (0, 2), which is off the board" in shrunk["error"]


@pytest.mark.parametrize(
    ("board", "spaced", "view"),
    [
        ("[[10, None, ''], ['a b']]", True, ["10 . .", "a_b . ."]),
        ("[' 4  12', '0 1 ']", True, ["4 12", "0 1"]),
        ("'X O\\nXXO\\n'", False, ["X O", "XXO"]),
    ],
)
def test_the_forms_of_a_board(write, board, spaced, view):
    loaded = load(write("rules.py", variant(f"def board(self, state): return {board}")))
    assert (loaded["spaced"], loaded["view"]) == (spaced, view)


@pytest.mark.parametrize(
    ("body", "view"),
    [
        ("print('\\x1b[31ma\\x1b[0m ', end='\\nb')", ["a", "b"]),
        ("return 'c\\nd'", ["c", "d"]),
        ("print('x' * 9000)", ["x" * 8000]),
    ],
)
def test_with_no_board_the_view_is_what_display_gives(write, body, view):
    assert load(write("rules.py", variant(f"def display(self, state): {body}")))["view"] == view


def test_a_state_with_no_text_of_its_own_is_shown_by_its_fields(write):
    text = """
        class State:
            def __init__(self, *fields): self.stones, self.mover, self.note = *fields, object()
            def __getitem__(self, index): return (self.stones, self.mover)[index]
        game = Take()
        game.initial = State(7, "A")
    """
    view = load(write("rules.py", TAKE, text))["view"]
    assert view == ["stones: 7", "mover: A", "note: <object object>"]


def test_a_probe_finds_a_fault_beside_the_game_and_none_in_sound_rules(write):
    text = variant(
        "def actions(self, state): return [] if state == (1, 'B') else Take.actions(self, state)"
    )
    folder = impatient(write, "probe.SECONDS_FOR_EACH_PART = 60")
    lines = [load_request(write("rules.py", text), stones=6), step(1, op="probe")]
    error = run("host", lines=lines, folder=folder).answers[1]["error"]
    assert "no move in a state that is not terminal" in error
    assert "looking ahead by 1, 2)" in error
    assert ask(write("take.py", TAKE), step(1, op="probe")) == [{}]
