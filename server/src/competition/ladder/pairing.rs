//! Choosing the opponents that tell most about a player's strength, for the time that they take.

use games::Seed;

use super::PlayerId;
use super::field::{Field, Player};
use crate::competition::stats::rating::expected_score;

/// An opponent tells half as much once the two have played so many rounds. A bot may have one
/// weakness that only one opponent finds, so a rating should rest on many.
const FAMILIAR_ROUNDS: f64 = 4.0;

/// It is added to the time of every round, so that quick opponents are all much alike.
const NEGLIGIBLE_SECONDS: f64 = 1.0;

/// Each opponent's worth is raised by a random part of this share, so that equals take turns.
const JITTER: f64 = 0.2;

/// The player in each of so many `seats`, for a round that rates `player`. Its opponents are among
/// those that are `ready`. `None` if none of them could tell anything new.
pub fn lineup(
    field: &Field,
    player: PlayerId,
    ready: impl Fn(PlayerId) -> bool,
    seats: usize,
    seed: &Seed,
) -> Option<Vec<PlayerId>> {
    let own = &field.players[&player];
    let mut ranked = Vec::new();
    for (&id, other) in &field.players {
        // The scale must not depend on the students, so the house plays only itself.
        if id != player && ready(id) && (other.is_house || !own.is_house) {
            let jitter = 1.0 + JITTER * seed.random_below(id, 1000) as f64 / 1000.0;
            ranked.push((worth(field, own, id) * jitter, id));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.first().filter(|(worth, _)| *worth > 0.0)?;

    // House players take the seats that a small class leaves over.
    let house = field.players.iter().filter(|(_, one)| one.is_house).map(|(&id, _)| id);
    let opponents = ranked.into_iter().map(|(_, id)| id).chain(house.cycle());
    let mut lineup: Vec<PlayerId> = [player].into_iter().chain(opponents).take(seats).collect();
    for seat in 1..lineup.len() {
        let other = seed.random_below(format_args!("seat/{seat}"), seat as u64 + 1);
        lineup.swap(seat, other as usize);
    }
    Some(lineup)
}

/// What a round against the player `id` is worth to `own`, for each second.
fn worth(field: &Field, own: &Player, id: PlayerId) -> f64 {
    let (other, pairing) = (&field.players[&id], own.pairing_with(id));
    if pairing.only_repeats() {
        return 0.0;
    }
    // A game tells most when either player could win it.
    let score = expected_score(own.rating.elo - other.rating.elo);
    let information = score * (1.0 - score);
    // It tells less if the opponent's own strength is in doubt, but then it helps to settle that.
    let information = information / (1.0 + information * other.rating.variance());
    // It counts twice if it helps others too. One against the house ties the whole class to the
    // scale, which can wait until the version has found its place.
    let helps_others = if other.is_house { !own.is_provisional() } else { field.is_unsettled(id) };
    let learners = if helps_others { 2.0 } else { 1.0 };
    let novelty = 1.0 / (1.0 + pairing.rounds as f64 / FAMILIAR_ROUNDS);
    information * learners * novelty / (NEGLIGIBLE_SECONDS + own.seconds + other.seconds)
}
