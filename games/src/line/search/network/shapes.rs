//! What an empty cell sees along each of the four lines through it.
//!
//! Only the four cells on either side can be in a five with it. They take two bits each, so a
//! cell's whole *view* is one `u64`: a byte for each of its eight sides, nearest cell lowest.

use std::sync::LazyLock;

use crate::line::search::cells::{CellIndex, MAX_CELLS};
use crate::line::search::geometry::Geometry;
use crate::line::search::grid::Player;
use crate::position::marks::DIRECTIONS;

/// What two bits of a view stand for. The two players are 1 and 2.
const EMPTY: u8 = 0;
const WALL: u8 = 3;

/// The lower bit of every pair.
const LOW_BITS: u64 = u64::MAX / 3;

/// How many sides differ in a way that matters. Nothing matters past a wall, and past one player's
/// mark the other's is as good as a wall.
const SIDES: usize = 57;

/// A *shape* is the two sides of one line, in either order.
pub const SHAPES: usize = SIDES * (SIDES + 1) / 2;

pub static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

pub struct Tables {
    /// The shape of each pair of bytes of a view.
    shapes: Box<[u16; 1 << 16]>,
    /// For each shape, the same one with the players exchanged. A shape with no mark is its own.
    pub exchanged: Vec<u16>,
    /// Whether each shape has a mark in it.
    pub has_marks: Vec<bool>,
}

impl Tables {
    fn new() -> Tables {
        let mut sides: Vec<u8> = (0..=u8::MAX).map(trimmed).collect();
        sides.sort_unstable();
        sides.dedup();
        let side_of: [usize; 256] =
            std::array::from_fn(|byte| sides.partition_point(|&side| side < trimmed(byte as u8)));
        let shape_of = |line: u16| {
            let [one, other] = line.to_le_bytes().map(|byte| side_of[usize::from(byte)]);
            (one.max(other) * (one.max(other) + 1) / 2 + one.min(other)) as u16
        };
        let shapes: Vec<u16> = (0..=u16::MAX).map(shape_of).collect();
        let (mut exchanged, mut has_marks) = (vec![0; SHAPES], vec![false; SHAPES]);
        for (&one, &other) in
            sides.iter().flat_map(|one| sides.iter().map(move |other| (one, other)))
        {
            let line = u16::from_le_bytes([one, other]);
            let marks = (line ^ line >> 1) & LOW_BITS as u16;
            exchanged[usize::from(shape_of(line))] = shape_of(line ^ (marks * 3));
            has_marks[usize::from(shape_of(line))] = marks != 0;
        }
        Tables { shapes: shapes.try_into().expect("there is one for each"), exchanged, has_marks }
    }

    /// The shape of `view` in one of the four directions.
    #[inline(always)]
    pub fn shape(&self, view: u64, direction: u32) -> usize {
        self.shapes[usize::from((view >> (16 * direction)) as u16)].into()
    }
}

/// `side`, with walls in place of all that does not matter.
fn trimmed(side: u8) -> u8 {
    let mut owner = EMPTY;
    for place in [0, 2, 4, 6] {
        let cell = side >> place & 3;
        if cell == WALL || cell != EMPTY && owner != EMPTY && cell != owner {
            return side | u8::MAX << place;
        }
        owner |= cell;
    }
    side
}

/// The view from every empty cell of a board.
#[derive(Clone)]
pub struct Views {
    views: [u64; MAX_CELLS],
    /// How far away the cell is that each pair of bits stands for.
    offsets: [isize; 32],
}

impl Views {
    /// Those of an empty board.
    pub fn new(geometry: &Geometry) -> Views {
        let size = i32::from(geometry.size);
        let steps: [(i32, i32); 32] = std::array::from_fn(|pair| {
            let far = (pair as i32 % 4 + 1) * if pair % 8 < 4 { 1 } else { -1 };
            (DIRECTIONS[pair / 8].0 * far, DIRECTIONS[pair / 8].1 * far)
        });
        let mut views = [0; MAX_CELLS];
        for (cell, view) in (0..size * size).zip(&mut views) {
            for (pair, (down, right)) in steps.into_iter().enumerate() {
                let place = [cell / size + down, cell % size + right];
                if !place.iter().all(|at| (0..size).contains(at)) {
                    *view |= u64::from(WALL) << (2 * pair);
                }
            }
        }
        Views { views, offsets: steps.map(|(down, right)| (down * size + right) as isize) }
    }

    #[inline(always)]
    pub fn of(&self, cell: CellIndex) -> u64 {
        self.views[cell]
    }

    /// Puts `player`'s mark on `cell`, or takes back the latest one. Any player but 0 and 1 is a wall.
    ///
    /// `changed` is given each view that this changes: as it was, as it is, and in which direction.
    /// A marked cell's view is left as it is, so it is right again when the mark is taken back.
    #[inline(always)]
    pub fn toggle(
        &mut self,
        cell: CellIndex,
        player: Player,
        mut changed: impl FnMut(u64, u64, u32),
    ) {
        let (view, code) = (self.views[cell], (player as u64 + 1).min(WALL.into()));
        let mut empty = !(view | view >> 1) & LOW_BITS;
        while empty != 0 {
            let bit = empty.trailing_zeros();
            let other =
                &mut self.views[cell.wrapping_add_signed(self.offsets[bit as usize / 2 % 32])];
            let before = *other;
            // From there, `cell` is as far away on the opposite side.
            *other ^= code << (bit ^ 8);
            changed(before, *other, bit / 16);
            empty &= empty - 1;
        }
    }
}
