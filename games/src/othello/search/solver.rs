//! The exact search. It only ever asks whether the mover ends with more of a lead than a guess.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::geometry::{Discs, Geometry};
use crate::Move;
use crate::search::bits::Bits;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::Solver;
use crate::search::table::{Bounds, Table};

/// No position has more moves than the largest board has cells.
pub(super) const MAX_MOVES: usize = 100;

/// With at most this many empty cells, ordering the moves would cost more than it saves.
const FEW_EMPTY_CELLS: i32 = 5;

/// With at least this many, it pays to look each move up in the table and to estimate it.
const MANY_EMPTY_CELLS: i32 = 13;

/// A point of [`Geometry::priority`] counts as much as this many hundredths of a disc.
const PRIORITY_WEIGHT: i32 = 60;

/// The fewest positions that a proof with `empty` cells is likely to take.
pub(super) fn least_nodes(empty: i32) -> u64 {
    2u64.saturating_pow(empty as u32)
}

pub(super) struct EndgameSolver<'a, B, const WIDE: usize> {
    geometry: &'a Geometry<B, WIDE>,
    root: Discs<B>,
    table: Table<Known>,
}

/// What the table knows of a position.
#[derive(Clone, Copy, Default)]
struct Known {
    bounds: Bounds,
    /// The move that was last found good enough.
    best: Option<Move>,
}

/// A move that is waiting to be searched.
#[derive(Clone, Copy)]
struct Child<B> {
    mv: Move,
    discs: Discs<B>,
    priority: i32,
}

impl<'a, B: Bits, const WIDE: usize> EndgameSolver<'a, B, WIDE> {
    pub fn new(geometry: &'a Geometry<B, WIDE>, root: Discs<B>) -> Self {
        EndgameSolver { geometry, root, table: Table::new() }
    }

    /// A score above `guess` that the mover gets at least, or else one that it gets at most.
    fn search(
        &mut self,
        discs: Discs<B>,
        empty: i32,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        if empty <= FEW_EMPTY_CELLS {
            return self.finish(discs, guess, false, budget);
        }
        budget.visit()?;
        let (geometry, key, spent_before) = (self.geometry, discs.key(), budget.spent());
        let known = self.table.get(key);
        if let Some(score) =
            known.bounds.answer(guess).or_else(|| self.ceiling(discs, empty, guess))
        {
            return Ok(score);
        }
        let moves = geometry.moves(discs);
        if moves.is_zero() {
            if geometry.moves(discs.swapped()).is_zero() {
                return Ok(geometry.final_score(discs));
            }
            return Ok(-self.search(discs.swapped(), empty, -guess - 1, budget)?);
        }

        let mut children = ArrayVec::<Child<B>, MAX_MOVES>::new();
        let odd = self.odd_quarters(geometry.empty(discs));
        for cell in moves.each() {
            let child = discs.after(cell, geometry.flipped(discs, cell));
            let mut priority = geometry.priority(child);
            if empty < MANY_EMPTY_CELLS {
                priority += i32::from(!(cell & odd).is_zero());
            } else {
                let least = -self.table.get(child.key()).bounds.most();
                if least > guess {
                    return Ok(least);
                }
                priority = PRIORITY_WEIGHT * priority - geometry.lead(child);
            }
            let mv = Move::to(Geometry::<B, WIDE>::cell(cell));
            let priority = if known.best == Some(mv) { i32::MAX } else { priority };
            children.push(Child { mv, discs: child, priority });
        }
        let (mut score, mut best) = (i32::MIN, known.best);
        while let Some(index) = (0..children.len()).max_by_key(|&at| children[at].priority) {
            let child = children.swap_remove(index);
            score = score.max(-self.search(child.discs, empty - 1, -guess - 1, budget)?);
            if score > guess {
                best = Some(child.mv);
                break;
            }
        }
        let known = Known { bounds: known.bounds.with(guess, score), best };
        self.table.insert(key, known, budget.spent() - spent_before);
        Ok(score)
    }

    /// As [`Self::search`], with so few empty cells that it is quickest simply to try each.
    fn finish(
        &self,
        discs: Discs<B>,
        guess: i32,
        has_passed: bool,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        let (geometry, empty) = (self.geometry, self.geometry.empty(discs));
        if empty.without_first().is_zero() {
            return Ok(self.last_move(discs, empty));
        }
        budget.visit()?;
        let (open, odd) = (empty & geometry.around(discs.theirs), self.odd_quarters(empty));
        let mut best = None;
        for cell in (open & odd).each().chain((open & !odd).each()) {
            let flipped = geometry.flipped(discs, cell);
            if !flipped.is_zero() {
                let score = -self.finish(discs.after(cell, flipped), -guess - 1, false, budget)?;
                if score > guess {
                    return Ok(score);
                }
                best = best.max(Some(score));
            }
        }
        match best {
            Some(score) => Ok(score),
            None if has_passed => Ok(geometry.final_score(discs)),
            None => Ok(-self.finish(discs.swapped(), -guess - 1, true, budget)?),
        }
    }

    /// The score when `cell` is the only empty cell, or is zero because the board is full.
    #[inline]
    fn last_move(&self, discs: Discs<B>, cell: B) -> i32 {
        let geometry = self.geometry;
        if !cell.is_zero() {
            for (side, sign) in [(discs, 1), (discs.swapped(), -1)] {
                let flipped = geometry.flipped(side, cell);
                if !flipped.is_zero() {
                    let cells = geometry.size.pow(2) as i32;
                    return sign * (2 * (side.own | flipped | cell).count() - cells);
                }
            }
        }
        geometry.final_score(discs)
    }

    /// The quarters of the board with an odd number of `empty` cells. Whoever plays first in one
    /// is likely to play last in it too.
    #[inline]
    fn odd_quarters(&self, empty: B) -> B {
        let odd = self
            .geometry
            .quarters
            .into_iter()
            .filter(|&quarter| (empty & quarter).count() % 2 == 1);
        odd.fold(B::ZERO, |all, quarter| all | quarter)
    }

    /// The most that the mover can score, if the opponent's stable discs keep it to `guess`.
    #[inline]
    fn ceiling(&self, discs: Discs<B>, empty: i32, guess: i32) -> Option<i32> {
        let most_against = |theirs: B| self.geometry.size.pow(2) as i32 - 2 * theirs.count();
        // Counting them takes time, so it is done only if enough of its discs could be stable.
        if most_against(discs.theirs) + empty > guess {
            return None;
        }
        Some(most_against(self.geometry.stable(discs.swapped()))).filter(|&most| most <= guess)
    }
}

impl<B: Bits, const WIDE: usize> Solver for EndgameSolver<'_, B, WIDE> {
    fn scores(&self) -> RangeInclusive<i32> {
        -self.geometry.cells.count()..=self.geometry.cells.count()
    }

    fn least_nodes(&self) -> u64 {
        least_nodes(self.geometry.empty(self.root).count())
    }

    /// Who wins is asked first. From there it works outwards, so that the table always holds the
    /// work of a similar question.
    fn next_guess(&self, least: i32, most: i32) -> i32 {
        0.clamp(least, most - 1)
    }

    fn test(&mut self, mv: Move, guess: i32, budget: &mut Budget<'_>) -> Result<i32, OutOfBudget> {
        let cell = Geometry::<B, WIDE>::bit(mv.square());
        let child = self.root.after(cell, self.geometry.flipped(self.root, cell));
        let empty = self.geometry.empty(child).count();
        Ok(-self.search(child, empty, -guess - 1, budget)?)
    }
}
