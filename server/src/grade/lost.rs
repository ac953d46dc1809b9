//! The games that a student lost, each with its review.

use anyhow::Context;
use games::core::GameRecord;
use games::search::Options;
use games::search::review::{Mistake, Review};
use games::{Outcome, Seat};

use super::marks::Score;
use crate::record::played::{LoggedGames, PlayedGame, USUAL_REVIEW};

/// The most lost games against one opponent that a student is shown.
pub const MAX_SHOWN: usize = 20;

/// A class has a thousand lost games, so each gets a tenth of the usual search.
const QUICK_REVIEW: Options = Options { move_time_ms: Some(100), ..USUAL_REVIEW };

pub struct LostGame {
    /// Its number among the games against its opponent.
    pub number: u64,
    /// The name in each seat, and the student's seat.
    pub players: Vec<String>,
    pub seat: Seat,
    pub played: PlayedGame,
    /// `None` in a game that has no search.
    pub review: Option<Review>,
}

impl LostGame {
    /// The student's move that most decided the game.
    pub fn decisive_mistake(&self) -> Option<&Mistake> {
        self.review
            .as_ref()?
            .mistakes
            .iter()
            .find(|mistake| mistake.seat == self.seat && mistake.decisive)
    }
}

impl Score<'_> {
    /// Its first lost games, except those in which it was never asked to move.
    pub fn lost_games(&self) -> anyhow::Result<Vec<LostGame>> {
        let mut lost = Vec::new();
        for (batch, seat, gauntlet) in self.batches() {
            let schedule = &gauntlet.results.schedule;
            let name = |&at: &usize| schedule.plan.players[at].name.clone();
            let log = gauntlet.folder.join(schedule.log_name(batch.number));
            let unreadable = || format!("cannot read {}", log.display());
            let is_lost = |record: &GameRecord| {
                let was_asked = record.exit_of(seat).is_none_or(|turn| turn.not_asked.is_none());
                record.outcome(seat) == Outcome::Loss && was_asked
            };
            let mut games = LoggedGames::open(&log).with_context(unreadable)?;
            while lost.len() < MAX_SHOWN
                && let Some(played) = games.find(is_lost).with_context(unreadable)?
            {
                lost.push(LostGame {
                    number: batch.offset + played.record.game,
                    players: batch.players.iter().map(name).collect(),
                    seat,
                    review: played.review(QUICK_REVIEW),
                    played,
                });
            }
        }
        Ok(lost)
    }
}
