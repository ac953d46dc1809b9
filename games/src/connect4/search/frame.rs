//! The rack as bitboards.
//!
//! Each column takes one bit for each row, from the bottom up, and a spare bit on top. The spare
//! bits are never set, so a line that is shifted along cannot wrap round to the next column.
//!
//! ```text
//! 6 13 20 27 34 41 48    spare
//! 5 12 19 26 33 40 47    the top row
//! ⋮
//! 0  7 14 21 28 35 42    the bottom row
//! ```

use crate::Seat;
use crate::connect4::{MAX_SIDE, Rack};
use crate::core::Square;
use crate::search::bits::Bits;

pub(super) const MAX_COLUMNS: usize = MAX_SIDE as usize;

/// A position, as its mover sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Discs<B> {
    pub own: B,
    /// The discs of both players.
    pub all: B,
    /// How many cells are empty.
    pub empty: i32,
}

impl<B: Bits> Discs<B> {
    pub fn theirs(self) -> B {
        self.all ^ self.own
    }

    /// The position as the opponent sees it, once the mover has taken `cell`.
    pub fn after(self, cell: B) -> Discs<B> {
        Discs { own: self.theirs(), all: self.all | cell, empty: self.empty - 1 }
    }
}

/// What stays the same for a whole game: the rack's shape, and the sets of cells that follow.
#[derive(Debug, Clone)]
pub(crate) struct Frame<B> {
    pub rows: usize,
    pub columns: usize,
    pub line: usize,
    /// Every cell.
    pub cells: B,
    pub bottom: B,
    /// The cells with an even number of cells above them: the top row, and every second one below.
    pub upper: B,
    /// How many winning lines pass through each cell.
    pub lines_through: [u8; 128],
}

impl<B: Bits> Frame<B> {
    /// `None` if the rack needs more bits than `B` has.
    pub fn of(rack: &Rack) -> Option<Frame<B>> {
        let (rows, columns) = (usize::from(rack.rows()), usize::from(rack.columns()));
        if (rows + 1) * columns > B::WIDTH {
            return None;
        }
        let (line, none) = (rack.line.into(), B::ZERO);
        let lines_through = [0; 128];
        let mut frame =
            Frame { rows, columns, line, cells: none, bottom: none, upper: none, lines_through };
        for cell in rack.discs.squares() {
            let (bit, row) = (frame.bit(cell), usize::from(cell.0));
            frame.cells |= bit;
            frame.bottom |= if row + 1 == rows { bit } else { none };
            frame.upper |= if row % 2 == 0 { bit } else { none };
        }
        for step in frame.steps() {
            for start in frame.line_starts(frame.cells, step).each() {
                (0..line).for_each(|at| frame.lines_through[start.first() + at * step] += 1);
            }
        }
        Some(frame)
    }

    /// The discs of `rack` as `mover` sees them.
    pub fn discs(&self, rack: &Rack, mover: Seat) -> Discs<B> {
        let mut discs = Discs { own: B::ZERO, all: B::ZERO, empty: self.cells.count() };
        for cell in rack.discs.squares() {
            let Some(seat) = rack.discs.at(cell) else { continue };
            discs.all |= self.bit(cell);
            discs.own |= if seat == mover { self.bit(cell) } else { B::ZERO };
            discs.empty -= 1;
        }
        discs
    }

    pub fn bit(&self, Square(row, column): Square) -> B {
        B::bit(usize::from(column) * (self.rows + 1) + self.rows - 1 - usize::from(row))
    }

    pub fn cell(&self, bit: B) -> Square {
        let (index, height) = (bit.first() as u8, self.rows as u8 + 1);
        Square(height - 2 - index % height, index / height)
    }

    /// How far apart the bits of a line are: up a column, along a row, and on each diagonal.
    pub fn steps(&self) -> [usize; 4] {
        [1, self.rows + 1, self.rows, self.rows + 2]
    }

    /// The cell where a disc would land in each column. The sum's carry runs up to it.
    pub fn landings(&self, all: B) -> B {
        (all + self.bottom) & self.cells
    }

    /// The cells that are above the lowest of `cells` in the same column.
    pub fn above(&self, cells: B) -> B {
        // With the spare bit set, a borrow runs up each column as far as its lowest cell.
        let stopped = cells | !self.cells;
        !(stopped ^ (stopped - self.bottom)) & self.cells
    }

    /// A number that only this position has: the mover's discs, and a bit on top of each stack.
    pub fn signature(&self, discs: Discs<B>) -> B {
        discs.own + discs.all + self.bottom
    }

    /// `bits` with its columns in the opposite order.
    pub fn mirrored(&self, mut bits: B) -> B {
        let (height, mut image) = (self.rows + 1, B::ZERO);
        for _ in 0..self.columns {
            image = image << height | bits & (B::bit(height) - B::ONE);
            bits = bits >> height;
        }
        image
    }

    /// The first cell of each line that lies wholly in `cells`, in the direction of `step`.
    #[inline(always)]
    pub fn line_starts(&self, cells: B, step: usize) -> B {
        self.unrolled(|line| (1..line).fold(cells, |starts, _| cells & starts >> step))
    }

    /// Whether some winning line lies wholly in `cells`.
    #[inline(always)]
    pub fn has_line(&self, cells: B) -> bool {
        let mut starts = B::ZERO;
        for step in self.steps() {
            starts |= self.line_starts(cells, step);
        }
        !starts.is_zero()
    }

    /// The *threats* of whoever has `discs`: the cells outside `all` that would complete a line.
    #[inline(always)]
    pub fn threats(&self, discs: B, all: B) -> B {
        let [up, others @ ..] = self.steps();
        let threats = self.unrolled(
            #[inline(always)]
            |line| {
                // No disc floats, so a column's line can be completed only at its top.
                let mut threats = (1..line).fold(!B::ZERO, |run, _| (run & discs) << up);
                for step in others {
                    threats |= gaps(discs, step, line);
                }
                threats
            },
        );
        threats & self.cells & !all
    }

    /// Calls `work` with the line's length. The usual one is given as a constant, since the
    /// compiler can then write the loops over a line out in full.
    #[inline(always)]
    fn unrolled<T>(&self, work: impl Fn(usize) -> T) -> T {
        if self.line == 4 { work(4) } else { work(self.line) }
    }
}

/// The cells that have `line - 1` of `discs` in a row around them, in the direction of `step`.
#[inline(always)]
fn gaps<B: Bits>(discs: B, step: usize, line: usize) -> B {
    // `behind[n]` holds the cells that have n discs just behind them, and `ahead` likewise.
    let mut behind = [!B::ZERO; MAX_SIDE as usize];
    for count in 1..line {
        behind[count] = (behind[count - 1] & discs) << step;
    }
    let (mut ahead, mut gaps) = (!B::ZERO, B::ZERO);
    for count in (0..line).rev() {
        gaps |= behind[count] & ahead;
        ahead = (ahead & discs) >> step;
    }
    gaps
}
