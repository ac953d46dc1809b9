//! The model that serves for every game, since it uses only the rules.

use super::bits::combine;
use super::model::{Effort, Model, Step, Wanted};
use crate::core::{Position, Situation};
use crate::{Move, Seat, SeatSet};

pub(crate) struct AnyGame;

pub(crate) struct Turn {
    position: Box<dyn Position>,
    mover: Seat,
    active: SeatSet,
}

impl Model for AnyGame {
    type Node = Turn;

    fn node_of(&self, situation: &Situation<'_>) -> Option<Turn> {
        let Situation { position, mover, active, .. } = *situation;
        Some(Turn { position: position.boxed(), mover, active })
    }

    fn mover(&self, turn: &Turn) -> Seat {
        turn.mover
    }

    fn key(&self, turn: &Turn) -> u64 {
        combine(turn.position.fingerprint(), turn.mover.number().into())
    }

    fn moves(&self, turn: &Turn, _: Wanted, moves: &mut Vec<Move>) {
        turn.position.moves_into(turn.mover, moves);
    }

    fn after(&self, turn: &Turn, mv: Move) -> Step<Turn> {
        let Turn { mover, active, .. } = *turn;
        let mut position = turn.position.boxed();
        match position.play(mv, mover) {
            Ok(Some(ending)) => Step::Over(ending.winner),
            _ => Step::Next(Turn { mover: position.next_mover(mover, active), position, active }),
        }
    }

    fn estimate(&self, turn: &Turn, seat: Seat) -> i16 {
        turn.position.estimate(seat)
    }

    /// Each move copies the position, and a longer game has a larger one.
    fn effort(&self, turn: &Turn) -> Effort {
        let nanoseconds_a_node = 1_000 + 30 * u64::from(turn.position.longest_game());
        Effort { most_nodes: 50_000, nanoseconds_a_node }
    }
}
