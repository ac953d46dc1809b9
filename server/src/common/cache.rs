//! Our folders in the user's cache.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The folder for one `kind` of thing; `None` if the user has no cache.
pub fn folder(kind: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("referee").join(kind))
}

/// Makes `folder`. A copy in it must not show other users what its original did not.
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
