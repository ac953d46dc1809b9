//! The search's board. It keeps every line sorted by who can still complete it, and how soon.
//!
//! A mark touches only the lines through its cell, so a move costs the same on any size of
//! board, and threats are read from a bitset instead of being looked for.

use std::hint::select_unpredictable;

use super::cells::{CellIndex, Cells, Ones};
use super::geometry::{Geometry, Span};
pub use super::standard_form::Player;
use super::standard_form::WALL;
use crate::position::marks::Symmetry;

/// Lines are filed in *groups*, by their owner and the marks that they lack. These two groups hold
/// the lines with marks of two players, and those with no mark.
const SPOILT: usize = 0;
const BLANK: usize = 1;

/// More than there are groups. It is a byte's range, so that a group needs no bounds check.
const GROUPS: usize = 256;

/// The state of one line.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    span: Span,
    /// The empty places, one bit each.
    holes: u32,
}

impl Line {
    /// The empty cells.
    pub fn holes(self) -> impl Iterator<Item = CellIndex> {
        let (start, step) = (usize::from(self.span.start), usize::from(self.span.step));
        let mut holes = self.holes;
        std::iter::from_fn(move || {
            let place = (holes != 0).then(|| holes.trailing_zeros() as usize)?;
            holes &= holes - 1;
            Some(start + place * step)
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
    /// Each line's group.
    groups: Vec<u8>,
    /// The groups that the lines through each mark were in before it, for taking it back.
    earlier_groups: Vec<u8>,
    /// For each group, a bitset of its lines.
    members: Vec<u64>,
    /// The words in one of those bitsets.
    words: usize,
    /// How many lines each group has.
    counts: [u16; GROUPS],
    /// The Zobrist hash under each symmetry.
    hashes: [u64; 8],
}

impl<'a> Grid<'a> {
    /// A board with these `marks`, in a game that has so many `players` left.
    pub fn new(geometry: &'a Geometry, players: usize, marks: &[(CellIndex, Player)]) -> Grid<'a> {
        let (count, holes) = (geometry.spans.len(), (1 << geometry.length) - 1);
        let words = count.div_ceil(64);
        let mut grid = Grid {
            geometry,
            players,
            empty: (0..geometry.cells()).collect(),
            empties: geometry.cells(),
            lines: geometry.spans.iter().map(|&span| Line { span, holes }).collect(),
            groups: vec![BLANK as u8; count],
            earlier_groups: Vec::new(),
            members: vec![0; (BLANK + 1 + (WALL + 1) * geometry.length) * words],
            words,
            counts: [0; GROUPS],
            hashes: [0; 8],
        };
        grid.counts[BLANK] = count as u16;
        (0..count).for_each(|line| grid.members[BLANK * words + line / 64] |= 1 << (line % 64));
        marks.iter().for_each(|&(cell, owner)| grid.place(cell, owner));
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

    /// The group of the lines that hold only `player`'s marks and lack `missing` more, from 0 to
    /// K − 1.
    fn group(&self, player: Player, missing: usize) -> usize {
        (BLANK + 1 + player * self.geometry.length + missing) % GROUPS
    }

    /// How many lines hold only `player`'s marks and lack `missing` more, from 1 to K − 1.
    pub fn count(&self, player: Player, missing: usize) -> usize {
        self.counts[self.group(player, missing)].into()
    }

    /// The lines that [`Grid::count`] counts.
    pub fn lines(&self, player: Player, missing: usize) -> impl Iterator<Item = Line> {
        self.lines_in(self.group(player, missing))
    }

    /// Those of [`Grid::lines`] that pass through `cell`.
    pub fn lines_through(
        &self,
        cell: CellIndex,
        player: Player,
        missing: usize,
    ) -> impl Iterator<Item = Line> {
        let wanted = self.group(player, missing) as u8;
        let lines = self.geometry.crossings[cell].iter().map(|at| at.line as usize);
        lines.filter(move |&line| self.groups[line] == wanted).map(|line| self.lines[line])
    }

    /// Whether `cell` is on some line that `player` could still complete.
    pub fn is_open_for(&self, cell: CellIndex, player: Player) -> bool {
        let own = self.group(player, 0)..self.group(player + 1, 0);
        let mut groups =
            self.geometry.crossings[cell].iter().map(|at| self.groups[at.line as usize]);
        groups.any(|group| usize::from(group) == BLANK || own.contains(&group.into()))
    }

    /// How many lines have no mark.
    pub fn blanks(&self) -> usize {
        self.counts[BLANK].into()
    }

    /// The lines that have no mark.
    pub fn blank_lines(&self) -> impl Iterator<Item = Line> {
        self.lines_in(BLANK)
    }

    fn lines_in(&self, group: usize) -> impl Iterator<Item = Line> {
        let lines = Ones::of(&self.members[group * self.words..][..self.words]);
        lines.take(self.counts[group].into()).map(|line| self.lines[line])
    }

    /// Marks an empty cell.
    pub fn place(&mut self, cell: CellIndex, player: Player) {
        self.empty.remove(cell);
        self.empties -= 1;
        let (complete, length) = (self.group(player, 0) as u8, self.geometry.length as u8);
        let start = self.earlier_groups.len();
        self.earlier_groups.resize(start + self.geometry.crossings[cell].len(), 0);
        self.refile(cell, player, start, |group, earlier| {
            *earlier = group;
            // Which way this goes cannot be predicted, so it is faster with no branch.
            let own = select_unpredictable(usize::from(group) == BLANK, complete + length, group);
            let is_own = usize::from(group) == BLANK || group.wrapping_sub(complete) < length;
            select_unpredictable(is_own, own.wrapping_sub(1), SPOILT as u8)
        });
    }

    /// Takes back the latest mark.
    pub fn take_back(&mut self, cell: CellIndex, player: Player) {
        self.empty.insert(cell);
        self.empties += 1;
        let start = self.earlier_groups.len() - self.geometry.crossings[cell].len();
        self.refile(cell, player, start, |_, earlier| *earlier);
        self.earlier_groups.truncate(start);
    }

    /// Puts in or takes out `player`'s mark on `cell`. `new_group` is given the group of each line
    /// through it, and that line's place in the earlier groups from `start` on.
    #[inline(always)]
    fn refile(
        &mut self,
        cell: CellIndex,
        player: Player,
        start: usize,
        new_group: impl Fn(u8, &mut u8) -> u8,
    ) {
        for (hash, key) in self.hashes.iter_mut().zip(self.geometry.keys(cell, player)) {
            *hash ^= key;
        }
        let (groups, members, words) = (&mut self.groups[..], &mut self.members[..], self.words);
        let lines = &mut self.lines[..groups.len()];
        for (crossing, earlier) in
            self.geometry.crossings[cell].iter().zip(&mut self.earlier_groups[start..])
        {
            let line = crossing.line as usize;
            lines[line].holes ^= crossing.bit;
            let old = usize::from(groups[line]);
            groups[line] = new_group(groups[line], earlier);
            for (group, change) in [(old, -1), (usize::from(groups[line]), 1)] {
                self.counts[group] = self.counts[group].wrapping_add_signed(change);
                members[group * words + line / 64] ^= 1 << (line % 64);
            }
        }
    }
}
