//! Listing a folder that may be missing or unreadable.

use std::path::{Path, PathBuf};

/// The paths in `folder`, or none if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
