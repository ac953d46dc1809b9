//! A situation in a standard form, so that all its turned, mirrored and reseated copies are one.
//!
//! Every search runs on the standard form. The copies therefore get the same answer, whichever
//! of them was asked about first, and one cache entry serves them all.

use super::cells::{CellIndex, Cells};
use super::geometry::{cell_of, move_of};
use crate::core::Situation;
use crate::line::Board;
use crate::position::marks::Symmetry;
use crate::{Move, Seat};

/// A place in the turn order: 0 is the player whom the search is for, 1 moves next, and so on.
pub type Player = usize;

/// The owner of marks whose player has left the game.
pub const WALL: Player = 9;

const EMPTY: u8 = 10;
const BLOCKED: u8 = 11;

/// A situation as its mover sees it.
#[derive(Debug)]
pub struct StandardForm {
    /// Each cell's player, [`WALL`], `EMPTY` or `BLOCKED`; then the number of players.
    key: Vec<u8>,
    size: u8,
    /// Takes a cell of the form to the real board.
    symmetry: Symmetry,
}

impl StandardForm {
    pub fn new(situation: &Situation<'_>) -> StandardForm {
        let Situation { mover, active, blocked, .. } = *situation;
        let mut codes = [WALL as u8; Seat::MAX as usize + 1];
        codes[0] = EMPTY;
        let others = active.without(mover);
        let mut seat = mover;
        for player in 0..=others.len() {
            codes[usize::from(seat.number())] = player as u8;
            seat = others.after(seat);
        }

        let board: &Board = situation.position_as();
        let size = board.size();
        let code = move |at: Move| match board.marks()[cell_of(at, size)] {
            0 if blocked == Some(at) => BLOCKED,
            mark => codes[usize::from(mark)],
        };
        let read = |symmetry: Symmetry| {
            let cells = (0..size).flat_map(move |row| (0..size).map(move |col| Move(row, col)));
            cells.map(move |cell| code(symmetry.apply(cell, size)))
        };
        let least = Symmetry::ALL.into_iter().min_by(|&a, &b| read(a).cmp(read(b)));
        let symmetry = least.unwrap_or(Symmetry(0));
        let mut key = Vec::with_capacity(board.marks().len() + 1);
        key.extend(read(symmetry));
        key.push(others.len().max(1) as u8 + 1);
        StandardForm { key, size, symmetry }
    }

    /// Equal for two situations of one match exactly when they are copies of each other.
    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// How many players are still in the game.
    pub fn players(&self) -> usize {
        self.key[self.key.len() - 1].into()
    }

    /// The marked cells and their owners.
    pub fn marks(&self) -> impl Iterator<Item = (CellIndex, Player)> {
        self.codes().filter(|&(_, code)| code < EMPTY).map(|(cell, code)| (cell, code.into()))
    }

    /// The cells that the mover may play.
    pub fn legal(&self) -> Cells {
        self.codes().filter(|&(_, code)| code == EMPTY).map(|(cell, _)| cell).collect()
    }

    /// Moves on the real board as cells of the form.
    pub fn cells(&self, moves: &[Move]) -> Cells {
        let inverse = self.symmetry.inverse();
        moves.iter().map(|&mv| cell_of(inverse.apply(mv, self.size), self.size)).collect()
    }

    /// Cells of the form as moves on the real board, in row-major order.
    pub fn moves(&self, cells: &Cells) -> Vec<Move> {
        let real = |cell| self.symmetry.apply(move_of(cell, self.size), self.size);
        let mut moves: Vec<Move> = cells.iter().map(real).collect();
        moves.sort_unstable();
        moves
    }

    fn codes(&self) -> impl Iterator<Item = (CellIndex, u8)> {
        self.key[..self.key.len() - 1].iter().copied().enumerate()
    }
}
