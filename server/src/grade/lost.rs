//! The games that a student lost, each with its review.

use anyhow::Context;
use games::core::GameRecord;
use games::search::review::{Mistake, Review};
use games::{Cause, Outcome, Seat};
use rayon::prelude::*;

use super::reviews::Reviews;
use super::series::Series;
use crate::competition::wording;
use crate::record::played::{LoggedGames, PlayedGame};

/// The most lost games against one opponent that a student is shown.
pub const MAX_SHOWN: usize = 20;

pub struct LostGame {
    /// Its number among the games against its opponent.
    pub number: u64,
    /// The name in each seat, and the student's seat.
    pub players: Vec<String>,
    pub seat: Seat,
    pub played: PlayedGame,
    /// `None` in a game that was forfeited, or that has no search.
    pub review: Option<Review>,
}

impl LostGame {
    /// The student's move that most decided the game.
    pub fn decisive_mistake(&self) -> Option<&Mistake> {
        let mistakes = &self.review.as_ref()?.mistakes;
        mistakes.iter().find(|mistake| mistake.seat == self.seat && mistake.decisive)
    }

    /// The turn on which the student forfeited, from 1.
    pub fn forfeit_turn(&self) -> Option<usize> {
        forfeit_turn(&self.played.record, self.seat)
    }
}

fn forfeit_turn(record: &GameRecord, seat: Seat) -> Option<usize> {
    let mut turns = record.turns.iter();
    Some(turns.position(|turn| turn.seat == seat && turn.out.is_some_and(Cause::is_forfeit))? + 1)
}

impl Series {
    /// Its first lost games, except those in which the bot was never asked to move. Forfeits come
    /// first, so that a rare crash is not left out.
    pub fn lost_games(&self, reviews: &Reviews) -> anyhow::Result<Vec<LostGame>> {
        let mut lost = Vec::new();
        if self.account.forfeits.total() > 0 {
            self.add_lost_games(&mut lost, true)?;
        }
        self.add_lost_games(&mut lost, false)?;
        // One student may have most of the reviews, or be the only one.
        lost.par_iter_mut().with_max_len(1).for_each(|game| {
            if game.forfeit_turn().is_none() {
                game.review = reviews.of(&game.played);
            }
            for turn in &mut game.played.record.turns {
                // What the teacher's opponent failed with is not the student's to see.
                let own = turn.detail.as_deref().filter(|_| turn.seat == game.seat);
                let own = own.map(|detail| wording::forfeit(detail, self.rules()));
                (turn.detail, turn.not_asked) = (own, None);
            }
        });
        Ok(lost)
    }

    /// Fills `lost` with the games that were lost `by_forfeit`, or with the others.
    fn add_lost_games(&self, lost: &mut Vec<LostGame>, by_forfeit: bool) -> anyhow::Result<()> {
        for (batch, seat) in self.batches() {
            let log = self.log_of(&batch);
            let unreadable = || format!("cannot read {}", log.display());
            let is_wanted = |record: &GameRecord| {
                record.outcome(seat) == Outcome::Loss
                    && record.exit_of(seat).is_none_or(|turn| turn.not_asked.is_none())
                    && forfeit_turn(record, seat).is_some() == by_forfeit
            };
            let mut games = LoggedGames::open(&log).with_context(unreadable)?;
            while lost.len() < MAX_SHOWN
                && let Some(played) = games.find(is_wanted).with_context(unreadable)?
            {
                let (number, players) = (batch.offset + played.record.game, self.names_in(&batch));
                lost.push(LostGame { number, players, seat, played, review: None });
            }
            if lost.len() == MAX_SHOWN {
                break;
            }
        }
        Ok(())
    }
}
