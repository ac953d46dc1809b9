//! Elo ratings with error bars: the Bradley–Terry model, fitted to all results at once.
//!
//! Each player is also given one draw against a fixed rating. That keeps every rating finite, even
//! for a score of 100%, and counts for little after a few games.
//!
//! A tournament's ratings average 0. A ladder's are on a scale that its [`Anchor`]s fix.

use std::f64::consts::LN_10;

use super::account::Outcomes;

/// Elo points in one unit of log-odds.
pub const ELO: f64 = 400.0 / LN_10;

/// Standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.96;

type Matrix = Vec<Vec<f64>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
}

impl Rating {
    /// The variance of its log-odds.
    pub fn variance(&self) -> f64 {
        (self.error / Z95 / ELO).powi(2)
    }
}

/// A player's games against one opponent. They need not be whole, so that some can count for less.
#[derive(Debug, Clone, Copy, Default)]
pub struct Games {
    count: f64,
    points: f64,
    draws: f64,
}

impl Games {
    pub const ONE_DRAW: Games = Games { count: 1.0, points: 0.5, draws: 1.0 };

    pub fn times(self, weight: f64) -> Games {
        let Games { count, points, draws } = self;
        Games { count: count * weight, points: points * weight, draws: draws * weight }
    }

    /// The points beyond those that a player is expected to take with these log-`odds`.
    fn surplus(&self, odds: f64) -> f64 {
        self.points - self.count * logistic(odds)
    }

    /// How fast the expected points change with the `odds`. With `less_draws` it is the variance of
    /// the points instead, which draws make smaller.
    fn spread(&self, odds: f64, less_draws: bool) -> f64 {
        // One draw is left in, so that a few games never look certain.
        let draws = if less_draws { (self.draws - 1.0).max(0.0) } else { 0.0 };
        (self.count * logistic(odds) * logistic(-odds) - draws / 4.0).max(0.0)
    }
}

impl From<Outcomes> for Games {
    fn from(record: Outcomes) -> Games {
        Games { count: record.games() as f64, points: record.points(), draws: record.draws as f64 }
    }
}

/// A player's games against an opponent whose rating is given, and is not fitted.
#[derive(Debug, Clone, Copy)]
pub struct Anchor {
    pub games: Games,
    pub elo: f64,
    /// The part of that rating's error which the other anchors have too. Meeting more of them does
    /// not make it smaller.
    pub shared_error: f64,
}

impl Anchor {
    /// The `games` against a rating that has no error.
    pub fn exact(games: Games, elo: f64) -> Anchor {
        Anchor { games, elo, shared_error: 0.0 }
    }

    /// The `games` of a player of about this `elo`. They count for less if the `opponent`'s rating
    /// is in doubt, so that no number of them is surer than that rating.
    pub fn doubtful(games: Games, elo: f64, opponent: Rating, shared_error: f64) -> Anchor {
        let information = games.spread((elo - opponent.elo) / ELO, false);
        let weight = 1.0 / (1.0 + information * opponent.variance());
        let shared_error = shared_error.min(opponent.error);
        Anchor { games: games.times(weight), elo: opponent.elo, shared_error }
    }

    /// How fast the expected points of a player of this `strength`, in log-odds, change with it.
    fn spread(&self, strength: f64, less_draws: bool) -> f64 {
        self.games.spread(strength - self.elo / ELO, less_draws)
    }
}

/// All of one player's games.
#[derive(Debug, Clone)]
pub struct History {
    /// Against each of the players that are fitted.
    pub against: Vec<Games>,
    pub anchors: Vec<Anchor>,
}

/// The score, from 0 to 1, of a player who is `elo` stronger.
pub fn expected_score(elo: f64) -> f64 {
    logistic(elo / ELO)
}

/// The Elo difference for a score over `games`. A perfect score counts as if with one draw more.
pub fn difference(score: f64, games: u64) -> f64 {
    let least = 0.5 / (games + 1) as f64;
    let score = score.clamp(least, 1.0 - least);
    ELO * (score / (1.0 - score)).ln()
}

/// Rounds `value` to this many decimal `places`. The result is never a negative zero.
pub fn rounded(value: f64, places: i32) -> f64 {
    (value * 10_f64.powi(places)).round() / 10_f64.powi(places) + 0.0
}

fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

/// The ratings of all games `against` each other, with error bars wide enough to cover the
/// interval that the `evidence` alone would give.
pub fn rate_by_evidence(
    against: &[Vec<Outcomes>],
    evidence: &[Vec<Outcomes>],
) -> Vec<Option<Rating>> {
    let mut ratings = rate(against);
    if against != evidence {
        for (rating, sure) in ratings.iter_mut().zip(rate(evidence)) {
            if let Some((rating, sure)) = rating.as_mut().zip(sure) {
                rating.error = (rating.elo - sure.elo).abs() + sure.error;
            }
        }
    }
    ratings
}

/// Rates players from each one's record `against` each other; `None` for one with no games.
///
/// The ratings of those who have both won and lost points average 0. The others could be any
/// distance away, and would spread that doubt over every error bar.
pub fn rate(against: &[Vec<Outcomes>]) -> Vec<Option<Rating>> {
    let has_games = |player: &usize| against[*player].iter().any(|record| record.games() > 0);
    let rated: Vec<usize> = (0..against.len()).filter(has_games).collect();
    let history = |&player: &usize| History {
        against: rated.iter().map(|&other| against[player][other].into()).collect(),
        anchors: vec![Anchor::exact(Games::ONE_DRAW, 0.0)],
    };
    let histories: Vec<History> = rated.iter().map(history).collect();
    let strengths = fit(&histories, vec![0.0; rated.len()]);
    let inverse = invert(curvature(&histories, &strengths, false));
    let noise = curvature(&histories, &strengths, true);
    let is_pinned = |player: &&usize| {
        let row = &against[**player];
        row.iter().any(|r| r.wins + r.draws > 0) && row.iter().any(|r| r.losses + r.draws > 0)
    };
    let too_few = rated.iter().filter(is_pinned).count() < 2;
    let weights: Vec<f64> =
        rated.iter().map(|player| f64::from(too_few || is_pinned(&player))).collect();
    let mean = |values: &[f64]| dot(values, &weights) / weights.iter().sum::<f64>();
    let row_means: Vec<f64> = inverse.iter().map(|row| mean(row)).collect();
    let mut ratings = vec![None; against.len()];
    for ((&player, strength), row) in rated.iter().zip(&strengths).zip(&inverse) {
        // How a point more for each player would move this one from the average.
        let pull: Vec<f64> = row.iter().zip(&row_means).map(|(own, all)| own - all).collect();
        let elo = ELO * (strength - mean(&strengths));
        ratings[player] = Some(Rating { elo, error: error(&pull, &noise) });
    }
    ratings
}

/// Rates players on the scale of their anchors, of which each must have one with a draw. The fit
/// begins at the `guesses`, and is quicker if they are good.
pub fn rate_on_scale(histories: &[History], guesses: &[f64]) -> Vec<Rating> {
    let strengths = fit(histories, guesses.iter().map(|elo| elo / ELO).collect());
    let inverse = invert(curvature(histories, &strengths, false));
    let noise = curvature(histories, &strengths, true);
    // An error in a player's anchors acts like an error in its points.
    let shift = |(history, &strength): (&History, &f64)| {
        history.anchors.iter().map(|one| one.spread(strength, false) * one.shared_error).sum()
    };
    let shifts: Vec<f64> = histories.iter().zip(&strengths).map(shift).collect();
    let rating = |(strength, pull): (&f64, &Vec<f64>)| Rating {
        elo: ELO * strength,
        error: error(pull, &noise).hypot(dot(pull, &shifts)),
    };
    strengths.iter().zip(&inverse).map(rating).collect()
}

/// The error of a shift that would move several ratings together, as some games tell it. Each item
/// is a player's games against one opponent, and its lead in Elo.
pub fn error_of_shift(results: impl Iterator<Item = (Games, f64)>) -> f64 {
    let information: f64 = results.map(|(games, lead)| games.spread(lead / ELO, false)).sum();
    Z95 * ELO / information.max(f64::EPSILON).sqrt()
}

/// The error of a rating that each player's points `pull` so far.
fn error(pull: &[f64], noise: &Matrix) -> f64 {
    Z95 * ELO * dot(pull, &times(noise, pull)).max(0.0).sqrt()
}

/// Newton's method, for the log-odds at which every player's expected points are its real ones.
fn fit(histories: &[History], mut strengths: Vec<f64>) -> Vec<f64> {
    for _ in 0..200 {
        let surplus = |(History { against, anchors }, &own): (&History, &f64)| {
            let fitted = against.iter().zip(&strengths).map(|(games, at)| games.surplus(own - at));
            let anchored = anchors.iter().map(|one| one.games.surplus(own - one.elo / ELO));
            fitted.chain(anchored).sum()
        };
        let surpluses: Vec<f64> = histories.iter().zip(&strengths).map(surplus).collect();
        let step = times(&invert(curvature(histories, &strengths, false)), &surpluses);
        let longest = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
        // A long step can overshoot.
        strengths.iter_mut().zip(&step).for_each(|(s, change)| *s += change / longest.max(1.0));
        // Each step doubles the digits that are right, so the next would change nothing visible.
        if longest < 1e-3 {
            break;
        }
    }
    strengths
}

/// The matrix of [`Games::spread`] for every two players.
fn curvature(histories: &[History], strengths: &[f64], less_draws: bool) -> Matrix {
    let row = |(at, History { against, anchors }): (usize, &History)| {
        let own = strengths[at];
        let cell = |(games, other): (&Games, &f64)| -games.spread(own - other, less_draws);
        let mut cells: Vec<f64> = against.iter().zip(strengths).map(cell).collect();
        let anchored = anchors.iter().map(|one| one.spread(own, less_draws));
        cells[at] = anchored.sum::<f64>() - cells.iter().sum::<f64>();
        cells
    };
    histories.iter().enumerate().map(row).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss–Jordan elimination in place. The diagonal dominates, so no rows need swapping.
fn invert(mut matrix: Matrix) -> Matrix {
    for at in 0..matrix.len() {
        let mut pivot = std::mem::take(&mut matrix[at]);
        let scale = std::mem::replace(&mut pivot[at], 1.0).max(f64::EPSILON);
        pivot.iter_mut().for_each(|cell| *cell /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[at] = pivot;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use games::Seed;

    use super::*;

    /// A round robin in which `result` gives the record of each player against each later one.
    fn rate_all(count: usize, result: impl Fn(usize, usize) -> Outcomes) -> Vec<Rating> {
        let cell = |a: usize, b: usize| match result(a.min(b), a.max(b)) {
            _ if a == b => Outcomes::default(),
            record if a < b => record,
            Outcomes { wins, draws, losses } => Outcomes { wins: losses, draws, losses: wins },
        };
        let table: Vec<_> = (0..count).map(|a| (0..count).map(|b| cell(a, b)).collect()).collect();
        rate(&table).into_iter().flatten().collect()
    }

    #[test]
    fn three_points_in_four_is_191_elo() {
        let pair = rate_all(2, |_, _| Outcomes { wins: 6000, draws: 3000, losses: 1000 });
        assert!((pair[0].elo - pair[1].elo - 190.85).abs() < 0.1, "{pair:?}");
    }

    #[test]
    fn perfect_scores_give_finite_ratings_in_order() {
        for wins in [1, 100, 1_000_000_000] {
            let chain = rate_all(30, |_, _| Outcomes { wins, draws: 0, losses: 0 });
            assert_eq!(chain.len(), 30);
            assert!(chain.iter().all(|r| r.elo.is_finite() && r.error.is_finite()), "{chain:?}");
            assert!(chain.windows(2).all(|pair| pair[0].elo > pair[1].elo), "{chain:?}");
        }
    }

    #[test]
    fn the_error_bars_hold_the_truth_19_times_in_20() {
        let (truth, mut held) = ([150.0, 20.0, -50.0, -120.0], 0);
        for trial in 0..250 {
            let ratings = rate_all(4, |a, b| {
                let seed = Seed::new(format!("{trial} {a} {b}"));
                let score = 1000.0 * expected_score(truth[a] - truth[b]);
                let rolls: Vec<f64> = (0..100).map(|n| seed.random_below(n, 1000) as f64).collect();
                let below = |limit| rolls.iter().filter(|&&roll| roll < limit).count() as u64;
                let (wins, unbeaten) = (below(score - 150.0), below(score + 150.0));
                Outcomes { wins, draws: unbeaten - wins, losses: 100 - unbeaten }
            });
            held += ratings.iter().zip(truth).filter(|(r, t)| (r.elo - t).abs() < r.error).count();
        }
        assert!((925..=975).contains(&held), "{held} of 1000");
    }
}
