//! Practice tables: each keeps a port open for one remote player, and plays whoever connects.

use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use games::core::RulesFailure;
use player_agent::{Kind, PlayerSpec};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::common::keys;
use crate::competition::plan::roster::Entrant;
use crate::competition::run::job::{Job, Played};
use crate::competition::run::order::Order;
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::{Table, Tables};
use crate::competition::stats::account::Account;
use crate::competition::store::seats::{PortOptions, StoredSeats};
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
    /// The latest failure of the game's rules. The tables stay open, since other games may work.
    pub rules_failure: Option<RulesFailure>,
    /// The remote player's seat.
    seat: Seat,
    /// Whether `--seed` was given. Each match then derives its own seed from it.
    is_seeded: bool,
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
    /// The games of the matches that have ended, and what the remote player scored in them.
    games: u64,
    account: Account,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TableState {
    /// A match can start from this time on.
    FreeFrom(Instant),
    /// The job with this number is being played.
    Playing(u64),
}

impl Practice {
    /// Opens a table for each of `players`, on the current runtime. `None` is a player with no
    /// name of its own.
    pub fn open(
        players: Vec<Option<String>>,
        flags: &MatchFlags,
        if_taken: IfTaken,
    ) -> anyhow::Result<Practice> {
        let (settings, seat) = settings(flags)?;
        FileNeeds::of_tables(&settings.players).make_room(players.len() as u64, "--tables")?;
        let mut practice = Practice {
            settings,
            tables: Vec::new(),
            rules_failure: None,
            seat,
            is_seeded: flags.game.seed.is_some(),
            matches: 0,
            progress: Box::new(()),
            wake_up: Arc::default(),
        };
        players.into_iter().try_for_each(|name| practice.open_table(name, if_taken))?;
        Ok(practice)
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

    fn open_table(&mut self, name: Option<String>, if_taken: IfTaken) -> anyhow::Result<()> {
        let (settings, number) = (&self.settings, self.tables.len() as u64 + 1);
        let (first_port, has_keys) = (Some(settings.port.into()), settings.seat_keys);
        let options = PortOptions { bind: settings.bind, first_port, has_keys, if_taken };
        let port = StoredSeats::default().open_ports(&[("", number - 1)], options)?.remove(0);
        port.notify_of_changes(Arc::clone(&self.wake_up));
        // A name from `--player NAME=remote` is the same at every table.
        let player_name = name.or_else(|| settings.players[self.seat.index()].name.clone());
        let is_unused = |name: &String| self.tables.iter().all(|table| table.name != *name);
        let table = PracticeTable {
            number,
            name: player_name.clone().filter(is_unused).unwrap_or(format!("Table {number}")),
            seat: self.seat,
            port,
            player_name,
            matches: 0,
            state: TableState::FreeFrom(Instant::now()),
            games: 0,
            account: Account::default(),
        };
        self.progress.table_opened(&table);
        self.tables.push(table);
        Ok(())
    }

    fn add_latecomer(&mut self, latecomer: Entrant) -> anyhow::Result<()> {
        if self.tables.iter().any(|table| latecomer.is_named(&table.name)) {
            let problem = format!("{} has a table already; use another name", latecomer.name);
            return Err(BadSetting(problem).into());
        }
        let count = self.tables.len() as u64 + 1;
        if count > MAX_TABLES {
            return Err(BadSetting(format!("{MAX_TABLES} tables are the limit")).into());
        }
        FileNeeds::of_tables(&self.settings.players).make_room(count, "--tables")?;
        self.open_table(Some(latecomer.name), IfTaken::UseAnother)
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

    fn next_job(&mut self, _: &Tables) -> anyhow::Result<Next> {
        while let Some(index) = self.tables.iter().position(PracticeTable::wants_a_match) {
            self.tables[index].matches += 1;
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
            self.tables[index].games += new_games.games;
            self.tables[index].account += &new_games.accounts[self.seat.index()];
            self.end_match(index, Ok(report));
        }
        Ok(())
    }

    async fn obey(&mut self, order: Order, running: &Tables) -> anyhow::Result<()> {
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
    /// How many games have been played here, and what the remote player has scored in them. That
    /// includes the match in progress.
    pub fn score(&self, running: &Tables) -> (u64, Account) {
        let current = self.current_match(running).map(|table| table.score.of_seat(self.seat));
        let (games, mut account) = current.unwrap_or_default();
        account += &self.account;
        (self.games + games, account)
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
