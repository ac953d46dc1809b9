//! The exact search. It only ever asks whether the mover ends with more of a lead than a guess.

use std::ops::RangeInclusive;

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use super::model::Othello;
use crate::Move;
use crate::search::bits::Bits;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::Solver;
use crate::search::table::{Bounds, Entry, Table};
use crate::search::threads::{Claims, Sharing, share_moves};
use crate::search::window::Window;

/// With at most this many empty cells, ordering the moves would cost more than it saves.
const FEW_EMPTY_CELLS: i32 = 5;

/// With at least this many, it pays to remember a position.
const REMEMBERED_EMPTY_CELLS: i32 = 7;

/// With fewer than this many, it is remembered in a small table of its own.
const SMALL_TABLE_EMPTY_CELLS: i32 = 10;
const SMALL_TABLE_BYTES: usize = 1 << 20;

/// With at least this many, it pays to look each move up in the table and to estimate it.
const MANY_EMPTY_CELLS: i32 = 11;

/// With at least this many, it pays for threads to share out the moves.
const SHARED_EMPTY_CELLS: i32 = 14;

/// A point of [`Geometry::priority`] counts as much as this many hundredths of a disc.
const PRIORITY_WEIGHT: i32 = 25;

/// The most moves that an estimate looks ahead.
const DEEPEST_GLANCE: i32 = 6;

/// Estimates that are this far from the guess, in hundredths of a disc, need not be told apart.
const DECISIVE_LEAD: i32 = 2_400;

/// The fewest positions that a proof with `empty` cells is likely to take.
pub(super) fn least_nodes(empty: i32) -> u64 {
    2u64.saturating_pow(empty as u32)
}

pub(super) struct EndgameSolver<'a, B, const WIDE: usize, G> {
    model: &'a Othello<'a, B, WIDE, G>,
    root: Discs<B>,
    table: Table<Known>,
    /// For the positions with few empty cells. They are many, and met again soon or never, so they
    /// are best kept where the processor's cache can hold them.
    small_table: Table<Known>,
    /// The moves that are waiting to be searched, of every position from the root to the latest.
    waiting: Vec<Child<B>>,
    likely_score: Option<i32>,
}

/// What the table knows of a position.
#[derive(Clone, Copy, Default)]
struct Known {
    bounds: Bounds,
    /// The move that was last found good enough.
    best: Option<Move>,
}

impl Entry for Known {
    #[inline(always)]
    fn pack(self) -> u64 {
        self.best.pack() << 16 | self.bounds.pack()
    }

    #[inline(always)]
    fn unpack(packed: u64) -> Known {
        Known { bounds: Bounds::unpack(packed), best: Entry::unpack(packed >> 16) }
    }
}

/// A move that is waiting to be searched.
#[derive(Clone, Copy)]
struct Child<B> {
    discs: Discs<B>,
    mv: Move,
    priority: i32,
}

type Searched = Result<i32, OutOfBudget>;

impl<'a, B: Bits, const WIDE: usize, G: Generator<B, WIDE>> EndgameSolver<'a, B, WIDE, G> {
    pub fn new(model: &'a Othello<'a, B, WIDE, G>, root: Discs<B>) -> Self {
        EndgameSolver {
            model,
            root,
            table: Table::new(),
            small_table: Table::of_at_most(SMALL_TABLE_BYTES),
            waiting: Vec::new(),
            likely_score: None,
        }
    }

    /// A score above `guess` that the mover gets at least, or else one that it gets at most.
    fn search(&mut self, discs: Discs<B>, guess: i32, budget: &mut Budget<'_>) -> Searched {
        self.model.geometry.generator.run(
            #[inline(always)]
            move || self.search_inlined(discs, guess, budget),
        )
    }

    #[inline(always)]
    fn search_inlined(&mut self, discs: Discs<B>, guess: i32, budget: &mut Budget<'_>) -> Searched {
        let geometry = &self.model.geometry;
        let empty = geometry.empty(discs).count();
        if empty <= FEW_EMPTY_CELLS {
            let mut nodes = 0;
            let score = geometry.finish(discs, guess, &mut nodes);
            budget.add(nodes);
            return Ok(score);
        }
        budget.visit()?;
        if let Some(score) = self.ceiling(discs, empty, guess) {
            return Ok(score);
        }
        let moves = geometry.moves(discs);
        if moves.is_zero() {
            if geometry.moves(discs.swapped()).is_zero() {
                return Ok(geometry.final_score(discs));
            }
            return Ok(-self.search(discs.swapped(), -guess - 1, budget)?);
        } else if empty < REMEMBERED_EMPTY_CELLS {
            return Ok(self.best_of(discs, moves, None, guess, budget)?.0);
        }
        let (key, spent_before) = (discs.key(), budget.spent());
        let known = self.table_for(empty).get(key);
        if let Some(score) = known.bounds.answer(guess) {
            return Ok(score);
        }
        let (score, best) = self.best_of(discs, moves, known.best, guess, budget)?;
        let known = Known { bounds: known.bounds.with(guess, score), best: best.or(known.best) };
        self.table_for(empty).insert(key, known, budget.spent() - spent_before);
        Ok(score)
    }

    #[inline(always)]
    fn table_for(&mut self, empty: i32) -> &mut Table<Known> {
        if empty < SMALL_TABLE_EMPTY_CELLS { &mut self.small_table } else { &mut self.table }
    }

    /// Tries `moves`, starting with `first`. Gives the score, and a move that beat the guess.
    #[inline(always)]
    fn best_of(
        &mut self,
        discs: Discs<B>,
        moves: B,
        first: Option<Move>,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<(i32, Option<Move>), OutOfBudget> {
        let geometry = &self.model.geometry;
        let (empty, start) = (geometry.empty(discs).count(), self.waiting.len());
        let odd = geometry.odd_quarters(geometry.empty(discs));
        for cell in moves.each() {
            let (child, mv) =
                (discs.after(cell, geometry.flipped(discs, cell)), geometry.move_to(cell));
            if empty > REMEMBERED_EMPTY_CELLS {
                self.table_for(empty - 1).prefetch(geometry.generator, child.key());
            }
            let priority = geometry.priority(child) + i32::from(!(cell & odd).is_zero());
            let priority = if first == Some(mv) { i32::MAX } else { priority };
            self.waiting.push(Child { discs: child, mv, priority });
        }
        if empty >= MANY_EMPTY_CELLS && self.waiting.len() > start + 1 {
            if let Some((least, mv)) = self.best_known(start).filter(|&(least, _)| least > guess) {
                self.waiting.truncate(start);
                return Ok((least, Some(mv)));
            }
            self.estimate_children(start, empty, guess, budget)?;
        }
        if empty >= SHARED_EMPTY_CELLS && self.claims().is_some() {
            return self.share(discs.key(), start, guess, budget);
        }
        let (mut score, mut best) = (i32::MIN, None);
        while score <= guess && self.waiting.len() > start {
            let mut top = start;
            for at in start + 1..self.waiting.len() {
                top = if self.waiting[at].priority > self.waiting[top].priority { at } else { top };
            }
            let child = self.waiting.swap_remove(top);
            score = score.max(-self.search(child.discs, -guess - 1, budget)?);
            best = (score > guess).then_some(child.mv);
        }
        self.waiting.truncate(start);
        Ok((score, best))
    }

    /// Of the moves that wait from `start` on, the one that the table knows to score most.
    #[inline(always)]
    fn best_known(&self, start: usize) -> Option<(i32, Move)> {
        let least = |child: &Child<B>| (-self.table.get(child.discs.key()).bounds.most(), child.mv);
        self.waiting[start..].iter().map(least).max_by_key(|&(least, _)| least)
    }

    /// Adds an estimate to the priorities of the moves that wait from `start` on. The more cells
    /// are `empty`, the more a good order saves, and the further the estimate looks ahead.
    fn estimate_children(
        &mut self,
        start: usize,
        empty: i32,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<(), OutOfBudget> {
        let depth = ((empty - 12) / 3).clamp(0, DEEPEST_GLANCE);
        let window =
            Window { low: -100 * guess - DECISIVE_LEAD, high: -100 * guess + DECISIVE_LEAD };
        for child in self.waiting[start..].iter_mut().filter(|child| child.priority != i32::MAX) {
            let theirs = self.model.glance(child.discs, depth, window, budget)?;
            child.priority = PRIORITY_WEIGHT * child.priority - theirs;
        }
        Ok(())
    }

    /// As the end of [`Self::best_of`], while other threads search the same position, `key`.
    fn share(
        &mut self,
        key: u64,
        start: usize,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<(i32, Option<Move>), OutOfBudget> {
        let mut children = self.waiting.split_off(start);
        children.sort_by_key(|child| std::cmp::Reverse(child.priority));
        let keys: Vec<u64> = children.iter().map(|child| child.discs.key()).collect();
        let (score, best) = share_moves(self, key, &keys, guess, |solver, index| {
            Ok(-solver.search(children[index].discs, -guess - 1, budget)?)
        })?;
        Ok((score, best.map(|index| children[index].mv)))
    }

    /// The most that the mover can score, if the opponent's stable discs keep it to `guess`.
    #[inline(always)]
    fn ceiling(&self, discs: Discs<B>, empty: i32, guess: i32) -> Option<i32> {
        let geometry = &self.model.geometry;
        let most_against = |theirs: B| geometry.cells.count() - 2 * theirs.count();
        // Counting them takes time, so it is done only if enough of its discs could be stable.
        if most_against(discs.theirs) + empty > guess {
            return None;
        }
        Some(most_against(geometry.stable(discs.swapped()))).filter(|&most| most <= guess)
    }
}

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Solver for EndgameSolver<'_, B, WIDE, G> {
    fn scores(&self) -> RangeInclusive<i32> {
        let cells = self.model.geometry.cells.count();
        -cells..=cells
    }

    fn least_nodes(&self) -> u64 {
        least_nodes(self.model.geometry.empty(self.root).count())
    }

    /// Who wins is asked first. Then it starts from the likely score, so that few questions are
    /// needed, and the table always holds the work of a similar one.
    fn next_guess(&self, least: i32, most: i32) -> i32 {
        let guess = if least <= 0 && most > 0 { 0 } else { self.likely_score.unwrap_or(0) };
        guess.clamp(least, most - 1)
    }

    fn test(&mut self, mv: Move, guess: i32, budget: &mut Budget<'_>) -> Searched {
        budget.visit()?;
        let (geometry, cell) = (&self.model.geometry, Geometry::<B, WIDE, G>::bit(mv.square()));
        if self.likely_score.is_none() {
            let depth = ((geometry.empty(self.root).count() - 10) / 2).clamp(0, DEEPEST_GLANCE);
            let any = Window { low: -10_000, high: 10_000 };
            self.likely_score = Some(self.model.glance(self.root, depth, any, budget)? / 100);
        }
        // A search that was cut off has left its moves behind.
        self.waiting.clear();
        let child = self.root.after(cell, geometry.flipped(self.root, cell));
        Ok(-self.search(child, -guess - 1, budget)?)
    }

    fn helper<'a>(&mut self) -> Box<dyn Solver + 'a>
    where
        Self: 'a,
    {
        Box::new(EndgameSolver {
            table: self.table.share(),
            likely_score: self.likely_score,
            ..EndgameSolver::new(self.model, self.root)
        })
    }
}

impl<B: Bits, const WIDE: usize, G> Sharing for EndgameSolver<'_, B, WIDE, G> {
    fn claims(&self) -> Option<&Claims> {
        self.table.claims()
    }

    fn bounds(&self, key: u64) -> Bounds {
        self.table.get(key).bounds
    }
}
