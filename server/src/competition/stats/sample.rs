//! One player's games in one pairing, as evidence of its share of the points.

use super::account::Account;
use super::distinct::hash;
use super::repeats::Repeats;
use super::score::BatchScore;

/// The batches of a pairing that a sequential test has seen so far.
#[derive(Debug)]
pub struct Sample {
    /// The player's place within its pairing.
    place: usize,
    pub account: Account,
    /// The games that its batches were to have. One ends sooner if a player cannot pay.
    pub scheduled_games: u64,
    /// The games in which nobody scores, since every seat failed.
    pub void_games: u64,
    /// The rounds in which it took 0, ½, 1, 1½ points and so on, with those that were repeated.
    all_rounds: Vec<u64>,
    repeats: Repeats,
    /// The same without the rounds that deterministic players only repeated.
    pub rounds: Vec<u64>,
    /// The most rounds that have counted as evidence, and how many had been played by then.
    most_evidence: u64,
    played_then: u64,
    /// A hash of every move, in a grading.
    pub moves: u64,
}

impl Sample {
    /// For the player at this `place` in a pairing of so many `seats`, in the roster's order.
    pub fn new(place: usize, seats: usize) -> Sample {
        Sample {
            place,
            account: Account::default(),
            scheduled_games: 0,
            void_games: 0,
            all_rounds: vec![0; 2 * seats + 1],
            repeats: Repeats::default(),
            rounds: vec![0; 2 * seats + 1],
            most_evidence: 0,
            played_then: 0,
            moves: 0,
        }
    }

    pub fn add(&mut self, score: &BatchScore) {
        let mut seats: Vec<usize> = (0..score.batch.players.len()).collect();
        seats.sort_by_key(|&seat| score.batch.players[seat]);
        let seat = seats[self.place];
        self.account += &score.accounts[seat];
        self.scheduled_games += score.batch.setup.games;
        self.void_games += score.void_games;
        self.moves = hash((self.moves, score.moves));
        self.all_rounds.iter_mut().zip(&score.rounds[seat]).for_each(|(sum, more)| *sum += more);
        self.repeats.merge(&score.repeats);

        self.rounds.clone_from(&self.all_rounds);
        for (games, times) in self.repeats.repeated().filter(|(one, _)| one.len() == seats.len()) {
            let half_points: u8 = games.iter().filter_map(|game| game[self.place]).sum();
            let rounds = &mut self.rounds[usize::from(half_points)];
            *rounds = rounds.saturating_sub(times);
        }
        let evidence = self.rounds.iter().sum();
        if evidence > self.most_evidence {
            (self.most_evidence, self.played_then) = (evidence, self.all_rounds.iter().sum());
        }
    }

    fn seats(&self) -> u64 {
        self.rounds.len() as u64 / 2
    }

    /// The games that are no repeats of earlier ones.
    pub fn different_games(&self) -> u64 {
        self.rounds.iter().sum::<u64>() * self.seats()
    }

    /// How many of the latest games have only repeated earlier ones.
    pub fn repeats_in_a_row(&self) -> u64 {
        (self.all_rounds.iter().sum::<u64>() - self.played_then) * self.seats()
    }

    /// The player's share of the points in all games, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.account.all.points() / self.account.all.games().max(1) as f64
    }

    /// The same in the different games.
    pub fn share_of_different_games(&self) -> f64 {
        let half_points: u64 = (0..).zip(&self.rounds).map(|(points, times)| points * times).sum();
        half_points as f64 / 2.0 / self.different_games().max(1) as f64
    }
}

#[cfg(test)]
impl Sample {
    /// Adds a pair of games that is like no other, in which the player took these `half_points`.
    pub fn add_pair(&mut self, half_points: [usize; 2]) {
        use games::Outcome::{Draw, Loss, Win};
        half_points.iter().for_each(|&points| self.account.all.count([Loss, Draw, Win][points]));
        self.all_rounds[half_points[0] + half_points[1]] += 1;
        self.rounds.clone_from(&self.all_rounds);
        self.played_then += 1;
        self.scheduled_games += 2;
    }
}
