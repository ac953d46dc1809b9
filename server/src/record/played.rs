//! A logged game with every position of it, and what a search makes of those.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, anyhow};
use games::Ledger;
use games::core::{Game, GameRecord, Setup};
use games::search::Options;
use games::search::review::{Mistake, Outlook, Review, review};

use super::event::Event;
use super::{Entry, Flaw, Reader, reenact};

/// A review searches each position as `alphabeta` would with a second on its clock.
pub const USUAL_REVIEW: Options =
    Options { nodes: None, depth: None, plain: false, move_time_ms: Some(1000) };

#[derive(Debug)]
pub struct PlayedGame {
    pub record: GameRecord,
    /// The game as it was before each turn.
    pub turns: Vec<Game>,
    pub finished: Game,
}

impl PlayedGame {
    /// Plays `record` from `ledger`, which the game before it left.
    pub fn of(setup: &Setup, ledger: Option<Ledger>, record: GameRecord) -> Result<Self, Flaw> {
        let mut turns = Vec::new();
        let finished = reenact(setup, ledger, &record, |event| {
            if let Event::Turn(game) = *event {
                turns.push(game.clone());
            }
        })?;
        Ok(PlayedGame { record, turns, finished })
    }

    pub fn review(&self, options: Options) -> Review {
        review(&self.turns, &self.finished, options)
    }

    /// A mistake of this game, in words that follow its player's name.
    pub fn describe(&self, mistake: &Mistake) -> String {
        let words = |mv| self.finished.position().move_words(mv);
        let outlook = |outlook| match outlook {
            Outlook::Proven(value) => format!("a {value}"),
            Outlook::Estimate(share) => format!("chances of about {:.0}%", share * 100.0),
        };
        let (before, after) = (outlook(mistake.before), outlook(mistake.after));
        let (deed, better) = (words(mistake.mv).deed, words(mistake.better).advice);
        match (mistake.proven, mistake.after) {
            (true, _) => {
                format!("{deed}, which turns {before} into {after} (proven). Better: {better}")
            }
            // It is not known that this move lost the game, and not an earlier one.
            (false, Outlook::Proven(_)) => format!(
                "{deed}, with {before}, and then faces {after} (an estimate). Better may be: {better}"
            ),
            (false, _) => format!(
                "{deed}, which seems to turn {before} into {after} (an estimate). Better may be: {better}"
            ),
        }
    }
}

/// What a `review` knows of when its game was lost, if it has not found the move.
pub fn describe_lost_by(review: &Review) -> Option<String> {
    review.lost_by.map(|turn| format!("lost by turn {turn} at the latest"))
}

/// Gives each game of the log at `path` to `take`, until that has had enough.
pub fn each_game(
    path: &Path,
    mut take: impl FnMut(PlayedGame) -> ControlFlow<()>,
) -> anyhow::Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    let (header, mut reader) = Reader::open(BufReader::new(file)).with_context(unreadable)?;
    let mut ledger = header.setup.ledger();
    while let Some(Entry::Game(record)) = reader.next_entry().with_context(unreadable)? {
        let played = PlayedGame::of(&header.setup, ledger, record);
        let played = played.map_err(|flaw| anyhow!("{}: {flaw}", path.display()))?;
        ledger = played.finished.ledger().cloned();
        if take(played).is_break() {
            break;
        }
    }
    Ok(())
}
