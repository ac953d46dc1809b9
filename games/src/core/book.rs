//! An opening book: the moves that each round of games starts from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Game, Setup};
use crate::position::moves::join_pairs;
use crate::{Move, RulesError};

/// Openings in the order of play. After the last comes the first again.
///
/// Every game has a copy of its match's setup, so the openings are shared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Opening>", into = "Vec<Opening>")]
pub struct Book(Arc<[Opening]>);

/// The first moves of a game. In every game they are stored as pairs of numbers, such as `"7,7
/// 6,8"`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Opening(pub Vec<Move>);

impl Book {
    /// The most that one match can use. A log's first line holds them, and may be up to 1 MiB.
    pub const MAX_OPENINGS: usize = 10_000;
    const MAX_MOVES: usize = 100_000;

    /// A book with only the openings that `rounds` rounds need, after `skipped` rounds.
    pub fn part(&self, skipped: u64, rounds: u64) -> Book {
        let rounds = (1..=rounds).take(self.0.len());
        Book(rounds.map(|round| Opening(self.moves_of(skipped + round).into())).collect())
    }

    /// The opening of `round`, which counts from 1.
    pub(super) fn moves_of(&self, round: u64) -> &[Move] {
        let index = round.saturating_sub(1).checked_rem(self.0.len() as u64);
        index.map_or(&[], |index| &self.0[index as usize].0)
    }

    /// Checks that a match of `setup` can have this book, which may come from a damaged file.
    pub(super) fn validate(&self, setup: &Setup) -> Result<(), RulesError> {
        RulesError::unless(setup.openings == 0, || {
            "--book and --openings both say how a game starts: leave out one".into()
        })?;
        let (openings, moves) = (self.0.len(), self.0.iter().map(|one| one.0.len()).sum::<usize>());
        RulesError::unless(openings <= Book::MAX_OPENINGS && moves <= Book::MAX_MOVES, || {
            format!(
                "these games would use {openings} openings of --book, with {moves} moves; the \
                 limits are {} and {}: use a shorter book, or fewer --games",
                Book::MAX_OPENINGS,
                Book::MAX_MOVES
            )
        })?;
        let start = Game::start(&setup.for_openings()?, 1, None);
        for (Opening(moves), number) in self.0.iter().zip(1..) {
            let is_playable = start.clone().is_ok_and(|mut game| {
                moves.iter().all(|&mv| game.play(mv).is_ok()) && game.ending().is_none()
            });
            RulesError::unless(is_playable, || {
                format!("opening {number} of the book is illegal, or ends the game")
            })?;
        }
        Ok(())
    }
}

impl Opening {
    /// The moves of `game` so far.
    pub(crate) fn of(game: &Game) -> Opening {
        Opening(game.turns().iter().filter_map(|turn| turn.mv.as_ref()?.as_pair()).collect())
    }
}

impl From<Vec<Opening>> for Book {
    fn from(openings: Vec<Opening>) -> Book {
        Book(openings.into())
    }
}

impl From<Book> for Vec<Opening> {
    fn from(book: Book) -> Vec<Opening> {
        book.0.to_vec()
    }
}

impl TryFrom<String> for Opening {
    type Error = String;

    fn try_from(text: String) -> Result<Opening, String> {
        text.split_whitespace().map(str::parse).collect::<Result<_, _>>().map(Opening)
    }
}

impl From<Opening> for String {
    fn from(opening: Opening) -> String {
        join_pairs(&opening.0)
    }
}
