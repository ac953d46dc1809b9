//! The exact search. It only ever asks whether the mover scores more than a guess.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::frame::{Discs, Frame, MAX_COLUMNS};
use super::node::Node;
use super::score_of_win;
use crate::Move;
use crate::search::bits::Bits;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::Solver;
use crate::search::table::{Bounds, Table};
use crate::search::threads::{Claims, Sharing, share_moves};
use crate::search::vectors::{Instructions, with_best};

/// With this many empty cells a proof takes no time. Each one more about doubles the work.
const EASY_EMPTY_CELLS: i32 = 20;

/// With fewer empty cells, threads would lose more time in sharing out the moves than they save.
const SHARED_EMPTY_CELLS: i32 = 22;

pub(super) struct RackSolver<'a, B> {
    frame: &'a Frame<B>,
    root: Node<B>,
    table: Table<Bounds>,
    /// With at least this many empty cells, a position shares its entry with its mirror image.
    mirror_from: i32,
}

/// A move that is waiting to be searched.
struct Child<B> {
    node: Node<B>,
    key: u64,
    /// What the table knows of its score, for its own mover.
    known: Bounds,
    priority: i32,
}

impl<'a, B: Bits> RackSolver<'a, B> {
    pub fn new(frame: &'a Frame<B>, root: Node<B>) -> RackSolver<'a, B> {
        // Mirror images meet only early on, and never once two opposite cells differ in owner.
        let can_meet = (root.discs.own & frame.mirrored(root.discs.theirs())).is_zero();
        let mirror_from = if can_meet { frame.cells.count() / 2 } else { i32::MAX };
        RackSolver { frame, root, table: Table::new(), mirror_from }
    }

    /// A score above `guess` that the mover gets at least, or else one that it gets at most.
    ///
    /// The mover must have a safe move, and no win in one.
    fn search(
        &mut self,
        node: &Node<B>,
        key: u64,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        with_best!(|cpu| cpu.run(
            #[inline(always)]
            || self.search_with(cpu, node, key, guess, budget)
        ))
    }

    #[inline(always)]
    fn search_with(
        &mut self,
        cpu: impl Instructions,
        node: &Node<B>,
        key: u64,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        budget.visit()?;
        // So the game lasts until the mover's second move at the least.
        let empty = node.discs.empty;
        let (least, most) = (-score_of_win(empty - 3), score_of_win(empty - 2));
        if least > guess {
            return Ok(least);
        } else if most <= guess {
            return Ok(most);
        }

        // Before any move is searched, each gets the tests that could settle the matter at once.
        let mut children = ArrayVec::<Child<B>, MAX_COLUMNS>::new();
        for cell in node.safe.each() {
            let child = self.frame.child(node, cell);
            if child.safe.is_zero() {
                return Ok(most);
            }
            if let Some(theirs) = self.frame.most_by_pairing(&child)
                && -theirs > guess
            {
                return Ok(-theirs);
            }
            let (key, priority) = (self.key(child.discs), self.frame.priority(node, &child));
            self.table.prefetch(cpu, key);
            children.push(Child { node: child, key, known: Bounds::default(), priority });
        }
        let most = score_of_win(empty - 4);
        if most <= guess {
            return Ok(most);
        }
        for child in &mut children {
            child.known = self.table.get(child.key);
        }
        let mut best = children.iter().map(|child| -child.known.most()).fold(least, i32::max);

        if empty >= SHARED_EMPTY_CELLS && self.claims().is_some() && best <= guess {
            children.sort_by_key(|child| -child.priority);
            let keys: ArrayVec<u64, MAX_COLUMNS> = children.iter().map(|child| child.key).collect();
            let (score, _) = share_moves(self, key, &keys, guess, |solver, index| {
                let known = solver.table.get(keys[index]);
                solver.try_child(Child { known, ..children[index] }, guess, budget)
            })?;
            return Ok(score.max(best));
        }
        while best <= guess
            && let Some(index) = (0..children.len()).max_by_key(|&at| children[at].priority)
        {
            best = best.max(self.try_child(children.swap_remove(index), guess, budget)?);
        }
        Ok(best)
    }

    /// As [`RackSolver::search`], for the move that leads to `child`.
    #[inline(always)]
    fn try_child(
        &mut self,
        Child { node, key, known, .. }: Child<B>,
        guess: i32,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        let (their_guess, spent_before) = (-guess - 1, budget.spent());
        if let Some(theirs) = known.answer(their_guess) {
            return Ok(-theirs);
        }
        let theirs = self.search(&node, key, their_guess, budget)?;
        self.table.insert(key, known.with(their_guess, theirs), budget.spent() - spent_before);
        Ok(-theirs)
    }

    #[inline(always)]
    fn key(&self, discs: Discs<B>) -> u64 {
        let signature = self.frame.signature(discs);
        if discs.empty < self.mirror_from {
            signature.key()
        } else {
            signature.min(self.frame.mirrored(signature)).key()
        }
    }
}

impl<B: Bits> Solver for RackSolver<'_, B> {
    fn scores(&self) -> RangeInclusive<i32> {
        let empty = self.root.discs.empty;
        -score_of_win(empty - 1)..=score_of_win(empty)
    }

    fn least_nodes(&self) -> u64 {
        2u64.saturating_pow((self.root.discs.empty - EASY_EMPTY_CELLS).max(0) as u32)
    }

    /// To ask about a quick win or loss takes only a shallow search. So the range is narrowed from
    /// its far ends first, and the hard questions near 0 are left until they must be asked.
    fn next_guess(&self, least: i32, most: i32) -> i32 {
        let far_end = if -least >= most { least } else { most };
        let guess = if least < 0 && most > 0 { far_end / 2 } else { (least + most).div_euclid(2) };
        guess.clamp(least, most - 1)
    }

    fn test(&mut self, mv: Move, guess: i32, budget: &mut Budget<'_>) -> Result<i32, OutOfBudget> {
        budget.visit()?;
        let (cell, empty) = (self.frame.bit(mv.square()), self.root.discs.empty);
        let node = self.frame.child(&self.root, cell);
        if !(self.root.threats & cell).is_zero() {
            Ok(score_of_win(empty))
        } else if (self.root.safe & cell).is_zero() {
            Ok(-score_of_win(empty - 1))
        } else if node.safe.is_zero() {
            Ok(score_of_win(empty - 2))
        } else {
            let key = self.key(node.discs);
            let child = Child { node, key, known: self.table.get(key), priority: 0 };
            self.try_child(child, guess, budget)
        }
    }

    fn helper<'a>(&mut self) -> Box<dyn Solver + 'a>
    where
        Self: 'a,
    {
        Box::new(RackSolver { table: self.table.share(), ..*self })
    }
}

impl<B: Bits> Sharing for RackSolver<'_, B> {
    fn claims(&self) -> Option<&Claims> {
        self.table.claims()
    }

    fn bounds(&self, key: u64) -> Bounds {
        self.table.get(key)
    }
}
