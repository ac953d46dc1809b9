//! The board as bitboards: row by row, `WIDE` bits to a row. A smaller board leaves some unused.

use super::generator::Generator;
use crate::core::Square;
use crate::othello::Board;
use crate::search::bits::{Bits, combine};
use crate::{Move, Seat};

/// A position, as its mover sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Discs<B> {
    pub own: B,
    pub theirs: B,
}

impl<B: Bits> Discs<B> {
    /// The same position with the opponent to move.
    pub fn swapped(self) -> Discs<B> {
        Discs { own: self.theirs, theirs: self.own }
    }

    /// The position as the opponent sees it, once a disc on `cell` has `flipped` these.
    pub fn after(self, cell: B, flipped: B) -> Discs<B> {
        Discs { own: self.theirs ^ flipped, theirs: self.own | flipped | cell }
    }

    pub fn key(self) -> u64 {
        combine(self.own.key(), self.theirs.key())
    }
}

/// The sets of cells that follow from the board's size.
pub(crate) struct Geometry<B, const WIDE: usize, G> {
    pub generator: G,
    pub cells: B,
    pub corners: B,
    pub edges: B,
    /// The four quarters of the board.
    pub quarters: [B; 4],
    /// For each of [`Self::STEPS`], the cells that have a neighbour ahead, and behind.
    has_next: [B; 4],
    has_previous: [B; 4],
    /// The cells that have both. A disc at the end of a line cannot be outflanked along it.
    pub inner: [B; 4],
    /// For each cell, the cells from there to the edge by each step: ahead, and behind.
    pub rays: Vec<[[B; 4]; 2]>,
}

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Geometry<B, WIDE, G> {
    /// How far apart neighbours' bits are: in a row, in a column, and on each diagonal.
    pub const STEPS: [usize; 4] = [1, WIDE, WIDE + 1, WIDE - 1];

    pub fn new(size: u8, generator: G) -> Self {
        let (last, half) = (size - 1, size / 2);
        let all_where = |holds: &dyn Fn(u8, u8) -> bool| {
            let cells =
                Board::new(size).discs.squares().filter(|&Square(row, col)| holds(row, col));
            cells.fold(B::ZERO, |set, cell| set | Self::bit(cell))
        };
        let is_end = |line| line == 0 || line == last;
        let has_next = [
            all_where(&|_, col| col < last),
            all_where(&|row, _| row < last),
            all_where(&|row, col| row < last && col < last),
            all_where(&|row, col| row < last && col > 0),
        ];
        let has_previous = std::array::from_fn(|way| has_next[way] << Self::STEPS[way]);
        let mut geometry = Geometry {
            generator,
            cells: all_where(&|_, _| true),
            corners: all_where(&|row, col| is_end(row) && is_end(col)),
            edges: all_where(&|row, col| is_end(row) || is_end(col)),
            quarters: [0, 1, 2, 3]
                .map(|at| all_where(&|row, col| row / half * 2 + col / half == at)),
            has_next,
            has_previous,
            inner: std::array::from_fn(|way| has_next[way] & has_previous[way]),
            rays: Vec::new(),
        };
        let rays_of = |index| {
            let cell = B::bit(index);
            let lines = [0, 1, 2, 3].map(|way| geometry.lines_through(cell, way) & !cell);
            [!(cell - B::ONE), cell - B::ONE].map(|side| lines.map(|line| line & side))
        };
        geometry.rays = (0..WIDE * WIDE).map(rays_of).collect();
        geometry
    }

    pub fn bit(Square(row, column): Square) -> B {
        B::bit(usize::from(row) * WIDE + usize::from(column))
    }

    /// The move that puts a disc on `cell`.
    #[inline(always)]
    pub fn move_to(&self, cell: B) -> Move {
        Move((cell.first() / WIDE) as u8, (cell.first() % WIDE) as u8)
    }

    /// The discs of `board` as `mover` sees them.
    pub fn discs(&self, board: &Board, mover: Seat) -> Discs<B> {
        let mut discs = Discs { own: B::ZERO, theirs: B::ZERO };
        for cell in board.discs.squares() {
            match board.discs.at(cell) {
                Some(seat) if seat == mover => discs.own |= Self::bit(cell),
                Some(_) => discs.theirs |= Self::bit(cell),
                None => {}
            }
        }
        discs
    }

    pub fn empty(&self, discs: Discs<B>) -> B {
        self.cells & !(discs.own | discs.theirs)
    }

    /// The mover's final lead in discs, if the game ends here. Empty cells count for the winner.
    #[inline(always)]
    pub fn final_score(&self, discs: Discs<B>) -> i32 {
        let lead = discs.own.count() - discs.theirs.count();
        lead + lead.signum() * self.empty(discs).count()
    }

    /// Every cell that the mover may play.
    #[inline(always)]
    pub fn moves(&self, discs: Discs<B>) -> B {
        G::moves(self, discs)
    }

    /// The discs that the mover flips by playing `cell`; none if it may not.
    #[inline(always)]
    pub fn flipped(&self, discs: Discs<B>, cell: B) -> B {
        G::flipped(self, discs, cell)
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub fn around(&self, cells: B) -> B {
        (0..4).fold(B::ZERO, |found, way| found | self.beside(cells, way))
    }

    /// The cells next to any of `cells`, in the direction of one of [`Self::STEPS`] or against it.
    #[inline(always)]
    pub fn beside(&self, cells: B, way: usize) -> B {
        let step = Self::STEPS[way];
        (cells & self.has_next[way]) << step | (cells & self.has_previous[way]) >> step
    }

    /// Those of the mover's discs that can never be flipped, as far as is quick to see.
    ///
    /// A disc is safe along a line that is full, or if it is next to the edge or to such a disc.
    #[inline(always)]
    pub fn stable(&self, discs: Discs<B>) -> B {
        let mut safe = [B::ZERO; 4];
        for (way, safe) in safe.iter_mut().enumerate() {
            *safe = !(self.lines_through(self.empty(discs), way) & self.inner[way]);
        }
        let mut stable = B::ZERO;
        loop {
            let more =
                (0..4).fold(discs.own, |kept, way| kept & (safe[way] | self.beside(stable, way)));
            if more == stable {
                return stable;
            }
            stable = more;
        }
    }

    /// Every cell on a line through one of `cells`, in the direction of one of [`Self::STEPS`].
    #[inline(always)]
    fn lines_through(&self, cells: B, way: usize) -> B {
        let step = Self::STEPS[way];
        let (mut ahead, mut behind, mut far) = (cells, cells, 1);
        // The cells from which one can go `far` steps. Doubling that needs fewer turns than adding 1.
        let (mut go_on, mut go_back) = (self.has_next[way], self.has_previous[way]);
        while far < WIDE {
            ahead |= (ahead & go_on) << (far * step);
            behind |= (behind & go_back) >> (far * step);
            go_on &= go_on >> (far * step);
            go_back &= go_back << (far * step);
            far *= 2;
        }
        ahead | behind
    }
}
