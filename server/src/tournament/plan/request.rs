//! From what a command asks for to a schedule: the defaults, and what its folder has settled.

use std::path::{Path, PathBuf};

use games::First;

use super::schedule::Schedule;
use super::{Plan, Version};
use crate::record::DEFAULT_FOLDER;
use crate::tournament::store::stored::Stored;

/// With more seats than this, the games that every order of play would take are too many for a
/// default.
const MAX_SEATS_FOR_ALL_ORDERS: usize = 5;

/// A tournament as a command describes it.
pub struct Request {
    /// Its `batch` is 0 if none was given, and its seed is random if none was.
    pub plan: Plan,
    pub has_games: bool,
    pub seed: Option<String>,
    pub out: Option<PathBuf>,
}

impl Request {
    /// The batches, and the folder that they go in.
    pub fn schedule(self) -> anyhow::Result<(Schedule, PathBuf)> {
        let out = self.out.clone().map_or_else(|| self.usual_folder(), Ok)?;
        let stored = Plan::load(&out)?;
        let mut plan = self.plan;
        plan.version = stored.as_ref().map_or(Version::Two, |stored| stored.version);
        if plan.version == Version::Two {
            if !self.has_games && plan.seats() <= MAX_SEATS_FOR_ALL_ORDERS {
                plan.setup.games = plan.setup.games.next_multiple_of(plan.orders_of_play());
            }
            // The default depends on the number of players, which may have changed.
            if let (Some(stored), 0) = (&stored, plan.batch) {
                plan.batch = stored.batch;
            }
            plan.entry_order = entry_order(&plan, stored.as_ref());
        }
        let mut schedule = Schedule::new(plan)?;
        let plan = &mut schedule.plan;
        match stored.filter(|_| plan.version == Version::Two || plan.has_remote()) {
            _ if self.seed.is_some() => {}
            Some(stored) => plan.setup.seed = stored.setup.seed,
            // A remote player cannot read the folder, so a random seed is a real secret from it.
            None if plan.has_remote() => {}
            None => plan.setup.seed = plan.usual_seed(),
        }
        Ok((schedule, out))
    }

    /// It is named as version 1 named it, so that the same command still finds such a folder.
    fn usual_folder(&self) -> anyhow::Result<PathBuf> {
        let plan = Schedule::new(Plan { version: Version::One, ..self.plan.clone() })?.plan;
        let name = plan.fingerprint(&format!("folder/{}", self.seed.as_deref().unwrap_or("")));
        Ok(Path::new(DEFAULT_FOLDER).join(format!("tournament-{}", &name.reveal()[..8])))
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
