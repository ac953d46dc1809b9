"""OpenSpiel's games, through the host and the players."""

import pytest
from commands import ask, load, load_request, moves, run, start, step, turn, welcome


def test_parameters_give_the_same_game_however_they_are_written():
    loaded = load("openspiel:go(board_size=5, komi=7)", handicap=0)
    assert loaded["name"] == "openspiel:go"
    assert loaded["params"].items() >= {"board_size": 5, "komi": 7.0}.items()
    assert (loaded["files"], loaded["main"]) == ({}, None)
    assert load("openspiel:go", **loaded["params"])["hash"] == loaded["hash"]
    assert load("openspiel:go", board_size=6, komi=7)["hash"] != loaded["hash"]


def test_moves_and_rolls_have_names_and_a_roll_comes_only_when_it_is_due():
    first, rolling, held = ask("openspiel:pig", step(), step(0), step(1), diceoutcomes=2, players=3)
    assert (first["legal"], first["names"]) == ([0, 1], ["roll", "stop"])
    assert (rolling["chances"], rolling["names"]) == ([[0, 0.5], [1, 0.5]], ["Roll 1", "Roll 2"])
    assert held["mover"] == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("goofspiel", "simultaneously"),
        ("kuhn_poker", "hidden information"),
        ("2048", "one player"),
        ("pig(players=10)", "10 players"),
        ("stones_and_gems", "one player"),
        ("breakthru", "did you mean breakthrough"),
        ("hex(side=3)", "no parameter called side: its parameters are board_size"),
        ("hex(board_size=big)", "OpenSpiel cannot load hex(board_size=big): Wrong type"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_with_the_reason_and_no_noise(name, words):
    done = run("host", lines=[load_request("openspiel:" + name)])
    assert words in done.answers[0]["error"]
    assert done.stderr == ""


def test_without_openspiel_the_message_says_how_to_install_it(write, tmp_path):
    write("pyspiel.py", "raise ImportError")
    done = run("host", lines=[load_request("openspiel:hex")], env={"PYTHONPATH": str(tmp_path)})
    assert "pip install open_spiel" in done.answers[0]["error"]


def test_a_bot_gets_a_state_of_its_own_and_the_opponents_block_a_line(write):
    rules = "openspiel:tic_tac_toe"
    threat = turn(0, 4, 1, legal=[2, 3, 5, 6, 7, 8])
    lines = [welcome(rules), start(), threat, threat]
    text = """
        def choose_action(game, state):
            move = game.actions(state)[0]
            state.apply_action(move)
            return move + game.openspiel.num_players() - 2
    """
    assert moves(run("bot", "--rules", rules, "--file", write("b.py", text), lines=lines)) == [2, 2]
    for search in (["mcts"], ["alphabeta", "--depth", 2]):
        assert moves(run("opponent", "--rules", rules, *search, lines=lines)) == [2, 2]
