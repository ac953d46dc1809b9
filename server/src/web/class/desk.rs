//! A student at a practice table, and the score that it has made there.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use games::core::Setup;
use games::{Ledger, Seat};
use serde::Serialize;

use super::LiveClass;
use super::forfeits::KeptGame;
use super::student::Student;
use crate::common::lock;
use crate::competition::stats::account::Outcomes;
use crate::record::event::{Event, View};
use crate::referee::practice::PracticeTable;
use crate::referee::session::Session;

/// Numbers the matches of all tables, so that a game can be asked for.
static MATCHES: AtomicU64 = AtomicU64::new(0);

/// A table and its student.
pub struct Desk {
    pub table: PracticeTable,
    pub student: Arc<Student>,
    pub score: Mutex<Score>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Score {
    games: u64,
    #[serde(flatten)]
    record: Outcomes,
    forfeits: u64,
}

/// Adds the games of one match to its desk's score, and keeps those that were forfeited.
pub struct ScoreKeeper {
    class: Arc<LiveClass>,
    desk: Arc<Desk>,
    number: u64,
    setup: Arc<Setup>,
    names: Vec<String>,
    /// The tokens before the game that is being played, and after its latest turn.
    ledger: Option<Ledger>,
    next_ledger: Option<Ledger>,
}

impl ScoreKeeper {
    pub(super) fn new(class: &Arc<LiveClass>, desk: &Arc<Desk>, session: &Session) -> ScoreKeeper {
        let setup = Arc::new(session.settings().setup.clone());
        ScoreKeeper {
            class: Arc::clone(class),
            desk: Arc::clone(desk),
            number: MATCHES.fetch_add(1, Ordering::Relaxed),
            names: Vec::new(),
            ledger: setup.ledger(),
            next_ledger: None,
            setup,
        }
    }

    fn seat(&self) -> Seat {
        self.desk.table.seat
    }
}

impl View for ScoreKeeper {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::MatchStarted { header, .. } => {
                self.names = header.players.iter().map(|player| player.name.clone()).collect();
            }
            Event::Played(game) if game.ending().is_some() => {
                self.next_ledger = game.ledger().cloned();
            }
            Event::GameOver { record, .. } => {
                let game = KeptGame {
                    batch: self.number,
                    setup: Arc::clone(&self.setup),
                    names: self.names.clone(),
                    ledger: std::mem::replace(&mut self.ledger, self.next_ledger.take()),
                    record: record.clone(),
                };
                let name = &self.desk.student.name;
                let is_forfeit = self.class.archive.keep_if_forfeited(name, self.seat(), game);
                let score = &mut *lock(&self.desk.score);
                score.games += 1;
                score.record.count(record.outcome(self.seat()));
                score.forfeits += u64::from(is_forfeit);
            }
            _ => {}
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }
}
