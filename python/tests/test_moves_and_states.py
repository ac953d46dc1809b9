"""Moves as JSON, and copies and fingerprints of states."""

import collections
import dataclasses
import enum
import functools
import math

import numpy
import pytest
from pyreferee import moves, states
from pyreferee.errors import Problem

Cell = collections.namedtuple("Cell", "row col")
Side = enum.Enum("Side", {"LEFT": "left", "RIGHT": (1, 2)})
EMPTY = object()


def as_json(given):
    return moves.distinct(moves.listed(given, "actions"), "actions")[1]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ((n for n in (3, "a", (1, (2, True)))), '[3,"a",[1,[2,true]]]'),
        ({"b", 10, (1, "x"), 9, "a"}, '[9,10,"a","b",[1,"x"]]'),
        ([[1, 2], Cell(3, 4), Side.LEFT], '[[1,2],[3,4],"left"]'),
        ([numpy.int64(1), (numpy.float32(0.5), numpy.bool_(True))], "[1,[0.5,true]]"),
        (numpy.array([[0, 1], [0, 1], [2, 3]]), "[[0,1],[2,3]]"),
        ([2.0, 1e16, "null"], '[2,10000000000000000,"null"]'),
        ([1, 2, 1], "[1,2]"),
    ],
)
def test_moves_of_every_kind_become_json(given, text):
    assert as_json(given) == text


@pytest.mark.parametrize("move", [None, (1, None), math.nan, {"a": 1}, frozenset([1]), 2**64, 1j])
def test_a_move_that_is_not_json_is_named(move):
    with pytest.raises(Problem, match="not JSON") as raised:
        as_json([0, move])
    assert repr(move) in str(raised.value)


@pytest.mark.parametrize("other", [[1, 2], Side.RIGHT])
def test_two_moves_may_not_share_their_json(other):
    with pytest.raises(Problem, match=r"the same in JSON, \[1,2\]"):
        as_json([(1, 2), other])


@dataclasses.dataclass
class State:
    rows: list
    game: object = None
    seen: dict = dataclasses.field(default_factory=lambda: collections.defaultdict(int))

    @functools.cached_property
    def size(self):
        return len(self.rows)


class Game:
    initial = State([])


def test_a_copy_shares_only_constants_and_the_game():
    game = Game()
    states.share_constants(game)
    state = State([[EMPTY, Side.LEFT]], game)
    copy = states.private_copy(state)
    assert copy == state and copy.game is game
    copy.rows[0].pop()
    assert state.rows == [[EMPTY, Side.LEFT]]


def test_only_a_state_that_cannot_change_goes_uncopied():
    frozen, thawed = (Cell(1, 2), frozenset("ab")), (Cell(1, [2]),)
    assert states.private_copy(frozen) is frozen
    assert states.private_copy(thawed)[0].col is not thawed[0].col


def test_a_state_that_is_too_deep_to_copy_is_still_given():
    state = functools.reduce(lambda earlier, move: (move, earlier), range(20_000), ())
    assert states.private_copy(state) is state


def test_a_fingerprint_sees_a_change_but_not_a_cache():
    state = State([numpy.zeros(2000), {"a"}])
    state.game = state
    before = states.fingerprint(state)
    assert (state.size, state.seen["new"]) == (2, 0)
    assert states.fingerprint(state) == before
    state.rows[0][1000] = 1
    assert states.fingerprint(state) != before
