//! Several threads on one proof.
//!
//! They all search the same tree, and share one table. Each searches a position's first move, since
//! that usually settles it. A later move that another thread has claimed is put off until last, by
//! when the table has its answer. The method is known as ABDADA.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::budget::OutOfBudget;
use super::table::Bounds;

/// Threads that have no work of their own, for any search to borrow.
#[derive(Debug, Default)]
pub struct SpareThreads(AtomicUsize);

impl SpareThreads {
    /// Lets searches start `count` more threads.
    pub fn give(&self, count: usize) {
        self.0.fetch_add(count, Relaxed);
    }

    pub(super) fn has_any(&self) -> bool {
        self.0.load(Relaxed) > 0
    }

    pub(super) fn take_all(&self) -> usize {
        self.0.swap(0, Relaxed)
    }
}

/// Far more than the positions that are claimed at one time, so that two seldom share a place.
const PLACES: usize = 4093;

/// The keys of the positions that threads are searching. A lost claim only costs some time.
#[derive(Clone)]
pub(crate) struct Claims(Arc<[AtomicU64]>);

impl Claims {
    pub(super) fn new() -> Claims {
        Claims((0..PLACES).map(|_| AtomicU64::new(0)).collect())
    }

    /// Claims `key`. Gives false if another thread already has.
    fn claim(&self, key: u64) -> bool {
        self.place(key).swap(key, Relaxed) != key
    }

    fn release(&self, key: u64) {
        let _ = self.place(key).compare_exchange(key, 0, Relaxed, Relaxed);
    }

    fn place(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % PLACES]
    }
}

/// What a solver's threads tell each other through its table.
pub(crate) trait Sharing {
    /// `None` while there is only one thread.
    fn claims(&self) -> Option<&Claims>;

    /// What is known of the score of the position with this key.
    fn bounds(&self, key: u64) -> Bounds;
}

/// Searches the moves of the position `key`, until one scores more than `guess`. `children` has the
/// key that each leads to, in order, and `score_of` searches the move with some index.
///
/// Gives a bound on the position's score, and the index of a move that beat the guess.
pub(crate) fn share_moves<S: Sharing>(
    solver: &mut S,
    key: u64,
    children: &[u64],
    guess: i32,
    mut score_of: impl FnMut(&mut S, usize) -> Result<i32, OutOfBudget>,
) -> Result<(i32, Option<usize>), OutOfBudget> {
    let (mut waiting, mut best) = (VecDeque::from_iter(0..children.len()), i32::MIN);
    for turn in 0.. {
        let Some(index) = waiting.pop_front() else { break };
        let may_wait = (1..children.len()).contains(&turn);
        if may_wait && solver.claims().is_some_and(|claims| !claims.claim(children[index])) {
            waiting.push_back(index);
            continue;
        }
        let score = score_of(solver, index);
        solver.claims().inspect(|claims| claims.release(children[index]));
        best = best.max(score?);
        if best > guess {
            return Ok((best, Some(index)));
        } else if let Some(bound) = solver.bounds(key).answer(guess) {
            // Another thread has settled it meanwhile.
            return Ok((bound, None));
        }
    }
    Ok((best, None))
}
