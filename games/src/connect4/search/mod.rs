//! The search for two players, on bitboards. docs/internals/search.md explains it.

mod frame;
mod heuristics;
mod model;
mod node;
mod pairing;
mod solver;

pub(super) use frame::Frame;

use super::{GAME, Rack, estimate};
use crate::core::{Rules, Search, Searchable, Situation};
use crate::search::alpha_beta::AlphaBeta;
use crate::search::any_game::AnyGame;
use crate::search::level::LevelTable;
use crate::search::{Options, Value};
use crate::{Seat, SeatSet};

/// A game that is solved within this many positions is one that any good player has solved.
const EASY_NODES: u64 = 100_000;

impl Searchable for Rack {
    fn foregone_result(&self) -> Option<&'static str> {
        let (rules, active) = (&Rules::new(&GAME, &[]), SeatSet::all(2));
        let start = Situation { rules, position: self, mover: Seat::FIRST, active, blocked: None };
        match self.search(rules, Options::default()).solve(&start, Some(EASY_NODES)).value {
            Value::Win => Some("this board is an easy win for the opener"),
            Value::Draw => Some("this board is an easy draw"),
            Value::Loss => Some("this board is an easy win for the second player"),
            Value::Unknown => None,
        }
    }

    fn estimate(&self, seat: Seat) -> i16 {
        estimate::lead(self, seat)
    }

    fn score(&self, value: Value, moves_to_win: Option<u32>) -> Option<i32> {
        let empty = self.discs.empty_squares().count() as i32;
        let win = moves_to_win.map(|moves| score_of_win(empty + 1 - moves as i32));
        match value {
            Value::Win => win,
            Value::Loss => win.map(|score| -score),
            Value::Draw => Some(0),
            Value::Unknown => None,
        }
    }

    fn levels(&self) -> &'static LevelTable {
        &[(87, 1), (63, 1), (37, 2), (18, 2), (6, 3), (3, 6), (0, 10)]
    }

    /// The fastest search that the rack and the number of seats allow.
    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        match (rules.seats, Frame::<u64>::of(self), Frame::<u128>::of(self)) {
            (2, Some(frame), _) => Box::new(AlphaBeta::new(frame, options)),
            (2, _, Some(frame)) => Box::new(AlphaBeta::new(frame, options)),
            _ => Box::new(AlphaBeta::new(AnyGame, options)),
        }
    }
}

/// The score of a win whose last disc is played when `empty` cells are left: the discs that the
/// winner still had to play. On the usual board that is 22 less those that it has played.
fn score_of_win(empty: i32) -> i32 {
    (empty.max(0) + 1) / 2
}
