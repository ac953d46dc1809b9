//! What is counted for one player, in a batch or over a whole tournament.

use std::ops::AddAssign;

use games::Outcome;
use serde::Serialize;

/// Wins, draws and losses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Outcomes {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Outcomes {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// Points in per cent of games; 0 with no games.
    pub fn percent(&self) -> f64 {
        crate::record::tally::percent(2 * self.wins + self.draws, 2 * self.games())
    }

    /// Takes back `times` games that were counted with this `outcome`.
    pub fn uncount(&mut self, outcome: Outcome, times: u64) {
        self.wins -= times * u64::from(outcome == Outcome::Win);
        self.draws -= times * u64::from(outcome == Outcome::Draw);
        self.losses -= times * u64::from(outcome == Outcome::Loss);
    }

    pub fn count(&mut self, outcome: Outcome) {
        self.wins += u64::from(outcome == Outcome::Win);
        self.draws += u64::from(outcome == Outcome::Draw);
        self.losses += u64::from(outcome == Outcome::Loss);
    }
}

impl AddAssign for Outcomes {
    fn add_assign(&mut self, other: Outcomes) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

/// Forfeits by cause.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Forfeits {
    pub illegal: u64,
    pub timeout: u64,
    pub disconnect: u64,
    /// Games lost after the referee gave up on the player.
    pub not_asked: u64,
}

impl Forfeits {
    pub fn total(&self) -> u64 {
        self.illegal + self.timeout + self.disconnect + self.not_asked
    }
}

/// What went wrong in a forfeit. The least of these is the one to show: the earliest that the
/// player was asked in, if there is one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FirstForfeit {
    pub not_asked: bool,
    pub batch: u64,
    pub game: u64,
    pub what: String,
}

/// All that is counted for one player. Times are integers, so that the order in which they are
/// added makes no difference.
#[derive(Debug, Clone, Default)]
pub struct Account {
    pub all: Outcomes,
    pub as_opener: Outcomes,
    pub as_later: Outcomes,
    /// Its wins that came when its last opponent forfeited.
    pub forfeit_wins: u64,
    pub forfeits: Forfeits,
    pub fault: Option<FirstForfeit>,
    /// Its own moves, without those of an opening.
    pub moves: u64,
    /// The games that it played to their end, with no forfeit by anyone.
    pub clean_games: u64,
    /// The turns on which it was asked, and the time that they took.
    pub turns: u64,
    pub micros: u64,
    /// With betting, what it has won or lost.
    pub tokens: i128,
}

impl AddAssign<&Account> for Account {
    fn add_assign(&mut self, other: &Account) {
        self.all += other.all;
        self.as_opener += other.as_opener;
        self.as_later += other.as_later;
        self.forfeit_wins += other.forfeit_wins;
        self.forfeits.illegal += other.forfeits.illegal;
        self.forfeits.timeout += other.forfeits.timeout;
        self.forfeits.disconnect += other.forfeits.disconnect;
        self.forfeits.not_asked += other.forfeits.not_asked;
        self.fault = self.fault.iter().chain(&other.fault).min().cloned();
        self.moves += other.moves;
        self.clean_games += other.clean_games;
        self.turns += other.turns;
        self.micros = self.micros.saturating_add(other.micros);
        self.tokens += other.tokens;
    }
}
