//! The model that works for every game, since it uses only the rules.

use super::bits::combine;
use super::model::{Effort, Model, Played, Wanted};
use super::move_list::MoveList;
use crate::core::{Position, Situation};
use crate::{Move, Seat, SeatSet};

pub(crate) struct AnyGame;

pub(crate) struct Node {
    position: Box<dyn Position>,
    mover: Seat,
    active: SeatSet,
}

impl Model for AnyGame {
    type Node = Node;
    type Undo = Node;

    fn node_of(&self, situation: &Situation<'_>) -> Node {
        let Situation { position, mover, active, .. } = *situation;
        Node { position: position.boxed(), mover, active }
    }

    fn mover(&self, node: &Node) -> Seat {
        node.mover
    }

    fn key(&self, node: &Node) -> u64 {
        combine(node.position.fingerprint(), node.mover.number().into())
    }

    fn moves(&self, node: &mut Node, _: Wanted, moves: &mut MoveList) {
        node.position.moves_of(node.mover).into_iter().for_each(|mv| moves.push(mv, 0));
    }

    fn play(&self, node: &mut Node, mv: Move) -> Played<Node> {
        let Node { mover, active, .. } = *node;
        let mut position = node.position.boxed();
        if let Ok(Some(ending)) = position.play(mv, mover) {
            return Played::Over(ending.winner);
        }
        let next = Node { mover: position.next_mover(mover, active), position, active };
        Played::Next(std::mem::replace(node, next))
    }

    fn take_back(&self, node: &mut Node, before: Node) {
        *node = before;
    }

    fn estimate(&self, node: &mut Node, seat: Seat) -> i16 {
        node.position.estimate(seat)
    }

    /// Each move copies the position, and a longer game has a larger one.
    fn effort(&self, node: &Node) -> Effort {
        let nanoseconds_a_node = 1_000 + 30 * u64::from(node.position.longest_game());
        Effort { most_nodes: 50_000, nanoseconds_a_node }
    }
}
