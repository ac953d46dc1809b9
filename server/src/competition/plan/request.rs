//! From what a command asks for to a schedule: the defaults, and what its folder has stored.

use std::path::{Path, PathBuf};

use games::WhenBroke;
use player_agent::Kind;

use super::roster::Entrant;
use super::schedule::Schedule;
use super::shard::Shard;
use super::{Plan, Version, openings};
use crate::competition::store::latecomers::Latecomers;
use crate::competition::store::stored::Stored;
use crate::record::DEFAULT_FOLDER;
use crate::settings::{BadSetting, GameFlags, RETRIES, TableFlags};

/// With more seats than this, the games that every order of play would take are too many for a
/// default.
const MAX_SEATS_FOR_ALL_ORDERS: usize = 5;

/// A tournament as a command or a page describes it.
pub struct Request {
    /// Its `batch` is 0 if none was given, and its seed is random if none was.
    pub plan: Plan,
    has_games: bool,
    /// The value of `--seed`.
    pub seed: Option<String>,
    pub shard: Shard,
    /// Whether it gets the game's default openings, since no flag says how games start.
    pub takes_usual_openings: bool,
}

impl Request {
    /// A whole round robin of `players`, with the default batch.
    pub fn new(
        game: &GameFlags,
        table: &TableFlags,
        players: Vec<Entrant>,
    ) -> Result<Request, BadSetting> {
        let (_, preset) = game.preset()?;
        let seats = game.seat_count()?;
        let usual = preset.games.next_multiple_of(seats);
        let with_games = GameFlags { games: game.games.or(Some(usual)), ..game.clone() };
        let mut setup = with_games.setup(seats as u8)?;
        // Otherwise beating a player until it is broke would earn fewer points than drawing with
        // it.
        if let Some(stakes) = &mut setup.rules.betting {
            stakes.when_broke = game.when_broke.unwrap_or(WhenBroke::Credit);
        }
        let move_time = table.settle_clocks(&mut setup).as_secs_f64();
        // A classic Prolog client must see every move from the first.
        let is_prolog =
            |one: &Entrant| one.spec().is_ok_and(|spec| matches!(spec.kind, Kind::Prolog { .. }));
        let takes_usual_openings = game.openings.is_none()
            && game.book.is_none()
            && openings::are_usual(preset, &setup)
            && !players.iter().any(is_prolog);
        let plan = Plan {
            version: Version::Three,
            setup,
            batch: 0,
            gauntlet: false,
            graded: false,
            sprt: None,
            targets: Vec::new(),
            move_time,
            retries: table.retries.map_or(RETRIES, |retries| retries as u32),
            players,
            entry_order: Vec::new(),
        };
        Ok(Request {
            plan,
            has_games: game.games.is_some(),
            seed: game.seed.clone(),
            shard: Shard::WHOLE,
            takes_usual_openings,
        })
    }

    /// A schedule with the right pairings, before the players' files and the openings are known.
    pub fn draft(&self, out: &Path) -> Result<Schedule, BadSetting> {
        let mut plan = Plan { version: Version::One, ..self.plan.clone() };
        if let Ok(Some(stored)) = Plan::load(out) {
            plan.keep_cut_names(&stored);
        }
        // There may be enough players only with the latecomers.
        Latecomers::load(out).ok().flatten().unwrap_or_default().apply_to(&mut plan.players);
        Schedule::new(plan)
    }

    /// Calls the players what the folder `out` does; see [`Plan::keep_cut_names`].
    pub fn keep_cut_names(&mut self, out: &Path) -> anyhow::Result<Vec<(String, String)>> {
        Ok(Plan::load(out)?.map_or(Vec::new(), |stored| self.plan.keep_cut_names(&stored)))
    }

    /// The batches that go in the folder `out`.
    pub fn schedule(self, out: &Path) -> anyhow::Result<Schedule> {
        let stored = Plan::load(out)?;
        let mut plan = self.plan;
        plan.use_current_built_ins();
        plan.version = stored.as_ref().map_or(plan.version, |stored| stored.version);
        if plan.version > Version::One {
            Latecomers::load(out)?.unwrap_or_default().apply_to(&mut plan.players);
            if !self.has_games && plan.seats() <= MAX_SEATS_FOR_ALL_ORDERS {
                plan.setup.games = plan.setup.games.next_multiple_of(plan.orders_of_play());
            }
            // The default depends on the number of players, which may have changed.
            if let (Some(stored), 0) = (&stored, plan.batch) {
                plan.batch = stored.batch;
            }
            plan.extend_entry_order(stored.as_ref().map_or(&[], |stored| &stored.entry_order));
        }
        if let (Some(stored), None) = (&stored, &self.seed) {
            plan.setup.seed = stored.setup.seed.clone();
        }
        match stored.filter(|stored| stored.setup.rules == plan.setup.rules) {
            _ if !self.takes_usual_openings => {}
            Some(Plan { setup, .. }) => {
                (plan.setup.book, plan.setup.openings) = (setup.book, setup.openings);
            }
            None => openings::add(&mut plan.setup)?,
        }
        Ok(Schedule::new(plan)?)
    }

    /// The folder without `--out`, which is named after the settings. The name is made as in
    /// version 1, so that the same command still finds an old folder.
    pub fn default_folder(&self) -> anyhow::Result<PathBuf> {
        let plan = Schedule::new(Plan { version: Version::One, ..self.plan.clone() })?.plan;
        let plan = plan.with_cut_names();
        let named = |purpose: &str| {
            let seed = self.seed.as_deref().unwrap_or("");
            let name = plan.fingerprint(&format!("{purpose}/{seed}"));
            Path::new(DEFAULT_FOLDER).join(format!("tournament-{}", &name.reveal()[..8]))
        };
        let plain = named("folder");
        let is_old_folder = Plan::load(&plain)?.is_some_and(|old| old.version < Version::Three);
        Ok(if self.takes_usual_openings && !is_old_folder { named("openings") } else { plain })
    }
}
