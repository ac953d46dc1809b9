//! The only thing that a search keeps from one move to the next: its finished answers.
//!
//! An answer is a function of the position alone, so remembering or forgetting it changes
//! nothing but the time taken.

use std::collections::HashMap;

use super::standard_form::StandardForm;

/// Room for every 3×3 position with every block, and for the openings of larger boards.
const MAX_ENTRIES: usize = 7_000;
const MAX_KEY_BYTES: usize = 256 * 1024;

/// A bounded map from positions to answers. It starts empty, and starts again when it is full.
#[derive(Debug)]
pub struct Memo<T>(HashMap<Box<[u8]>, T>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Memo<T> {
        Memo(HashMap::new())
    }

    pub fn get(&self, form: &StandardForm) -> Option<T> {
        self.0.get(form.key()).cloned()
    }

    pub fn insert(&mut self, form: &StandardForm, answer: T) {
        if self.0.len() >= MAX_ENTRIES.min(MAX_KEY_BYTES / form.key().len()) {
            self.0.clear();
        }
        self.0.insert(form.key().into(), answer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{Position, Rules, Situation};
    use crate::line::{Board, GAME};
    use crate::{Move, Seat, SeatSet};

    #[test]
    fn it_keeps_the_latest_answer_and_stays_bounded() {
        let (rules, mover, active) = (&Rules::new(&GAME, &[]), Seat::FIRST, SeatSet::all(2));
        let mut memo = Memo::new();
        for (row, col) in (0..20).flat_map(|row| (0..20).map(move |col| (row, col))) {
            let mut board = Board::new(20, 5);
            board.play(Move(row, col), Seat::FIRST).unwrap();
            for blocked in board.moves().take(20).map(Some) {
                let form = StandardForm::new(&Situation {
                    rules,
                    position: &board,
                    mover,
                    active,
                    blocked,
                });
                memo.insert(&form, blocked);
                assert_eq!(memo.get(&form), Some(blocked));
                assert!(memo.0.len() * form.key().len() <= MAX_KEY_BYTES);
            }
        }
    }
}
