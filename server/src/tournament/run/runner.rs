//! The loop that gives batches to tables until nothing more can be played.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use player_agent::{Kind, PlayerSpec};
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::batch::{self, Opened, Played};
use super::health::Health;
use super::lobby::{Lobby, RemotePlayer};
use super::progress::Progress;
use super::queue::{Prospect, Queue};
use crate::process::signals;
use crate::referee::control::{Control, Stop};
use crate::referee::failure::SeatFailure;
use crate::referee::session::{OnSeatFailure, SessionOptions};
use crate::settings::{BadSetting, LogTarget, Settings, TableFlags};
use crate::tournament::plan::schedule::{Batch, Schedule};
use crate::tournament::stats::results::Results;

/// How often the loop looks at the clock when nothing happens.
const TICK: Duration = Duration::from_millis(200);

/// How many batches a test may finish ahead of the one that it waits for.
const MAX_AHEAD: usize = 256;

/// How each batch is to be run.
pub struct RunSettings {
    pub folder: PathBuf,
    pub flags: TableFlags,
    /// Each player of the roster, with its name.
    pub players: Vec<PlayerSpec>,
}

impl RunSettings {
    /// The match that `batch` is, or why its players cannot play it.
    pub fn settings(&self, schedule: &Schedule, batch: &Batch) -> Result<Settings, BadSetting> {
        let players = batch.players.iter().map(|&player| self.players[player].clone());
        let log = LogTarget::File(self.folder.join(schedule.log_name(batch.number)));
        // Remote players bring their own ports. With `bind`, launched ones would need keys too.
        let flags =
            TableFlags { concurrency: None, port: Some(0), bind: None, ..self.flags.clone() };
        flags.settings(batch.setup.clone(), players.collect(), log)
    }
}

/// A batch that is being played.
struct RunningBatch {
    control: Control,
    /// The number of its core; `None` if it launches nothing, and so needs none.
    slot: Option<usize>,
}

pub struct Runner {
    pub results: Results,
    pub lobby: Lobby,
    /// Told when the teacher starts the round. `None` once play has begun.
    pub starter: Option<Arc<Notify>>,
    run_settings: RunSettings,
    health: Health,
    progress: Arc<dyn Progress>,
    running: BTreeMap<u64, RunningBatch>,
    tasks: JoinSet<(u64, anyhow::Result<Played>)>,
    /// How long a remote player is waited for.
    patience: Option<Duration>,
    cores: usize,
}

impl Runner {
    pub fn new(
        results: Results,
        lobby: Lobby,
        run_settings: RunSettings,
        progress: Arc<dyn Progress>,
    ) -> Runner {
        let flags = &run_settings.flags;
        Runner {
            health: Health::new(run_settings.players.len()),
            progress,
            patience: Some(flags.join_time.unwrap_or(crate::settings::JOIN_TIME))
                .filter(|limit| !limit.is_zero()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            running: BTreeMap::new(),
            tasks: JoinSet::new(),
            starter: None,
            results,
            lobby,
            run_settings,
        }
    }

    /// Plays until nothing can be, or Ctrl-C. `observe` is called after every change. When this
    /// returns, even with an error, every log is closed and every launched player is gone.
    pub async fn run(&mut self, mut observe: impl FnMut(&Runner)) -> anyhow::Result<()> {
        let mut outcome = self.play(&mut observe).await;
        let why = match self.results.verdict {
            Some(_) => Stop::Asked("the test reached its verdict".into()),
            None => Stop::Interrupted,
        };
        for batch in self.running.values() {
            batch.control.stop(why.clone());
        }
        while let Some(ended) = self.tasks.join_next().await {
            // The first error stands, and the other batches are still counted.
            if let Err(error) = self.count_batch(ended?) {
                outcome = outcome.and(Err(error));
            }
        }
        self.progress.finish();
        outcome
    }

    async fn play(&mut self, observe: &mut impl FnMut(&Runner)) -> anyhow::Result<()> {
        let (mut queue, changed) = (Queue::new(&self.results), Arc::clone(&self.lobby.changed));
        if self.starter.is_none() {
            self.lobby.expect_everyone();
        }
        while self.results.verdict.is_none() && !signals::interrupted() {
            for name in self.lobby.note_arrivals() {
                self.progress.say(format!("{name} is connected"));
            }
            if self.starter.is_none() {
                self.fill_tables(&mut queue)?;
                if self.running.is_empty() && !queue.heads().any(|next| self.is_worth_a_wait(next))
                {
                    break;
                }
            }
            observe(self);
            let starter = self.starter.clone().unwrap_or_default();
            tokio::select! {
                Some(ended) = self.tasks.join_next() => {
                    if let Some(unfinished) = self.count_batch(ended?)? {
                        queue.put_back(unfinished);
                    }
                }
                () = starter.notified() => self.starter = None,
                () = changed.notified() => {}
                () = tokio::time::sleep(TICK) => {}
            }
        }
        Ok(())
    }

    /// The players of each batch that is being played.
    pub fn tables(&self) -> impl Iterator<Item = &[usize]> {
        self.running.keys().map(|&number| self.results.schedule.pairing_of(number))
    }

    /// Whether a remote player hangs so that it is offered no more games in this run. They are
    /// left unplayed rather than forfeited, since its author is in the room and can fix it.
    pub fn is_set_aside(&self, player: usize) -> bool {
        self.lobby.remotes[player].is_some() && self.health.reason_to_exclude(player, &[]).is_some()
    }

    /// Whether a remote player has stayed away for the join time.
    pub fn is_absent(&self, remote: &RemotePlayer) -> bool {
        !remote.is_waiting() && !remote.is_expected(self.patience)
    }

    fn remotes_of(&self, number: u64) -> impl Iterator<Item = (usize, &RemotePlayer)> {
        let players = self.results.schedule.pairing_of(number).iter();
        players.filter_map(|&player| Some((player, self.lobby.remotes[player].as_ref()?)))
    }

    fn launches(&self, number: u64) -> bool {
        self.remotes_of(number).count() < self.results.schedule.plan.seats()
    }

    fn is_worth_a_wait(&self, number: u64) -> bool {
        self.remotes_of(number)
            .all(|(at, remote)| !self.is_set_aside(at) && !self.is_absent(remote))
    }

    /// Whether two players cannot be at tables at the same time.
    fn clash(&self, one: usize, other: usize) -> bool {
        match [one, other].map(|player| &self.run_settings.players[player].kind) {
            [Kind::Remote, _] => one == other,
            [Kind::Prolog { port, .. }, Kind::Prolog { port: same, .. }] => {
                *port != 0 && port == same
            }
            _ => false,
        }
    }

    fn prospect(&self, number: u64, has_core: bool) -> Prospect {
        let players = self.results.schedule.pairing_of(number);
        let is_away =
            |(at, remote): (usize, &RemotePlayer)| !remote.is_waiting() || self.is_set_aside(at);
        let is_busy = |&at: &usize| self.tables().flatten().any(|&other| self.clash(at, other));
        // A program that might hang gets one table, not all of them.
        let is_unproven = |at: usize| {
            self.run_settings.players[at].kind.is_outside()
                && self.health.is_untried(at)
                && self.tables().any(|table| table.contains(&at))
        };
        if (!has_core && self.launches(number))
            || self.remotes_of(number).any(is_away)
            || players.iter().any(is_busy)
        {
            Prospect::Wait
        } else if players.iter().any(|&at| self.health.is_slow(at) || is_unproven(at)) {
            Prospect::PlayLast
        } else {
            Prospect::Play
        }
    }

    /// Starts batches while there is room. By default there is a table for each core, and for
    /// any number of remote players who meet each other.
    fn fill_tables(&mut self, queue: &mut Queue) -> anyhow::Result<()> {
        let asked = self.run_settings.flags.concurrency.map(|tables| tables as usize);
        let limit = asked.or((!self.results.schedule.plan.has_remote()).then_some(self.cores));
        while limit.is_none_or(|limit| self.running.len() < limit)
            && (self.running.is_empty() || self.results.waiting() < MAX_AHEAD)
            && self.results.verdict.is_none()
        {
            let is_free = |&slot: &usize| self.running.values().all(|t| t.slot != Some(slot));
            let slot = (0..asked.unwrap_or(self.cores)).find(is_free);
            let Some(number) = queue.take(|next| self.prospect(next, slot.is_some())) else {
                break;
            };
            self.start(number, slot.filter(|_| self.launches(number)))?;
        }
        Ok(())
    }

    fn start(&mut self, number: u64, slot: Option<usize>) -> anyhow::Result<()> {
        let schedule = Arc::clone(&self.results.schedule);
        let batch = schedule.batch(number);
        let mut options = SessionOptions {
            on_seat_failure: OnSeatFailure::Forfeit,
            timed: true,
            ..SessionOptions::default()
        };
        options.slot = slot.unwrap_or(self.running.len());
        for (seat, &player) in Seat::all(Seat::MAX).zip(&batch.players) {
            match (
                &self.lobby.remotes[player],
                self.health.reason_to_exclude(player, &batch.players),
            ) {
                (Some(remote), _) => options.ports.push((seat, remote.port.lend())),
                (None, Some(why)) => {
                    options.given_up.push((seat, SeatFailure::Excluded(why.to_string())))
                }
                (None, None) => {}
            }
        }
        let log = self.run_settings.folder.join(schedule.log_name(number));
        let settings = self.run_settings.settings(&schedule, &batch)?;
        match batch::open(&schedule, number, &log, settings, options, self.progress.clone())? {
            Opened::Finished(score) => self.results.add(*score),
            Opened::Ready(table) => {
                self.running.insert(number, RunningBatch { control: table.control(), slot });
                self.tasks.spawn(async move { (number, table.play().await) });
            }
        }
        Ok(())
    }

    /// Counts a batch that has left its table. Gives its number back if it is not finished.
    fn count_batch(&mut self, ended: (u64, anyhow::Result<Played>)) -> anyhow::Result<Option<u64>> {
        let (number, played) = ended;
        self.running.remove(&number);
        let Played { score, no_shows, never_came } = played?;
        for &player in self.results.schedule.pairing_of(number) {
            if let Some(remote) = &mut self.lobby.remotes[player] {
                remote.released(!no_shows.contains(&player));
            }
        }
        let Some(score) = score else { return Ok(Some(number)) };
        self.health.note(&score, never_came);
        self.results.add(score);
        self.progress.advance(&self.results);
        Ok(None)
    }
}
