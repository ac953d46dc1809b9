//! Games from a rules file, and from OpenSpiel.

mod competitions;
mod faults;
mod logs;
pub(crate) mod openspiel;
mod playing;

use crate::support::{Folder, root};

const RANDOM: &str = "--player random --player random";

/// A folder with the example games and the tests' own rules files in it.
fn folder_with_games() -> Folder {
    let folder = Folder::new();
    for (place, names) in [
        ("examples/games", &["hex.py", "ataxx.py", "kalah.py", "pig.py"][..]),
        ("server/tests/programs", &["race.py", "loaded_die.py"]),
    ] {
        for name in names {
            folder.write(name, std::fs::read(root().join(place).join(name)).unwrap());
        }
    }
    folder
}
