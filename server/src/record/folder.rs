//! The logs in a folder.

use std::cmp::Reverse;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// The details of the file at `path`, if it is named as a log is. A symbolic link is no log, since
/// it could lead out of its folder.
pub fn log_metadata(path: &Path) -> Option<Metadata> {
    path.extension().filter(|extension| extension.eq_ignore_ascii_case("jsonl"))?;
    fs::symlink_metadata(path).ok().filter(Metadata::is_file)
}

/// The logs that are directly in `folder`, with the one that was written to last first.
pub fn logs_in(folder: &Path) -> Vec<(PathBuf, Metadata)> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let with_metadata = |path: PathBuf| log_metadata(&path).map(|metadata| (path, metadata));
    let mut logs: Vec<_> = paths.filter_map(with_metadata).collect();
    logs.sort_by_cached_key(|(path, metadata)| (Reverse(metadata.modified().ok()), path.clone()));
    logs
}
