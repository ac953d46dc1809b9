//! The board, written to be obviously correct. The search keeps a faster one of its own.

use crate::core::{IllegalMove, Square};
use crate::position::marks::{DIRECTIONS, Marks};
use crate::{Move, Seat};

/// The discs on a square board. A disc's mark is the seat whose colour it shows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Board {
    pub discs: Marks,
}

/// The winner of a finished game in which `seat` has `lead` more discs than its opponent.
pub(super) fn winner(seat: Seat, lead: i64) -> Option<Seat> {
    (lead != 0).then(|| if lead > 0 { seat } else { seat.opponent() })
}

impl Board {
    /// A board with no discs yet.
    pub fn new(size: u8) -> Board {
        Board { discs: Marks::new(size, size) }
    }

    pub fn size(&self) -> u8 {
        self.discs.rows()
    }

    /// Puts the first four discs in the centre. The opener's are top right and bottom left.
    pub fn set_out(&mut self, opener: Seat) {
        let (before, after) = (self.size() / 2 - 1, self.size() / 2);
        for (one, other) in [(before, after), (after, before)] {
            self.discs.set(Square(one, other), opener);
            self.discs.set(Square(one, one), opener.opponent());
        }
    }

    /// The moves that `seat` has, row by row.
    pub fn moves(&self, seat: Seat) -> impl Iterator<Item = Move> {
        self.discs
            .empty_squares()
            .filter(move |&square| self.outflanked(square, seat).next().is_some())
            .map(Move::to)
    }

    pub fn can_move(&self, seat: Seat) -> bool {
        self.moves(seat).next().is_some()
    }

    /// Puts a disc of `seat` where `mv` says, and flips those that it outflanks.
    pub fn put(&mut self, mv: Move, seat: Seat) -> Result<(), IllegalMove> {
        let square = mv.square();
        self.discs.check_free(mv)?;
        let flipped: Vec<Square> = self.outflanked(square, seat).collect();
        if flipped.is_empty() {
            let hint = "not every empty cell is a move: choose from legal";
            let problem = "turns no disc over".into();
            return Err(IllegalMove::Forbidden { mv, problem, hint });
        }
        for square in flipped.into_iter().chain([square]) {
            self.discs.set(square, seat);
        }
        Ok(())
    }

    /// How many discs show the colour of `seat`.
    pub fn count(&self, seat: Seat) -> i64 {
        self.discs.numbers().iter().filter(|&&number| number == seat.number()).count() as i64
    }

    /// The opponent's discs that lie in an unbroken row between `square` and a disc of `seat`.
    fn outflanked(&self, Square(row, column): Square, seat: Seat) -> impl Iterator<Item = Square> {
        let (own, theirs) = (Some(seat.number()), Some(seat.opponent().number()));
        let ways =
            DIRECTIONS.into_iter().flat_map(|(down, right)| [(down, right), (-down, -right)]);
        ways.flat_map(move |(down, right)| {
            let place =
                move |step| (i32::from(row) + step * down, i32::from(column) + step * right);
            let at = |step| self.discs.number(place(step).0, place(step).1);
            let length = (1..).take_while(|&step| at(step) == theirs).count() as i32;
            let flipped = if at(length + 1) == own { length } else { 0 };
            (1..=flipped).map(place).map(|(row, column)| Square(row as u8, column as u8))
        })
    }
}
