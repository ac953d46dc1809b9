//! Facts that can be read off a position with no search. Every exact pruning rule rests on these.
//!
//! A *threat* is an empty cell that would complete a line. A *fork* is a cell that would make
//! threats on two different cells, of which one move can stop only one.

use super::cells::{CellIndex, Cells, MAX_CELLS};
use super::grid::{Grid, Line, Player};

/// A player's threats. Two are as good as any larger number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threats {
    None,
    One(CellIndex),
    Many,
}

impl Grid<'_> {
    pub fn threats(&self, player: Player) -> Threats {
        if self.count(player, 1) == 0 {
            return Threats::None;
        }
        let mut cells = self.lines(player, 1).flat_map(Line::holes);
        match cells.next() {
            Some(first) if cells.all(|cell| cell == first) => Threats::One(first),
            _ => Threats::Many,
        }
    }

    /// The cells that would leave one of `player`'s lines lacking `missing - 1` marks: with 1
    /// its threats, and with 2 the moves that make a threat.
    pub fn holes(&self, player: Player, missing: usize) -> Cells {
        self.lines(player, missing).flat_map(Line::holes).collect()
    }

    // Not inlined, so that its scratch space stays out of every level of a deep search's stack.
    #[inline(never)]
    pub fn forks(&self, player: Player) -> Cells {
        let mut forks = Cells::default();
        if self.count(player, 2) < 2 {
            return forks;
        }
        const NONE: u16 = MAX_CELLS as u16;
        let mut partner = [NONE; MAX_CELLS];
        for line in self.lines(player, 2) {
            let mut holes = line.holes();
            let (Some(a), Some(b)) = (holes.next(), holes.next()) else { continue };
            for (cell, other) in [(a, b as u16), (b, a as u16)] {
                if partner[cell] != NONE && partner[cell] != other {
                    forks.insert(cell);
                }
                partner[cell] = other;
            }
        }
        forks
    }

    pub fn has_fork(&self, player: Player) -> bool {
        self.count(player, 2) >= 2 && !self.forks(player).is_empty()
    }

    /// In a duel, the only moves of `mover` that do not lose to a fork: those that undo them all,
    /// and those that make a threat.
    pub fn answers_to_forks(&self, mover: Player) -> Cells {
        self.defences(1 - mover) | self.holes(mover, 2)
    }

    /// The cells on which another player's mark would undo all of `player`'s forks.
    fn defences(&self, player: Player) -> Cells {
        self.forks(player).iter().fold(self.empty(), |defences, fork| {
            let involved: Cells =
                self.lines_through(fork, player, 2).flat_map(Line::holes).collect();
            // With three threats to come, taking one of them still leaves a fork.
            defences & if involved.len() == 3 { involved } else { Cells::from_iter([fork]) }
        })
    }

    /// The empty cells on some line that `player` could still complete.
    pub fn open_cells(&self, player: Player) -> Cells {
        self.empty().iter().filter(|&cell| self.is_open_for(cell, player)).collect()
    }

    /// Whether a single opponent can stop `player` from ever completing a line.
    ///
    /// This is the Erdős–Selfridge bound. Give a line that lacks m marks the weight 2^-m. An
    /// opponent who always takes the heaviest cell keeps the total from growing, and a complete
    /// line weighs 1. A line that lacks more marks than the player has moves left counts for
    /// nothing.
    pub fn can_be_held(&self, player: Player, has_the_move: bool) -> bool {
        let length = self.geometry().length;
        let moves_left = (self.empties() + usize::from(has_the_move)) / 2;
        let mut weight = if length <= moves_left { self.blanks() } else { 0 };
        for missing in 1..length.min(moves_left + 1) {
            weight += self.count(player, missing) << (length - missing);
        }
        // The player's own move can double the total before the opponent starts.
        weight << usize::from(has_the_move) < 1 << length
    }
}

#[cfg(test)]
mod tests {
    use crate::core::Position;
    use crate::line::Board;
    use crate::line::search::geometry::Geometry;
    use crate::line::search::grid::Grid;
    use crate::{Move, Seat, SeatSet, Seed};

    /// Whether seat 1 can force a line against an opponent who plays only to stop it.
    fn makes_a_line(board: &Board, mover: Seat) -> bool {
        let goes_well = |cell| {
            let mut next = board.clone();
            next.play(cell, mover).unwrap();
            mover == Seat::FIRST && next.completes_line(cell, mover)
                || makes_a_line(&next, SeatSet::all(2).after(mover))
        };
        match mover {
            Seat::FIRST => board.moves().any(goes_well),
            _ => board.moves().next().is_some() && board.moves().all(goes_well),
        }
    }

    /// A board with six empty cells or fewer, on which seat 1 has no line yet.
    fn scattered(size: u8, seed: &Seed) -> Board {
        let mut board = Board::new(size, 4);
        for left in (2 + seed.random_below("empty", 5)..u64::from(size).pow(2)).rev() {
            let cell = seed.pick(left, &board.moves().collect::<Vec<Move>>()).unwrap();
            let is_first = left % 3 > 0 && !board.completes_line(cell, Seat::FIRST);
            board.play(cell, Seat::new(if is_first { 1 } else { 2 }).unwrap()).unwrap();
        }
        board
    }

    /// Real games seldom come near the edge of these two rules, so they are tested on their own.
    #[test]
    fn the_weight_bound_and_dead_cells_hold_on_scattered_marks() {
        let mut held = 0;
        for case in 0..600 {
            let size = 4 + case as u8 % 2;
            let board = &scattered(size, &Seed::new(format!("{case}")));
            let (mover, active) = (Seat::FIRST, SeatSet::all(2));
            let marks = board.marks().iter().enumerate().filter(|(_, mark)| **mark > 0);
            let marks = Vec::from_iter(marks.map(|(cell, &mark)| (cell, usize::from(mark) - 1)));
            let geometry = Geometry::new(size, 4);
            let grid = Grid::new(&geometry, 2, &marks);
            for next in active.iter().filter(|&next| grid.can_be_held(0, next == mover)) {
                assert!(!makes_a_line(board, next), "{board:?}, seat {next} to move");
                held += 1;
            }
            for mv in board.moves() {
                let is_open = active.iter().any(|seat| board.is_open_for(mv, seat));
                assert_eq!(grid.heat(0)[geometry.cell(mv)] > 0, is_open);
            }
        }
        assert!(held > 200, "the bound applied only {held} times");
    }
}
