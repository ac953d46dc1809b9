//! Recognising the files that get given, by mistake, where a settings file goes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of a file is looked at.
const START_BYTES: u64 = 4096;

/// A file that does not hold settings. Each variant holds its path, as a shell takes it.
#[derive(Debug, thiserror::Error)]
pub enum OtherFile {
    #[error("{0} is a match log, not a settings file: use `referee replay {0}`, or `resume`")]
    Log(String),
    #[error("{0} is a roster, not a settings file: use `referee tournament --roster {0}`")]
    Roster(String),
    #[error("{0} is not a TOML file of settings; if it is a player, give it as --player {0}")]
    Unknown(String),
}

impl OtherFile {
    /// What a file that is not valid TOML seems to be. `None` for settings with a mistake in them.
    pub fn recognise(path: &Path) -> Option<OtherFile> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        let start = String::from_utf8_lossy(&start);
        let shown = shlex::try_quote(&path.to_string_lossy()).ok()?.into_owned();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if start.lines().next()?.contains(crate::record::FORMAT) && start.contains('{') {
            return Some(OtherFile::Log(shown));
        }
        match extension.as_str() {
            "csv" | "tsv" | "xlsx" => Some(OtherFile::Roster(shown)),
            _ if start.lines().any(has_roster_headings) => Some(OtherFile::Roster(shown)),
            _ if start.starts_with("#!") => Some(OtherFile::Unknown(shown)),
            "" if start.contains('\0') => Some(OtherFile::Unknown(shown)),
            "" | "toml" | "txt" | "cfg" | "conf" | "ini" => None,
            _ => Some(OtherFile::Unknown(shown)),
        }
    }
}

fn has_roster_headings(line: &str) -> bool {
    let cells = line.split([',', ';', '\t', '|']);
    let cells: Vec<_> = cells.map(|cell| cell.trim_matches([' ', '"', '\u{feff}'])).collect();
    ["name", "player"].iter().all(|word| cells.iter().any(|cell| cell.eq_ignore_ascii_case(word)))
}
