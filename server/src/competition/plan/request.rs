//! From what a command asks for to a schedule: the defaults, and what its folder has settled.

use std::path::{Path, PathBuf};

use games::{First, WhenBroke};
use player_agent::Kind;

use super::roster::Entrant;
use super::schedule::Schedule;
use super::{Plan, Version, openings};
use crate::competition::stats::sprt::Bounds;
use crate::competition::store::latecomers::Latecomers;
use crate::competition::store::stored::Stored;
use crate::record::DEFAULT_FOLDER;
use crate::settings::{BadSetting, GameFlags, RETRIES, TableFlags};

/// With more seats than this, the games that every order of play would take are too many for a
/// default.
const MAX_SEATS_FOR_ALL_ORDERS: usize = 5;

/// The most games of a test, unless `--games` says otherwise.
const SPRT_GAMES: u64 = 20_000;

/// A tournament as a command or a page describes it.
pub struct Request {
    /// Its `batch` is 0 if none was given, and its seed is random if none was.
    pub plan: Plan,
    has_games: bool,
    seed: Option<String>,
    pub out: Option<PathBuf>,
    /// Whether nothing was said of how games start, in a game that then has openings.
    pub takes_usual_openings: bool,
}

impl Request {
    /// A round robin of `players`, or with `sprt` a test. It has the default batch and folder.
    pub fn new(
        game: &GameFlags,
        table: &TableFlags,
        players: Vec<Entrant>,
        sprt: Option<Bounds>,
    ) -> Result<Request, BadSetting> {
        let (_, preset) = game.preset()?;
        let seats = game.seats.unwrap_or(preset.seats.into());
        let usual = if sprt.is_some() { SPRT_GAMES } else { preset.games.next_multiple_of(seats) };
        let with_games = GameFlags { games: game.games.or(Some(usual)), ..game.clone() };
        let mut setup = with_games.setup(seats as u8)?;
        // Else beating a player until it is broke would earn fewer points than drawing with it.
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
            sprt,
            move_time,
            retries: table.retries.map_or(RETRIES, |retries| retries as u32),
            players,
            entry_order: Vec::new(),
        };
        Ok(Request {
            plan,
            has_games: game.games.is_some(),
            seed: game.seed.clone(),
            out: None,
            takes_usual_openings,
        })
    }

    /// A schedule with the right pairings, before the players' files and the openings are known.
    pub fn draft(&self) -> Result<Schedule, BadSetting> {
        let mut plan = Plan { version: Version::One, ..self.plan.clone() };
        // A latecomer may make up the numbers.
        let stored = self.out.as_ref().and_then(|out| Latecomers::load(out).ok()?);
        stored.unwrap_or_default().join(&mut plan.players);
        Schedule::new(plan)
    }

    /// The batches, and the folder that they go in.
    pub fn schedule(self) -> anyhow::Result<(Schedule, PathBuf)> {
        let out = self.folder()?;
        let stored = Plan::load(&out)?;
        let mut plan = self.plan;
        plan.version = stored.as_ref().map_or(Version::Three, |stored| stored.version);
        if plan.version > Version::One {
            Latecomers::load(&out)?.unwrap_or_default().join(&mut plan.players);
            if !self.has_games && plan.seats() <= MAX_SEATS_FOR_ALL_ORDERS {
                plan.setup.games = plan.setup.games.next_multiple_of(plan.orders_of_play());
            }
            // The default depends on the number of players, which may have changed.
            if let (Some(stored), 0) = (&stored, plan.batch) {
                plan.batch = stored.batch;
            }
            plan.entry_order = entry_order(&plan, stored.as_ref());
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
        Ok((Schedule::new(plan)?, out))
    }

    /// That of `--out`, or else one that is named after the settings, as version 1 named it, so
    /// that the same command still finds such a folder. Call it before the players have `files`.
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        if let Some(out) = &self.out {
            return Ok(out.clone());
        }
        let plan = Schedule::new(Plan { version: Version::One, ..self.plan.clone() })?.plan;
        let named = |purpose: &str| {
            let seed = self.seed.as_deref().unwrap_or("");
            let name = plan.fingerprint(&format!("{purpose}/{seed}"));
            Path::new(DEFAULT_FOLDER).join(format!("tournament-{}", &name.reveal()[..8]))
        };
        let plain = named("folder");
        let began_earlier = Plan::load(&plain)?.is_some_and(|old| old.version < Version::Three);
        Ok(if self.takes_usual_openings && !began_earlier { named("openings") } else { plain })
    }
}

impl Schedule {
    /// The same tournament with one more player, at the end of the roster.
    pub fn with_latecomer(&self, latecomer: Entrant) -> Result<Schedule, BadSetting> {
        let refuse = |problem: &str| Err(BadSetting::new(problem));
        if self.plan.version == Version::One {
            return refuse("the players of a folder from release 0.1.0 cannot change");
        }
        if self.plan.sprt.is_some() {
            return refuse("a test is of two players, and takes no third");
        }
        if let Some(twin) = self.plan.players.iter().find(|one| one.is_named(&latecomer.name)) {
            return refuse(&format!(
                "{} is in the tournament already; use another name",
                twin.name
            ));
        }
        let mut plan = self.plan.clone();
        plan.players.push(latecomer);
        plan.entry_order = entry_order(&plan, Some(&self.plan));
        Schedule::new(plan)
    }

    /// The number here of batch `number` of the schedule `before` a latecomer.
    pub fn renumber(&self, before: &Schedule, number: u64) -> u64 {
        let pairing = self.pairings.partition_point(|one| **one < *before.pairing_of(number));
        pairing as u64 * self.parts.count() + before.part_of(number)
    }
}

/// See [`Plan::entry_order`].
fn entry_order(plan: &Plan, stored: Option<&Plan>) -> Vec<String> {
    let has_odd_game = plan.seats() == 2 && plan.setup.games % 2 == 1;
    if !has_odd_game || plan.gauntlet || plan.setup.first != First::Rotate {
        return Vec::new();
    }
    let mut names = stored.map_or(Vec::new(), |stored| stored.entry_order.clone());
    for player in &plan.players {
        if !names.contains(&player.name) {
            names.push(player.name.clone());
        }
    }
    names
}
