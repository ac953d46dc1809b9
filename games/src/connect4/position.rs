//! Connect Four as the referee plays it.

use super::rack::BadDrop;
use super::{GAME, Rack, estimate, notation, picture, search};
use crate::core::marks::Symmetry;
use crate::core::{
    BadNotation, BadProblem, Ending, IllegalMove, Layout, MoveWords, Picture, Position, Rules,
    Search, Situation, Written,
};
use crate::search::level::Ladder;
use crate::search::{Options, Value};
use crate::{Move, Seat, SeatSet};

/// A game that is solved within this many positions is one that any good player has solved.
const EASY_NODES: u64 = 100_000;

impl Position for Rack {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((0..self.columns()).filter_map(|column| self.landing(column)));
        moves.sort_unstable();
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.drop_disc(mv, mover).map_err(|bad| {
            let hint = match bad {
                BadDrop::OffBoard(..) => "a move is [row, col], and both count from 0",
                BadDrop::Full => "legal has one move for each column that has room",
                BadDrop::LandsOn(_) => "a move is the cell where the disc lands; row 0 is the top",
            };
            IllegalMove::Forbidden { mv, problem: bad.to_string(), hint }
        })?;
        Ok(self.discs.line_ending(mv, mover, self.line))
    }

    fn longest_game(&self) -> u32 {
        self.discs.numbers().len() as u32
    }

    fn board_into(&self, board: &mut Option<Vec<String>>) {
        self.discs.write(board.get_or_insert_default());
    }

    fn read(&self, layout: Layout<'_>) -> Option<Box<dyn Position>> {
        Some(Box::new(self.with_board(layout.board?)?))
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        picture::of(self, last)
    }

    fn heading(&self) -> String {
        format!("{}, {}×{}, {} in a line", GAME.title, self.rows(), self.columns(), self.line)
    }

    fn move_words(&self, mv: Move) -> MoveWords {
        notation::words(mv)
    }

    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        notation::read_move(self, text)
    }

    fn split_moves(&self, text: &str) -> Vec<String> {
        notation::split_moves(self, text)
    }

    fn join_moves(&self, moves: &[Move]) -> String {
        notation::join_moves(self, moves)
    }

    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        notation::moves_in_book(self, lines).into_iter().map(|moves| Ok(moves?)).collect()
    }

    fn key_under_symmetry(&self) -> Vec<u8> {
        self.discs.least_image(Symmetry::Mirror)
    }

    fn read_problem<'a>(&self, line: &'a str) -> Result<Written<'a>, BadNotation> {
        notation::moves_on_line(self, line).map(Written::Moves)
    }

    fn foregone_result(&self) -> Option<&'static str> {
        let rules = Rules::new(&GAME, &[]);
        let start = Situation::new(&rules, self, Seat::FIRST, SeatSet::all(2), None);
        match self.search(&rules, Options::default()).solve(&start, Some(EASY_NODES)).value {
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
        let empty = self.discs.empty_cells().count() as i32;
        let win = moves_to_win.map(|moves| search::score_of_win(empty + 1 - moves as i32));
        match value {
            Value::Win => win,
            Value::Loss => win.map(|score| -score),
            Value::Draw => Some(0),
            Value::Unknown => None,
        }
    }

    fn ladder(&self) -> &'static Ladder {
        &[(87, 1), (63, 1), (37, 2), (18, 2), (6, 3), (3, 6), (0, 10)]
    }

    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        search::for_rack(self, rules.seats, options)
    }
}
