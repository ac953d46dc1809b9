//! What the tables of a match share: the game numbers, the log and the score.
//!
//! Tables finish games in any order. The scorer puts them back in order, writes each to the log
//! and only then counts it and tells the views, so the result is the same with any number of
//! tables.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use games::Seat;
use games::core::{Game, GameRecord};
use protocol::Summary;

use crate::common::lock;
use crate::common::words::{count, thousands};
use crate::net::Links;
use crate::record::event::Event;
use crate::record::link::{self, GameWithLinks};
use crate::record::tally::{Tally, is_unanswered};
use crate::record::views::Views;
use crate::record::{Closing, Header, LogWriter, PendingLog, reenact};
use crate::referee::control::{Control, Stop};
use crate::referee::failure::{FailedSeat, SeatFailure};
use crate::referee::news::Notifier;
use crate::referee::options::OnSeatFailure;
use crate::referee::report::Report;

/// How far ahead of the log the tables may play.
const WINDOW: u64 = 1024;

/// The games in a row that a seat may lose to `timeout` or `disconnect`.
pub const MAX_UNANSWERED: u64 = 3;

/// Whether the game `latest` should stop the match, now that `seat` has left this many games
/// `unanswered`. Only a multiple of the limit counts, so that a resumed match gives the seat three
/// more games.
pub fn has_reached_unanswered_limit(latest: &GameRecord, seat: Seat, unanswered: u64) -> bool {
    is_unanswered(latest, seat) && unanswered.is_multiple_of(MAX_UNANSWERED)
}

/// The answer to a table that wants a game.
pub enum NextGame {
    Game(u64),
    /// Not yet: it is notified when it should ask again.
    Wait,
    /// No game is left.
    Done,
}

/// Where a match stands before this run plays anything.
pub struct InitialState {
    pub header: Header,
    /// The score and the seconds so far, if the match is resumed.
    pub past: Option<(Tally, f64)>,
    pub log: Option<PendingLog>,
}

pub struct Scorer {
    pub views: Arc<Views>,
    pub control: Control,
    /// Present if a seat's link is degraded, or may come to be.
    pub links: Option<Arc<Links>>,
    on_seat_failure: OnSeatFailure,
    /// With several tables, views get each game's turns from its record, in order.
    pub replays_turns: bool,
    state: Mutex<ScorerState>,
}

struct ScorerState {
    header: Header,
    tally: Tally,
    /// The seconds of earlier runs, if the match is resumed.
    resumed: Option<f64>,
    /// The log before the match begins, and the same log after that.
    pending_log: Option<PendingLog>,
    log: Option<LogWriter>,
    /// Whether the match was given a log, even if writing it failed. If not, it cannot be resumed.
    has_log: bool,
    /// The tables that still have an empty seat, and those that still play.
    unseated: usize,
    playing: usize,
    began: Option<Instant>,
    /// The number of the latest game that a table was given.
    handed_out: u64,
    /// Games that wait for an earlier one.
    early: BTreeMap<u64, GameRecord>,
    /// Set when the log must take no more games.
    is_stopped: bool,
    given_up: Vec<FailedSeat>,
    /// The tables to notify when the match starts, a game is scored or the match ends.
    waiting: Vec<Notifier>,
    report: Option<Report>,
}

impl Scorer {
    pub fn new(
        start: InitialState,
        tables: usize,
        on_seat_failure: OnSeatFailure,
        views: Arc<Views>,
        control: Control,
        links: Option<Arc<Links>>,
    ) -> Scorer {
        let InitialState { header, past, log } = start;
        let (tally, resumed) = past.unzip();
        let tally = tally.unwrap_or_else(|| Tally::new(&header));
        let state = ScorerState {
            handed_out: tally.games(),
            header,
            tally,
            resumed,
            has_log: log.is_some(),
            pending_log: log,
            log: None,
            unseated: tables,
            playing: tables,
            began: None,
            early: BTreeMap::new(),
            is_stopped: false,
            given_up: Vec::new(),
            waiting: Vec::new(),
            report: None,
        };
        Scorer {
            views,
            control,
            links,
            on_seat_failure,
            replays_turns: tables > 1,
            state: Mutex::new(state),
        }
    }

    /// A table's seats are all taken; the first table gives the `names`. The last starts the match.
    pub fn seated(&self, names: Option<Vec<String>>) {
        let state = &mut *lock(&self.state);
        if let (Some(names), None) = (names, state.resumed) {
            for (player, name) in state.header.players.iter_mut().zip(names) {
                player.name = name;
            }
            state.tally = Tally::new(&state.header);
        }
        state.unseated = state.unseated.saturating_sub(1);
        if state.unseated > 0 {
            return;
        }
        match state.pending_log.take().map(|log| log.begin(&state.header)).transpose() {
            Ok(log) => state.log = log.flatten(),
            Err(problem) => return self.control.stop(problem.into()),
        }
        if let Some(log) = &state.log {
            self.views.tell(&Event::LogBegun(log.path()));
        }
        self.views.tell(&Event::MatchStarted { header: &state.header, tally: &state.tally });
        state.began = Some(Instant::now());
        state.notify_waiting();
    }

    /// The next game for a table to play.
    pub fn next_game(&self, notifier: &Notifier) -> NextGame {
        let state = &mut *lock(&self.state);
        if state.began.is_none() || state.handed_out >= state.tally.games() + WINDOW {
            state.notify_later(notifier);
            return NextGame::Wait;
        }
        if state.is_stopped || state.handed_out == state.header.setup.games {
            return NextGame::Done;
        }
        state.handed_out += 1;
        NextGame::Game(state.handed_out)
    }

    /// Takes a finished game. False if it cannot be scored, because the match is stopping.
    pub fn submit(&self, game: &Game, record: GameRecord) -> bool {
        let state = &mut *lock(&self.state);
        if record.game != state.tally.games() + 1 {
            state.early.insert(record.game, record);
            return !state.is_stopped;
        }
        let scored = self.score(state, record, game);
        while let Some(next) = state.early.remove(&(state.tally.games() + 1)) {
            self.score(state, next, game);
        }
        state.notify_waiting();
        scored
    }

    fn score(&self, state: &mut ScorerState, mut record: GameRecord, latest: &Game) -> bool {
        if state.is_stopped {
            return false;
        }
        let links = self.links.as_ref().map(|links| links.end_game()).unwrap_or_default();
        if !links.is_empty() {
            link::explain_timeouts(&mut record, &links);
        }
        let record = &record;
        let append = |log: &mut LogWriter| match links.as_slice() {
            [] => log.append_game(record),
            links => log.append_game(&GameWithLinks { record, links }),
        };
        if let Some(Err(problem)) = state.log.as_mut().map(append) {
            self.stop(state, problem.into());
            return false;
        }
        state.tally.add(record);
        match (self.views.wants_turns, self.replays_turns) {
            (true, true) => {
                // The record was made by these same rules, so it has no flaw to report.
                let _ = reenact(latest.setup(), None, None, record, |event| self.views.tell(event));
            }
            (true, false) => self.views.tell(&Event::Played(latest)),
            (false, _) => {}
        }
        self.views.tell(&Event::GameOver { record, tally: &state.tally });
        if self.on_seat_failure == OnSeatFailure::Stop {
            let has_failed = |seat| {
                has_reached_unanswered_limit(
                    record,
                    seat,
                    state.tally.unanswered_since_clean_game(seat),
                )
            };
            if let Some(player) = state.header.players.iter().find(|one| has_failed(one.seat)) {
                let (seat, name) = (player.seat, player.name.clone());
                let why = SeatFailure::kept_losing(seat, Some(record));
                let failed = Box::new(FailedSeat { seat, why, rejection: None });
                self.stop(state, Stop::SeatFailed { name, failed });
            }
        }
        if let Some(reason) = self.views.reason_to_stop() {
            self.stop(state, Stop::Asked(reason));
        }
        true
    }

    fn stop(&self, state: &mut ScorerState, why: Stop) {
        state.is_stopped = true;
        self.control.stop(why);
    }

    /// The games that have been scored.
    pub fn games(&self) -> u64 {
        lock(&self.state).tally.games()
    }

    /// The games in a row, of those in which it had a turn, that `seat` has left unanswered.
    pub fn unanswered(&self, seat: Seat) -> u64 {
        lock(&self.state).tally.unanswered_when_asked(seat)
    }

    /// Notes that a seat forfeits the rest of its games.
    pub fn give_up(&self, failed: FailedSeat) {
        lock(&self.state).given_up.push(failed);
    }

    /// A table has stopped playing. The last one closes the log.
    pub fn leave(&self) {
        let state = &mut *lock(&self.state);
        state.playing = state.playing.saturating_sub(1);
        if state.playing == 0 {
            state.report = Some(state.close(self.control.state().stop));
            state.notify_waiting();
        }
    }

    /// How the match ended, once every table has left. If not yet, `notifier` is told when.
    pub fn report(&self, notifier: Option<&Notifier>) -> Option<Report> {
        let state = &mut *lock(&self.state);
        if let Some(notifier) = notifier {
            state.notify_later(notifier);
        }
        state.report.clone()
    }
}

impl ScorerState {
    fn notify_later(&mut self, notifier: &Notifier) {
        if !self.waiting.contains(notifier) {
            self.waiting.push(notifier.clone());
        }
    }

    fn notify_waiting(&mut self) {
        for notifier in self.waiting.drain(..) {
            notifier.notify();
        }
    }

    /// Writes the closing line, and sums the match up.
    fn close(&mut self, stop: Option<Stop>) -> Report {
        let began = self.began.is_some();
        let mut stop = stop.filter(|_| self.tally.games() < self.header.setup.games || !began);
        let closing = self.closing_line(stop.as_ref());
        let is_over = matches!(stop, None | Some(Stop::Broke(_))) || !self.has_log;
        let mut summary = Summary {
            stopped: closing.stopped.clone(),
            seconds: closing.seconds,
            seed: is_over.then(|| self.header.setup.seed.reveal().to_owned()),
            ..self.tally.summary()
        };
        let (failed, mut digest) = (closing.failed.clone(), None);
        // A resumed match that stops before its seats are taken can still be resumed.
        summary.log =
            self.pending_log.take().and_then(|log| Some(log.path()?.display().to_string()));
        if let Some(log) = self.log.take() {
            summary.log = Some(log.path().display().to_string());
            match log.close(closing) {
                Ok(closed_with) => digest = Some(closed_with),
                Err(problem) => {
                    summary.stopped.get_or_insert_with(|| problem.to_string());
                    stop = Some(problem.into());
                }
            }
        }
        Report { summary, digest, began, stop, failed, given_up: self.given_up.clone() }
    }

    fn closing_line(&self, stop: Option<&Stop>) -> Closing {
        let (games, planned) = (self.tally.games(), self.header.setup.games);
        let mut failed: Vec<Seat> = self.given_up.iter().map(|failed| failed.seat).collect();
        match stop {
            Some(Stop::SeatFailed { failed: blamed, .. }) => failed.push(blamed.seat),
            Some(Stop::Freed(seat)) => failed.push(*seat),
            _ => {}
        }
        let seconds = self.began.map_or(0.0, |began| began.elapsed().as_secs_f64());
        let progress = format!("stopped after {} of {}", thousands(games), count(planned, "game"));
        Closing {
            closed: true,
            stopped: stop.map(|why| format!("{progress}: {why}")),
            cause: stop.map(Stop::cause),
            games: stop.and(Some(games)),
            planned: stop.and(Some(planned)),
            seconds: ((seconds + self.resumed.unwrap_or(0.0)) * 1e6).round() / 1e6,
            failed,
            digest: None,
        }
    }
}
