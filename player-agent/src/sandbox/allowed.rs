//! A path that `--allow-read` opens to every program.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A path in a settings file may start from that file's folder. Logs keep it as it is written, and
/// it is compared so, which makes it the same sandbox wherever the referee is run.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
#[serde(from = "PathBuf", into = "PathBuf")]
pub struct AllowedPath {
    /// As the user gave it.
    pub written: PathBuf,
    /// Where it is, from the working folder.
    pub found: PathBuf,
}

impl PartialEq for AllowedPath {
    fn eq(&self, other: &AllowedPath) -> bool {
        self.written == other.written
    }
}

impl From<PathBuf> for AllowedPath {
    fn from(path: PathBuf) -> AllowedPath {
        AllowedPath { written: path.clone(), found: path }
    }
}

impl From<OsString> for AllowedPath {
    fn from(path: OsString) -> AllowedPath {
        PathBuf::from(path).into()
    }
}

impl From<AllowedPath> for PathBuf {
    fn from(path: AllowedPath) -> PathBuf {
        path.written
    }
}
