//! The sequential probability ratio test, over pairs of games.
//!
//! A pair gives the first player 0, ½, 1, 1½ or 2 points. Counting pairs takes out the luck of
//! the opening and the first move, which both of its games share. The test compares the likeliest
//! distribution of those five whose mean is the score of `elo1` with the likeliest for `elo0`.
//! It does not divide by a variance, so it also works when every pair ends the same.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::rating::expected_score;
use crate::settings::BadSetting;

/// The probability of each wrong verdict.
pub(super) const ERROR_RATE: f64 = 0.05;

/// The count of a result that has not been seen, so that it stays possible.
const UNSEEN: f64 = 1e-3;

const MAX_ELO: f64 = 1000.0;

/// The two hypotheses: the first player is `elo0`, or `elo1`, Elo stronger than the second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub elo0: f64,
    pub elo1: f64,
}

/// The hypothesis that was accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Hypothesis {
    /// The one that the log-likelihood ratio `llr` favours.
    pub(super) fn likelier(llr: f64) -> Hypothesis {
        if llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 }
    }
}

/// The log-likelihood ratio at which `H1` is accepted; `H0` is at its negative.
pub fn threshold(error_rate: f64) -> f64 {
    ((1.0 - error_rate) / error_rate).ln()
}

impl Bounds {
    /// The log-likelihood ratio of `H1` to `H0`.
    pub fn llr(&self, pairs: &[u64]) -> f64 {
        llr(pairs, expected_score(self.elo0), expected_score(self.elo1))
    }

    pub fn verdict(&self, pairs: &[u64]) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= threshold(ERROR_RATE)).then_some(Hypothesis::likelier(llr))
    }
}

/// The log-likelihood ratio of a mean score of `upper` to one of `lower`, both between 0 and 1.
///
/// `rounds` has the number of rounds with each score, from no points to all of them.
pub(super) fn llr(rounds: &[u64], lower: f64, upper: f64) -> f64 {
    let counts: Vec<f64> = rounds.iter().map(|&count| (count as f64).max(UNSEEN)).collect();
    misfit(&counts, lower) - misfit(&counts, upper)
}

/// The log-likelihood that is lost by making the distribution's mean equal `mean`.
///
/// The best such distribution divides each observed share by `1 + λ(score − mean)`, where the
/// Lagrange multiplier λ is the one root of a decreasing function.
fn misfit(counts: &[f64], mean: f64) -> f64 {
    let score = |half_points: usize| half_points as f64 / (counts.len() - 1) as f64;
    let terms = || counts.iter().enumerate().map(|(at, n)| (n, score(at) - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        let slope: f64 = terms().map(|(n, gap)| n * gap / (1.0 + middle * gap)).sum();
        if slope > 0.0 { low = middle } else { high = middle }
    }
    terms().map(|(n, gap)| n * ((low + high) / 2.0 * gap).ln_1p()).sum()
}

impl FromStr for Bounds {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Bounds, BadSetting> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ELO);
        match text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high))) {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Bounds { elo0, elo1 }),
            _ => Err(BadSetting::new(
                "give two Elo differences within ±1000, the lower first, such as 0,20",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use games::Seed;

    use super::*;

    /// The share of `tests` simulated tests that end wrongly when `truth` holds. The opener's
    /// expected score is `edge` above the player's own, and `draws` of the games are drawn.
    fn error_rate(bounds: Bounds, truth: Hypothesis, edge: f64, draws: f64, tests: u32) -> f64 {
        let score = expected_score(if truth == Hypothesis::H0 { bounds.elo0 } else { bounds.elo1 });
        let (seed, mut rolls) = (Seed::new(format!("{truth:?} {edge} {draws}")), 0_u64);
        let mut game = |score: f64| {
            rolls += 1;
            let roll = seed.random_below(rolls, 1 << 32) as f64 / 2_f64.powi(32);
            usize::from(roll < score - draws / 2.0) + usize::from(roll < score + draws / 2.0)
        };
        let mut run = || {
            let mut pairs = [0_u64; 5];
            loop {
                // The test looks after each batch of 20 games, as in a tournament.
                (0..10).for_each(|_| pairs[game(score + edge) + game(score - edge)] += 1);
                if let Some(verdict) = bounds.verdict(&pairs) {
                    return verdict;
                }
            }
        };
        (0..tests).filter(|_| run() != truth).count() as f64 / f64::from(tests)
    }

    fn check_error_rates(bounds: &str, tests: u32, allowed: std::ops::Range<f64>) {
        for (edge, draws) in [(0.0, 0.0), (0.0, 0.6), (0.3, 0.1)] {
            for truth in [Hypothesis::H0, Hypothesis::H1] {
                let rate = error_rate(bounds.parse().unwrap(), truth, edge, draws, tests);
                println!("--sprt {bounds}, edge {edge}, draws {draws}, {truth:?} true: {rate}");
                assert!(allowed.contains(&rate), "{edge} {draws} {truth:?}: {rate}");
            }
        }
    }

    #[test]
    fn few_simulated_tests_end_wrongly() {
        check_error_rates("0,50", 100, 0.0..0.1);
    }

    #[test]
    #[ignore = "simulates 6,000 tests"]
    fn the_error_rates_are_about_five_per_cent() {
        check_error_rates("0,20", 1000, 0.025..0.06);
    }

    #[test]
    fn pairs_that_all_end_the_same_reach_a_verdict_but_not_at_once() {
        let bounds: Bounds = "0,20".parse().unwrap();
        for (kind, verdict) in [(0, Hypothesis::H0), (2, Hypothesis::H0), (4, Hypothesis::H1)] {
            let pairs = |count| [0, 1, 2, 3, 4].map(|at| if at == kind { count } else { 0 });
            assert_eq!(bounds.verdict(&pairs(10)), None);
            assert_eq!(bounds.verdict(&pairs(60)), Some(verdict));
            assert!(bounds.llr(&pairs(500_000_000)).is_finite());
        }
    }

    #[test]
    fn with_only_wins_and_losses_it_is_the_binomial_test() {
        let (bounds, p): (Bounds, _) = ("0,20".parse().unwrap(), expected_score(20.0));
        let binomial = 600.0 * (p / 0.5).ln() + 400.0 * ((1.0 - p) / 0.5).ln();
        assert!((bounds.llr(&[400, 0, 0, 0, 600]) - binomial).abs() < 1e-3);
    }
}
