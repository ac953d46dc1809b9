//! Connect Four in the form that alpha-beta searches.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::frame::{Frame, MAX_COLUMNS};
use super::node::Node;
use super::solver::RackSolver;
use crate::core::Situation;
use crate::search::bits::Bits;
use crate::search::model::{Effort, Model, Solver, Successor, Wanted};
use crate::{Move, Seat};

impl<B: Bits> Model for Frame<B> {
    type Node = (Node<B>, Seat);

    fn node_of(&self, situation: &Situation<'_>) -> Self::Node {
        let discs = self.discs(situation.position_as(), situation.mover);
        (self.node(discs), situation.mover)
    }

    fn mover(&self, &(_, mover): &Self::Node) -> Seat {
        mover
    }

    fn key(&self, (node, _): &Self::Node) -> u64 {
        self.signature(node.discs).key()
    }

    fn moves(&self, (node, _): &Self::Node, wanted: Wanted, moves: &mut Vec<Move>) {
        let (wins, landings) = (self.wins(node), self.landings(node.discs.all));
        // A win is better than any safe move, and that than any other.
        let tiers = [wins, node.safe & !wins, landings & !node.safe & !wins];
        moves.clear();
        for tier in tiers.into_iter().filter(|tier| !tier.is_zero()) {
            let priority = |cell| Reverse(self.priority(node, &self.child(node, cell)));
            let mut ranked: ArrayVec<_, MAX_COLUMNS> =
                tier.each().map(|cell| (priority(cell), self.cell(cell))).collect();
            ranked.sort_unstable();
            moves.extend(ranked.iter().map(|&(_, cell)| Move::to(cell)));
            if wanted == Wanted::Best {
                break;
            }
        }
    }

    fn after(&self, (node, mover): &Self::Node, mv: Move) -> Successor<Self::Node> {
        let cell = self.bit(mv.square());
        if !(node.threats & cell).is_zero() {
            Successor::Over(Some(*mover))
        } else if node.discs.empty == 1 {
            Successor::Over(None)
        } else {
            Successor::Next((self.child(node, cell), mover.opponent()))
        }
    }

    fn estimate(&self, (node, mover): &Self::Node, seat: Seat) -> i16 {
        let lead = self.lead(node).clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16;
        if seat == *mover { lead } else { -lead }
    }

    fn effort(&self, _: &Self::Node) -> Effort {
        let nanoseconds_a_node = (self.line * B::WIDTH) as u64;
        Effort { most_nodes: 600_000, nanoseconds_a_node }
    }

    fn solver(&self, &(node, _): &Self::Node) -> Option<Box<dyn Solver + '_>> {
        Some(Box::new(RackSolver::new(self, node)))
    }
}
