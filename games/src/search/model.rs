//! What alpha-beta needs to know of a game.

use std::ops::RangeInclusive;

use super::budget::{Budget, OutOfBudget};
use super::move_list::MoveList;
use crate::core::Situation;
use crate::{BlockPolicy, Move, Seat};

/// An estimate of this much means that the seat should take three quarters of the points.
pub(crate) const CLEAR_LEAD: i32 = 300;

/// A game in the form that is searched.
///
/// [`AnyGame`](super::any_game::AnyGame) works for every game. A game's own model, on bitboards, is
/// tens of times faster. It never decides a result: the game's tests compare it with the rules.
///
/// The methods that have a default only make the search faster or stronger.
pub(crate) trait Model: Send {
    /// A position, with whose turn it is.
    type Node;

    /// What it takes to undo a move. Where a node is small, that is simply the node before it.
    type Undo;

    /// The node of this turn.
    fn node_of(&self, situation: &Situation<'_>) -> Self::Node;

    fn mover(&self, node: &Self::Node) -> Seat;

    /// Equal for equal nodes, and almost never for others. A model may count a turned or mirrored
    /// copy as equal, if it has [`Model::turn`] too.
    fn key(&self, node: &Self::Node) -> u64;

    /// Adds the mover's moves to `moves`, which is empty.
    fn moves(&self, node: &mut Self::Node, wanted: Wanted, moves: &mut MoveList);

    /// Makes the legal move `mv`, unless it ends the game.
    fn play(&self, node: &mut Self::Node, mv: Move) -> Played<Self::Undo>;

    /// Takes back the latest move.
    fn take_back(&self, node: &mut Self::Node, undo: Self::Undo);

    /// A guess at how well `seat` stands. 0 is even, and [`CLEAR_LEAD`] gives the scale.
    fn estimate(&self, node: &mut Self::Node, seat: Seat) -> i16;

    /// How much the built-in player searches from here, unless it is told otherwise.
    fn effort(&self, node: &Self::Node) -> Effort;

    /// The game's own exact search of this node, if it has one.
    fn solver(&self, _node: &Self::Node) -> Option<Box<dyn Solver + '_>> {
        None
    }

    /// What is certain with no search, looking at most `reach` moves ahead.
    fn foresee(&self, _node: &Self::Node, _reach: u32) -> Foresight {
        Foresight::NOTHING
    }

    /// The most moves that can still be made, if that is known.
    fn moves_left(&self, _node: &Self::Node) -> u32 {
        u32::MAX
    }

    /// Whether the game is so near its end that a search to there is worth a try.
    fn is_endgame(&self, _node: &Self::Node) -> bool {
        false
    }

    /// Turns a move of `node` to or from the form that all nodes with its key share.
    fn turn(&self, _node: &Self::Node, mv: Move, _way: Turn) -> Move {
        mv
    }

    /// How to skip unpromising moves, in a game that has too many to try them all.
    fn pruning(&self, _node: &Self::Node) -> Option<Pruning> {
        None
    }

    /// Whether `mv` leaves the opponent only one reply. Only a search with [`Pruning`] asks.
    fn is_forcing(&self, _node: &Self::Node, _mv: Move) -> bool {
        false
    }

    /// In how many moves, up to `reach`, the mover wins by forcing moves alone, if it does. A search
    /// with [`Pruning`] asks this before it settles for an estimate.
    fn forced_win(
        &self,
        _node: &mut Self::Node,
        _reach: u32,
        _budget: &mut Budget<'_>,
    ) -> Result<Option<u32>, OutOfBudget> {
        Ok(None)
    }

    /// Whether the blocker would choose `mv`, the best of the mover's several moves.
    fn block_risk(&self, node: &mut Self::Node, mv: Move, policy: BlockPolicy) -> BlockRisk {
        if policy == BlockPolicy::Best || wins_at_once(self, node, mv) {
            BlockRisk::OneOf(1)
        } else {
            BlockRisk::None
        }
    }
}

/// Whether `mv` ends the game with a win for the mover.
pub(super) fn wins_at_once<M: Model + ?Sized>(model: &M, node: &mut M::Node, mv: Move) -> bool {
    match model.play(node, mv) {
        Played::Over(winner) => winner == Some(model.mover(node)),
        Played::Next(undo) => {
            model.take_back(node, undo);
            false
        }
    }
}

/// Which moves a search asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The best may be blocked, so the others matter too.
    All,
    /// Moves that are surely no better than another may be left out.
    Best,
    /// So may those that are unlikely to be better, if the list [says so](MoveList::is_partial).
    Promising,
    /// The mover [is attacked](Foresight::Open), so only the moves that answer that.
    Defences,
}

/// What came of a move.
pub(crate) enum Played<U> {
    /// It was made, and this undoes it.
    Next(U),
    /// It would end the game, so the node is unchanged. Holds the winner, if there is one.
    Over(Option<Seat>),
}

/// Which way [`Model::turn`] turns a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    ToShared,
    FromShared,
}

/// What a model can tell of a node with no search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foresight {
    /// With best play, this seat wins with the last of so many moves.
    Won(Seat, u32),
    /// No other move is as good.
    Forced(Move),
    /// It takes a search.
    Open {
        /// The fewest moves in which the mover's side can win; `None` if it never can.
        soonest_win: Option<u32>,
        /// The same for the other side.
        soonest_loss: Option<u32>,
        /// The mover must answer an attack. Any other move leads to the soonest loss.
        is_attacked: bool,
    },
}

impl Foresight {
    pub const NOTHING: Foresight =
        Foresight::Open { soonest_win: Some(1), soonest_loss: Some(1), is_attacked: false };
}

/// What makes a search *selective*. It still tries every move before it calls a position lost, so
/// its wins and losses are proofs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pruning {
    /// How many moves are tried at the root.
    pub first_moves: usize,
    /// How much less deeply to search a later move at first; `None` skips it and all after it.
    pub reduction: fn(LateMove) -> Option<i32>,
    /// A mover whose estimate is this far ahead, for each move of depth, need not be searched.
    pub margin: i32,
    /// How many of a win's last moves [`Model::foresee`] always sees.
    pub foreseen_moves: u32,
}

/// A move that is not the first to be tried.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LateMove {
    /// The moves still to look ahead, itself included.
    pub depth: i32,
    /// How many were tried before it.
    pub tried: i32,
    /// Its priority in the [`MoveList`].
    pub priority: i32,
}

/// How likely the blocker is to choose a move, when the coin lets it block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum BlockRisk {
    None,
    /// It draws lots among so many moves, of which this is one.
    OneOf(usize),
    /// It draws lots among the best of these, and only a search can tell which those are.
    AmongBest(Vec<Move>),
}

/// The figures from which the built-in player's budget is worked out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    /// Past this many positions, more would slow a long match and add little to its play.
    pub most_nodes: u64,
    /// A cautious figure for an ordinary laptop.
    pub nanoseconds_a_node: u64,
}

/// A search of one node to the end of the game, for two players and no blocks.
///
/// Its scores are the game's own, for that node's mover: above 0 is a win, and 0 is a draw.
pub(crate) trait Solver: Send {
    /// Every score that the node can have is in this range.
    fn scores(&self) -> RangeInclusive<i32>;

    /// The fewest positions with which it is likely to finish.
    fn least_nodes(&self) -> u64;

    /// The guess to test next, from `least` up to but not including `most`, when the node's score
    /// is known to lie between those.
    fn next_guess(&self, least: i32, most: i32) -> i32;

    /// Finds whether the move `mv` scores more than `guess`, which is much less work than finding
    /// its score. An answer above `guess` is the least that it scores, and any other is the most.
    fn test(&mut self, mv: Move, guess: i32, budget: &mut Budget<'_>) -> Result<i32, OutOfBudget>;

    /// A solver for another thread, which shares this one's table from now on.
    fn helper<'a>(&mut self) -> Box<dyn Solver + 'a>
    where
        Self: 'a;
}
