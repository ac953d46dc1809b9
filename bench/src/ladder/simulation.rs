//! Players that have only a strength, whose games are drawn by lot.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use ::referee::ladder::{Candidates, Field, Outcomes, Payer, Round};
use games::Seed;

/// The deviation of the players' strengths, in Elo.
pub const DEVIATION: f64 = 400.0;

pub struct Simulation {
    pub field: Field,
    /// Each player's true rating.
    pub strengths: BTreeMap<u64, f64>,
    seed: Seed,
    draws: u64,
}

impl Simulation {
    pub fn new(seed: String) -> Simulation {
        Simulation {
            field: Field::default(),
            strengths: BTreeMap::new(),
            seed: Seed::new(seed),
            draws: 0,
        }
    }

    pub fn next_seed(&mut self) -> Seed {
        self.draws += 1;
        self.seed.derive(self.draws)
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.draws += 1;
        self.seed.random_below(self.draws, limit)
    }

    /// From 0 to 1, and neither.
    fn uniform(&mut self) -> f64 {
        (self.below(1 << 40) as f64 + 0.5) / (1_u64 << 40) as f64
    }

    /// From the standard normal distribution, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    /// Two games of two players, with no draws.
    pub fn round(&mut self, first: u64, second: u64) -> Round {
        let chance =
            1.0 / (1.0 + 10_f64.powf((self.strengths[&second] - self.strengths[&first]) / 400.0));
        let wins = (0..2).filter(|_| self.uniform() < chance).count() as u64;
        let [own, other] =
            [wins, 2 - wins].map(|wins| Outcomes { wins, draws: 0, losses: 2 - wins });
        let against = vec![vec![Outcomes::default(), own], vec![other, Outcomes::default()]];
        Round {
            players: vec![first, second],
            records: vec![own, other],
            against,
            hash: Some(self.draws),
        }
    }
}

impl Candidates for Simulation {
    fn field(&self) -> &Field {
        &self.field
    }

    fn payer(&self, player: u64) -> Payer {
        if self.field.players[&player].is_house { Payer::House } else { Payer::Student(player) }
    }

    fn is_ready(&self, _: u64) -> bool {
        true
    }
}
