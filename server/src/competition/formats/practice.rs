//! Practice tables: each keeps a port open for one remote player, and plays whoever connects.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use games::core::RulesFailure;
use player_agent::{Kind, PlayerSpec};
use tokio::sync::Notify;
use tokio::time::Instant;

use super::scoreboard::Scoreboard;
use crate::common::keys;
use crate::competition::plan::roster::Entrant;
use crate::competition::run::job::{Job, Played};
use crate::competition::run::order::{Order, removal};
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::{Table, Tables};
use crate::competition::store::scores::Score;
use crate::competition::store::seats::{PortOptions, StoredSeats};
use crate::competition::store::stored::Stored;
use crate::net::{IfTaken, RemotePort};
use crate::process::limits::FileNeeds;
use crate::record::event::View;
use crate::referee::control::Stop;
use crate::referee::failure::RefereeFailure;
use crate::referee::session::{OnSeatFailure, Report, Session, SessionOptions};
use crate::settings::{BadSetting, LogTarget, MatchFlags, Settings};

/// The wait after a match, so that a bot that always joins again cannot flood the screen.
const BETWEEN_MATCHES: Duration = Duration::from_millis(500);

pub const MAX_TABLES: u64 = 256;

/// Reports what happens at the tables to whoever opened them.
pub trait PracticeProgress: Send + Sync {
    fn table_opened(&self, _table: &PracticeTable) {}

    /// The views of a match that is about to be played.
    fn views(&self, _table: &PracticeTable) -> Vec<Box<dyn View>> {
        Vec::new()
    }

    /// A match has ended, or could not be started.
    fn match_ended(&self, _table: &PracticeTable, _outcome: anyhow::Result<Report>) {}
}

/// For tables that only their pages follow.
impl PracticeProgress for () {}

pub struct Practice {
    /// The match that is played at every table.
    pub settings: Settings,
    pub tables: Vec<PracticeTable>,
    pub scores: Scoreboard,
    /// The log folder that keeps the students' seats from one class to the next, if one does.
    pub course: Option<PathBuf>,
    /// The latest failure of the game's rules. The tables stay open, since other games may work.
    rules_failure: Option<RulesFailure>,
    /// The remote player's seat.
    seat: Seat,
    ports: PortOptions,
    /// Whether `--seed` was given. Each match then derives its own seed from it.
    is_seeded: bool,
    /// It counts those that have been removed too, so that no number is used twice.
    tables_opened: u64,
    /// How many matches have been started, at all tables together.
    matches: u64,
    progress: Box<dyn PracticeProgress>,
    wake_up: Arc<Notify>,
}

pub struct PracticeTable {
    /// From 1.
    pub number: u64,
    /// The name on the pages: the remote player's if that is known, or else the table's.
    pub name: String,
    /// The remote player's seat.
    pub seat: Seat,
    pub port: RemotePort,
    /// The name that the remote player gets, in place of the one in its `hello`.
    player_name: Option<String>,
    /// How many matches have been started here.
    matches: u64,
    state: TableState,
    /// How much of the current match is on the scoreboard.
    counted: Score,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TableState {
    /// A match can start from this time on.
    FreeFrom(Instant),
    /// The job with this number is being played.
    Playing(u64),
}

impl Practice {
    /// Practice with the match that `flags` describe. It has no tables yet.
    pub fn new(flags: &MatchFlags, if_taken: IfTaken) -> Result<Practice, BadSetting> {
        let (settings, seat) = settings(flags)?;
        Ok(Practice {
            settings,
            tables: Vec::new(),
            scores: Scoreboard::default(),
            course: None,
            rules_failure: None,
            seat,
            ports: PortOptions::new(&flags.table, if_taken),
            is_seeded: flags.game.seed.is_some(),
            tables_opened: 0,
            matches: 0,
            progress: Box::new(()),
            wake_up: Arc::default(),
        })
    }

    /// Carries on from the scores in the log folder `logs`, and keeps them up to date there.
    pub fn keep_scores_in(&mut self, logs: &Path) -> anyhow::Result<()> {
        self.scores = Scoreboard::open(logs, &self.settings, self.seat)?;
        Ok(())
    }

    /// Fails unless there can be so many `tables` in all.
    pub fn make_room(&self, tables: usize) -> anyhow::Result<()> {
        if tables as u64 > MAX_TABLES {
            return Err(BadSetting(format!("{MAX_TABLES} tables are the limit")).into());
        }
        Ok(FileNeeds::of_tables(&self.settings.players).make_room(tables as u64, "--tables")?)
    }

    /// Opens a table for each of `players`, on the current runtime. `None` is a player with no
    /// name of its own.
    pub fn open_tables(&mut self, players: Vec<Option<String>>) -> anyhow::Result<()> {
        self.make_room(self.tables.len() + players.len())?;
        // A name from `--player NAME=remote` is the same at every table.
        let usual_name = self.settings.players[self.seat.index()].name.clone();
        let mut named: Vec<(String, u64)> = Vec::new();
        for (player, place) in players.iter().zip(self.tables_opened..) {
            let name = player.clone().or(usual_name.clone().filter(|_| place == 0));
            named.push((name.unwrap_or(format!("Table {}", place + 1)), place));
        }
        let named: Vec<_> = named.iter().map(|(name, place)| (name.as_str(), *place)).collect();
        let open = |seats: &mut StoredSeats| match players.contains(&None) {
            true => seats.open_numbered_ports(&named, self.ports),
            false => seats.open_ports(&named, self.ports),
        };
        let ports = match &self.course {
            Some(course) => StoredSeats::update(course, open)?,
            None => open(&mut StoredSeats::default())?,
        };
        for ((player, (name, place)), port) in players.into_iter().zip(named).zip(ports) {
            port.notify_of_changes(Arc::clone(&self.wake_up));
            let table = PracticeTable {
                number: place + 1,
                name: name.into(),
                seat: self.seat,
                port,
                player_name: player.or(usual_name.clone()),
                matches: 0,
                state: TableState::FreeFrom(Instant::now()),
                counted: Score::default(),
            };
            self.progress.table_opened(&table);
            self.tables.push(table);
            self.tables_opened += 1;
        }
        Ok(())
    }

    /// What has gone wrong that is no player's fault.
    pub fn problem(&self) -> Option<String> {
        let unsaved = self.scores.failure.as_ref().map(|error| format!("{error:#}"));
        self.rules_failure.as_ref().map(ToString::to_string).or(unsaved)
    }

    /// Tells `progress` of the tables that are open, and of all that happens from now on.
    pub fn report_to(&mut self, progress: Box<dyn PracticeProgress>) {
        self.tables.iter().for_each(|table| progress.table_opened(table));
        self.progress = progress;
    }

    /// The table at which the job with this `number` is being played.
    pub fn table_of(&self, number: u64) -> Option<&PracticeTable> {
        self.tables.iter().find(|table| table.state == TableState::Playing(number))
    }

    fn add_latecomer(&mut self, latecomer: Entrant) -> anyhow::Result<()> {
        if self.tables.iter().any(|table| latecomer.is_named(&table.name)) {
            let problem = format!("{} has a table already; use another name", latecomer.name);
            return Err(BadSetting(problem).into());
        }
        self.ports.if_taken = IfTaken::UseAnother;
        self.open_tables(vec![Some(latecomer.name)])
    }

    /// Scores the games that have ended in the matches that are `running`. So a page never shows a
    /// game that a crash would lose.
    fn count_games(&mut self, running: &Tables) {
        for table in &mut self.tables {
            if let Some(playing) = table.current_match(running) {
                let (games, account) = playing.score.of_seat(table.seat);
                table.count(Score::new(games, &account), &mut self.scores);
            }
        }
        self.scores.save();
    }

    /// Opens the latest match of `table`.
    fn job(&self, table: &PracticeTable) -> anyhow::Result<Job> {
        let (number, round) = (table.number, table.matches);
        let mut settings = Settings { port: 0, ..self.settings.clone() };
        settings.players[self.seat.index()].name.clone_from(&table.player_name);
        settings.setup.seed = match self.is_seeded {
            true => settings.setup.seed.derive(format_args!("table/{number}/{round}")),
            false => keys::new_seed(),
        };
        if let LogTarget::Folder { label, .. } = &mut settings.log {
            *label = format!("table-{number}");
        }
        let options = SessionOptions {
            on_seat_failure: OnSeatFailure::Tolerate,
            ports: vec![(self.seat, table.port.lend())],
            slot: number as usize,
            ..SessionOptions::default()
        };
        let mut job = Job::unscheduled(Session::open(settings, options)?, self.matches);
        job.views = self.progress.views(table);
        Ok(job)
    }

    fn end_match(&mut self, index: usize, outcome: anyhow::Result<Report>) {
        self.tables[index].state = TableState::FreeFrom(Instant::now() + BETWEEN_MATCHES);
        let stop = outcome.as_ref().ok().and_then(|report| report.stop.as_ref());
        if let Some(Stop::RefereeFailed(RefereeFailure::Rules(failure))) = stop {
            self.rules_failure = Some(failure.clone());
        }
        self.progress.match_ended(&self.tables[index], outcome);
    }
}

impl Format for Practice {
    type Order = Order;

    fn next_job(&mut self, running: &Tables) -> anyhow::Result<Next> {
        self.count_games(running);
        while let Some(index) = self.tables.iter().position(PracticeTable::wants_a_match) {
            self.tables[index].matches += 1;
            self.tables[index].counted = Score::default();
            match self.job(&self.tables[index]) {
                Ok(job) => {
                    self.tables[index].state = TableState::Playing(job.batch().number);
                    self.matches += 1;
                    return Ok(Next::Play(Box::new(job)));
                }
                // One table's failure must not close the others.
                Err(error) => self.end_match(index, Err(error)),
            }
        }
        Ok(Next::Wait)
    }

    fn record(&mut self, Played { report, new_games, .. }: Played) -> anyhow::Result<()> {
        let state = TableState::Playing(new_games.batch.number);
        if let Some(index) = self.tables.iter().position(|table| table.state == state) {
            let score = Score::new(new_games.games, &new_games.accounts[self.seat.index()]);
            self.tables[index].count(score, &mut self.scores);
            self.scores.save();
            self.end_match(index, Ok(report));
        }
        Ok(())
    }

    fn make_way_for(&self, order: &Order, running: &Tables) -> bool {
        let Order::Remove(name) = order else { return false };
        let table = self.tables.iter().find(|table| table.name == *name && self.tables.len() > 1);
        let playing = table.and_then(|table| table.current_match(running));
        playing.inspect(|playing| playing.control.stop(removal(name))).is_some()
    }

    async fn obey(&mut self, order: Order, running: &mut Tables) -> anyhow::Result<()> {
        match order {
            Order::Free(name) => {
                for table in self.tables.iter().filter(|table| table.name == name) {
                    table.port.free();
                    if let Some(playing) = table.current_match(running) {
                        playing.control.stop(Stop::Freed(table.seat));
                    }
                }
                Ok(())
            }
            Order::Add(latecomer) => self.add_latecomer(latecomer),
            Order::Remove(_) if self.tables.len() == 1 => {
                let problem = "that is the only table: add another first, or close the class";
                Err(BadSetting::new(problem).into())
            }
            Order::Remove(name) => {
                self.tables.retain(|table| table.name != name);
                Ok(())
            }
            Order::ResetScores => {
                self.count_games(running);
                self.scores.reset(&Vec::from_iter(self.tables.iter().map(|table| &*table.name)))
            }
            Order::Start | Order::SetPause(_) => {
                Err(BadSetting::new("that is for a tournament, not for practice").into())
            }
        }
    }

    fn wake_up(&self) -> Arc<Notify> {
        Arc::clone(&self.wake_up)
    }
}

impl PracticeTable {
    /// Adds to `scores` what is new in `so_far`, which is the score of the current match.
    fn count(&mut self, so_far: Score, scores: &mut Scoreboard) {
        scores.add(&self.name, so_far.since(self.counted));
        self.counted = so_far;
    }

    fn current_match<'a>(&self, running: &'a Tables) -> Option<&'a Table> {
        running.iter().find(|table| self.state == TableState::Playing(table.batch.number))
    }

    /// The opponent is launched only once somebody has connected.
    fn wants_a_match(&self) -> bool {
        matches!(self.state, TableState::FreeFrom(time) if time <= Instant::now())
            && self.port.has_caller()
    }
}

/// The match at every table, and its one remote seat: the first that is not named, if none is.
fn settings(flags: &MatchFlags) -> Result<(Settings, Seat), BadSetting> {
    let is_remote = |player: &PlayerSpec| player.kind == Kind::Remote;
    let mut named = flags.clone();
    if !named.game.player.iter().any(is_remote) {
        named.game.player.push(PlayerSpec::new(None, Kind::Remote));
    }
    let mut settings = named.settings(None)?;
    let seats = Seat::all(Seat::MAX).zip(&settings.players);
    let remote: Vec<Seat> = seats.filter(|(_, one)| is_remote(one)).map(|(at, _)| at).collect();
    let (&[seat], false) = (remote.as_slice(), settings.has(&Kind::Human)) else {
        let problem = "a practice table has one remote seat, and programs in the others";
        return Err(BadSetting(format!("{problem}: change --player, or leave out --tables")));
    };
    // Thirty bots that keep joining again would fill a disk with logs that nobody asked for.
    settings.log = match settings.log {
        LogTarget::File(folder) => {
            std::fs::create_dir_all(&folder).map_err(|error| {
                let name = folder.display();
                BadSetting(format!("with --tables, --log is a folder; cannot make {name}: {error}"))
            })?;
            LogTarget::Folder { folder, label: String::new() }
        }
        _ => LogTarget::Nowhere,
    };
    Ok((settings, seat))
}
