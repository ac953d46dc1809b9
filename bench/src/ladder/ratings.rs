//! How many games the ladder's ratings take, beside random pairing, and how true their intervals
//! are. The matchmaker and the fit are the ladder's own; only the games are simulated.

use ::referee::ladder::{HOUSE_ELO, Matchmaker, Player};
use anyhow::{Context, Result};

use super::simulation::{DEVIATION, Simulation};
use crate::report::{Row, Target};

const CLASSES: u64 = 40;
const STUDENTS: u64 = 100;

/// The house players' strengths, from their average.
const HOUSE: [f64; 4] = [-600.0, -200.0, 200.0, 600.0];

const CORRELATION: f64 = 0.95;

/// The new versions in each class, and the deviation of each from the one before.
const NEW_VERSIONS: u64 = 20;
const CHANGE: f64 = 200.0;

/// What every player adds to the time of a round.
const SECONDS: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    Ladder,
    Random,
}

struct Class {
    simulation: Simulation,
    matchmaker: Matchmaker,
    games: u64,
}

impl Class {
    /// The same `number` gives the same strengths.
    fn new(number: u64) -> Class {
        let mut simulation = Simulation::new(format!("class {number}"));
        for id in 0..STUDENTS + HOUSE.len() as u64 {
            let house = HOUSE.get(id as usize).copied();
            let strength = HOUSE_ELO + house.unwrap_or_else(|| DEVIATION * simulation.normal());
            simulation.strengths.insert(id, strength);
            simulation.field.players.insert(id, Player::new(house.is_some(), HOUSE_ELO, SECONDS));
        }
        Class { simulation, matchmaker: Matchmaker::new(2), games: 0 }
    }

    fn versions(&self) -> Vec<u64> {
        let players = self.simulation.field.players.iter();
        players.filter(|(_, player)| !player.is_house).map(|(&id, _)| id).collect()
    }

    /// Plays a round, unless the ladder rests. With random pairing, it is a round of `player`'s if
    /// one is given.
    fn play(&mut self, pairing: Pairing, player: Option<u64>) -> bool {
        let Some([first, second]) = self.pair(pairing, player) else { return false };
        let round = self.simulation.round(first, second);
        self.simulation.field.add(&round);
        self.games += 2;
        true
    }

    fn pair(&mut self, pairing: Pairing, player: Option<u64>) -> Option<[u64; 2]> {
        if pairing == Pairing::Random {
            let mut others = self.versions();
            others.retain(|&id| Some(id) != player);
            let mut draw =
                || others.swap_remove(self.simulation.below(others.len() as u64) as usize);
            return Some([player.unwrap_or_else(&mut draw), draw()]);
        }
        let seed = self.simulation.next_seed();
        let choice = self.matchmaker.next(&self.simulation, &seed).or_else(|| {
            self.simulation.field.fit_all();
            self.matchmaker.next(&self.simulation, &seed)
        })?;
        self.matchmaker.start(choice.bill);
        self.matchmaker.end(choice.bill, 2.0 * SECONDS);
        Some([choice.lineup[0], choice.lineup[1]])
    }

    /// Spearman's, of the versions' ratings with their strengths.
    fn correlation(&self) -> f64 {
        let (ids, Simulation { field, strengths, .. }) = (self.versions(), &self.simulation);
        let ranks = |value: &dyn Fn(&u64) -> f64| -> Vec<f64> {
            let values: Vec<f64> = ids.iter().map(value).collect();
            let below = |own: &f64| {
                values
                    .iter()
                    .map(|other| f64::from(other < own) + f64::from(other == own) / 2.0)
                    .sum()
            };
            values.iter().map(below).collect()
        };
        let (rated, real) = (ranks(&|id| field.players[id].rating.elo), ranks(&|id| strengths[id]));
        let middle = ids.len() as f64 / 2.0;
        let product = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>()
        };
        product(&rated, &real) / (product(&rated, &rated) * product(&real, &real)).sqrt()
    }

    fn games_to_rank(&mut self, pairing: Pairing) -> Result<u64> {
        // While all the ratings are equal, the correlation is not a number.
        let is_ranked = |class: &Class| class.correlation() >= CORRELATION;
        while !is_ranked(self) {
            self.play(pairing, None)
                .then_some(())
                .context("the ladder rested before it had ranked its class")?;
        }
        Ok(self.games)
    }

    /// How many of the intervals of `ids` hold the truth.
    fn covered(&self, ids: &[u64]) -> u64 {
        let Simulation { field, strengths, .. } = &self.simulation;
        let holds = |id: &&u64| {
            (field.players[id].rating.elo - strengths[id]).abs() <= field.players[id].rating.error
        };
        ids.iter().filter(holds).count() as u64
    }

    /// Replaces the version `old`, and plays until the new one has settled. Returns the new one.
    fn replace(&mut self, old: u64, change: f64, pairing: Pairing) -> u64 {
        let Simulation { field, strengths, .. } = &mut self.simulation;
        let (new, start) = (strengths.len() as u64, field.players[&old].rating.elo);
        strengths.insert(new, strengths[&old] + change);
        field.retire(old);
        field.players.insert(new, Player::new(false, start, SECONDS));
        while self.is_unsettled(new) && self.play(pairing, Some(new)) {}
        new
    }

    /// As in a real ladder, a rating that looks settled is first fitted with all the others.
    fn is_unsettled(&mut self, id: u64) -> bool {
        let field = &mut self.simulation.field;
        if !field.is_unsettled(id) && field.needs_a_fit() {
            field.fit_all();
        }
        field.is_unsettled(id)
    }

    /// The same class, which goes its own way from here.
    fn copy(&self, name: String) -> Class {
        let mut simulation = Simulation::new(name);
        (simulation.field, simulation.strengths) =
            (self.simulation.field.clone(), self.simulation.strengths.clone());
        Class { simulation, matchmaker: Matchmaker::new(2), games: self.games }
    }
}

/// Sums over all the classes. Each pair is the ladder's figure, and random pairing's.
#[derive(Default)]
struct Sums {
    games_to_rank: [u64; 2],
    games_to_settle: [u64; 2],
    covered_early: u64,
    covered_at_rest: u64,
    covered_new: u64,
    games_to_rest: u64,
}

fn add_class(sums: &mut Sums, number: u64) -> Result<()> {
    let mut class = Class::new(number);
    sums.games_to_rank[0] += class.games_to_rank(Pairing::Ladder)?;
    sums.games_to_rank[1] += Class::new(number).games_to_rank(Pairing::Random)?;
    let versions = class.versions();
    sums.covered_early += class.covered(&versions);
    while class.play(Pairing::Ladder, None) {}
    sums.covered_at_rest += class.covered(&versions);
    sums.games_to_rest += class.games;

    let changes: Vec<f64> = (0..NEW_VERSIONS).map(|_| CHANGE * class.simulation.normal()).collect();
    for (at, pairing) in [Pairing::Ladder, Pairing::Random].into_iter().enumerate() {
        let mut class = class.copy(format!("class {number}, later"));
        for (&old, &change) in versions.iter().zip(&changes) {
            let new = class.replace(old, change, pairing);
            sums.games_to_settle[at] += class.simulation.field.players[&new].record.games();
            if pairing == Pairing::Ladder {
                sums.covered_new += class.covered(&[new]);
            }
        }
    }
    Ok(())
}

pub fn measure() -> Result<Vec<Row>> {
    let mut sums = Sums::default();
    (0..CLASSES).try_for_each(|number| add_class(&mut sums, number))?;
    let beside_random = |measure: &str, [ours, random]: [u64; 2], runs: u64, target| Row {
        measure: measure.into(),
        ours: format!("{} games", ours / runs),
        baseline: format!("random pairing: {}", random / runs),
        ratio: ours as f64 / random as f64,
        target,
    };
    let coverage = |when: String, covered: u64, all: u64| Row {
        measure: format!("Intervals that hold the truth, {when}"),
        ours: format!("{covered} of {all}"),
        baseline: String::new(),
        ratio: covered as f64 / all as f64,
        target: Target::Between(0.92, 0.98),
    };
    let (students, new_versions) = (CLASSES * STUDENTS, CLASSES * NEW_VERSIONS);
    Ok(vec![
        beside_random(
            "A rank correlation of 0.95, 100 players",
            sums.games_to_rank,
            CLASSES,
            Target::AtMost(1.0),
        ),
        coverage("at that moment".into(), sums.covered_early, students),
        coverage(
            format!("at rest after {} games", sums.games_to_rest / CLASSES),
            sums.covered_at_rest,
            students,
        ),
        beside_random("A new version settles", sums.games_to_settle, new_versions, Target::None),
        coverage("of those versions".into(), sums.covered_new, new_versions),
    ])
}
