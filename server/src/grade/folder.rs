//! The `--out` folder of a grading, and its secret seed.

use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use games::Seed;
use serde::{Deserialize, Serialize};

use crate::common::keys;
use crate::common::output_files::{FEEDBACK, GRADEBOOK};
use crate::competition::store::stored::{self, Readers, Stored};
use crate::settings::BadSetting;

/// `grading.json`.
#[derive(Serialize, Deserialize)]
pub struct StoredGrading {
    /// It is written with the file's `format`, as every [`Stored`] version is.
    #[serde(skip_serializing)]
    version: u64,
    pub seed: Seed,
    /// Whether a class is graded here, and not one submission.
    #[serde(default)]
    class: bool,
}

impl StoredGrading {
    /// Whether it began when games started from the empty board, and native code was accepted.
    pub fn has_old_defaults(&self) -> bool {
        self.version == 1
    }

    /// Whether it began when every student played the same number of games.
    pub fn has_fixed_counts(&self) -> bool {
        self.version < 3
    }
}

impl Stored for StoredGrading {
    const FILE: &str = "grading.json";
    const FORMAT: &str = "referee-grading";
    const VERSION: u64 = 3;
    const READERS: Readers = Readers::Owner;

    fn version(&self) -> u64 {
        self.version
    }
}

/// Makes the folder `out` for a `class`, or for one submission. Its seed is the one that is `given`, or the one that it has.
pub fn claim(out: &Path, given: Option<&str>, class: bool) -> anyhow::Result<StoredGrading> {
    let (file, name) = (out.join(StoredGrading::FILE), out.display());
    let results = [GRADEBOOK, FEEDBACK];
    if let Some(foreign) = results.iter().find(|one| out.join(one).exists() && !file.exists()) {
        bail!(BadSetting(format!(
            "{name} holds {foreign} but no {}, and is not overwritten: choose another --out",
            StoredGrading::FILE
        )));
    }
    fs::create_dir_all(out)
        .with_context(|| format!("cannot make the folder {name}; choose another --out"))?;
    let earlier = StoredGrading::load(out)?;
    if !class && earlier.as_ref().is_some_and(|earlier| earlier.class) {
        bail!(BadSetting(format!(
            "{name} holds the grades of a class, which one submission would replace: choose another --out"
        )));
    }
    let (version, seed) = match earlier {
        Some(StoredGrading { version, seed, .. }) => (version, Some(seed)),
        None => (StoredGrading::VERSION, None),
    };
    match given.map(Seed::new).or(seed) {
        Some(seed) => StoredGrading { version, seed, class }.save(out)?,
        // Of two shards that start together, the first decides.
        None => {
            let grading = StoredGrading { version, seed: keys::new_seed(), class };
            stored::create(&file, &grading.to_text())?;
        }
    }
    StoredGrading::load(out)?.ok_or_else(|| anyhow!("{} is gone", file.display()))
}
