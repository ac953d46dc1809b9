//! What the tests in this folder share.

use super::standard_form::StandardForm;
use crate::core::{Rules, Situation};
use crate::line::{Board, GAME};
use crate::{Move, Seat, SeatSet};

/// The standard form of `board`, with the first of two seats to move.
pub(super) fn form_of(board: &Board, blocked: Option<Move>) -> StandardForm {
    let (rules, mover, active) = (&Rules::new(&GAME, &[]), Seat::FIRST, SeatSet::all(2));
    StandardForm::new(&Situation { rules, position: board, mover, active, blocked })
}
