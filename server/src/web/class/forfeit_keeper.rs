//! Keeps the forfeited games of a practice table for the student's page, since they have no log.

use std::sync::Arc;

use games::core::Setup;
use games::{Ledger, Seat};

use super::forfeits::KeptGame;
use super::live_class::LiveClass;
use crate::competition::formats::practice::PracticeTable;
use crate::competition::run::job::Job;
use crate::record::event::{Event, View};

/// A view of one match.
pub struct ForfeitKeeper {
    class: Arc<LiveClass>,
    student: String,
    seat: Seat,
    /// The number of the match, by which a page asks for one of its games.
    number: u64,
    setup: Arc<Setup>,
    names: Vec<String>,
    /// The tokens before the game that is being played, and after its latest turn.
    ledger: Option<Ledger>,
    next_ledger: Option<Ledger>,
}

impl ForfeitKeeper {
    pub fn new(class: &Arc<LiveClass>, table: &PracticeTable, job: &Job) -> ForfeitKeeper {
        let setup = Arc::new(job.batch().setup.clone());
        ForfeitKeeper {
            class: Arc::clone(class),
            student: table.name.clone(),
            seat: table.seat,
            number: job.batch().number,
            names: Vec::new(),
            ledger: setup.ledger(),
            next_ledger: None,
            setup,
        }
    }
}

impl View for ForfeitKeeper {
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
                self.class.archive.keep_if_forfeited(&self.student, self.seat, game);
            }
            _ => {}
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }
}
