//! A situation in a standard form, so that all its turned, mirrored and reseated copies are one.
//!
//! Every search runs on the standard form. The copies therefore get the same answer, whichever
//! of them was asked about first, and one cache entry serves them all.

use super::cells::CellIndex;
use crate::core::Situation;
use crate::line::Board;
use crate::position::marks::Symmetry;
use crate::{Move, Seat, SeatSet};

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
        let code = move |at: Move| match board.marks()
            [usize::from(at.0) * usize::from(size) + usize::from(at.1)]
        {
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

    /// Puts a `question` about this form of the `real` situation. The mover has the first seat, the
    /// others in the game have the next, and the last seat has the marks of all who have left.
    pub fn ask<T>(&self, real: &Situation<'_>, question: impl FnOnce(&Situation<'_>) -> T) -> T {
        let mut board = Board::new(self.size, real.position_as::<Board>().line());
        let mut blocked = None;
        for (square, &code) in Vec::from_iter(board.marks.squares()).into_iter().zip(&self.key) {
            match Seat::new((code + 1).min(Seat::MAX)) {
                Some(seat) if code < EMPTY => board.marks.set(square, seat),
                _ if code == BLOCKED => blocked = Some(Move::to(square)),
                _ => {}
            }
        }
        let active = SeatSet::all(self.key[self.key.len() - 1]);
        question(&Situation { position: &board, mover: Seat::FIRST, active, blocked, ..*real })
    }

    /// Moves on the real board as moves of the form.
    pub fn standard(&self, moves: &[Move]) -> Vec<Move> {
        moves.iter().map(|&mv| self.symmetry.inverse().apply(mv, self.size)).collect()
    }

    /// Moves of the form as moves on the real board, in ascending order.
    pub fn real(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.iter_mut().for_each(|mv| *mv = self.symmetry.apply(*mv, self.size));
        moves.sort_unstable();
        moves
    }
}

/// The marked cells and their owners, of a situation in its standard form.
pub fn marks_of(situation: &Situation<'_>) -> Vec<(CellIndex, Player)> {
    let owner = |seat: Seat| if situation.active.contains(seat) { seat.index() } else { WALL };
    let marks = situation.position_as::<Board>().marks().iter().enumerate();
    marks.filter_map(|(cell, &mark)| Some((cell, owner(Seat::new(mark)?)))).collect()
}
