"""The games in examples/games/: against OpenSpiel where it has them, and otherwise rule by rule."""

import random

import pyspiel
import pytest
from game_files import load, play

Hex = load("examples/games/hex.py").Hex
Kalah = load("examples/games/kalah.py").Kalah
ataxx = load("examples/games/ataxx.py")
pig = load("examples/games/pig.py")


def random_games(game, spiel_name, labels, action_of, count):
    """Plays both rules side by side, and yields each move with the two states that follow it."""
    rng, spiel = random.Random(1), pyspiel.load_game(spiel_name)
    for _ in range(count):
        state, theirs = game.initial, spiel.new_initial_state()
        while not theirs.is_terminal():
            assert not game.terminal_test(state)
            assert game.to_move(state) == labels[theirs.current_player()]
            assert sorted(map(action_of, game.actions(state))) == theirs.legal_actions()
            move = rng.choice(game.actions(state))
            state = game.result(state, move)
            theirs.apply_action(action_of(move))
            yield move, state, theirs
        assert game.terminal_test(state)
        assert [game.utility(state, label) for label in labels] == theirs.returns()


@pytest.mark.parametrize(("size", "count"), [(2, 50), (3, 200), (5, 200), (11, 30)])
def test_hex_agrees_with_openspiel(size, count):
    def action_of(move):
        return size * size if move == "swap" else move[0] * size + move[1]

    game, name, swaps = Hex(size), f"hex(board_size={size},swap=True)", 0
    for move, state, theirs in random_games(game, name, "XO", action_of, count):
        assert "".join(game.board(state)) == "".join(str(theirs).upper().split())
        swaps += move == "swap"
    assert swaps > 0 or size == 11


def test_kalah_agrees_with_openspiel():
    game = Kalah()
    for _, state, theirs in random_games(game, "mancala", "SN", int, 300):
        # At the end OpenSpiel counts the seeds where they lie, and we move them to the stores.
        if not theirs.is_terminal():
            assert list(state.seeds) == theirs.observation_tensor(0)[:14]
        assert sum(state.seeds) == 48


def test_pig_agrees_with_openspiel():
    """OpenSpiel also lets a player hold before its first roll, and passes for it after a 1."""
    roll, hold = 0, 1
    game, spiel, rng = pig.Pig(30), pyspiel.load_game("pig(winscore=30)"), random.Random(1)
    for _ in range(200):
        state, theirs = game.initial, spiel.new_initial_state()
        while not theirs.is_terminal():
            assert not game.terminal_test(state)
            assert game.to_move(state) == game.players[theirs.current_player()]
            theirs.apply_action(roll)
            odds = [(face - 1, game.probability(face)) for face in game.chances(state)]
            assert odds == theirs.chance_outcomes()
            face = rng.choice(game.chances(state))
            state = game.outcome(state, face)
            theirs.apply_action(face - 1)
            legal = [["roll", "hold"][action] for action in theirs.legal_actions()]
            assert game.actions(state) == (["pass"] if face == 1 else legal)
            move = rng.choice(game.actions(state))
            state = game.result(state, move)
            if move == "hold":
                theirs.apply_action(hold)
            a, b = state.scores
            assert f"Scores: {a} {b}, Turn total: {state.at_risk}\n" in str(theirs)
        assert game.terminal_test(state)
        assert [game.utility(state, label) for label in game.players] == theirs.returns()


def test_a_click_in_kalah_is_on_the_pit_that_is_sown():
    game = Kalah()
    state = game.initial._replace(seeds=tuple(range(14)))
    board = game.board(state)
    assert (board[1][0], board[1][-1]) == ("0", "7")
    for pit in [*range(1, 7), *range(8, 14)]:
        ((row, col),) = game.cells(pit)
        assert board[row][col] == str(pit)


def test_pig_shows_the_points_at_risk_and_a_one_loses_them(capsys):
    game = pig.Pig()
    state = game.outcome(pig.State((10, 20), "B", at_risk=7), 5)
    game.display(state)
    assert "B rolled a 5, and has 12 at risk." in capsys.readouterr().out
    assert game.result(state, "hold") == pig.State((10, 32), "A")
    assert game.result(game.outcome(state, 1), "pass") == pig.State((10, 20), "A")
    assert 0 < game.estimate(state, "B") == -game.estimate(state, "A") < 1


def position(*rows, to_move="X", jumps=0):
    """An Ataxx state with these rows at the top left of an empty board."""
    board = [row.ljust(7, ".") for row in [*rows, *[""] * (7 - len(rows))]]
    return ataxx.State(tuple(board), to_move, jumps)


def test_an_ataxx_piece_reaches_the_empty_cells_within_two_steps():
    game = ataxx.Ataxx()
    ends = [(0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert game.actions(position("XO")) == [((0, 0), end) for end in ends]
    assert game.cells(((0, 0), (2, 1))) == [(0, 0), (2, 1)]
    assert len(game.actions(game.initial)) == 16


def test_an_ataxx_clone_stays_and_a_jump_leaves():
    game = ataxx.Ataxx()
    assert play(game, ((0, 0), (1, 1))).board[:3] == ("X.....O", ".X.....", ".......")
    assert play(game, ((0, 0), (2, 1))).board[:3] == ("......O", ".......", ".X.....")


def test_an_ataxx_move_takes_only_the_pieces_beside_its_end():
    after = ataxx.Ataxx().result(position("X.OO", "O..O", "OOO", ".O"), ((0, 0), (1, 1)))
    assert after == position("X.XO", "XX.O", "XXX", ".O", to_move="O")


def test_a_stuck_ataxx_player_passes():
    game, state = ataxx.Ataxx(), position("XOO", "OOO", "OOO")
    assert not game.terminal_test(state)
    assert game.actions(state) == ["pass"] and game.cells("pass") == []
    assert game.result(state, "pass") == position("XOO", "OOO", "OOO", to_move="O")


@pytest.mark.parametrize(
    ("state", "move", "utility"),
    [
        (position("X.O"), ((0, 0), (0, 1)), 1),
        (position("X.XXXXX", "XXXXXXX", *["OOOOOOO"] * 5), ((0, 0), (0, 1)), -1),
        (position("X.....O", jumps=49), ((0, 0), (0, 2)), 0),
    ],
    ids=["one side is gone", "the board is full", "fifty jumps"],
)
def test_ataxx_ends_and_the_most_pieces_win(state, move, utility):
    game = ataxx.Ataxx()
    end = game.result(state, move)
    assert not game.terminal_test(state) and game.terminal_test(end)
    assert (game.utility(end, "X"), game.utility(end, "O")) == (utility, -utility)


def test_an_ataxx_clone_starts_the_count_of_jumps_again():
    assert ataxx.Ataxx().result(position("X.....O", jumps=49), ((0, 0), (0, 1))).jumps == 0
