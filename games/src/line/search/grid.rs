//! The search's board. It keeps every line sorted by who can still complete it, and how soon.
//!
//! A mark touches only the lines through its cell, so a move costs the same on any size of
//! board, and threats are read from a bitset instead of being looked for.

use super::cells::{CellIndex, Cells, Ones};
use super::geometry::{Geometry, Span};
pub use super::standard_form::Player;
use super::standard_form::{StandardForm, WALL};
use crate::position::marks::{DIRECTIONS, Symmetry};

/// One more than the longest line, rounded up so that an index needs no bounds check.
const LEVELS: usize = 32;

/// The state of one line.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    span: Span,
    /// The empty places, one bit each. Not kept up while the line is spoilt.
    holes: u32,
    /// How many places are empty. Not kept up while the line is spoilt.
    missing: u8,
    /// Who marked it first; 0 while it is blank.
    owner: u8,
    /// The marks made since, and including, the first by anyone else.
    spoilers: u8,
}

impl Line {
    /// The empty cells.
    pub fn holes(self) -> impl Iterator<Item = CellIndex> {
        let (start, step) = (usize::from(self.span.start), usize::from(self.span.step));
        let mut holes = self.holes;
        (0..self.missing).map(move |_| {
            let place = holes.trailing_zeros() as usize;
            holes &= holes - 1;
            start + place * step
        })
    }
}

/// A position that moves are made on and taken back from.
#[derive(Debug, Clone)]
pub struct Grid<'a> {
    geometry: &'a Geometry,
    players: usize,
    empty: Cells,
    empties: usize,
    lines: Vec<Line>,
    /// For each owner and number of missing marks, a bitset of the unspoilt lines.
    open: Vec<u64>,
    /// The words in one of those bitsets.
    words: usize,
    /// The size of each of those bitsets.
    counts: [[u16; LEVELS]; WALL + 1],
    /// The Zobrist hash under each symmetry.
    hashes: [u64; 8],
}

impl<'a> Grid<'a> {
    pub fn new(geometry: &'a Geometry, form: &StandardForm) -> Grid<'a> {
        let (length, words) = (geometry.length, geometry.spans.len() / 64);
        let holes = (1 << length) - 1;
        let blank = |span| Line { span, holes, missing: length as u8, owner: 0, spoilers: 0 };
        let mut grid = Grid {
            geometry,
            players: form.players(),
            empty: (0..geometry.cells()).collect(),
            empties: geometry.cells(),
            lines: geometry.spans.iter().map(|span| blank(span.unwrap_or_default())).collect(),
            open: vec![0; (WALL + 1) * (length + 1) * words],
            words,
            counts: [[0; LEVELS]; WALL + 1],
            hashes: [0; 8],
        };
        let on_board = (0..grid.lines.len()).filter(|&index| geometry.spans[index].is_some());
        on_board.for_each(|index| grid.file(index, grid.lines[index], 1));
        form.marks().for_each(|(cell, owner)| grid.place(cell, owner));
        grid
    }

    pub fn geometry(&self) -> &'a Geometry {
        self.geometry
    }

    pub fn players(&self) -> usize {
        self.players
    }

    /// Who moves after `player`.
    pub fn after(&self, player: Player) -> Player {
        if player + 1 == self.players { 0 } else { player + 1 }
    }

    pub fn empty(&self) -> Cells {
        self.empty
    }

    pub fn empties(&self) -> usize {
        self.empties
    }

    /// A hash that all eight images of the position share, and the symmetry that gives it.
    pub fn key(&self) -> (u64, Symmetry) {
        let images = self.hashes.into_iter().zip(Symmetry::ALL);
        images.min_by_key(|&(hash, _)| hash).unwrap_or((0, Symmetry(0)))
    }

    /// The hash that [`Grid::key`] would give after this move.
    pub fn key_after(&self, cell: CellIndex, player: Player) -> u64 {
        let images = self.hashes.into_iter().zip(self.geometry.keys(cell, player));
        images.map(|(hash, key)| hash ^ key).min().unwrap_or(0)
    }

    /// How many lines hold only `player`'s marks and lack `missing` more, from 1 to K − 1.
    pub fn count(&self, player: Player, missing: usize) -> usize {
        self.counts[player][missing % LEVELS].into()
    }

    /// The lines that [`Grid::count`] counts.
    pub fn lines(&self, player: Player, missing: usize) -> impl Iterator<Item = Line> {
        let start = self.set(player, missing);
        let lines = Ones::of(&self.open[start..start + self.words]);
        lines.take(self.count(player, missing)).map(|line| self.lines[line])
    }

    /// The first cells of those of [`Grid::lines`] that run in `direction`.
    pub fn starts(&self, player: Player, missing: usize, direction: usize) -> Cells {
        let words = self.words / DIRECTIONS.len();
        Cells::from_words(&self.open[self.set(player, missing) + direction * words..][..words])
    }

    /// Those of [`Grid::lines`] that pass through `cell`.
    pub fn lines_through(
        &self,
        cell: CellIndex,
        player: Player,
        missing: usize,
    ) -> impl Iterator<Item = Line> {
        let wanted = (0, player as u8, missing as u8);
        let lines = self.geometry.crossings[cell].iter().map(|at| self.lines[at.line as usize]);
        lines.filter(move |line| (line.spoilers, line.owner, line.missing) == wanted)
    }

    /// Whether `cell` is on some line that `player` could still complete.
    pub fn is_open_for(&self, cell: CellIndex, player: Player) -> bool {
        self.geometry.crossings[cell].iter().any(|at| {
            let Line { spoilers, owner, missing, .. } = self.lines[at.line as usize];
            let is_blank = usize::from(missing) == self.geometry.length;
            spoilers == 0 && (is_blank || usize::from(owner) == player)
        })
    }

    /// How many lines have no mark.
    pub fn blanks(&self) -> usize {
        self.count(0, self.geometry.length)
    }

    /// The lines that have no mark.
    pub fn blank_lines(&self) -> impl Iterator<Item = Line> {
        self.lines(0, self.geometry.length)
    }

    /// Marks an empty cell.
    pub fn place(&mut self, cell: CellIndex, player: Player) {
        self.empty.remove(cell);
        self.empties -= 1;
        self.rehash(cell, player);
        for crossing in &self.geometry.crossings[cell] {
            let index = crossing.line as usize;
            let mut line = self.lines[index];
            if line.spoilers == 0 {
                self.file(index, line, -1);
                if usize::from(line.missing) == self.geometry.length {
                    line.owner = player as u8;
                }
            }
            if line.spoilers == 0 && usize::from(line.owner) == player {
                line.holes ^= crossing.bit;
                line.missing -= 1;
                self.file(index, line, 1);
            } else {
                line.spoilers += 1;
            }
            self.lines[index] = line;
        }
    }

    /// Takes back the latest mark.
    pub fn take_back(&mut self, cell: CellIndex, player: Player) {
        self.empty.insert(cell);
        self.empties += 1;
        self.rehash(cell, player);
        for crossing in &self.geometry.crossings[cell] {
            let index = crossing.line as usize;
            let mut line = self.lines[index];
            if line.spoilers == 0 {
                self.file(index, line, -1);
                line.holes ^= crossing.bit;
                line.missing += 1;
                if usize::from(line.missing) == self.geometry.length {
                    line.owner = 0;
                }
            } else {
                line.spoilers -= 1;
            }
            if line.spoilers == 0 {
                self.file(index, line, 1);
            }
            self.lines[index] = line;
        }
    }

    /// Files an unspoilt line under its owner and missing marks (1), or takes it out again (-1).
    #[inline(always)]
    fn file(&mut self, index: usize, line: Line, change: i16) {
        let (owner, missing) = (usize::from(line.owner), usize::from(line.missing));
        let count = &mut self.counts[owner][missing % LEVELS];
        *count = count.wrapping_add_signed(change);
        let word = self.set(owner, missing) + index / 64;
        self.open[word] ^= 1 << (index % 64);
    }

    /// Where a bitset of lines starts in `open`.
    fn set(&self, owner: Player, missing: usize) -> usize {
        (owner * (self.geometry.length + 1) + missing) * self.words
    }

    fn rehash(&mut self, cell: CellIndex, player: Player) {
        for (hash, key) in self.hashes.iter_mut().zip(self.geometry.keys(cell, player)) {
            *hash ^= key;
        }
    }
}
