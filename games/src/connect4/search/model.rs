//! Connect Four in the form that alpha-beta searches.

use super::frame::Frame;
use super::node::Node;
use super::solver::RackSolver;
use crate::core::Situation;
use crate::search::bits::Bits;
use crate::search::model::{Effort, Model, Played, Solver, Wanted};
use crate::search::move_list::MoveList;
use crate::{Move, Seat};

/// More than any two moves' priorities differ by.
const TIER: i32 = 10_000;

impl<B: Bits> Model for Frame<B> {
    type Node = (Node<B>, Seat);
    type Undo = Self::Node;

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

    fn moves(&self, (node, _): &mut Self::Node, wanted: Wanted, moves: &mut MoveList) {
        let (wins, landings) = (self.wins(node), self.landings(node.discs.all));
        // A win is better than any safe move, and that than any other.
        let tiers = [(wins, TIER), (node.safe & !wins, 0), (landings & !node.safe & !wins, -TIER)];
        for (cells, bonus) in tiers.into_iter().filter(|(cells, _)| !cells.is_zero()) {
            for cell in cells.each() {
                let priority = self.priority(node, &self.child(node, cell));
                moves.push(Move::to(self.cell(cell)), bonus + priority);
            }
            if wanted != Wanted::All {
                break;
            }
        }
    }

    fn play(&self, now: &mut Self::Node, mv: Move) -> Played<Self::Node> {
        let ((node, mover), cell) = (*now, self.bit(mv.square()));
        if !(node.threats & cell).is_zero() {
            Played::Over(Some(mover))
        } else if node.discs.empty == 1 {
            Played::Over(None)
        } else {
            Played::Next(std::mem::replace(now, (self.child(&node, cell), mover.opponent())))
        }
    }

    fn take_back(&self, now: &mut Self::Node, before: Self::Node) {
        *now = before;
    }

    fn estimate(&self, (node, mover): &mut Self::Node, seat: Seat) -> i16 {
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
