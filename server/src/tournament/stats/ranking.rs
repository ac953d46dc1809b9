//! Putting players in order, by a measure that is the same for all of them.

use serde::Serialize;

use super::standings::Row;
use super::totals::Totals;

/// What decides the order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RankedBy {
    Points,
    Rating,
}

impl RankedBy {
    /// Points compare players only if all who have played have met one another equally often.
    pub fn of(totals: &Totals) -> RankedBy {
        let games = |at: &usize| totals.accounts[*at].all.games();
        let players: Vec<usize> = (0..totals.accounts.len()).filter(|at| games(at) > 0).collect();
        let meetings = players.iter().flat_map(|&one| {
            let others = players.iter().filter(move |&&other| other != one);
            others.map(move |&other| totals.beside[one][other].games())
        });
        if are_equal(meetings) { RankedBy::Points } else { RankedBy::Rating }
    }
}

fn are_equal(mut numbers: impl Iterator<Item = u64>) -> bool {
    numbers.next().is_none_or(|first| numbers.all(|number| number == first))
}

/// Gives each of `rows` its rank, and gives their indices, best first.
///
/// A player that is not `ranked` comes after all who are. Otherwise it could play the weakest,
/// and leave.
pub fn rank(rows: &mut [Row], ranked_by: RankedBy) -> Vec<usize> {
    let rating = |row: &Row| row.elo_error.map_or(f64::NEG_INFINITY, |_| row.elo);
    let merit = |row: &Row| match ranked_by {
        RankedBy::Points => (row.ranked, row.points),
        RankedBy::Rating => (row.ranked, rating(row)),
    };
    let merits: Vec<_> = rows.iter().map(merit).collect();
    for (row, own) in rows.iter_mut().zip(&merits) {
        row.rank = 1 + merits.iter().filter(|other| *other > own).count();
    }
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| {
        rows[a].rank.cmp(&rows[b].rank).then(rating(&rows[b]).total_cmp(&rating(&rows[a])))
    });
    order
}
