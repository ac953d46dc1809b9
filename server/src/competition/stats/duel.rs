//! What a bot's author wants to know when there are just two players.

use serde::Serialize;

use super::account::Outcomes;
use super::rating::{Z95, difference, rounded};
use super::results::Results;
use super::sequential_test::Decision;
use super::sprt::{self, Bounds, Hypothesis};
use super::totals::{Evidence, Totals};
use crate::competition::plan::Plan;

/// The first player's result against the second.
#[derive(Debug, Clone, Serialize)]
pub struct HeadToHead {
    pub name: String,
    pub opponent: String,
    /// Its points in per cent of the games, and their 95% interval.
    pub score: f64,
    pub score_interval: [f64; 2],
    /// The same as an Elo difference.
    pub elo: f64,
    pub elo_interval: [f64; 2],
    pub as_opener: Outcomes,
    pub as_second: Outcomes,
    /// The pairs of games in which it took 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    pub different_games: u64,
    /// False when there are so many that the count is an estimate.
    pub different_games_exact: bool,
    /// The games that the intervals and a test are based on: all but the repeats of
    /// deterministic players.
    pub independent_games: u64,
}

/// Where a sequential test stands.
#[derive(Debug, Clone, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub bounds: Bounds,
    pub llr: f64,
    /// The test ends when `llr` passes this, or its negative.
    pub threshold: f64,
    pub verdict: Option<Hypothesis>,
    /// Whether it ended because the players only repeated their games.
    pub is_repeating: bool,
}

impl HeadToHead {
    pub fn of(plan: &Plan, totals: &Totals, evidence: &Evidence) -> Option<HeadToHead> {
        let [first, second] = plan.players.as_slice() else { return None };
        let (account, record) = (&totals.accounts[0], totals.against[0][1]);
        let score = record.percent() / 100.0;
        let [low, high] = interval(&evidence.pairs);
        let independent_games = evidence.against[0][1].games();
        let ends = [low.min(score), high.max(score)];
        (record.games() > 0).then(|| HeadToHead {
            name: first.name.clone(),
            opponent: second.name.clone(),
            score: rounded(100.0 * score, 2),
            score_interval: ends.map(|end| rounded(100.0 * end, 2)),
            elo: rounded(difference(score, independent_games), 1),
            elo_interval: ends.map(|end| rounded(difference(end, independent_games), 1)),
            as_opener: account.as_opener,
            as_second: account.as_later,
            pairs: totals.pairs,
            different_games: totals.distinct.count().min(record.games()),
            different_games_exact: totals.distinct.is_exact(),
            independent_games,
        })
    }
}

impl SprtState {
    pub fn of(results: &Results, evidence: &Evidence) -> Option<SprtState> {
        let decision = results.decision();
        results.schedule.plan.sprt.map(|bounds| SprtState {
            bounds,
            llr: rounded(bounds.llr(&evidence.pairs), 3),
            threshold: rounded(sprt::threshold(sprt::ERROR_RATE), 3),
            verdict: match decision {
                Some(Decision::Accepted(hypothesis)) => Some(hypothesis),
                _ => None,
            },
            is_repeating: decision == Some(Decision::OnlyRepeats),
        })
    }
}

/// The 95% interval of the mean score, from 0 to 1. One lost and one won pair are added, so that
/// pairs that all ended the same do not look certain.
fn interval(pairs: &[u64; 5]) -> [f64; 2] {
    let counts = pairs.iter().zip([1, 0, 0, 0, 1]).map(|(seen, added)| (seen + added) as f64);
    let terms = counts.zip([0.0, 0.25, 0.5, 0.75, 1.0]);
    let total: f64 = terms.clone().map(|(count, _)| count).sum();
    let mean = terms.clone().map(|(count, score)| count * score).sum::<f64>() / total;
    let squares: f64 = terms.map(|(count, score)| count * (score - mean).powi(2)).sum();
    let margin = Z95 * squares.sqrt() / total;
    [(mean - margin).max(0.0), (mean + margin).min(1.0)]
}
