//! Othello in the form that alpha-beta searches.

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use super::patterns::Patterns;
use super::solver::{EndgameSolver, least_nodes};
use crate::core::Situation;
use crate::othello::board::winner;
use crate::search::bits::{Bits, combine};
use crate::search::model::{CLEAR_LEAD, Effort, Model, Played, Solver, Wanted};
use crate::search::move_list::MoveList;
use crate::{Move, Seat};

/// A likely lead of this many hundredths of a disc is a clear one.
pub(super) const CLEAR_LEAD_IN_DISCS: i32 = 1_000;

/// The player's budget, and the larger one with which it plays the ending perfectly.
const MIDGAME_NODES: u64 = 200_000;
const ENDGAME_NODES: u64 = 2_500_000;

pub(crate) struct Othello<'a, B, const WIDE: usize, G> {
    pub geometry: Geometry<B, WIDE, G>,
    /// They are for 8×8 alone. Without them it uses the simple estimate.
    pub patterns: Option<Patterns<'a>>,
}

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Othello<'_, B, WIDE, G> {
    /// The mover's likely lead at the end, in hundredths of a disc.
    pub(super) fn lead(&self, discs: Discs<B>) -> i32 {
        let geometry = &self.geometry;
        geometry.generator.run(
            #[inline(always)]
            || match (self.patterns, discs.own.to_u64(), discs.theirs.to_u64()) {
                (Some(patterns), Some(own), Some(theirs)) => {
                    let (moves, replies) = (geometry.moves(discs), geometry.moves(discs.swapped()));
                    patterns.lead(Discs { own, theirs }, [moves.count_ones(), replies.count_ones()])
                }
                _ => geometry.simple_lead(discs),
            },
        )
    }
}

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Model for Othello<'_, B, WIDE, G> {
    type Node = (Discs<B>, Seat);
    type Undo = Self::Node;

    fn node_of(&self, situation: &Situation<'_>) -> Self::Node {
        (self.geometry.discs(situation.position_as(), situation.mover), situation.mover)
    }

    fn mover(&self, &(_, mover): &Self::Node) -> Seat {
        mover
    }

    fn key(&self, &(discs, mover): &Self::Node) -> u64 {
        combine(discs.key(), mover.number().into())
    }

    fn moves(&self, &mut (discs, _): &mut Self::Node, _: Wanted, moves: &mut MoveList) {
        let geometry = &self.geometry;
        geometry.generator.run(
            #[inline(always)]
            || {
                for cell in geometry.moves(discs).each() {
                    let child = discs.after(cell, geometry.flipped(discs, cell));
                    moves.push(geometry.move_to(cell), geometry.priority(child));
                }
            },
        );
    }

    fn play(&self, node: &mut Self::Node, mv: Move) -> Played<Self::Node> {
        let (geometry, (discs, mover)) = (&self.geometry, *node);
        geometry.generator.run(
            #[inline(always)]
            || {
                let cell = Geometry::<B, WIDE, G>::bit(mv.square());
                let child = discs.after(cell, geometry.flipped(discs, cell));
                if !geometry.moves(child).is_zero() {
                    Played::Next(std::mem::replace(node, (child, mover.opponent())))
                } else if !geometry.moves(child.swapped()).is_zero() {
                    Played::Next(std::mem::replace(node, (child.swapped(), mover)))
                } else {
                    Played::Over(winner(mover, (child.theirs.count() - child.own.count()).into()))
                }
            },
        )
    }

    fn take_back(&self, node: &mut Self::Node, before: Self::Node) {
        *node = before;
    }

    fn estimate(&self, &mut (discs, mover): &mut Self::Node, seat: Seat) -> i16 {
        let lead = (self.lead(discs) * CLEAR_LEAD / CLEAR_LEAD_IN_DISCS) as i16;
        if seat == mover { lead } else { -lead }
    }

    fn effort(&self, &(discs, _): &Self::Node) -> Effort {
        let sees_the_end = least_nodes(self.geometry.empty(discs).count()) <= ENDGAME_NODES / 4;
        let most_nodes = if sees_the_end { ENDGAME_NODES } else { MIDGAME_NODES };
        Effort { most_nodes, nanoseconds_a_node: 6 * B::WIDTH as u64 }
    }

    fn solver(&self, &(discs, _): &Self::Node) -> Option<Box<dyn Solver + '_>> {
        Some(Box::new(EndgameSolver::new(self, discs)))
    }
}
