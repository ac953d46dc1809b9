//! What a search is told of Connect Four.

use super::{GAME, Rack, estimate, search};
use crate::core::{Rules, Search, Searchable, Situation};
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
        let win = moves_to_win.map(|moves| search::score_of_win(empty + 1 - moves as i32));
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

    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        search::for_rack(self, rules.seats, options)
    }
}
