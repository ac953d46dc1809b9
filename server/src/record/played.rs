//! A logged game with every position of it, and its review.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use games::core::{Game, GameRecord, RulesFailure, Setup};
use games::search::review::{Mistake, Review, review, review_by};
use games::search::{Options, Outlook};
use games::{Ledger, Seed};
use serde_json::json;

use super::event::Event;
use super::link::LinkChange;
use super::wording::for_people;
use super::{Entry, Flaw, Header, LogError, Reader, reenact};
use crate::rules::{self, LoadedRules};

/// A review searches each position as `alphabeta` would with a second on its clock.
pub const USUAL_REVIEW: Options =
    Options { nodes: None, depth: None, plain: false, unfitted: false, move_time_ms: Some(1000) };

/// A class has a thousand lost games, so each gets a tenth of the usual search.
pub const QUICK_REVIEW: Options = Options { move_time_ms: Some(100), ..USUAL_REVIEW };

#[derive(Debug)]
pub struct PlayedGame {
    pub record: GameRecord,
    /// The game as it was before each turn.
    pub turns: Vec<Game>,
    pub finished: Game,
}

impl PlayedGame {
    /// Plays `record` from `ledger`, which the game before it left. See [`reenact`] for `rules`.
    pub fn of(
        setup: &Setup,
        rules: Option<&Arc<LoadedRules>>,
        ledger: Option<Ledger>,
        record: GameRecord,
    ) -> Result<Self, Flaw> {
        let (mut turns, all) = (Vec::new(), Arc::new(record.turns.clone()));
        let finished = reenact(setup, rules, ledger, &record, |event| {
            if let Event::Turn(game) = *event {
                turns.push(game.sharing(&all));
            }
        })?;
        Ok(PlayedGame { record, turns, finished })
    }

    /// As much of `record` as the rules allow, so `finished` may not be over. `None` if it is wrong
    /// from the start.
    pub fn as_far_as_legal(
        setup: &Setup,
        ledger: Option<Ledger>,
        mut record: GameRecord,
    ) -> Option<Self> {
        let (mut turns, mut latest, all) = (Vec::new(), None, Arc::new(record.turns.clone()));
        let _flaw = reenact(setup, None, ledger, &record, |event| match *event {
            Event::Turn(game) => turns.push(game.sharing(&all)),
            Event::GameStarted(game) | Event::Played(game) => latest = Some(game.sharing(&all)),
            _ => {}
        });
        let finished = latest?;
        turns.truncate(finished.ply());
        record.turns.truncate(finished.ply());
        Some(PlayedGame { record, turns, finished })
    }

    /// A hash of its rules, its moves and the search that reviews it. Games that have the same one
    /// have the same review.
    pub fn fingerprint(&self) -> String {
        let PlayedGame { record, finished, .. } = self;
        let turns = record.turns.iter().map(|turn| json!([turn.seat, turn.blocked, turn.mv]));
        let game =
            json!([finished.setup().rules, record.layout, record.opening, Vec::from_iter(turns)]);
        let reviewer = format!("{}/{}", env!("CARGO_PKG_VERSION"), games::search::VERSION);
        let hash = Seed::new(game.to_string()).derive(reviewer);
        format!("{:.32}", hash.reveal())
    }

    /// `None` for a game that has no search.
    pub fn review(&self, options: Options) -> Option<Review> {
        review(&self.turns, &self.finished, options)
    }

    /// The same for a hosted game that is played by its rules, with so many `playouts` a turn.
    pub fn review_by_rules(&self, playouts: u64) -> Result<Review, RulesFailure> {
        let turns = self.turns.iter().zip(&self.record.turns);
        let opinions = turns.map(|(game, turn)| rules::assess(game, turn.mv.as_ref(), playouts));
        Ok(review_by(opinions.collect::<Result<_, _>>()?, &self.turns, &self.finished))
    }

    /// How the player of turn `ply` went out, if it did, in words that follow its name.
    pub fn describe_exit(&self, ply: usize) -> Option<String> {
        let (turn, rules) = (&self.record.turns[ply], &self.finished.setup().rules);
        let detail = turn.detail.as_ref().map(|detail| format!(": {}", for_people(detail, rules)));
        Some(format!("is out ({}){}", turn.out?, detail.unwrap_or_default()))
    }

    /// A mistake of this game, in words that follow its player's name.
    pub fn describe(&self, mistake: &Mistake) -> String {
        let words = |mv| self.turns[mistake.ply].move_text(mv);
        let outlook = |outlook| match outlook {
            Outlook::Proven(value) => format!("a {value}"),
            Outlook::Estimate(share) => format!("chances of about {:.0}%", share * 100.0),
        };
        let (before, after) = (outlook(mistake.before), outlook(mistake.after));
        let (played, better) = (words(&mistake.mv).description, words(&mistake.better).suggestion);
        match (mistake.proven, mistake.after) {
            (true, _) => {
                format!("{played}, which turns {before} into {after} (proven). Better: {better}")
            }
            // It is not known that this move lost the game, and not an earlier one.
            (false, Outlook::Proven(_)) => format!(
                "{played}, with {before}, and then faces {after} (an estimate). Better may be: {better}"
            ),
            (false, _) => format!(
                "{played}, which seems to turn {before} into {after} (an estimate). Better may be: {better}"
            ),
        }
    }
}

/// What a `review` knows of when its game was lost, if it has not found the move.
pub fn describe_lost_by(review: &Review) -> Option<String> {
    review.lost_by.map(|ply| format!("already lost at turn {}", ply + 1))
}

/// The games of a log in order, each with the tokens that the one before it left.
///
/// Everything that shows a logged game loads it through this.
pub struct LoggedGames<R> {
    pub header: Header,
    /// A hosted game is played by these, if they are set, and otherwise by its logged steps.
    pub rules: Option<Arc<LoadedRules>>,
    reader: Reader<R>,
    ledger: Option<Ledger>,
}

impl LoggedGames<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self, LogError> {
        let file = File::open(path).map_err(LogError::Io)?;
        let (header, reader) = Reader::open(BufReader::new(file))?;
        Ok(LoggedGames { ledger: header.setup.ledger(), header, rules: None, reader })
    }
}

impl<R: BufRead> LoggedGames<R> {
    /// For `input` that starts at some game of a log, before which the tokens were as in `ledger`.
    pub fn from_middle(header: Header, ledger: Option<Ledger>, input: R) -> Self {
        LoggedGames { reader: Reader::at_line(input, &header), header, rules: None, ledger }
    }

    /// The next game that is `wanted`; `None` at the end of the log.
    pub fn find(
        &mut self,
        mut wanted: impl FnMut(&GameRecord) -> bool,
    ) -> Result<Option<PlayedGame>, LogError> {
        while let Some(record) = self.next_record()? {
            let wrong = |flaw| LogError::Wrong { line: self.reader.line(), flaw };
            let (setup, ledger) = (&self.header.setup, self.ledger.take());
            if wanted(&record) {
                let played =
                    PlayedGame::of(setup, self.rules.as_ref(), ledger, record).map_err(wrong)?;
                self.ledger = played.finished.ledger().cloned();
                return Ok(Some(played));
            }
            // Only with betting does a later game depend on this one.
            if ledger.is_some() {
                let skipped = reenact(setup, None, ledger, &record, |_| {}).map_err(wrong)?;
                self.ledger = skipped.ledger().cloned();
            }
        }
        Ok(None)
    }

    /// The next game as it is logged, for a reader that needs no rules and never calls `find`.
    pub fn next_record(&mut self) -> Result<Option<GameRecord>, LogError> {
        Ok(match self.reader.next_entry()? {
            Some(Entry::Game(record)) => Some(record),
            _ => None,
        })
    }

    /// The changes of link in the game that was found last.
    pub fn links(&self) -> &[LinkChange] {
        self.reader.links()
    }
}
