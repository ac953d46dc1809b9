//! Putting players in order, by a measure that is the same for all of them.

use serde::Serialize;

use super::account::Outcomes;
use super::rating::{rate, rounded};
use super::totals::{AbandonedGames, Totals};
use super::unplayed::UnplayedCause;

/// One player's line in the standings.
#[derive(Debug, Clone, Serialize)]
pub struct Row {
    /// Players who are level share one.
    pub rank: usize,
    pub name: String,
    pub points: f64,
    pub games: u64,
    #[serde(flatten)]
    pub record: Outcomes,
    pub forfeits: u64,
    /// 0 for a player with no rated games, which has no `elo_error`.
    pub elo: f64,
    pub elo_error: Option<f64>,
    /// With betting, what it won or lost over all its batches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<f64>,
    /// The games that it has yet to play.
    pub unplayed: u64,
    /// Why they are unplayed, as a code and as a sentence. `None` if there are none.
    pub unplayed_cause: Option<UnplayedCause>,
    pub unplayed_because: Option<String>,
    /// Those of its wins that came when its last opponent forfeited.
    pub forfeit_wins: u64,
    /// False if it has played under half of its games.
    pub ranked: bool,
    /// Whether it is ranked lower than its results, for games that it left unplayed.
    pub held_back: bool,
}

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

/// Gives each of `rows` its rank, and returns their indices, best first.
///
/// A player that is not `ranked` comes after those who are, and one that has `abandoned` games
/// ranks no higher than if it had lost them. Otherwise it could play the weakest, and leave.
pub fn rank(
    rows: &mut [Row],
    ranked_by: RankedBy,
    totals: &Totals,
    abandoned: &[AbandonedGames],
) -> Vec<usize> {
    let rating = |row: &Row| row.elo_error.map_or(f64::NEG_INFINITY, |_| row.elo);
    let merit = |row: &Row| match ranked_by {
        RankedBy::Points => (row.ranked, row.points),
        RankedBy::Rating => (row.ranked, rating(row)),
    };
    let own_ranks = ranks(&rows.iter().map(merit).collect::<Vec<_>>());
    let mut waiting: Vec<usize> = (0..rows.len()).collect();
    waiting.sort_by(|&a, &b| {
        own_ranks[a].cmp(&own_ranks[b]).then(rating(&rows[b]).total_cmp(&rating(&rows[a])))
    });

    let highest = highest_ranks(totals, abandoned);
    let mut order: Vec<usize> = Vec::new();
    while !waiting.is_empty() {
        // Each place goes to the best of those who may have it.
        let place = order.len() + 1;
        let at = (0..waiting.len()).min_by_key(|&at| highest[waiting[at]].max(place));
        let player = waiting.remove(at.expect("somebody is waiting"));
        let level_with = order.last().filter(|&&above| own_ranks[above] == own_ranks[player]);
        let rank = level_with.map_or(place, |&above| rows[above].rank).max(highest[player]);
        rows[player].rank = rank;
        rows[player].held_back = rows[player].ranked && highest[player] > own_ranks[player];
        order.push(player);
    }
    order
}

/// The rank of each of `merits`. Equal ones share one.
fn ranks<T: PartialOrd>(merits: &[T]) -> Vec<usize> {
    merits.iter().map(|own| 1 + merits.iter().filter(|other| *other > own).count()).collect()
}

/// For each player who has `abandoned` games, its rank if those were lost; for any other, 1.
fn highest_ranks(totals: &Totals, abandoned: &[AbandonedGames]) -> Vec<usize> {
    let mut highest = vec![1; totals.accounts.len()];
    if abandoned.is_empty() {
        return highest;
    }
    let mut totals = totals.clone();
    abandoned.iter().for_each(|games| totals.add_walkovers(games));
    let merits: Vec<f64> = match RankedBy::of(&totals) {
        RankedBy::Points => totals.accounts.iter().map(|account| account.all.points()).collect(),
        RankedBy::Rating => {
            let ratings = rate(&totals.against).into_iter();
            ratings.map(|one| one.map_or(f64::NEG_INFINITY, |one| rounded(one.elo, 1))).collect()
        }
    };
    let if_lost = ranks(&merits);
    for &player in abandoned.iter().flat_map(|games| &games.by) {
        highest[player] = if_lost[player];
    }
    highest
}
