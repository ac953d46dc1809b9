//! A ladder: the trials of new versions, and rated matches for whoever needs them, until the
//! deadline.
//!
//! A free table goes to the first of these that there is:
//!
//! 1. The first match of a version that has just passed its trial.
//! 2. A trial. If no table comes free for one, the newest match is stopped.
//! 3. A match for a player whose rating is not settled, in the order of the students' shares.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use games::Seat;
use player_agent::PlayerSpec;
use protocol::text::printable;
use tokio::sync::Notify;

use crate::bot::BotError;
use crate::bot::builder::Builder;
use crate::common::{keys, lock};
use crate::competition::ladder::builds::Builds;
use crate::competition::ladder::conditions::Conditions;
use crate::competition::ladder::entrants::{Entrants, Present};
use crate::competition::ladder::folder::{LadderFolder, Status};
use crate::competition::ladder::jobs::{Purpose, Running, Seated};
use crate::competition::ladder::matchmaker::{Bill, Candidates, Choice, Matchmaker};
use crate::competition::ladder::shares::Payer;
use crate::competition::ladder::store::{Fault, Version, VersionState};
use crate::competition::ladder::{PlayerId, trial};
use crate::competition::progress::Progress;
use crate::competition::run::job::Played;
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::Tables;
use crate::competition::wording;
use crate::process::cores;
use crate::referee::control::Stop;

/// How long a trial waits for a table to come free by itself.
const TRIAL_PATIENCE: Duration = Duration::from_secs(1);

/// A version that the machine fails to try so often has failed. That takes about 20 minutes.
const MAX_SETBACKS: u32 = 9;

/// The pause after a failure of the machine, such as a full disk. It doubles with each in a row.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(16);

pub struct Ladder {
    folder: Arc<LadderFolder>,
    conditions: Conditions,
    tables: usize,
    entrants: Entrants,
    builds: Builds,
    matchmaker: Matchmaker,
    /// The jobs that are being played, by their numbers.
    running: HashMap<u64, Running>,
    jobs_started: u64,
    /// Whether a crash or an error may have left logs that the index has yet to count.
    has_logs_to_count: bool,
    /// Since when a trial has been waiting for a table.
    trial_waiting: Option<Instant>,
    /// Whether nobody needed a match when we last looked, and nothing has changed since.
    is_satisfied: bool,
    /// The length and the end of the latest pause, until a job goes well.
    pause: Option<(Duration, Instant)>,
    progress: Arc<dyn Progress>,
    wake_up: Arc<Notify>,
}

impl Ladder {
    pub fn new(
        folder: Arc<LadderFolder>,
        conditions: Conditions,
        builder: Arc<Builder>,
        progress: Arc<dyn Progress>,
    ) -> anyhow::Result<Ladder> {
        let (wake_up, setup) = (Arc::<Notify>::default(), conditions.setup().clone());
        Ok(Ladder {
            tables: conditions.table.concurrency.map_or_else(cores::available, |n| n as usize),
            entrants: Entrants::new(&folder.store, conditions.house.keys().copied().collect())?,
            builds: Builds::new(Arc::clone(&folder), builder, setup, Arc::clone(&wake_up)),
            matchmaker: Matchmaker::new(conditions.seats()),
            running: HashMap::new(),
            jobs_started: 0,
            has_logs_to_count: true,
            trial_waiting: None,
            is_satisfied: false,
            pause: None,
            folder,
            conditions,
            progress,
            wake_up,
        })
    }

    fn decide(&mut self, tables: &Tables) -> anyhow::Result<Next> {
        self.catch_up(tables)?;
        let store = &self.folder.store;
        let is_closed = self.entrants.settings.is_closed() || self.conditions.are_outdated();
        // The store is asked, since an upload from just before the deadline may be on its way in.
        if is_closed && store.versions_to_try()?.is_empty() {
            return Ok(Next::Done);
        }
        let Some(core) = tables.free_core(self.tables) else {
            self.make_room_for_a_trial(tables);
            return Ok(Next::Wait);
        };
        self.trial_waiting = None;
        let chosen = match is_closed {
            true => self.next_trial(),
            false => self.next_to_start()?,
        };
        let Some(running) = chosen else { return Ok(Next::Wait) };
        self.jobs_started += 1;
        let job = running.purpose.open(&self.folder, &self.conditions, self.jobs_started, core)?;
        self.matchmaker.start(running.bill);
        self.running.insert(self.jobs_started, running);
        Ok(Next::Play(Box::new(job)))
    }

    /// Takes in the builds that have ended, and what students and the teacher have done.
    fn catch_up(&mut self, tables: &Tables) -> anyhow::Result<()> {
        while let Some((version, error)) = self.builds.next_ended() {
            self.is_satisfied = false;
            error.map(|error| self.record_failed_build(&version, &error)).transpose()?;
        }
        if self.entrants.refresh(&self.folder.store)? {
            self.is_satisfied = false;
            self.stop_needless_jobs(tables);
        }
        if self.has_logs_to_count {
            for indexed in self.folder.store.uncounted_matches()? {
                if self.running.values().all(|job| job.match_id() != Some(indexed.id)) {
                    self.entrants.count(&self.folder, &indexed)?;
                }
            }
            self.has_logs_to_count = false;
        }
        let Entrants { to_try, entries, settings, .. } = &self.entrants;
        let playing = entries.values().map(|entry| &entry.version);
        self.builds.start(to_try, playing.clone().filter(|_| !settings.is_closed()));
        let seated = self.running.values().flat_map(Running::versions);
        let needed = to_try.iter().chain(playing).map(|version| version.id).chain(seated).collect();
        self.builds.keep_only(&needed, self.conditions.house.values().map(|house| &house.kind));
        Ok(())
    }

    /// Stops the matches that were to rate a version which no longer plays.
    fn stop_needless_jobs(&self, tables: &Tables) {
        for table in tables.iter() {
            if let Purpose::Rating { player, .. } = self.running[&table.batch.number].purpose
                && !self.entrants.field.players.contains_key(&player)
            {
                table.control.stop(Stop::Asked("the version no longer plays".into()));
            }
        }
    }

    /// Stops the newest match, which has the least to lose, if a trial has waited too long.
    fn make_room_for_a_trial(&mut self, tables: &Tables) {
        if self.next_trial().is_none() {
            self.trial_waiting = None;
        } else if self.trial_waiting.get_or_insert_with(Instant::now).elapsed() > TRIAL_PATIENCE {
            let matches =
                tables.iter().filter(|one| self.running[&one.batch.number].match_id().is_some());
            if let Some(newest) = matches.max_by_key(|table| table.batch.number) {
                newest.control.stop(Stop::Asked("its table was needed for a trial".into()));
            }
        }
    }

    fn next_to_start(&mut self) -> anyhow::Result<Option<Running>> {
        if let Some(running) = self.first_match()?.or_else(|| self.next_trial()) {
            return Ok(Some(running));
        }
        if self.is_satisfied {
            return Ok(None);
        }
        let mut running = self.next_match()?;
        // A rating may look settled only because it has not been fitted with all the others.
        if running.is_none() && self.entrants.complete_ratings(&self.folder.store)? {
            running = self.next_match()?;
        }
        self.is_satisfied = running.is_none();
        Ok(running)
    }

    fn first_match(&mut self) -> anyhow::Result<Option<Running>> {
        // One student's run of uploads must not take every table.
        let Entrants { newcomers, to_try, .. } = &self.entrants;
        let present = Present(&self.entrants, &self.builds);
        let is_due = |&id: &PlayerId| {
            present.is_ready(id)
                && to_try.iter().all(|next| Payer::Student(next.student) != present.payer(id))
        };
        let Some(place) = newcomers.iter().position(is_due) else { return Ok(None) };
        let choice = self.matchmaker.match_for(newcomers[place], &present, &keys::new_seed());
        self.entrants.newcomers.remove(place);
        choice.map(|choice| self.enter(choice)).transpose()
    }

    fn next_trial(&self) -> Option<Running> {
        let is_running =
            |version: &Version| self.running.values().any(|job| job.is_trial_of(version.id));
        let mut waiting = self.entrants.to_try.iter().filter(|version| !is_running(version));
        waiting.find_map(|version| {
            let purpose =
                Purpose::Trial(version.clone(), Box::new(self.builds.program(version.id)?.clone()));
            Some(Running::new(purpose, Bill::for_trial(Payer::Student(version.student))))
        })
    }

    fn next_match(&mut self) -> anyhow::Result<Option<Running>> {
        let choice =
            self.matchmaker.next(&Present(&self.entrants, &self.builds), &keys::new_seed());
        choice.map(|choice| self.enter(choice)).transpose()
    }

    /// Enters a match in the index.
    fn enter(&self, Choice { player, lineup, bill }: Choice) -> anyhow::Result<Running> {
        let seats = lineup.iter().filter_map(|&id| self.seated(id)).collect();
        let id = self.folder.store.begin_match(&lineup)?;
        Ok(Running::new(Purpose::Rating { id, player, seats }, bill))
    }

    fn seated(&self, id: PlayerId) -> Option<Seated> {
        let Some(entry) = self.entrants.entries.get(&id) else {
            return Some(Seated {
                id,
                version: None,
                spec: self.conditions.house.get(&id)?.clone(),
            });
        };
        let program = self.builds.program(entry.version.id)?.clone();
        let spec = PlayerSpec::new(Some(entry.name.clone()), program);
        Some(Seated { id, version: Some(entry.version.id), spec })
    }

    fn record_failed_build(&mut self, version: &Version, error: &BotError) -> anyhow::Result<()> {
        let fault = Fault {
            problem: wording::unbuilt(error),
            output: error.output().into(),
            ..Fault::default()
        };
        let setbacks = self.builds.set_back(version.id);
        let is_the_machines = matches!(error, BotError::Machine(_));
        if !error.is_the_authors() {
            self.progress.note(printable(&format!("warning: an upload cannot be built: {error}")));
        }
        match version.state {
            VersionState::Trying if is_the_machines && setbacks < MAX_SETBACKS => Ok(()),
            VersionState::Trying => self.folder.store.fail(version.id, &fault),
            // It has played before, so it may again once the machine is as it was.
            _ if setbacks == 1 => self.folder.store.add_fault(version.id, &fault),
            _ => Ok(()),
        }
    }

    fn record_job(&mut self, running: &Running, played: &Played) -> anyhow::Result<()> {
        let (store, rules) = (&self.folder.store, &self.conditions.setup().rules);
        let (seconds, score) = (running.began.elapsed().as_secs_f64(), &played.new_games);
        self.matchmaker.end(running.bill, seconds);
        match &running.purpose {
            Purpose::Trial(version, program) => {
                match trial::fault_of(played, trial::SEAT, program, rules) {
                    Some(fault) => store.fail(version.id, &Fault { game: None, ..fault })?,
                    None if trial::is_over(played) => {
                        let rounds = score.games as f64 / self.conditions.seats() as f64;
                        store.pass(version, seconds / rounds)?;
                    }
                    None if self.builds.set_back(version.id) < MAX_SETBACKS => {}
                    None => store.fail(version.id, &trial::never_tried())?,
                }
            }
            Purpose::Rating { id, seats, .. } => {
                if played.report.stop.is_none() {
                    let players: Vec<PlayerId> = seats.iter().map(|seat| seat.id).collect();
                    let thinking: Vec<f64> =
                        score.accounts.iter().map(|one| one.micros as f64 / 1e6).collect();
                    self.entrants.field.note_time(&players, &thinking, seconds);
                }
                if let Some(indexed) = store.indexed_match(*id)? {
                    self.entrants.count(&self.folder, &indexed)?;
                }
                for (seat, Seated { version, spec, .. }) in Seat::all(Seat::MAX).zip(seats) {
                    match (trial::fault_of(played, seat, &spec.kind, rules), version) {
                        (Some(fault), Some(version)) => {
                            store.add_fault(*version, &Fault { match_id: Some(*id), ..fault })?
                        }
                        (Some(fault), None) => {
                            let name = spec.name.as_deref().unwrap_or_default();
                            self.progress
                                .player_fault(name, &format!("has forfeited. {}", fault.problem));
                        }
                        (None, _) => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// A ladder runs unattended for weeks, so no failure ends it. It waits, and tries again.
    fn pause_after(&mut self, error: &anyhow::Error) {
        let problem = printable(&format!("{error:#}"));
        if self.pause.is_none() {
            self.progress.note(format!("warning: the games are held up: {problem}"));
        }
        let length = self.pause.map_or(FIRST_PAUSE, |(last, _)| LONGEST_PAUSE.min(last * 2));
        self.pause = Some((length, Instant::now() + length));
        lock(&self.folder.status).problem = Some(problem);
        (self.has_logs_to_count, self.is_satisfied) = (true, false);
    }

    fn end_pause(&mut self) {
        if self.pause.take().is_some() {
            self.progress.note("the games go on".into());
            lock(&self.folder.status).problem = None;
        }
    }

    fn publish_status(&mut self) {
        let is_idle =
            self.running.is_empty() && self.builds.is_idle() && self.entrants.to_try.is_empty();
        let is_resting = self.is_satisfied && is_idle;
        if is_resting {
            self.end_pause();
        }
        let mut status = lock(&self.folder.status);
        (status.playing, status.is_resting) = (self.running.len(), is_resting);
    }
}

impl Format for Ladder {
    /// The pages change the store, and the ladder follows that.
    type Order = Infallible;

    fn next_job(&mut self, tables: &Tables) -> anyhow::Result<Next> {
        let is_paused = self.pause.is_some_and(|(_, end)| Instant::now() < end);
        let next = if is_paused { Ok(Next::Wait) } else { self.decide(tables) };
        let next = next.inspect_err(|error| self.pause_after(error)).unwrap_or(Next::Wait);
        self.publish_status();
        Ok(next)
    }

    fn record(&mut self, played: Played) -> anyhow::Result<()> {
        let Some(running) = self.running.remove(&played.new_games.batch.number) else {
            return Ok(());
        };
        self.is_satisfied = false;
        match (self.record_job(&running, &played), played.report.stop) {
            (Err(error), _) => self.pause_after(&error),
            (_, Some(Stop::RefereeFailed(failure))) => self.pause_after(&failure.into()),
            _ => self.end_pause(),
        }
        Ok(())
    }

    async fn obey(&mut self, order: Infallible, _: &mut Tables) -> anyhow::Result<()> {
        match order {}
    }

    fn wake_up(&self) -> Arc<Notify> {
        Arc::clone(&self.wake_up)
    }

    fn finish(&mut self) {
        if let Err(error) = self.entrants.complete_ratings(&self.folder.store) {
            self.progress.note(format!("warning: {error:#}"));
        }
        *lock(&self.folder.status) = Status::default();
    }
}
