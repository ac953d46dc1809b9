//! Telling our own programs from others. A bot that could read one could have `alphabeta` play for
//! it, since the loader runs whatever it can read.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// The names of the programs that we install.
pub(super) const NAMES: [&str; 2] = ["referee", "player-agent"];

/// Whether `path` is `referee` or `player-agent`: by its name, or as a copy of this very program.
pub fn is_our_program(path: &Path) -> bool {
    let (Ok(path), Ok(own)) = (path.canonicalize(), std::env::current_exe()) else { return false };
    let has_our_name = NAMES.iter().any(|name| path.ends_with(format!("{name}{EXE_SUFFIX}")));
    let size = |path: &Path| fs::metadata(path).map(|metadata| metadata.len()).ok();
    path.is_file()
        && ((has_our_name && !start_of(&path).starts_with(b"#!"))
            || (size(&path) == size(&own) && start_of(&path) == start_of(&own)))
}

/// The first bytes of a program, which include its linker's build id.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    start
}
