//! Elo ratings with error bars: the Bradley–Terry model, fitted to all results at once.
//!
//! Each player is also given one draw against a rating of 0. That keeps every rating finite,
//! even for a score of 100%, and counts for little after a few games.

use std::f64::consts::LN_10;

use super::account::Outcomes;

/// Elo points in one unit of log-odds.
const ELO: f64 = 400.0 / LN_10;

/// Standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.96;

type Matrix = Vec<Vec<f64>>;

/// A rating. Those of the players who have both won and lost points average 0: the others could be
/// any distance away, and would spread that doubt over every error bar.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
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
pub fn rate(against: &[Vec<Outcomes>]) -> Vec<Option<Rating>> {
    let has_games = |player: &usize| against[*player].iter().any(|record| record.games() > 0);
    let rated: Vec<usize> = (0..against.len()).filter(has_games).collect();
    let among = |&player: &usize| rated.iter().map(|&other| against[player][other]).collect();
    let records: Vec<Vec<Outcomes>> = rated.iter().map(among).collect();
    let strengths = fit(&records);
    let inverse = invert(curvature(&records, &strengths, false));
    let noise = curvature(&records, &strengths, true);
    let is_pinned = |row: &Vec<Outcomes>| {
        row.iter().any(|r| r.wins + r.draws > 0) && row.iter().any(|r| r.losses + r.draws > 0)
    };
    let too_few = records.iter().filter(|row| is_pinned(row)).count() < 2;
    let weights: Vec<f64> =
        records.iter().map(|row| f64::from(too_few || is_pinned(row))).collect();
    let mean = |values: &[f64]| dot(values, &weights) / weights.iter().sum::<f64>();
    let row_means: Vec<f64> = inverse.iter().map(|row| mean(row)).collect();
    let mut ratings = vec![None; against.len()];
    for ((&player, strength), row) in rated.iter().zip(&strengths).zip(&inverse) {
        // How a point more for each player would move this one from the average.
        let pull: Vec<f64> = row.iter().zip(&row_means).map(|(own, all)| own - all).collect();
        let error = Z95 * ELO * dot(&pull, &times(&noise, &pull)).max(0.0).sqrt();
        ratings[player] = Some(Rating { elo: ELO * (strength - mean(&strengths)), error });
    }
    ratings
}

/// Newton's method, for the log-odds at which every player's expected points are its real ones.
fn fit(records: &[Vec<Outcomes>]) -> Vec<f64> {
    let mut strengths = vec![0.0; records.len()];
    for _ in 0..200 {
        let surplus = |(row, &own): (&Vec<Outcomes>, &f64)| {
            let over = |(record, other): (&Outcomes, &f64)| {
                record.points() - record.games() as f64 * logistic(own - other)
            };
            row.iter().zip(&strengths).map(over).sum::<f64>() + 0.5 - logistic(own)
        };
        let surpluses: Vec<f64> = records.iter().zip(&strengths).map(surplus).collect();
        let step = times(&invert(curvature(records, &strengths, false)), &surpluses);
        let longest = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
        // A long step can overshoot.
        strengths.iter_mut().zip(&step).for_each(|(s, change)| *s += change / longest.max(1.0));
        if longest < 1e-6 {
            break;
        }
    }
    strengths
}

/// How fast expected points change with each strength. With `less_draws` it is the covariance of
/// the points instead, which draws make smaller.
fn curvature(records: &[Vec<Outcomes>], strengths: &[f64], less_draws: bool) -> Matrix {
    let spread = |odds: f64| logistic(odds) * logistic(-odds);
    let row = |(at, row): (usize, &Vec<Outcomes>)| {
        let cell = |(record, other): (&Outcomes, &f64)| {
            let full = record.games() as f64 * spread(strengths[at] - other);
            // One draw is left in, so that a few games never look certain.
            let draws = if less_draws { record.draws.saturating_sub(1) } else { 0 };
            -(full - draws as f64 / 4.0).max(0.0)
        };
        let mut cells: Vec<f64> = row.iter().zip(strengths).map(cell).collect();
        cells[at] = spread(strengths[at]) - cells.iter().sum::<f64>();
        cells
    };
    records.iter().enumerate().map(row).collect()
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
