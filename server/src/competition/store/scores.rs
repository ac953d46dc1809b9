//! `scores.json`: what each student has scored at practice, in one game against the same opponents.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::competition::stats::account::{Account, Outcomes};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
}

impl Score {
    /// The score of a player who has this `account` after so many `games`.
    pub fn new(games: u64, account: &Account) -> Score {
        let Outcomes { wins, draws, losses } = account.all;
        Score { games, wins, draws, losses, forfeits: account.forfeits.total() }
    }

    /// What has been scored since it was `earlier`.
    pub fn since(self, earlier: Score) -> Score {
        self.combine(earlier, u64::saturating_sub)
    }

    fn combine(self, other: Score, with: fn(u64, u64) -> u64) -> Score {
        Score {
            games: with(self.games, other.games),
            wins: with(self.wins, other.wins),
            draws: with(self.draws, other.draws),
            losses: with(self.losses, other.losses),
            forfeits: with(self.forfeits, other.forfeits),
        }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        *self = self.combine(other, u64::saturating_add);
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scores {
    /// By the student's name, in lower case.
    scores: BTreeMap<String, Score>,
}

impl Stored for Scores {
    const FILE: &str = "scores.json";
    const FORMAT: &str = "referee-scores";
    const IF_DAMAGED: &str = "; put back a copy of it, or delete it, and the scores start from 0";
}

impl Scores {
    pub fn of(&self, name: &str) -> Score {
        self.scores.get(&name.to_lowercase()).copied().unwrap_or_default()
    }

    pub fn add(&mut self, name: &str, score: Score) {
        *self.scores.entry(name.to_lowercase()).or_default() += score;
    }

    pub fn add_all(&mut self, other: &Scores) {
        other.scores.iter().for_each(|(name, &score)| self.add(name, score));
    }

    pub fn is_empty(&self) -> bool {
        self.scores.is_empty()
    }

    pub fn reset(&mut self, name: &str) {
        self.scores.remove(&name.to_lowercase());
    }
}
