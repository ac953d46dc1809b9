//! Finding the passes in a game. A pass is no turn, so neither a log nor the wire has it.

use games::Seat;
use games::core::{Game, Rules, TurnRecord};

/// The seat that had to pass between `turn` and the turn of `next`.
///
/// In our own games that is the only way to move twice running. A game in Python may give a second
/// move as a reward, and makes a move of a pass.
pub fn between(turn: &TurnRecord, next: Option<Seat>, rules: &Rules) -> Option<Seat> {
    (next == Some(turn.seat) && rules.empty_position().is_ok()).then(|| turn.seat.opponent())
}

/// The seat that has had to pass since the latest turn of `game`.
pub fn latest(game: &Game) -> Option<Seat> {
    let next = game.ending().is_none().then_some(game.mover());
    between(game.turns().last()?, next, &game.setup().rules)
}
