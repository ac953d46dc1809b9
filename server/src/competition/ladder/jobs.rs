//! A ladder's two kinds of job, and opening them for the runner.

use std::fs;
use std::time::Instant;

use anyhow::Context;
use games::core::Setup;
use player_agent::{Kind, PlayerSpec};

use super::conditions::Conditions;
use super::folder::LadderFolder;
use super::matchmaker::Bill;
use super::store::Version;
use super::{PlayerId, VersionId, matches, trial};
use crate::common::keys;
use crate::competition::run::job::Job;
use crate::record::folder_of;
use crate::referee::session::{OnSeatFailure, Session, SessionOptions};
use crate::settings::{LogTarget, TableFlags};

/// What the format remembers of a job until it ends.
pub struct Running {
    pub purpose: Purpose,
    pub bill: Bill,
    pub began: Instant,
}

pub enum Purpose {
    Trial(Version, Box<Kind>),
    /// A match with this `id` in the index. It was started to rate `player`.
    Rating {
        id: u64,
        player: PlayerId,
        seats: Vec<Seated>,
    },
}

/// The player in one seat of a rated match.
pub struct Seated {
    pub id: PlayerId,
    /// `None` for a house player.
    pub version: Option<VersionId>,
    pub spec: PlayerSpec,
}

impl Running {
    pub fn new(purpose: Purpose, bill: Bill) -> Running {
        Running { purpose, bill, began: Instant::now() }
    }

    pub fn is_trial_of(&self, version: VersionId) -> bool {
        matches!(&self.purpose, Purpose::Trial(tried, _) if tried.id == version)
    }

    /// The versions whose programs it runs.
    pub fn versions(&self) -> Vec<VersionId> {
        match &self.purpose {
            Purpose::Trial(version, _) => vec![version.id],
            Purpose::Rating { seats, .. } => seats.iter().filter_map(|seat| seat.version).collect(),
        }
    }

    pub fn match_id(&self) -> Option<u64> {
        if let Purpose::Rating { id, .. } = self.purpose { Some(id) } else { None }
    }
}

impl Purpose {
    /// Opens the job with this `number`, to be played on `core`.
    pub fn open(
        &self,
        folder: &LadderFolder,
        conditions: &Conditions,
        number: u64,
        core: usize,
    ) -> anyhow::Result<Job> {
        let seats = conditions.seats();
        let mut job = match self {
            Purpose::Trial(_, program) => {
                let mut players = vec![PlayerSpec::new(None, Kind::Random); seats];
                players[trial::SEAT.index()] =
                    PlayerSpec::new(Some("your bot".into()), Kind::clone(program));
                let setup = conditions.match_setup(trial::GAMES, keys::new_seed());
                let mut job = open(conditions, setup, players, LogTarget::Nowhere, number, core)?;
                job.views.push(Box::new(trial::Judge::start()));
                job
            }
            Purpose::Rating { id, seats: seated, .. } => {
                let log = folder.path.join(matches::log_name(*id));
                fs::create_dir_all(folder_of(&log))
                    .with_context(|| format!("cannot write {}", log.display()))?;
                let setup = conditions.match_setup(seats as u64, keys::new_seed());
                let players = seated.iter().map(|seat| seat.spec.clone()).collect();
                open(conditions, setup, players, LogTarget::File(log), number, core)?
            }
        };
        job.core = Some(core);
        Ok(job)
    }
}

fn open(
    conditions: &Conditions,
    setup: Setup,
    players: Vec<PlayerSpec>,
    log: LogTarget,
    number: u64,
    core: usize,
) -> anyhow::Result<Job> {
    let flags = TableFlags { concurrency: None, ..conditions.table.clone() };
    let options = SessionOptions {
        on_seat_failure: OnSeatFailure::Forfeit,
        slot: core,
        timed: true,
        ..SessionOptions::default()
    };
    Ok(Job::unscheduled(Session::open(flags.settings(setup, players, log)?, options)?, number))
}
