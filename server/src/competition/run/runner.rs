//! The loop that gives batches to tables until nothing more can be played.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use tokio::task::{self, JoinSet};

use super::batch::{self, LastWords, Opened, Played};
use super::health::{Exclusion, Health};
use super::lobby::Lobby;
use super::progress::Progress;
use super::queue::Queue;
use super::settings::{RunSettings, Tables};
use super::steering::{self, Steering};
use crate::competition::stats::results::Results;
use crate::competition::store::folder::Folder;
use crate::competition::store::logs::read_batch;
use crate::competition::store::output;
use crate::process::signals;
use crate::referee::control::{Control, Stop};
use crate::referee::failure::SeatFailure;
use crate::referee::session::{OnSeatFailure, SessionOptions};

/// How often the loop looks at the clock when nothing happens.
const TICK: Duration = Duration::from_millis(200);

/// How many batches a test may finish ahead of the one that it waits for.
const MAX_AHEAD: usize = 256;

/// A batch that is being played.
pub(super) struct RunningBatch {
    pub control: Control,
    task: task::Id,
    /// Whether a latecomer has come since it began, so that its score is of an older schedule.
    pub is_renumbered: bool,
    /// The number of its core; `None` if it launches nothing, and so needs none.
    slot: Option<usize>,
}

pub struct Runner {
    pub results: Results,
    pub lobby: Lobby,
    pub folder: Folder,
    pub run_settings: RunSettings,
    pub progress: Arc<dyn Progress>,
    /// Present if it has pages.
    pub(super) steering: Option<Steering>,
    pub(super) health: Health,
    pub(super) running: BTreeMap<u64, RunningBatch>,
    tasks: JoinSet<Played>,
    /// How long a remote player is waited for.
    pub(super) patience: Option<Duration>,
    pub(super) most_tables: Tables,
    /// For each player, how many tables it is at.
    pub(super) seated: Vec<usize>,
    /// Whether a remote player has finished a game in this run.
    pub(super) has_remote_played: bool,
    /// Whether a batch was being played when the run ended.
    pub has_stopped_a_table: bool,
}

impl Runner {
    pub fn new(
        (folder, results): (Folder, Results),
        lobby: Lobby,
        run_settings: RunSettings,
        most_tables: Tables,
        progress: Arc<dyn Progress>,
    ) -> Runner {
        let flags = &run_settings.flags;
        Runner {
            health: Health::new(run_settings.players.len()),
            progress,
            patience: Some(flags.join_time.unwrap_or(crate::settings::JOIN_TIME))
                .filter(|limit| !limit.is_zero()),
            most_tables,
            seated: vec![0; run_settings.players.len()],
            running: BTreeMap::new(),
            tasks: JoinSet::new(),
            steering: None,
            has_remote_played: false,
            has_stopped_a_table: false,
            results,
            lobby,
            folder,
            run_settings,
        }
    }

    /// Plays until nothing can be, or Ctrl-C. `observe` is called after every change. When this
    /// returns, even with an error, every log is closed and every launched player is gone.
    pub async fn run(&mut self, mut observe: impl FnMut(&Runner)) -> anyhow::Result<()> {
        let mut outcome = self.play(&mut observe).await;
        self.has_stopped_a_table = !self.running.is_empty();
        self.stop_tables(match self.is_closed() {
            true => Stop::Asked("the tournament was closed from its page".into()),
            false => Stop::Interrupted,
        });
        while let Some(ended) = self.tasks.join_next_with_id().await {
            // The first error stands, and the other batches are still counted.
            if let Err(error) = self.count_batch(ended?) {
                outcome = outcome.and(Err(error));
            }
        }
        self.progress.finish();
        outcome
    }

    async fn play(&mut self, observe: &mut impl FnMut(&Runner)) -> anyhow::Result<()> {
        let (mut queue, changed) = (self.new_queue(), Arc::clone(&self.lobby.changed));
        if !self.is_in_lobby() {
            self.lobby.expect_everyone();
        }
        while !signals::interrupted() && !self.is_closed() {
            for name in self.lobby.note_arrivals() {
                self.progress.say(format!("{name} is connected"));
            }
            self.take_back_restarted_players();
            self.note_departures()?;
            if self.results.is_test_over() {
                self.stop_tables(Stop::Asked("the test is over".into()));
            } else if !self.is_in_lobby() {
                self.fill_tables(&mut queue)?;
            }
            if self.is_done(&queue) {
                break;
            }
            observe(self);
            tokio::select! {
                Some(ended) = self.tasks.join_next_with_id() => {
                    if let Some(unfinished) = self.count_batch(ended?)? {
                        queue.put_back(unfinished);
                    }
                }
                Some(order) = steering::next_order(&mut self.steering) => {
                    self.obey(order, &mut queue).await;
                }
                () = changed.notified() => {}
                () = tokio::time::sleep(TICK) => {}
            }
        }
        Ok(())
    }

    pub(super) fn new_queue(&self) -> Queue {
        Queue::new(&self.results, |number| self.running.contains_key(&number))
    }

    fn stop_tables(&self, why: Stop) {
        for batch in self.running.values() {
            batch.control.stop(why.clone());
        }
    }

    /// Whether this run has nothing more to wait for.
    fn is_done(&self, queue: &Queue) -> bool {
        let is_awaited =
            !self.results.is_test_over() && queue.has_waiting(|at| self.is_expected(at));
        self.running.is_empty() && !is_awaited && !self.is_in_lobby() && !self.stays()
    }

    /// The players of each batch that is being played.
    pub fn tables(&self) -> impl Iterator<Item = &[usize]> {
        self.running.keys().map(|&number| self.results.schedule.pairing_of(number))
    }

    /// Starts batches while there is room.
    fn fill_tables(&mut self, queue: &mut Queue) -> anyhow::Result<()> {
        queue.wake(|player| self.is_free(player));
        while self.running.len() < self.most_tables.all
            && (self.running.is_empty() || self.results.waiting() < MAX_AHEAD)
            && !self.results.is_test_over()
        {
            let is_unused = |&slot: &usize| self.running.values().all(|t| t.slot != Some(slot));
            let slot = (0..self.most_tables.launching).find(is_unused);
            let Some(number) = queue.take(slot.is_some(), |players| self.prospect(players)) else {
                break;
            };
            let schedule = &self.results.schedule;
            let launches = schedule.plan.launches(schedule.pairing_of(number));
            self.start(number, slot.filter(|_| launches))?;
        }
        Ok(())
    }

    fn start(&mut self, number: u64, slot: Option<usize>) -> anyhow::Result<()> {
        let schedule = Arc::clone(&self.results.schedule);
        let batch = schedule.batch(number);
        let mut options = SessionOptions {
            on_seat_failure: OnSeatFailure::Forfeit,
            timed: true,
            withholds_seed: schedule.plan.graded,
            ..SessionOptions::default()
        };
        options.slot = slot.unwrap_or(self.running.len());
        for (seat, &player) in Seat::all(Seat::MAX).zip(&batch.players) {
            let exclusion = match self.run_settings.build_error(player) {
                Some(error) => Some(Exclusion::Unbuilt(error.clone())),
                None => self.health.reason_to_exclude(player, &batch.players),
            };
            match (&mut self.lobby.remotes[player], exclusion) {
                (Some(remote), _) => options.ports.push((seat, remote.go_to_table())),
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
                let control = table.session().control();
                let page = self.steering.as_ref().map(|steering| (steering.view)(table.session()));
                let task = self.tasks.spawn(table.play(page)).id();
                self.running
                    .insert(number, RunningBatch { control, task, slot, is_renumbered: false });
                for &player in &batch.players {
                    self.seated[player] += 1;
                }
            }
        }
        Ok(())
    }

    /// Counts a batch that has left its table. Gives its number back if it is not finished.
    fn count_batch(&mut self, (task, played): (task::Id, Played)) -> anyhow::Result<Option<u64>> {
        let Played { mut score, new_games, failure, no_shows, never_came, last_words } = played;
        let at_table = self.running.iter().find(|(_, batch)| batch.task == task);
        let number = *at_table.expect("each task is a running batch").0;
        if self.running.remove(&number).is_some_and(|batch| batch.is_renumbered) {
            score = read_batch(&self.folder.path, &self.results.schedule, number)?;
        }
        for (seat, LastWords { what, printed }) in last_words {
            let path = output::path(&self.folder.path, &self.results.schedule, number, seat);
            if let Err(error) = output::write(&path, &what, &printed) {
                self.progress.say(format!("warning: {error:#}"));
            }
        }
        for &player in &new_games.batch.players {
            self.seated[player] -= 1;
            if let Some(remote) = &mut self.lobby.remotes[player] {
                remote.released(!no_shows.contains(&player));
                self.has_remote_played |= new_games.games > 0;
            }
        }
        self.health.note(&new_games, never_came);
        let is_finished = score.as_ref().is_some_and(|score| score.is_finished);
        if let Some(score) = score {
            self.results.add(score);
            self.progress.advance(&self.results);
        }
        failure.map_or(Ok((!is_finished).then_some(number)), |failure| Err(failure.into()))
    }
}
