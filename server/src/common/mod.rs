//! Small helpers that know nothing of a match.

pub mod cache;
pub mod keys;
pub mod orphans;
pub mod output_files;
pub mod starters;
pub mod text_file;
pub mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex` even after a panic elsewhere, so that a match can still be closed in order.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
