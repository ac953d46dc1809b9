//! Othello in the form that alpha-beta searches.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::geometry::{Discs, Geometry};
use super::solver::{EndgameSolver, MAX_MOVES, least_nodes};
use crate::core::Situation;
use crate::othello::board::winner;
use crate::search::bits::{Bits, combine};
use crate::search::model::{CLEAR_LEAD, Effort, Model, Solver, Successor, Wanted};
use crate::{Move, Seat};

/// A likely lead of this many hundredths of a disc is a clear one.
const CLEAR_LEAD_IN_DISCS: i32 = 1_000;

/// The player's budget, and the larger one with which it plays the ending perfectly.
const MIDGAME_NODES: u64 = 200_000;
const ENDGAME_NODES: u64 = 2_500_000;

impl<B: Bits, const WIDE: usize> Model for Geometry<B, WIDE> {
    type Node = (Discs<B>, Seat);

    fn node_of(&self, situation: &Situation<'_>) -> Self::Node {
        (self.discs(situation.position_as(), situation.mover), situation.mover)
    }

    fn mover(&self, &(_, mover): &Self::Node) -> Seat {
        mover
    }

    fn key(&self, &(discs, mover): &Self::Node) -> u64 {
        combine(discs.key(), mover.number().into())
    }

    fn moves(&self, &(discs, _): &Self::Node, _: Wanted, moves: &mut Vec<Move>) {
        let ranked = |cell: B| {
            let child = discs.after(cell, self.flipped(discs, cell));
            (Reverse(self.priority(child)), Self::cell(cell))
        };
        let mut ranked: ArrayVec<_, MAX_MOVES> = self.moves(discs).each().map(ranked).collect();
        ranked.sort_unstable();
        moves.clear();
        moves.extend(ranked.iter().map(|&(_, cell)| Move::to(cell)));
    }

    fn after(&self, &(discs, mover): &Self::Node, mv: Move) -> Successor<Self::Node> {
        let child =
            discs.after(Self::bit(mv.square()), self.flipped(discs, Self::bit(mv.square())));
        if !self.moves(child).is_zero() {
            return Successor::Next((child, mover.opponent()));
        } else if !self.moves(child.swapped()).is_zero() {
            return Successor::Next((child.swapped(), mover));
        }
        Successor::Over(winner(mover, (child.theirs.count() - child.own.count()).into()))
    }

    fn estimate(&self, &(discs, mover): &Self::Node, seat: Seat) -> i16 {
        let lead = (self.lead(discs) * CLEAR_LEAD / CLEAR_LEAD_IN_DISCS) as i16;
        if seat == mover { lead } else { -lead }
    }

    fn effort(&self, &(discs, _): &Self::Node) -> Effort {
        let sees_the_end = least_nodes(self.empty(discs).count()) <= ENDGAME_NODES / 4;
        let most_nodes = if sees_the_end { ENDGAME_NODES } else { MIDGAME_NODES };
        Effort { most_nodes, nanoseconds_a_node: 6 * B::WIDTH as u64 }
    }

    fn solver(&self, &(discs, _): &Self::Node) -> Option<Box<dyn Solver + '_>> {
        Some(Box::new(EndgameSolver::new(self, discs)))
    }
}
