//! The transposition table: what one search has learnt about positions it may meet again.
//!
//! A table lives for one move. It starts small and doubles as it fills, so a short search pays
//! for little memory, and its contents never depend on an earlier search.

use super::cells::CellIndex;
use super::grid::Grid;
use super::walk::Score;
use crate::search::window::Window;

const FIRST_SLOTS: usize = 256;
/// 32 MB, reached only by a search of millions of positions.
const MAX_SLOTS: usize = 1 << 21;
const NO_CELL: u16 = u16::MAX;

/// How a stored score relates to the true one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

/// The result of searching one position.
#[derive(Debug, Clone, Copy)]
pub struct Transposition {
    key: u64,
    pub score: Score,
    cell: u16,
    depth: u8,
    pub bound: Bound,
}

impl Transposition {
    /// The score, if it was searched deeply enough and settles a search with this window.
    pub fn settles(&self, depth: i32, window: Window) -> Option<Score> {
        let enough = match self.bound {
            Bound::Exact => true,
            Bound::AtLeast => self.score >= window.high,
            Bound::AtMost => self.score <= window.low,
        };
        (enough && self.depth >= stored(depth)).then_some(self.score)
    }

    /// The move that did best, turned to fit `grid`.
    pub fn cell(&self, grid: &Grid) -> Option<CellIndex> {
        let turned = |cell: u16| grid.geometry().image(cell.into(), grid.key().1.inverse());
        (self.cell != NO_CELL).then(|| turned(self.cell))
    }
}

/// Depths that matter are small, and one past 255 is only ever a search to the end of the game.
fn stored(depth: i32) -> u8 {
    depth.clamp(0, u8::MAX.into()) as u8
}

/// Pairs of slots: a new entry replaces the shallower of the two.
#[derive(Debug, Default)]
pub struct TranspositionTable {
    slots: Vec<Option<Transposition>>,
    filled: usize,
}

impl TranspositionTable {
    pub fn get(&self, grid: &Grid) -> Option<Transposition> {
        let key = grid.key().0;
        let pair = self.slots.get(self.pair(key)..)?.iter().take(2);
        pair.flatten().find(|entry| entry.key == key).copied()
    }

    /// Records that searching `grid` with `window` gave `score`.
    pub fn put(
        &mut self,
        grid: &Grid,
        depth: i32,
        window: Window,
        score: Score,
        best: Option<CellIndex>,
    ) {
        if self.filled * 2 >= self.slots.len() && self.slots.len() < MAX_SLOTS {
            self.grow();
        }
        let bound = match score {
            _ if score <= window.low => Bound::AtMost,
            _ if score >= window.high => Bound::AtLeast,
            _ => Bound::Exact,
        };
        let (key, symmetry) = grid.key();
        let cell = best.map_or(NO_CELL, |cell| grid.geometry().image(cell, symmetry) as u16);
        self.insert(Transposition { key, score, cell, depth: stored(depth), bound });
    }

    fn insert(&mut self, entry: Transposition) {
        let first = self.pair(entry.key);
        let claim = |slot: &Option<Transposition>| match slot {
            Some(old) if old.key == entry.key => -2,
            Some(old) => i32::from(old.depth),
            None => -1,
        };
        let second_is_weaker = claim(&self.slots[first + 1]) < claim(&self.slots[first]);
        let replaced = self.slots[first + usize::from(second_is_weaker)].replace(entry);
        self.filled += usize::from(replaced.is_none());
    }

    fn grow(&mut self) {
        let larger = vec![None; FIRST_SLOTS.max(self.slots.len() * 2)];
        self.filled = 0;
        for entry in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            self.insert(entry);
        }
    }

    /// The key is the least of eight hashes, so only its low bits are evenly spread.
    fn pair(&self, key: u64) -> usize {
        key as usize & self.slots.len().saturating_sub(2)
    }
}
