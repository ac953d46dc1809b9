"""What python/games/ offers a bot. server/tests/cli/python_rules.rs holds it to the Rust rules."""

import random

import pytest
from game_files import load, play

Line = load("python/games/line.py").Line
ConnectFour = load("python/games/connect4.py").ConnectFour
Othello = load("python/games/othello.py").Othello
Nim = load("python/games/nim.py").Nim

BOARD_GAMES = [Line(), Line(5, 4, seats=3), ConnectFour(), ConnectFour(4, 5, seats=3), Othello(6)]


def name(game):
    return f"{type(game).__name__}-{len(game.players)}"


def turn_of(game, state, **fields):
    board = {"piles": list(state.piles)} if isinstance(game, Nim) else {"board": list(state.board)}
    return {"seat": state.to_move, "active": list(game.players), "blocked": None, **board, **fields}


def random_states(game):
    """Every state but the last of ten random games."""
    rng = random.Random(1)
    for _ in range(10):
        state = game.initial
        while not game.terminal_test(state):
            yield state
            state = game.result(state, rng.choice(game.actions(state)))


@pytest.mark.parametrize("game", [*BOARD_GAMES, Nim()], ids=name)
def test_a_turn_gives_the_state_that_play_reaches_and_it_is_a_key(game):
    for state in random_states(game):
        assert game.state_of(turn_of(game, state)) in {state}


@pytest.mark.parametrize("game", [*BOARD_GAMES, Nim()], ids=name)
def test_a_bot_may_change_the_list_of_moves(game):
    moves = game.actions(game.initial)
    moves.pop()
    assert len(game.actions(game.initial)) == len(moves) + 1


@pytest.mark.parametrize("game", BOARD_GAMES, ids=name)
def test_a_blocked_move_is_left_out_at_the_root_only(game):
    for state in random_states(game):
        blocked, *others = game.actions(state)
        root = game.state_of(turn_of(game, state, blocked=list(blocked)))
        assert game.actions(root) == others
        for move in others:
            assert game.result(root, move) == game.result(state, move)


@pytest.mark.parametrize("game", [Line(seats=3), ConnectFour(3, 3, 3, seats=3)], ids=name)
def test_a_seat_that_is_out_has_no_turn_and_loses_a_drawn_game(game):
    state = game.state_of({"board": [".31", "231", "113"], "seat": 1, "active": [1, 3]})
    end = game.result(state, (0, 0))
    assert game.to_move(end) == 3 and game.terminal_test(end)
    assert [game.utility(end, seat) for seat in game.players] == [0, -1, 0]


@pytest.mark.parametrize(
    ("game", "board"),
    [
        (Line(), ["2..", ".1.", "..."]),
        (ConnectFour(), [*["......."] * 5, "2..1..."]),
        (Othello(4), ["1...", ".21.", ".12.", "...."]),
    ],
)
@pytest.mark.parametrize("seat", [1, 2])
def test_the_estimate_favours_the_better_placed_seat_whoever_is_to_move(game, board, seat):
    state = game.state_of({"board": board, "seat": seat, "active": [1, 2]})
    assert game.estimate(state, 1) == -game.estimate(state, 2) > 0


@pytest.mark.parametrize("game", BOARD_GAMES, ids=name)
def test_an_estimate_is_worth_less_than_a_win(game):
    assert all(-1 < game.estimate(state, 1) < 1 for state in random_states(game))


def test_a_won_game_has_no_moves():
    for game, moves in [
        (Line(), [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]),
        (ConnectFour(line=2), [(5, 0), (5, 6), (4, 0)]),
    ]:
        assert game.actions(play(game, *moves)) == []


def test_each_stone_in_nim_is_the_cell_of_one_move():
    game = Nim([2, 0, 3])
    assert game.board(game.initial) == ["oo.", "...", "ooo"]
    cells = [game.cells(move) for move in game.actions(game.initial)]
    assert cells == [[(0, 0)], [(0, 1)], [(2, 0)], [(2, 1)], [(2, 2)]]


@pytest.mark.parametrize(
    ("game", "params", "word"),
    [
        (Line, {"line": 4}, "fits"),
        (Line, {"seats": 10}, "seats"),
        (ConnectFour, {"rows": 0}, "fits"),
        (Othello, {"size": 5}, "even"),
        (Nim, {"piles": [0, 0]}, "piles"),
        (Nim, {"piles": "3,4,5"}, "piles"),
    ],
)
def test_parameters_that_make_no_game_are_refused(game, params, word):
    with pytest.raises(ValueError, match=word):
        game(**params)
