//! Named sets of defaults.

use super::BadSetting;

/// Defaults that any flag overrides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Preset {
    pub name: &'static str,
    /// The side of the board; `None` for Nim.
    pub size: Option<u8>,
    pub games: u64,
    pub seats: u8,
    pub blocking: bool,
    pub betting: bool,
}

const fn line(name: &'static str, size: u8, games: u64) -> Preset {
    Preset { name, size: Some(size), games, seats: 2, blocking: false, betting: false }
}

/// Every preset. The first is the default.
pub const PRESETS: [Preset; 10] = [
    line("ttt1", 3, 1),
    line("ttt2", 3, 100),
    line("ttt4x4", 4, 1),
    line("tttNxN", 5, 1),
    Preset { blocking: true, ..line("ttt3", 3, 1) },
    Preset { blocking: true, ..line("ttt3M", 3, 100) },
    Preset { blocking: true, ..line("ttt4", 4, 100) },
    Preset { blocking: true, betting: true, ..line("ttt5", 4, 100) },
    Preset { seats: 3, ..line("ttt7", 5, 100) },
    Preset { size: None, ..line("nim", 0, 2) },
];

impl Preset {
    /// The preset of this name, in any letter case; the default for `None`.
    pub fn find(name: Option<&str>) -> Result<Preset, BadSetting> {
        let Some(name) = name else { return Ok(PRESETS[0]) };
        let found = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let names = PRESETS.map(|preset| preset.name).join(", ");
            BadSetting(format!("{name:?} is not a preset; the presets are {names}"))
        })
    }

    /// The player of a seat that is not named, as `--player` takes it.
    pub fn player(&self, index: usize) -> &'static str {
        match (self.size, index) {
            (Some(_), _) => "alphabeta",
            (None, 0) => "human",
            (None, _) => "s1",
        }
    }
}
