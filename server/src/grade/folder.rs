//! The `--out` folder of a grading: its secret seed, and a gauntlet for each opponent.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use games::core::Rules;
use games::{Seat, Seed};
use player_agent::Kind;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::opponent::Opponent;
use crate::bot::BotError;
use crate::common::keys;
use crate::common::output_files::{FEEDBACK, GAMES, GRADEBOOK};
use crate::common::words::file_word;
use crate::competition::formats::grading;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::store::stored::{self, Readers, Stored};
use crate::settings::{BadSetting, GameFlags, TableFlags};

/// `grading.json`.
#[derive(Serialize, Deserialize)]
pub struct StoredGrading {
    /// It is written with the file's `format`, as every [`Stored`] version is.
    #[serde(skip_serializing)]
    version: u64,
    pub seed: Seed,
}

impl StoredGrading {
    /// Whether it began when games started from the empty board, and native code was accepted.
    pub fn has_old_defaults(&self) -> bool {
        self.version == 1
    }
}

impl Stored for StoredGrading {
    const FILE: &str = "grading.json";
    const FORMAT: &str = "referee-grading";
    const VERSION: u64 = 2;
    const READERS: Readers = Readers::Owner;

    fn version(&self) -> u64 {
        self.version
    }
}

/// Makes the folder `out`. Its seed is the one that is `given`, or the one that it has.
pub fn claim(out: &Path, given: Option<&str>) -> anyhow::Result<StoredGrading> {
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
    let version = StoredGrading::load(out)?.map_or(StoredGrading::VERSION, |stored| stored.version);
    let grading = StoredGrading { version, seed: given.map_or_else(keys::new_seed, Seed::new) };
    match given {
        Some(_) => grading.save(out)?,
        // Of two shards that start together, the first decides.
        None => stored::create(&file, &grading.to_text())?,
    }
    StoredGrading::load(out)?.ok_or_else(|| anyhow!("{} is gone", file.display()))
}

/// The gauntlet of `opponent`, with no student in it yet.
pub struct Gauntlet {
    request: Request,
    /// Everything outside the plan that can decide a game.
    conditions: Vec<serde_json::Value>,
}

impl Gauntlet {
    /// The opponent, which must be built, takes every seat but the student's.
    pub fn new(
        game: &GameFlags,
        table: &TableFlags,
        opponent: &Opponent,
    ) -> Result<Gauntlet, BadSetting> {
        let games = opponent.games.or(game.games).or(Some(grading::GAMES));
        let game = GameFlags { games, ..game.clone() };
        let mut request = Request::new(&game, table, Vec::new())?;
        let (plan, kind) = (&mut request.plan, &opponent.player.kind);
        kind.check_seat(&plan.setup, Seat::FIRST)
            .map_err(|unfit| BadSetting(format!("{}: choose another opponent", unfit.cause)))?;
        (plan.gauntlet, plan.graded, plan.batch) = (true, true, grading::BATCH);
        let entrant = Entrant::new(opponent.name(), kind.as_given());
        plan.players = vec![entrant; plan.seats() - 1];
        let sandbox = table.sandbox.resolve().map_err(BadSetting::new)?;
        let join_time = table.join_time.map(|time| time.as_secs_f64());
        let code = kind.origin().and_then(|origin| origin.digest.as_ref());
        let mut conditions = vec![json!(sandbox), json!(join_time), json!(code)];
        request.takes_usual_openings &= !matches!(kind, Kind::Prolog { .. });
        conditions.extend(request.takes_usual_openings.then(|| json!("the usual openings")));
        Ok(Gauntlet { request, conditions })
    }

    pub fn rules(&self) -> &Rules {
        &self.request.plan.setup.rules
    }

    /// Refuses a student's program whose `bot.toml` names a protocol that cannot play these games.
    pub fn admits(&self, kind: &Kind) -> Result<(), BotError> {
        let setup = &self.request.plan.setup;
        let last = Seat::new(setup.rules.seats).unwrap_or(Seat::FIRST);
        if self.request.takes_usual_openings && matches!(kind, Kind::Prolog { .. }) {
            return Err(BotError::Unfit("a prolog: client cannot start from an opening".into()));
        }
        kind.check_seat(setup, last).map_err(|unfit| BotError::Unfit(unfit.cause))
    }

    /// The batches with these `students`, and their folder in `out`.
    ///
    /// The folder is named after all that decides a game. If any of that changes, everyone plays
    /// again, and no two students are ever marked under different conditions.
    pub fn request(self, students: &[Entrant], out: &Path) -> (Request, PathBuf) {
        let Gauntlet { mut request, conditions } = self;
        let plan = &mut request.plan;
        let hash =
            plan.setup.seed.derive(format_args!("{}/{}", plan.as_value(), json!(conditions)));
        let name = format!("{}.{}", file_word(&plan.players[0].name), &hash.reveal()[..8]);
        plan.players.extend_from_slice(students);
        (request, out.join(GAMES).join(name))
    }
}
