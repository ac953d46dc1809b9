//! The line game as the referee plays it.

use super::search::LineSearch;
use super::{Board, LineRules, blocking, book, picture};
use crate::core::marks::Symmetry;
use crate::core::{BadProblem, Ending, IllegalMove, Layout, Picture, Position, Rules, Search};
use crate::search::Options;
use crate::search::level::{Ladder, USUAL_LADDER};
use crate::{BlockPolicy, Move, Seat};

impl Position for Board {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        // `extend` is slower over nested iterators, and this runs for every turn.
        self.empty_cells().for_each(|cell| moves.push(cell));
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.put(mv, mover).map_err(|bad| bad.refusal(mv))?;
        Ok(self.marks.line_ending(mv, mover, self.line()))
    }

    fn longest_game(&self) -> u32 {
        u32::from(self.size()).pow(2)
    }

    fn board_into(&self, board: &mut Option<Vec<String>>) {
        self.rows_into(board.get_or_insert_default());
    }

    fn read(&self, layout: Layout<'_>) -> Option<Box<dyn Position>> {
        let board = Board::from_rows(layout.board?, self.line())?;
        if board.size() == self.size() { Some(Box::new(board)) } else { None }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        picture::of(self, last)
    }

    fn heading(&self) -> String {
        format!("{0}×{0}, {1} in a line", self.size(), self.line())
    }

    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        book::translate(self.size(), lines)
    }

    fn book_length(&self) -> usize {
        usize::from(self.size() / 2).clamp(2, 6)
    }

    fn book_moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        book::moves_into(self, moves);
    }

    fn key_under_symmetry(&self) -> Vec<u8> {
        self.marks.least_image(Symmetry::Square)
    }

    fn sgf_game(&self) -> Option<u8> {
        (self.line() == 5).then_some(4)
    }

    fn foregone_result(&self) -> Option<&'static str> {
        match (self.size(), self.line()) {
            (3, 3) => Some("3×3 is a draw"),
            (_, 3) => Some("3 in a line is won by the opener"),
            _ => None,
        }
    }

    fn block_candidates(&self, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
        blocking::candidates(self, mover, policy)
    }

    fn ladder(&self) -> &'static Ladder {
        // A random player hardly ever makes a long line, so a few good moves go a long way.
        match self.line() {
            5.. => &[(97, 1), (83, 1), (62, 1), (40, 2), (23, 3), (9, 4), (2, 6)],
            _ => &USUAL_LADDER,
        }
    }

    fn search(&self, rules: &Rules, options: Options) -> Box<dyn Search> {
        Box::new(LineSearch::new(LineRules::of(rules, self), options))
    }
}
