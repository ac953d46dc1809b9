//! The names of version 0.1 that are tied to its games, for programs that were written against it.

use games::{Seat, Setup};

use crate::{Kind, PlayerSpec, SpecError};

/// The schemes that are variants of [`Kind`], rather than a [`Kind::Scheme`].
pub(crate) const SCHEMES: [(&str, Kind); 2] = [("s1", Kind::S1), ("nimsum", Kind::NimSum)];

impl PlayerSpec {
    /// Checks that this player can play `seat` of a match. The error names the flag to change.
    pub fn check(&self, setup: &Setup, seat: Seat) -> Result<(), SpecError> {
        self.kind.check_seat(&setup.to_core(), seat).map_err(|unfit| SpecError(unfit.to_string()))
    }
}

/// Positions as text for a terminal.
pub mod draw {
    use games::core::Shape;
    use games::{Move, Position};

    /// What to point out in a position.
    #[derive(Debug, Clone, Default, PartialEq, Eq)]
    pub struct Marks {
        /// The latest move.
        pub last: Option<Move>,
        /// The cell that is blocked for this turn, drawn as `*`.
        pub blocked: Option<Move>,
        /// The cells of the line that won.
        pub winning: Vec<Move>,
    }

    /// Draws a position for a table of `seats`. Every line ends in a newline.
    ///
    /// The text holds ANSI styles: print it through `anstream`, which strips them where they are
    /// not wanted.
    pub fn position(position: &Position, seats: u8, marks: &Marks) -> String {
        let mut picture = position.as_core().picture(marks.last).with_block(marks.blocked);
        if picture.shape == Shape::Grid {
            for ([row, col], cell) in picture.places().zip(&mut picture.cells) {
                cell.winning = marks.winning.contains(&Move(row, col));
            }
        }
        picture.to_text(seats)
    }
}
