//! The players that a ladder is rating now, and their results. It has no clock and does no I/O.
//!
//! The house players fix the scale: their ratings come only from their games against one another.
//! The versions that play are fitted together on that scale. A version that no longer plays keeps
//! its last rating, and anchors those that have met it. So the work of a fit depends on the size of
//! the class, and not on how long the ladder has run.

use std::collections::BTreeMap;

use super::PlayerId;
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::rating::{
    Anchor, Games, History, Rating, error_of_shift, rate, rate_on_scale,
};

/// The average rating of the house players.
pub const HOUSE_ELO: f64 = 1500.0;

/// The error of a rating before any game.
pub const FIRST_ERROR: f64 = 680.0;

/// With fewer games than this, a rating is provisional.
pub const PROVISIONAL_GAMES: u64 = 20;

/// A rating is settled once its error is this small.
pub const SETTLED_ERROR: f64 = 50.0;

/// A version that wins or loses nearly every game never gets there, so it stops after so many rounds.
const MOST_ROUNDS: u64 = 200;

/// The rounds that each house player plays against the others. With fewer, the doubt in the scale
/// itself would be too large to leave out of the versions' errors.
const HOUSE_ROUNDS: u64 = 400;

/// A fit of N players takes about N³ steps. One is due when the matches since the last have earned
/// that many, at this rate. So a class of up to 60 is fitted after every match.
const FIT_STEPS_PER_MATCH: usize = 250_000;

/// How much a player's latest round counts in its [`Player::seconds`].
const LATEST_ROUND_WEIGHT: f64 = 0.25;

#[derive(Debug, Clone)]
pub struct Player {
    pub is_house: bool,
    pub rating: Rating,
    /// The rating that it started from, which counts as one drawn game.
    pub first_elo: f64,
    pub record: Outcomes,
    pub rounds: u64,
    /// What it adds to the time of a round.
    pub seconds: f64,
    pub pairings: BTreeMap<PlayerId, Pairing>,
}

/// One player's results against another.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pairing {
    pub record: Outcomes,
    pub rounds: u64,
    /// The hash of their first whole round, and whether any has gone differently since.
    pub first_round: Option<u64>,
    pub has_varied: bool,
}

/// The result of one match, which is a round unless it was stopped.
#[derive(Debug, Clone)]
pub struct Round {
    /// The player in each seat. Only a house player can be in several.
    pub players: Vec<PlayerId>,
    /// Each seat's results, and its results against each other seat.
    pub records: Vec<Outcomes>,
    pub against: Vec<Vec<Outcomes>>,
    /// A hash of its games, if it is whole.
    pub hash: Option<u64>,
}

#[derive(Debug, Clone, Default)]
pub struct Field {
    /// The house players, and the version that each student has chosen.
    pub players: BTreeMap<PlayerId, Player>,
    /// The last rating of each opponent of theirs that no longer plays.
    pub retired: BTreeMap<PlayerId, Rating>,
    rounds_since_fit: usize,
}

impl Player {
    pub fn new(is_house: bool, elo: f64, seconds: f64) -> Player {
        let rating = Rating { elo, error: if is_house { 0.0 } else { FIRST_ERROR } };
        let (record, rounds, pairings) = Default::default();
        Player { is_house, rating, first_elo: elo, record, rounds, seconds, pairings }
    }

    pub fn is_provisional(&self) -> bool {
        self.record.games() < PROVISIONAL_GAMES
    }

    pub fn pairing_with(&self, other: PlayerId) -> Pairing {
        self.pairings.get(&other).copied().unwrap_or_default()
    }
}

impl Pairing {
    pub fn add(&mut self, record: Outcomes, round_hash: Option<u64>) {
        self.record += record;
        self.rounds += 1;
        if let Some(hash) = round_hash {
            self.has_varied |= *self.first_round.get_or_insert(hash) != hash;
        }
    }

    /// Whether the two seem to be deterministic, so that another round would tell nothing.
    pub fn only_repeats(&self) -> bool {
        self.rounds > 1 && self.first_round.is_some() && !self.has_varied
    }

    /// Its games, of which rounds that only repeat count once.
    fn evidence(&self) -> Games {
        let copies = if self.only_repeats() { self.rounds } else { 1 };
        Games::from(self.record).times(1.0 / copies as f64)
    }
}

impl Round {
    /// Each two different players, both ways round, with the first one's results against the second.
    pub fn pairings(&self) -> BTreeMap<(PlayerId, PlayerId), Outcomes> {
        let mut pairings = BTreeMap::<_, Outcomes>::new();
        for (&player, row) in self.players.iter().zip(&self.against) {
            let others = self.players.iter().zip(row).filter(|(other, _)| **other != player);
            for (&other, &record) in others {
                *pairings.entry((player, other)).or_default() += record;
            }
        }
        pairings
    }
}

impl Field {
    /// Whether the player `id` needs more games.
    pub fn is_unsettled(&self, id: PlayerId) -> bool {
        let player = &self.players[&id];
        if player.is_house {
            let rounds = self.ids(true).into_iter().map(|other| player.pairing_with(other).rounds);
            return rounds.sum::<u64>() < HOUSE_ROUNDS;
        }
        player.rounds < MOST_ROUNDS
            && (player.is_provisional() || player.rating.error > SETTLED_ERROR)
    }

    /// Notes that a round of `players` took so many `seconds`, and each seat's `thinking` time.
    ///
    /// The rest went on starting and ending them. It is shared out as earlier rounds suggest, so it
    /// ends up with the one that is slow to start.
    pub fn note_time(&mut self, players: &[PlayerId], thinking: &[f64], seconds: f64) {
        let (expected, rest) = (self.seconds_for(players), seconds - thinking.iter().sum::<f64>());
        for (id, thinking) in players.iter().zip(thinking) {
            if let Some(player) = self.players.get_mut(id) {
                let own = thinking + rest.max(0.0) * player.seconds / expected.max(f64::EPSILON);
                player.seconds += LATEST_ROUND_WEIGHT * (own - player.seconds);
            }
        }
    }

    /// How long a round of `players` is likely to take.
    pub fn seconds_for(&self, players: &[PlayerId]) -> f64 {
        players.iter().filter_map(|id| self.players.get(id)).map(|player| player.seconds).sum()
    }

    /// Takes the version `id` out of play.
    pub fn retire(&mut self, id: PlayerId) {
        self.retired.extend(self.players.remove(&id).map(|player| (id, player.rating)));
    }

    /// Counts `round`, and returns the players whose ratings have been fitted again.
    pub fn add(&mut self, round: &Round) -> Vec<PlayerId> {
        for (id, &record) in round.players.iter().zip(&round.records) {
            if let Some(player) = self.players.get_mut(id) {
                player.record += record;
                player.rounds += 1;
            }
        }
        for ((id, other), record) in round.pairings() {
            if let Some(player) = self.players.get_mut(&id) {
                player.pairings.entry(other).or_default().add(record, round.hash);
            }
        }
        self.rounds_since_fit += 1;
        let is_house = |id: &PlayerId| self.players.get(id).is_some_and(|one| one.is_house);
        let mut seated = round.players.clone();
        seated.retain(|id| !is_house(id) && self.players.contains_key(id));
        if self.rounds_since_fit * FIT_STEPS_PER_MATCH >= self.players.len().pow(3) {
            return self.fit_all();
        }
        self.fit_versions(&seated);
        seated
    }

    /// Whether some results have yet to reach every rating.
    pub fn needs_a_fit(&self) -> bool {
        self.rounds_since_fit > 0
    }

    /// Fits every rating again, and returns every player.
    pub fn fit_all(&mut self) -> Vec<PlayerId> {
        self.fit_house();
        self.fit_versions(&self.ids(false));
        self.rounds_since_fit = 0;
        self.players.keys().copied().collect()
    }

    /// The house players, or else the versions.
    fn ids(&self, of_house: bool) -> Vec<PlayerId> {
        let players = self.players.iter();
        players.filter(|(_, player)| player.is_house == of_house).map(|(&id, _)| id).collect()
    }

    fn fit_house(&mut self) {
        let house = self.ids(true);
        let row = |id| {
            let player = &self.players[id];
            house.iter().map(|&other| player.pairing_with(other).record).collect()
        };
        let ratings = rate(&house.iter().map(row).collect::<Vec<_>>());
        let elos: Vec<f64> = ratings.iter().map(|one| one.map_or(0.0, |one| one.elo)).collect();
        let mean = elos.iter().sum::<f64>() / elos.len() as f64;
        for (&id, elo) in house.iter().zip(elos) {
            // They are the scale, so they have no error on it.
            self.set_rating(id, Rating { elo: HOUSE_ELO + elo - mean, error: 0.0 });
        }
    }

    /// Fits the versions `ids` together, and takes every other rating as it is.
    fn fit_versions(&mut self, ids: &[PlayerId]) {
        let class_error = self.class_error();
        let histories: Vec<History> =
            ids.iter().map(|&id| self.history(id, ids, class_error)).collect();
        let guesses: Vec<f64> = ids.iter().map(|id| self.players[id].rating.elo).collect();
        for (&id, rating) in ids.iter().zip(rate_on_scale(&histories, &guesses)) {
            self.set_rating(id, rating);
        }
    }

    /// How far all the versions' ratings may be out together. Their games against one another say
    /// nothing of that, so it rests on those against the house.
    fn class_error(&self) -> f64 {
        let house = self.ids(true);
        let versions = self.players.values().filter(|one| !one.is_house);
        error_of_shift(versions.flat_map(|version| {
            house.iter().map(|id| {
                let lead = version.rating.elo - self.players[id].rating.elo;
                (version.pairing_with(*id).evidence(), lead)
            })
        }))
    }

    fn history(&self, id: PlayerId, fitted: &[PlayerId], class_error: f64) -> History {
        let player = &self.players[&id];
        let mut history = History {
            against: vec![Games::default(); fitted.len()],
            anchors: vec![Anchor::exact(Games::ONE_DRAW, player.first_elo)],
        };
        for (other, pairing) in &player.pairings {
            let playing = self.players.get(other).map(|other| &other.rating);
            if let Some(place) = fitted.iter().position(|one| one == other) {
                history.against[place] = pairing.evidence();
            } else if let Some(&rating) = playing.or(self.retired.get(other)) {
                let (games, elo) = (pairing.evidence(), player.rating.elo);
                history.anchors.push(Anchor::doubtful(games, elo, rating, class_error));
            }
        }
        history
    }

    fn set_rating(&mut self, id: PlayerId, rating: Rating) {
        self.players.entry(id).and_modify(|player| player.rating = rating);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A round of so many `games`, of which each of the two players wins half.
    fn even(players: [PlayerId; 2], games: u64) -> Round {
        let (none, record) =
            (Outcomes::default(), Outcomes { wins: games / 2, draws: 0, losses: games / 2 });
        let against = vec![vec![none, record], vec![record, none]];
        Round { players: players.into(), records: vec![record; 2], against, hash: None }
    }

    #[test]
    fn retired_versions_do_not_hide_that_the_class_has_hardly_met_the_house() {
        const HOUSE: PlayerId = 0;
        const LAST: PlayerId = 20;
        let mut field = Field::default();
        for id in HOUSE..=LAST {
            field.players.insert(id, Player::new(id == HOUSE, HOUSE_ELO, 0.1));
        }
        field.add(&even([LAST, HOUSE], 20));
        (1..LAST).for_each(|id| _ = field.add(&even([LAST, id], 200)));
        let error_before = field.players[&LAST].rating.error;

        (1..LAST).for_each(|id| field.retire(id));
        field.fit_all();
        let error = field.players[&LAST].rating.error;
        assert!(error_before > 100.0 && error > 0.9 * error_before, "{error_before}, then {error}");
    }
}
