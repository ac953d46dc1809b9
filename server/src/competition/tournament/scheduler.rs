//! The format that plays the batches of a schedule, and keeps their logs in a folder.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use games::Seat;
use protocol::text::printable;
use tokio::sync::Notify;

use super::availability::{Availability, Supervision};
use super::batch::{self, Opened};
use super::health::Exclusion;
use super::lobby::Lobby;
use super::prepare::Prepared;
use super::queue::{Queue, Readiness};
use super::settings::{RunSettings, TableLimits};
use crate::common::words::count;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::{Schedule, close_gap};
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::run::job::{FailureOutput, Played};
use crate::competition::run::order::{Order, removal};
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::{Table, Tables};
use crate::competition::stats::results::Results;
use crate::competition::store::folder::Folder;
use crate::competition::store::seats::PortOptions;
use crate::competition::store::{departures, logs, output};
use crate::net::IfTaken;
use crate::referee::control::Stop;
use crate::referee::failure::SeatFailure;
use crate::referee::session::{OnSeatFailure, SessionOptions};
use crate::settings::BadSetting;

/// How many finished batches may wait for an earlier one that a sequential test must see first.
const MAX_AHEAD: usize = 256;

/// How long a program may take between a `bye` and its next `hello`.
const RECONNECT_TIME: Duration = Duration::from_millis(300);

/// What to tell the user when an error has ended a run.
pub const UNSCORED_ERROR: &str =
    "nobody is scored for this error: run the same command again to resume";

pub struct Tournament {
    pub results: Results,
    pub folder: Folder,
    pub settings: RunSettings,
    pub players: Availability,
    pub progress: Arc<dyn Progress>,
    /// Whether the round is waiting for [`Order::Start`].
    pub is_in_lobby: bool,
    limits: TableLimits,
    queue: Queue,
    /// When it was last noted who is there.
    attendance_taken: Instant,
}

/// What a tournament goes on with after its roster has changed.
struct Recount {
    results: Results,
    settings: RunSettings,
    limits: TableLimits,
    /// The new numbers of the batches that are being played.
    running: BTreeSet<u64>,
}

impl Tournament {
    /// Opens the remote players' ports, on the current runtime.
    pub fn new(
        Prepared { folder, results, settings, course }: Prepared,
        supervision: Supervision,
        if_taken: IfTaken,
        progress: Arc<dyn Progress>,
    ) -> anyhow::Result<Tournament> {
        let limits = settings.table_limits(&results)?;
        if let Some(too_few) = &limits.lowered_by {
            progress.note(format!("playing on {}: {too_few}", count(limits.all as u64, "table")));
        }
        let plan = &results.schedule.plan;
        let mut lobby = Lobby::new(&settings.flags, course);
        if results.is_complete() && supervision != Supervision::StaysOpen {
            lobby.remotes.resize_with(plan.players.len(), || None);
        } else {
            lobby.open_new_ports(
                &folder.path,
                plan,
                PortOptions::new(&settings.flags, if_taken),
            )?;
        }
        lobby.announce(&folder.path, &*progress);
        let is_in_lobby =
            supervision != Supervision::Unattended && plan.has_remote() && !results.is_complete();
        if !is_in_lobby {
            lobby.mark_everyone_seen();
        }
        progress.start(&results);
        Ok(Tournament {
            players: Availability::new(lobby, &settings, supervision),
            queue: Queue::new(&results, &BTreeSet::new()),
            results,
            folder,
            settings,
            progress,
            is_in_lobby,
            limits,
            attendance_taken: Instant::now(),
        })
    }

    pub fn stays_open(&self) -> bool {
        self.players.supervision == Supervision::StaysOpen
    }

    /// Notes who has connected and who has left.
    fn update_attendance(&mut self) -> anyhow::Result<()> {
        for name in self.players.lobby.new_arrivals() {
            self.progress.note(format!("{name} is connected"));
        }
        self.players.readmit_restarted_players();
        self.attendance_taken = Instant::now();
        self.record_departures(self.players.departures(&self.results.departures))
    }

    fn record_departures(&mut self, away: Vec<usize>) -> anyhow::Result<()> {
        if away != self.results.departures {
            departures::write(&self.folder.path, &self.results.schedule.plan, &away)?;
            self.results.departures = away;
            self.results.revision += 1;
        }
        Ok(())
    }

    /// The next batch that can start now, and its core if it launches a player.
    fn next_batch(&mut self, tables: &Tables) -> Option<(u64, Option<usize>)> {
        let is_too_far_ahead = !tables.is_empty() && self.results.batches_ahead() >= MAX_AHEAD;
        if self.is_in_lobby || tables.len() >= self.limits.all || is_too_far_ahead {
            return None;
        }
        self.queue.wake(|player| self.players.is_free(player));
        let core = tables.free_core(self.limits.launching);
        let (results, schedule) = (&self.results, &self.results.schedule);
        let number =
            self.queue.take(core.is_some(), |number| match schedule.pairing_of(number) {
                _ if !results.may_be_needed(number) => Readiness::NotNeeded,
                // It is looked at again when a batch of that student's has ended.
                [.., student] if !results.is_due(number) => Readiness::WaitingFor(*student),
                players => self.players.readiness(players),
            })?;
        Some((number, core.filter(|_| schedule.plan.launches(schedule.pairing_of(number)))))
    }

    fn open_batch(&mut self, number: u64, slot: usize) -> anyhow::Result<Opened> {
        let schedule = &self.results.schedule;
        let batch = schedule.batch(number);
        let mut options = SessionOptions {
            on_seat_failure: OnSeatFailure::Forfeit,
            slot,
            timed: true,
            withholds_seed: schedule.plan.format().shares_seeds(),
            ..SessionOptions::default()
        };
        for (seat, &player) in Seat::all(Seat::MAX).zip(&batch.players) {
            let exclusion = match self.settings.build_error(player) {
                Some(error) => Some(Exclusion::Unbuilt(error.clone())),
                None => self.players.reason_to_exclude(player, &batch.players),
            };
            match (&mut self.players.lobby.remotes[player], exclusion) {
                (Some(remote), _) => options.ports.push((seat, remote.go_to_table())),
                (None, Some(why)) => {
                    options.given_up.push((seat, SeatFailure::Excluded(why.to_string())));
                }
                (None, None) => {}
            }
        }
        let log = self.folder.path.join(schedule.log_name(number));
        let settings = self.settings.match_settings(schedule, &batch)?;
        batch::open(schedule, number, &log, settings, options, self.progress.clone())
    }

    /// Keeps what the programs that failed in batch `number` printed, and reports a player that
    /// has dropped out of it.
    fn record_faults(&self, number: u64, played: &Played) {
        let schedule = &self.results.schedule;
        let name_of =
            |seat: Seat| &schedule.plan.players[played.new_games.batch.players[seat.index()]].name;
        if let Some(Stop::SeatFailed { failed, .. }) = &played.report.stop
            && !played.no_shows.contains(&failed.seat)
        {
            let what = format!("{failed}; the rest of its games wait for it");
            self.progress.player_fault(name_of(failed.seat), &what);
        }
        for (&seat, FailureOutput { failure, printed }) in &played.failure_output {
            let path = output::path(&self.folder.path, schedule, number, seat);
            if let Err(error) =
                output::write(&path, &format!("{} {failure}", name_of(seat)), printed)
            {
                self.progress.note(format!("warning: {error:#}"));
            }
        }
    }

    /// Disconnects the remote player called `name`, and stops its match.
    fn free(&self, name: &str, tables: &Tables) {
        for (player, remote) in self.players.lobby.each().filter(|(_, one)| one.name == name) {
            remote.port.free();
            for table in tables.iter() {
                if let Some(seat) = table.batch.seat_of(player) {
                    table.control.stop(Stop::Freed(seat));
                }
            }
        }
    }

    /// Adds a remote player to the roster. The matches in progress play on.
    async fn add_latecomer(&mut self, latecomer: Entrant, tables: &Tables) -> anyhow::Result<()> {
        self.check_roster_may_change()?;
        let latecomer = self.folder.as_before(latecomer)?;
        let (name, place) = (latecomer.name.clone(), self.settings.players.len());
        let schedule = Arc::new(self.results.schedule.with_latecomer(latecomer)?);
        let running = tables.iter().map(|table| schedule.number_of(&table.batch)).collect();
        let added = async {
            let options = PortOptions::new(&self.settings.flags, IfTaken::UseAnother);
            let settings = self.settings.for_schedule(&schedule)?;
            self.players.lobby.open_new_ports(&self.folder.path, &schedule.plan, options)?;
            self.folder.add_latecomer(&schedule, &name)?;
            self.recount(schedule, settings, running).await
        };
        let recount = added.await.inspect_err(|_| self.players.lobby.remotes.truncate(place))?;
        self.players.add_latecomer();
        if let Some(remote) = &self.players.lobby.remotes[place] {
            self.progress.note(remote.listening_line(place));
        }
        self.adopt(recount);
        Ok(())
    }

    /// The place of the remote player called `name`, and the schedule without it.
    fn schedule_without(&self, name: &str) -> Result<(usize, Schedule), BadSetting> {
        self.check_roster_may_change()?;
        let place = self.players.lobby.place_of(name);
        let place = place.ok_or_else(|| BadSetting(format!("{name} is not in the tournament")))?;
        Ok((place, self.results.schedule.without(place)?))
    }

    /// Takes a remote player who is at no table out of the roster. The other matches play on.
    async fn remove(&mut self, name: &str, tables: &mut Tables) -> anyhow::Result<()> {
        let (place, schedule) = self.schedule_without(name)?;
        let (schedule, path) = (Arc::new(schedule), self.folder.path.clone());
        let new_number = |table: &Table| {
            let mut batch = table.batch.clone();
            close_gap(&mut batch.players, place);
            schedule.number_of(&batch)
        };
        let running = tables.iter().map(new_number).collect();
        let settings = self.settings.for_schedule(&schedule)?;
        let recount = self.recount(Arc::clone(&schedule), settings, running).await?;
        self.folder.remove_player(&self.results.schedule, &schedule, name)?;

        tables.close_gap(place);
        close_gap(&mut self.results.departures, place);
        self.players.remove(place);
        self.progress.note(printable(&format!("{name} is removed")));
        self.adopt(recount);
        departures::write(&path, &schedule.plan, &self.results.departures)?;
        self.players.lobby.write_handout(&path)
    }

    fn check_roster_may_change(&self) -> Result<(), BadSetting> {
        if self.results.shard != Shard::WHOLE {
            return Err(BadSetting::new("a shard's players cannot change here: change the roster"));
        }
        Ok(())
    }

    /// Counts the logs again, since another roster gives the batches other numbers.
    async fn recount(
        &self,
        schedule: Arc<Schedule>,
        settings: RunSettings,
        running: BTreeSet<u64>,
    ) -> anyhow::Result<Recount> {
        let (path, left_out) = (self.folder.path.clone(), running.clone());
        let count = move || logs::read_all(&path, schedule, Shard::WHOLE, &left_out);
        let results = tokio::task::spawn_blocking(count).await??;
        Ok(Recount { limits: settings.table_limits(&results)?, results, settings, running })
    }

    fn adopt(&mut self, Recount { mut results, settings, limits, running }: Recount) {
        results.keep_begun(&self.results, &running);
        results.revision += self.results.revision + 1;
        results.departures = std::mem::take(&mut self.results.departures);
        self.queue = Queue::new(&results, &running);
        (self.results, self.settings, self.limits) = (results, settings, limits);
        self.progress.advance(&self.results);
    }
}

impl Format for Tournament {
    type Order = Order;

    fn next_job(&mut self, tables: &Tables) -> anyhow::Result<Next> {
        self.update_attendance()?;
        loop {
            for table in tables.iter() {
                if !self.results.may_be_needed(self.results.schedule.number_of(&table.batch)) {
                    table.control.stop(Stop::Asked("the test is over".into()));
                }
            }
            let Some((number, core)) = self.next_batch(tables) else { break };
            match self.open_batch(number, core.unwrap_or(tables.len()))? {
                Opened::Finished(score) => self.results.add(*score),
                Opened::Ready(mut job) => {
                    self.players.seat(&job.batch().players);
                    job.core = core;
                    return Ok(Next::Play(job));
                }
            }
        }
        let may_play_more = !tables.is_empty()
            || self.is_in_lobby
            || self.stays_open()
            || (self.queue.has_waiting(|player| self.players.is_expected(player))
                && !self.results.is_complete());
        Ok(if may_play_more { Next::Wait } else { Next::Done })
    }

    fn record(&mut self, played: Played) -> anyhow::Result<()> {
        let (schedule, batch) = (&self.results.schedule, &played.new_games.batch);
        let number = schedule.number_of(batch);
        self.players.release(&played);
        self.record_faults(number, &played);
        let score = if number == batch.number && !played.has_lost_a_place {
            played.score
        } else {
            // The roster has changed since the batch began.
            logs::read_batch(&self.folder.path, schedule, number)?
        };
        if !score.as_ref().is_some_and(|score| score.is_finished) {
            self.queue.put_back(number);
        }
        if let Some(score) = score {
            self.results.add(score);
            self.progress.advance(&self.results);
        }
        // A failure that is no player's ends the run. Its games stay unplayed for the next one.
        match played.report.stop {
            Some(Stop::RefereeFailed(failure)) => Err(failure.into()),
            _ => Ok(()),
        }
    }

    fn make_way_for(&self, order: &Order, tables: &Tables) -> bool {
        let Order::Remove(name) = order else { return false };
        let Ok((place, _)) = self.schedule_without(name) else { return false };
        let own = tables.iter().find(|table| table.batch.players.contains(&place));
        own.inspect(|table| table.control.stop(removal(name))).is_some()
    }

    async fn obey(&mut self, order: Order, tables: &mut Tables) -> anyhow::Result<()> {
        match order {
            Order::Start => self.is_in_lobby = false,
            Order::SetPause(pause) => {
                self.settings.flags.pause = Some(pause);
                tables.iter().for_each(|table| table.control.set_pause(pause));
            }
            Order::Free(name) => self.free(&name, tables),
            Order::Add(latecomer) => self.add_latecomer(latecomer, tables).await?,
            Order::Remove(name) => self.remove(&name, tables).await?,
            Order::ResetScores => {
                return Err(BadSetting::new("that is for practice, not for a tournament").into());
            }
        }
        Ok(())
    }

    fn wake_up(&self) -> Arc<Notify> {
        Arc::clone(&self.players.lobby.changed)
    }

    fn finish(&mut self) {
        // There is no more time to see whether a player comes back. Those whom the end of the run
        // has sent away were seen since the last attendance, and have not left.
        let limit = self.attendance_taken.elapsed() + RECONNECT_TIME;
        let away = self.players.away_for(limit, &self.results.departures);
        if let Err(error) = self.record_departures(away) {
            self.progress.note(format!("warning: {error:#}"));
        }
        self.progress.finish();
    }
}
