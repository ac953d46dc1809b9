//! What the tables of a match share: the game numbers, the log and the score.
//!
//! Tables finish games in any order. The scorer puts them back in order, writes each to the log
//! and only then counts it and tells the views, so the result is the same with any number of
//! tables.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use games::{Game, GameRecord, Seat};
use protocol::Summary;

use crate::common::lock;
use crate::record::event::Event;
use crate::record::tally::{Tally, stopped_after};
use crate::record::views::Views;
use crate::record::{Closing, Header, LogWriter, reenact};
use crate::referee::control::{Control, Stop};
use crate::referee::session::{OnFault, Report};
use crate::referee::table::Notifier;

/// How far ahead of the log the tables may play.
const WINDOW: u64 = 1024;

/// The games in a row that a seat may lose to `timeout` or `disconnect`.
const MAX_LAPSES: u64 = 3;

/// The answer to a table that wants a game.
pub enum Claim {
    Game(u64),
    /// Not yet: its notifier rings when it should ask again.
    Wait,
    /// No game is left.
    Done,
}

/// Where a match stands before this run plays anything.
pub struct Start {
    pub header: Header,
    /// The score and the seconds so far, if the match is resumed.
    pub past: Option<(Tally, f64)>,
    pub log: Option<LogWriter>,
}

pub struct Scorer {
    pub views: Arc<Views>,
    pub control: Control,
    on_fault: OnFault,
    /// With several tables, views get each game's turns from its record, in order.
    pub retells: bool,
    book: Mutex<Book>,
}

struct Book {
    header: Header,
    tally: Tally,
    /// The seconds of earlier runs, if the match is resumed.
    resumed: Option<f64>,
    log: Option<LogWriter>,
    /// The tables that still have an empty seat, and those that still play.
    unseated: usize,
    playing: usize,
    began: Option<Instant>,
    claimed: u64,
    /// Games that wait for an earlier one.
    early: BTreeMap<u64, GameRecord>,
    /// Set when the log must take no more games.
    shut: bool,
    failed: Vec<(Seat, String)>,
    waiting: Vec<Notifier>,
    report: Option<Report>,
}

impl Scorer {
    pub fn new(
        start: Start,
        tables: usize,
        on_fault: OnFault,
        views: Arc<Views>,
        control: Control,
    ) -> Scorer {
        let Start { header, past, log } = start;
        let (tally, resumed) = past.unzip();
        let tally = tally.unwrap_or_else(|| Tally::new(&header));
        let book = Book {
            claimed: tally.games(),
            header,
            tally,
            resumed,
            log,
            unseated: tables,
            playing: tables,
            began: None,
            early: BTreeMap::new(),
            shut: false,
            failed: Vec::new(),
            waiting: Vec::new(),
            report: None,
        };
        Scorer { views, control, on_fault, retells: tables > 1, book: Mutex::new(book) }
    }

    /// A table's seats are all taken; the first table gives the `names`. The last starts the match.
    pub fn seated(&self, names: Option<Vec<String>>) {
        let book = &mut *lock(&self.book);
        if let (Some(names), None) = (names, book.resumed) {
            book.header.players.iter_mut().zip(names).for_each(|(p, name)| p.name = name);
            book.tally = Tally::new(&book.header);
        }
        book.unseated = book.unseated.saturating_sub(1);
        if book.unseated > 0 {
            return;
        }
        if let Some(Err(problem)) = book.log.as_mut().map(|log| log.begin(&book.header)) {
            return self.control.stop(Stop::failure(problem));
        }
        self.views.tell(&Event::MatchStarted { header: &book.header, tally: &book.tally });
        book.began = Some(Instant::now());
        book.waiting.drain(..).for_each(|notifier| notifier.notify());
    }

    /// The next game for a table to play.
    pub fn claim(&self, notifier: &Notifier) -> Claim {
        let book = &mut *lock(&self.book);
        if book.began.is_none() || book.claimed >= book.tally.games() + WINDOW {
            book.notify_later(notifier);
            return Claim::Wait;
        }
        if book.shut || book.claimed == book.header.setup.games {
            return Claim::Done;
        }
        book.claimed += 1;
        Claim::Game(book.claimed)
    }

    /// Takes a finished game. False if it cannot be scored, because the match is stopping.
    pub fn submit(&self, game: &Game<'_>, record: GameRecord) -> bool {
        let book = &mut *lock(&self.book);
        if record.game != book.tally.games() + 1 {
            book.early.insert(record.game, record);
            return !book.shut;
        }
        let scored = self.score(book, &record, game);
        while let Some(next) = book.early.remove(&(book.tally.games() + 1)) {
            self.score(book, &next, game);
        }
        book.waiting.drain(..).for_each(|notifier| notifier.notify());
        scored
    }

    fn score(&self, book: &mut Book, record: &GameRecord, latest: &Game<'_>) -> bool {
        if book.shut {
            return false;
        }
        if let Some(Err(problem)) = book.log.as_mut().map(|log| log.append(record)) {
            self.shut(book, Stop::failure(problem));
            return false;
        }
        book.tally.add(record);
        match (self.views.wants_turns, self.retells) {
            (true, true) => drop(reenact(latest.setup(), None, record, |e| self.views.tell(e))),
            (true, false) => self.views.tell(&Event::Played(latest)),
            (false, _) => {}
        }
        self.views.tell(&Event::GameOver { record, tally: &book.tally });
        if self.on_fault == OnFault::Stop {
            let mut seats = book.header.players.iter().map(|player| player.seat);
            // A multiple, so that a resumed match gives the seat a fresh three.
            let struck_out = |lapses: u64| lapses > 0 && lapses.is_multiple_of(MAX_LAPSES);
            if let Some(seat) = seats.find(|&seat| struck_out(book.tally.lapses(seat))) {
                let name = &book.header.players[seat.index()].name;
                let message = format!("seat {seat} ({name}) {}", lapsed(Some(record), seat));
                self.shut(book, Stop::Fault { seats: vec![seat], message });
            }
        }
        if let Some(reason) = self.views.enough() {
            self.shut(book, Stop::Asked(reason));
        }
        true
    }

    fn shut(&self, book: &mut Book, why: Stop) {
        book.shut = true;
        self.control.stop(why);
    }

    /// Whether `seat` has lost too many games in a row to go on being asked.
    pub fn has_struck_out(&self, seat: Seat) -> bool {
        lock(&self.book).tally.strikes(seat) >= MAX_LAPSES
    }

    /// Notes that `seat` forfeits the rest of its games, and why.
    pub fn give_up(&self, seat: Seat, why: String) {
        lock(&self.book).failed.push((seat, why));
    }

    /// A table has stopped playing. The last one closes the log.
    pub fn leave(&self) {
        let book = &mut *lock(&self.book);
        book.playing = book.playing.saturating_sub(1);
        if book.playing == 0 {
            book.report = Some(book.close(self.control.orders().stop));
            book.waiting.drain(..).for_each(|notifier| notifier.notify());
        }
    }

    /// How the match ended, once every table has left. Until then `notifier` is rung at that time.
    pub fn report(&self, notifier: Option<&Notifier>) -> Option<Report> {
        let book = &mut *lock(&self.book);
        notifier.into_iter().for_each(|notifier| book.notify_later(notifier));
        book.report.clone()
    }
}

/// Says that `seat` lost three in a row, and how it lost the last, if its `record` is at hand.
pub fn lapsed(record: Option<&GameRecord>, seat: Seat) -> String {
    let exit = record.and_then(|record| record.exit_of(seat));
    let last = exit.and_then(|turn| turn.out.zip(turn.detail.as_ref()));
    let how = last.map(|(cause, detail)| format!(", the last to {cause}: {detail}"));
    format!("lost three games in a row{}", how.unwrap_or_default())
}

impl Book {
    fn notify_later(&mut self, notifier: &Notifier) {
        if !self.waiting.contains(notifier) {
            self.waiting.push(notifier.clone());
        }
    }

    fn close(&mut self, stop: Option<Stop>) -> Report {
        let (played, planned) = (self.tally.games(), self.header.setup.games);
        let mut stop = stop.filter(|_| played < planned || self.began.is_none());
        let progress = stopped_after(played, planned);
        let stopped = stop.as_ref().map(|stop| format!("{progress}: {}", stop.reason()));
        if let Some(Stop::Fault { seats, message }) = &stop {
            for &seat in seats {
                if self.failed.iter().all(|(known, _)| *known != seat) {
                    self.failed.push((seat, message.clone()));
                }
            }
        }
        let seconds = self.began.map_or(0.0, |began| began.elapsed().as_secs_f64());
        let seconds = ((seconds + self.resumed.unwrap_or(0.0)) * 1e6).round() / 1e6;
        let is_over = matches!(stop, None | Some(Stop::Broke(_))) || self.log.is_none();
        let mut summary = Summary {
            stopped: stopped.clone(),
            seconds,
            seed: is_over.then(|| self.header.setup.seed.reveal().to_owned()),
            ..self.tally.summary()
        };
        if let Some(mut log) = self.log.take().filter(|_| self.began.is_some()) {
            summary.log = Some(log.path().display().to_string());
            let failed = self.failed.iter().map(|(seat, _)| *seat).collect();
            if let Err(problem) = log.append(&Closing { closed: true, stopped, seconds, failed }) {
                summary.stopped.get_or_insert_with(|| problem.clone());
                stop = Some(Stop::failure(problem));
            }
        }
        Report { summary, began: self.began.is_some(), stop, failed: self.failed.clone() }
    }
}
