//! Guesses: who stands better, and which moves to try first. No proof depends on them.
//!
//! The weights were tuned by self-play. The selective search on long lines uses `gomoku` instead.

use super::cells::{CellIndex, Cells, MAX_CELLS};
use super::grid::{Grid, Player};

/// How urgent each cell is.
pub type Heat = [u32; MAX_CELLS];

/// What a line is worth to its owner, by the marks it lacks.
fn worth(missing: usize, length: usize) -> i32 {
    let near = match missing {
        1 => 300,
        2 => 105,
        3 => 42,
        4 => 3,
        _ => 0,
    };
    near + (length - missing) as i32
}

/// How much a line adds to the urgency of its empty cells, by the marks it lacks.
fn urgency(missing: usize, length: usize, own: bool) -> u32 {
    let near = match (missing, own) {
        (1, _) => 20_000,
        (2, true) => 80,
        (2, false) => 58,
        (3, true) => 33,
        (3, false) => 13,
        (4, true) => 11,
        (4, false) => 1,
        _ => 0,
    };
    near as u32 + (length - missing) as u32
}

impl Grid<'_> {
    /// The worth of all the lines that `player` has begun and can still complete.
    pub fn prospects(&self, player: Player) -> i32 {
        let length = self.geometry().length;
        (1..length).map(|missing| self.count(player, missing) as i32 * worth(missing, length)).sum()
    }

    /// How far `mover` leads its one opponent. Having the move makes its lines worth more.
    pub fn lead(&self, mover: Player) -> i32 {
        self.prospects(mover) * 13 / 8 + 20 - self.prospects(1 - mover)
    }

    /// The same, with player 1's lines counted half as much again. A search that skips moves
    /// overlooks some attacks, and overlooking the opponent's costs more than missing its own.
    pub fn cautious_lead(&self, mover: Player) -> i32 {
        if self.is_gomoku() {
            return self.gomoku_lead(mover);
        }
        let caution = self.prospects(1) * 9 / 16;
        self.lead(mover) + if mover == 0 { -caution } else { caution }
    }

    /// How far player 0 leads the average of several opponents.
    pub fn standing(&self) -> i32 {
        let others: i32 = (1..self.players()).map(|player| self.prospects(player)).sum();
        self.prospects(0) - others / (self.players() as i32 - 1)
    }

    /// The cells of `among`, to be taken in order of how much they help `mover` or hinder others.
    #[inline(never)]
    pub fn order(&self, mover: Player, among: &Cells, first: Option<CellIndex>) -> Order {
        let length = self.geometry().length;
        let mut heat = [0; MAX_CELLS];
        self.heat_lines(&mut heat, |player, missing| urgency(missing, length, player == mover));
        if let Some(cell) = first {
            heat[cell] = u32::MAX >> (CELL_BITS + 1);
        }
        self.by_heat(among, &mut heat, 1)
    }

    /// Adds to the empty cells of each open line its `urgency`, by its owner and missing marks.
    pub fn heat_lines(&self, heat: &mut Heat, urgency: impl Fn(Player, usize) -> u32) {
        let length = self.geometry().length;
        for player in 0..self.players() {
            for missing in (1..length).filter(|&missing| self.count(player, missing) > 0) {
                let urgency = urgency(player, missing);
                for line in self.lines(player, missing) {
                    line.holes().for_each(|cell| heat[cell] += urgency);
                }
            }
        }
    }

    /// The cells of `among`, hottest first, once each blank line has added `blank`.
    pub fn by_heat(&self, among: &Cells, heat: &mut Heat, blank: u32) -> Order {
        // While blank lines are everywhere, all the lines through a cell stand in for them.
        let is_crowded = self.blanks() <= FEW_BLANKS;
        if is_crowded {
            self.blank_lines().for_each(|line| line.holes().for_each(|cell| heat[cell] += blank));
        }
        let crossings = &self.geometry().crossings;
        let mut keys = Vec::with_capacity(self.empties());
        for cell in among.iter() {
            let room = if is_crowded { 0 } else { crossings[cell].len() as u32 };
            keys.push((heat[cell] + room * blank) << CELL_BITS | cell as u32);
        }
        Order { keys, taken: 0 }
    }

    /// The cells of `among` that come first, all equally, in [`Grid::order`].
    pub fn hottest(&self, mover: Player, among: &Cells) -> Cells {
        let mut order = self.order(mover, among, None).peekable();
        let top = order.peek().map(|first| first.heat);
        order.take_while(|next| Some(next.heat) == top).map(|next| next.cell).collect()
    }
}

/// Up to this many blank lines are quick to count cell by cell.
const FEW_BLANKS: usize = 64;

/// A move's sort key is its heat, and then its cell in this many bits.
const CELL_BITS: u32 = 9;

/// Moves, most promising first. Most searches need only a few, so the sort is put off.
#[derive(Debug, Clone)]
pub struct Order {
    keys: Vec<u32>,
    taken: usize,
}

/// A move from an [`Order`].
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub cell: CellIndex,
    /// 0 for a cell on no line that anyone can complete.
    pub heat: u32,
}

impl Iterator for Order {
    type Item = Candidate;

    fn next(&mut self) -> Option<Candidate> {
        const SORT_AFTER: usize = 12;
        if self.taken < SORT_AFTER {
            let top = self.keys.iter().copied().max()?;
            let (place, last) =
                (self.keys.iter().position(|&key| key == top)?, self.keys.len() - 1);
            self.keys.swap(place, last);
        } else if self.taken == SORT_AFTER {
            self.keys.sort_unstable();
        }
        self.taken += 1;
        let key = self.keys.pop()?;
        Some(Candidate { cell: key as usize % (1 << CELL_BITS), heat: key >> CELL_BITS })
    }
}
