"""Finding the game in a rules file, and the files and the hash that identify it."""

import shutil
from pathlib import Path

import pytest
from commands import TAKE, ask, load, step, variant


def snapshot(loaded, folder):
    """Copies the files of the rules, as the referee does, and returns the rules file's path."""
    for name, path in loaded["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / name)
    return str(folder / loaded["main"])


def test_a_class_is_described(write):
    path = write("take.py", TAKE, 'if __name__ == "__main__": raise SystemExit')
    loaded = load(path)
    assert len(loaded.pop("hash")) == len(loaded.pop("start")) == 64
    assert loaded == {
        "name": "Take",
        "params": {"stones": 7},
        "labels": ["A", "B"],
        "about": "Take one stone or two.",
        "shape": None,
        "spaced": False,
        "view": ["(7, 'A')"],
        "main": "take.py",
        "files": {"take.py": path},
    }


@pytest.mark.parametrize(
    ("text", "name", "params"),
    [
        ("from base import Take", "Take", {"stones": 7}),
        ("from base import Take\ngame = Take(5)", "Take", {}),
        ("from base import Take\nclass Own(Take): pass", "Own", {"stones": 7}),
        (TAKE + "class One(Take): pass\nclass Two(Take): pass\ngame = One", "One", {"stones": 7}),
    ],
)
def test_which_game_a_file_means(write, tmp_path, text, name, params):
    write("base.py", TAKE)
    loaded = load(write("rules.py", text))
    assert (loaded["name"], loaded["params"]) == (name, params)
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("text", "params", "words"),
    [
        ("x = 1", {}, "rules.py has no game"),
        (TAKE + "class A(Take): pass\nclass B(Take): pass", {}, "several games, A, B"),
        (TAKE.replace("def utility", "def value"), {}, "Take in rules.py has no utility()"),
        (TAKE.replace("self.initial", "self.start"), {}, "Take has no `initial`"),
        (TAKE, {"size": 3}, "no parameter called size: its parameters are stones"),
        (TAKE.replace("stones=7", "stones"), {}, "add --param stones="),
        (TAKE + "game = Take()", {"stones": 3}, "takes no --param"),
        ("def broken(:", {}, 'syntax error\n  File "'),
        ("import no_such_package", {}, "import no_such_package, which"),
        (TAKE + "input()", {}, 'if __name__ == "__main__"'),
        ("def choose_action(game, state): pass", {}, "it is a player: put it after --player"),
        (variant("def chances(self, s): return [1]"), {}, "needs outcome(), probability()"),
        (variant("players = 3"), {}, "must list the labels"),
        (variant("def to_move(self, s): return 'A'"), {}, "to_move() gave only 'A'"),
        (variant("shape = 'round'", "def board(self, s): return ['.']"), {}, '"squares" or "hex"'),
    ],
)
def test_a_file_that_is_no_game_is_refused_with_the_reason(write, text, params, words):
    assert words in load(write("rules.py", text), **params)["error"]


def test_a_result_that_changes_its_argument_is_refused(write):
    text = variant(
        "def __init__(self): self.initial = [7, 'A', [[]]]",
        "def result(self, state, move):",
        "    state[2][0].append(move)",
        "    return [*Take.result(self, state, move), list(state[2])]",
    )
    assert "changes its argument" in load(write("rules.py", text))["error"]


@pytest.mark.parametrize("name", ["queue.py", "random.py", "time.py", "my rules.v2.py"])
def test_a_file_of_any_name_can_use_the_library(write, name):
    text = """
        import copy, dataclasses, pickle, queue, random, time
        @dataclasses.dataclass
        class Note:
            size: "int"
        assert queue.Queue and random.choice and time.sleep
        assert pickle.loads(pickle.dumps(Note(1))) == copy.deepcopy(Note(1))
    """
    assert load(write(name, text, TAKE)).get("main") == name


def test_a_random_initial_state_is_the_same_in_every_process(write):
    seeded = "import random, numpy\nSTONES = random.randrange(9999) + numpy.random.randint(9999)"
    path = write(
        "rules.py", seeded, TAKE.replace("stones=7", "stones=None").replace("(stones,", "(STONES,")
    )
    assert load(path)["view"] == load(path)["view"]


def test_the_hash_is_of_the_text_and_the_parameters(write, tmp_path):
    path = write("take.py", TAKE)
    usual = load(path)["hash"]
    (tmp_path / "saved.py").write_bytes(b"\xef\xbb\xbf" + TAKE.replace("\n", "\r\n").encode())
    assert load(str(tmp_path / "saved.py"), stones=7)["hash"] == usual
    assert load(path, stones=8)["hash"] != usual
    assert load(write("take.py", TAKE, "# Edited."))["hash"] != usual


def test_a_snapshot_has_all_that_the_rules_use_and_the_same_hash(write, tmp_path):
    write("library/kit/__init__.py", "")
    write("library/kit/base.py", TAKE, "def later(): from . import extra")
    write("library/kit/extra.py", "")
    write("course/space/lazy.py", "STONES = 1")
    write("course/solution.py", "")
    write("course/maps/small.txt", "5")
    spelled_out = write("course/notes.txt", "")
    text = f"""
        import pathlib, sys
        sys.path.insert(0, "../library")
        from kit.base import Take
        class Own(Take):
            def __init__(self):
                Take.__init__(self, int(pathlib.Path("maps/small.txt").read_text()))
                open({spelled_out!r}).close()
            def actions(self, state):
                from space.lazy import STONES
                return [STONES]
        if __name__ == "__main__":
            import solution
    """
    path = write("course/own.py", text)
    loaded = load(path)
    assert list(loaded["files"]) == [
        "own.py",
        "kit/__init__.py",
        "kit/base.py",
        "kit/extra.py",
        "maps/small.txt",
        "notes.txt",
        "space/lazy.py",
    ]
    copy = snapshot(loaded, tmp_path / "cache" / "snapshot")
    assert load(copy)["hash"] == loaded["hash"]
    assert ask(copy, step(0))[0]["view"] == ["(4, 'B')"]
    hashes = {loaded["hash"]}
    for name in ("space/lazy.py", "maps/small.txt"):
        with Path(loaded["files"][name]).open("a") as file:
            file.write("\n")
        hashes.add(load(path)["hash"])
    assert len(hashes) == 3
