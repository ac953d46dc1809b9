//! All that a page shows of a match, kept up to date from its events. Its size is bounded.

use std::collections::VecDeque;
use std::path::Path;

use games::{Game, Phase, Rules, TurnRecord};
use protocol::Summary;
use serde::{Serialize, Serializer};

use super::seat::Chair;
use crate::record::event::Event;
use crate::record::tally::Tally;
use crate::referee::session::{Report, Session};
use crate::web::chart::Chart;
use crate::web::{Frame, Gate};

/// How many of the latest notes of trouble are kept.
const MAX_NOTES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Not every seat has been taken yet.
    Waiting,
    Playing,
    Over,
}

#[derive(Clone)]
enum Score {
    Running(Tally),
    /// Only this has the seed, and only if the match cannot be resumed.
    Final(Summary),
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Score::Running(tally) => tally.summary().serialize(serializer),
            Score::Final(summary) => summary.serialize(serializer),
        }
    }
}

/// The state that `docs/http.md` describes.
#[derive(Clone, Serialize)]
pub struct Stage {
    id: String,
    pub featured: bool,
    pub status: Status,
    pub title: String,
    rules: Rules,
    pub games: u64,
    commitment: String,
    /// Whether a person has paused the match.
    pub held: bool,
    pub pause: f64,
    /// The first table's seats.
    pub seats: Vec<Chair>,
    frame: Option<Frame>,
    /// The turns of the game on the board.
    turns: Vec<TurnRecord>,
    score: Option<Score>,
    chart: Chart,
    notes: VecDeque<String>,
}

impl Stage {
    pub fn new(id: &str, session: &Session, gate: &Gate, featured: bool) -> Stage {
        let settings = session.settings();
        let seats = session.seats().filter(|(place, ..)| place.table == 0);
        Stage {
            id: id.into(),
            featured,
            status: Status::Waiting,
            title: settings.setup.rules.to_string(),
            rules: settings.setup.rules,
            games: settings.setup.games,
            commitment: settings.setup.seed.commitment(),
            held: false,
            pause: settings.pause.as_secs_f64(),
            seats: seats.map(|(at, _, port)| Chair::new(settings, at.seat, port, gate)).collect(),
            frame: None,
            turns: Vec::new(),
            score: None,
            chart: Chart::default(),
            notes: VecDeque::new(),
        }
    }

    pub fn take(&mut self, event: &Event<'_>) {
        match *event {
            Event::Seat { place, name } if place.table == 0 => {
                let chair = &mut self.seats[place.seat.index()];
                chair.taken = name.is_some();
                chair.name = name.unwrap_or(&chair.name).to_owned();
            }
            Event::Connected { place, from } if place.table == 0 => {
                self.seats[place.seat.index()].player_port = Some(from.port());
            }
            Event::MatchStarted { tally, .. } => {
                self.status = Status::Playing;
                self.count(tally);
            }
            Event::GameStarted(game) => {
                self.turns.clear();
                self.show(game);
            }
            // `Turn` comes next at once, unless the game is over or a block must be searched for.
            Event::Played(game) if !matches!(game.phase(), Phase::Block | Phase::Over { .. }) => {}
            Event::Turn(game) | Event::Played(game) => self.show(game),
            Event::GameOver { tally, .. } => self.count(tally),
            Event::Trouble { place, what, .. } => {
                self.notes.push_front(format!("Seat {} {what}", place.seat));
                self.notes.truncate(MAX_NOTES);
            }
            _ => {}
        }
    }

    fn show(&mut self, game: &Game<'_>) {
        self.frame.get_or_insert_default().describe(game);
        self.turns.extend_from_slice(game.turns().get(self.turns.len()..).unwrap_or_default());
        for chair in &mut self.seats {
            chair.asked = None;
        }
    }

    fn count(&mut self, tally: &Tally) {
        self.chart.add(tally);
        self.score = Some(Score::Running(tally.clone()));
    }

    /// Whether the board shows this turn of this game, still to be taken.
    pub fn is_at(&self, game: u64, ply: usize) -> bool {
        let is_it = |frame: &Frame| (frame.game, frame.ply) == (game, ply);
        self.status == Status::Playing && self.frame.as_ref().is_some_and(is_it)
    }

    pub fn close(&mut self, report: &Report) {
        // Where the log folder is, is nobody else's business.
        let file = report.summary.log.as_ref().and_then(|path| Path::new(path).file_name());
        let log = file.map(|name| name.to_string_lossy().into_owned());
        self.score = Some(Score::Final(Summary { log, ..report.summary.clone() }));
        self.status = Status::Over;
        self.seats.iter_mut().for_each(|chair| chair.asked = None);
    }
}
