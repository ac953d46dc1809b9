//! The score of one batch. It is read from a match's events, so a batch that is played and a log
//! that is read count the same.

use std::ops::AddAssign;

use games::core::GameRecord;
use games::{Cause, Outcome, Seat};
use serde::Serialize;

use super::distinct::Distinct;
use crate::record::event::{Event, View};
use crate::tournament::plan::schedule::{Batch, Schedule};

/// The report can show this many of a pairing's first games.
const SHOWN_GAMES: u64 = 50;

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

    fn count(&mut self, outcome: Outcome) {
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
    not_asked: bool,
    pub batch: u64,
    pub game: u64,
    pub what: String,
}

/// All that is counted for one player. Times are whole numbers, so sums have no order.
#[derive(Debug, Clone, Default)]
pub struct Account {
    pub all: Outcomes,
    pub as_opener: Outcomes,
    pub as_later: Outcomes,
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

/// The score of a batch so far.
#[derive(Debug, Clone)]
pub struct BatchScore {
    pub batch: Batch,
    pub games: u64,
    /// One for each seat.
    pub accounts: Vec<Account>,
    /// For each seat, its results against each other. Two that both lost are not compared.
    pub against: Vec<Vec<Outcomes>>,
    /// With two seats, the pairs of games in which seat 1 took 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    /// Seat 1's half points in the first game of the current pair.
    half_pair: usize,
    /// The different games, in a tournament of two.
    pub distinct: Option<Distinct>,
    /// Games for the report.
    pub samples: Vec<GameRecord>,
    /// Whether every seat failed, so that nobody scores.
    pub void: bool,
}

impl BatchScore {
    pub fn new(schedule: &Schedule, number: u64) -> BatchScore {
        let seats = schedule.plan.seats();
        BatchScore {
            batch: schedule.batch(number),
            games: 0,
            accounts: vec![Account::default(); seats],
            against: vec![vec![Outcomes::default(); seats]; seats],
            pairs: [0; 5],
            half_pair: 0,
            distinct: (schedule.plan.players.len() == 2).then(Distinct::default),
            samples: Vec::new(),
            void: false,
        }
    }

    fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        Seat::all(self.accounts.len() as u8)
    }

    fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        let half_points = |seat| match record.outcome(seat) {
            Outcome::Win => Some(2_usize),
            Outcome::Draw => Some(1),
            Outcome::Loss => Some(0),
            Outcome::SatOut => None,
        };
        for seat in self.seats() {
            self.account_for(seat, record);
            for other in self.seats().filter(|&other| other != seat) {
                let outcome = match half_points(seat).zip(half_points(other)) {
                    Some((ours, theirs)) if ours > theirs => Outcome::Win,
                    Some((ours, theirs)) if ours < theirs => Outcome::Loss,
                    Some((1, 1)) => Outcome::Draw,
                    _ => continue,
                };
                self.against[seat.index()][other.index()].count(outcome);
            }
        }
        let ours = half_points(Seat::FIRST).unwrap_or(0);
        if self.games.is_multiple_of(2) {
            self.pairs[self.half_pair + ours] += 1;
        }
        self.half_pair = ours;
        if let Some(distinct) = &mut self.distinct {
            let turns: Vec<_> = record.turns.iter().map(|turn| (turn.blocked, turn.mv)).collect();
            distinct.add((&record.piles, turns));
        }
        if self.batch.offset + record.game <= SHOWN_GAMES {
            self.samples.push(record.clone());
        }
    }

    fn account_for(&mut self, seat: Seat, record: &GameRecord) {
        let account = &mut self.accounts[seat.index()];
        let outcome = record.outcome(seat);
        account.all.count(outcome);
        match record.first == seat {
            true => account.as_opener.count(outcome),
            false => account.as_later.count(outcome),
        }
        let forfeit = |cause: Option<Cause>| cause.filter(|cause| cause.is_forfeit());
        account.clean_games += u64::from(record.turns.iter().all(|t| forfeit(t.out).is_none()));
        let own = record.turns.iter().skip(record.opening.unwrap_or(0)).filter(|t| t.seat == seat);
        for turn in own {
            let detail = turn.detail.as_deref().unwrap_or_default();
            let given_up = turn.not_asked.as_deref();
            account.moves += u64::from(turn.mv.is_some());
            account.turns += u64::from(given_up.is_none());
            let Some(cause) = forfeit(turn.out) else { continue };
            *match cause {
                _ if given_up.is_some() => &mut account.forfeits.not_asked,
                Cause::Illegal => &mut account.forfeits.illegal,
                Cause::Timeout => &mut account.forfeits.timeout,
                _ => &mut account.forfeits.disconnect,
            } += 1;
            account.fault.get_or_insert_with(|| FirstForfeit {
                not_asked: given_up.is_some(),
                batch: self.batch.number,
                game: record.game,
                what: given_up.map_or_else(|| format!("{cause}: {detail}"), String::from),
            });
        }
        let ms = record.ms.as_ref().and_then(|ms| ms.get(seat.index()));
        let micros = ms.map_or(0, |ms| (ms * 1000.0).round() as u64);
        account.micros = account.micros.saturating_add(micros);
        if let Some((tokens, stakes)) = record.tokens.as_ref().zip(self.batch.setup.rules.betting) {
            account.tokens = i128::from(tokens[seat.index()] - stakes.tokens);
        }
    }

    /// The final score of a match that `is_over`, or that stopped with these seats `failed`.
    /// `None` if there is more to play.
    ///
    /// When every seat failed, each loses every game, however far the match had come.
    pub fn close(mut self, is_over: bool, failed: &[Seat]) -> Option<BatchScore> {
        self.void = match is_over {
            true => self.accounts.iter().all(|one| one.moves == 0 && one.forfeits.total() > 0),
            false => self.seats().all(|seat| failed.contains(&seat)),
        };
        if self.void {
            self.games = self.batch.setup.games;
            for account in &mut self.accounts {
                account.all = Outcomes { losses: self.games, ..Outcomes::default() };
                account.forfeits.not_asked += self.games - account.forfeits.total();
                (account.as_opener, account.as_later, account.tokens) = Default::default();
            }
            self.against.iter_mut().for_each(|row| row.fill(Outcomes::default()));
            (self.pairs, self.distinct, self.samples) = Default::default();
        }
        (is_over || self.void).then_some(self)
    }
}

impl View for BatchScore {
    fn event(&mut self, event: &Event<'_>) {
        // A log with another number of seats is refused once it has been read.
        if let Event::GameOver { record, tally } = event
            && tally.seats() == self.accounts.len()
            && record.tokens.is_some() == self.batch.setup.rules.betting.is_some()
        {
            self.add(record);
        }
    }
}
