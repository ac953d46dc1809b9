//! Othello as the referee plays and shows it.

use std::cmp::Ordering;

use super::board::{Board, opponent};
use super::{GAME, notation, search};
use crate::core::marks::{Marks, Symmetry};
use crate::core::{
    BadNotation, Deal, Ending, IllegalMove, Layout, MoveWords, Picture, Position, Reason, Rules,
    Search, Shape, Written, cell_names,
};
use crate::search::Options;
use crate::search::level::Ladder;
use crate::{Move, Seat, SeatSet};

/// Neither seat can move, so the discs are counted.
pub(super) const COUNT: Reason = Reason::new("count");

impl Position for Board {
    fn moves_into(&self, mover: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend(self.moves(mover));
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        self.put(mv, mover)?;
        if self.can_move(opponent(mover)) || self.can_move(mover) {
            return Ok(None);
        }
        let winner = match self.count(mover).cmp(&self.count(opponent(mover))) {
            Ordering::Greater => Some(mover),
            Ordering::Equal => None,
            Ordering::Less => Some(opponent(mover)),
        };
        let scores = Some(Seat::all(2).map(|seat| self.count(seat)).collect());
        Ok(Some(Ending { winner, reason: COUNT, scores }))
    }

    /// A seat with no move is passed over, so a pass is no turn at all.
    fn next_mover(&self, previous: Seat, _: SeatSet) -> Seat {
        if self.can_move(opponent(previous)) { opponent(previous) } else { previous }
    }

    fn deal(&mut self, deal: &Deal<'_>) {
        self.set_out(deal.first);
    }

    fn longest_game(&self) -> u32 {
        u32::from(self.size()).pow(2) - 4
    }

    fn board_into(&self, board: &mut Option<Vec<String>>) {
        self.discs.write(board.get_or_insert_default());
    }

    fn read(&self, layout: Layout<'_>) -> Option<Box<dyn Position>> {
        let discs = Marks::read(layout.board?, self.size(), self.size())?;
        let has_two_colours = discs.numbers().iter().all(|&number| number <= 2);
        if has_two_colours { Some(Box::new(Board { discs })) } else { None }
    }

    fn picture(&self, last: Option<Move>) -> Picture {
        self.discs.picture(Shape::Cloth, last)
    }

    fn remark(&self, last: Option<Move>, mover: Seat) -> Option<String> {
        let (stuck, again) = (opponent(mover).symbol(2), mover.symbol(2));
        let moved_last = self.discs.at(last?) == Some(mover);
        moved_last.then(|| format!("{stuck} has no move, so {again} moves again"))
    }

    fn heading(&self) -> String {
        format!("{}, {1}×{1}", GAME.title, self.size())
    }

    fn move_words(&self, mv: Move) -> MoveWords {
        MoveWords::of_cell(cell_names::name(mv))
    }

    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        cell_names::read(text, self.size())
    }

    /// A pass is not written.
    fn split_moves(&self, text: &str) -> Vec<String> {
        cell_names::split(text)
    }

    fn join_moves(&self, moves: &[Move]) -> String {
        moves.iter().copied().map(cell_names::name).collect()
    }

    fn key_under_symmetry(&self) -> Vec<u8> {
        self.discs.least_image(Symmetry::Square)
    }

    fn sgf_game(&self) -> Option<u8> {
        Some(2)
    }

    fn read_problem<'a>(&self, line: &'a str) -> Result<Written<'a>, BadNotation> {
        let (board, mover) = notation::read_position(self.size(), line)?;
        Ok(Written::Position(Box::new(board), mover))
    }

    fn foregone_result(&self) -> Option<&'static str> {
        (self.size() == 4).then_some("4×4 is an easy win for the second player")
    }

    fn ladder(&self) -> &'static Ladder {
        &[(80, 1), (35, 1), (17, 2), (7, 3), (3, 5), (1, 6), (0, 8)]
    }

    fn search(&self, _: &Rules, options: Options) -> Box<dyn Search> {
        search::for_size(self.size(), options)
    }
}
