//! The games that a student lost, each with its review.

use std::ops::ControlFlow;

use games::search::Options;
use games::search::review::{Mistake, Review};
use games::{Outcome, Seat};

use super::marks::Score;
use crate::record::played::{PlayedGame, USUAL_REVIEW, each_game};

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
    pub review: Review,
}

impl LostGame {
    /// The student's move that most decided the game.
    pub fn decisive_mistake(&self) -> Option<&Mistake> {
        self.review.mistakes.iter().find(|mistake| mistake.seat == self.seat && mistake.decisive)
    }
}

impl Score<'_> {
    /// Its first lost games, but for those in which it was never asked to move.
    pub fn lost_games(&self) -> anyhow::Result<Vec<LostGame>> {
        let mut lost = Vec::new();
        for (batch, seat, gauntlet) in self.batches() {
            let schedule = &gauntlet.results.schedule;
            let name = |&at: &usize| schedule.plan.players[at].name.clone();
            each_game(&gauntlet.folder.join(schedule.log_name(batch.number)), |played| {
                if lost.len() == MAX_SHOWN {
                    return ControlFlow::Break(());
                }
                let was_asked =
                    played.record.exit_of(seat).is_none_or(|turn| turn.not_asked.is_none());
                if played.record.outcome(seat) == Outcome::Loss && was_asked {
                    lost.push(LostGame {
                        number: batch.offset + played.record.game,
                        players: batch.players.iter().map(name).collect(),
                        seat,
                        review: played.review(QUICK_REVIEW),
                        played,
                    });
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(lost)
    }
}
