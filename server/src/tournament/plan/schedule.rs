//! The batches of a tournament, which follow from its [`Plan`] alone.
//!
//! Batches are numbered, and each is worked out when it is asked for. What is here is part of the
//! folder's format: a change would make old folders disagree with their own logs.

use std::fmt;
use std::str::FromStr;

use games::First;
use games::core::Setup;

use super::Plan;
use super::roster::MAX_PLAYERS;
use crate::common::words::{count, thousands};
use crate::settings::BadSetting;

const MAX_PAIRINGS: usize = 100_000;
const MAX_BATCHES: u64 = 1_000_000;

/// A tournament is cut into about this many batches, if its pairings are fewer.
const SPREAD: u64 = 32;

/// The least and the most games in a batch by default. Players start anew for each batch.
const SMALL_BATCH: u64 = 10;
const LARGE_BATCH: u64 = 1000;

/// The default batch under `--sprt`, which looks at the score after each one.
const SPRT_BATCH: u64 = 20;

/// Who meets whom, and in which batches.
#[derive(Debug)]
pub struct Schedule {
    pub plan: Plan,
    /// Each set of players that shares a table, as places in the roster, in ascending order.
    pub pairings: Vec<Vec<usize>>,
    /// The batches of one pairing.
    pub parts: u64,
}

/// Some games of one pairing: an ordinary match.
#[derive(Debug, Clone)]
pub struct Batch {
    /// From 0. A pairing's batches have numbers that follow one another.
    pub number: u64,
    /// The games of its pairing that come before it.
    pub offset: u64,
    /// The player in each seat, as a place in the roster.
    pub players: Vec<usize>,
    pub setup: Setup,
}

impl Schedule {
    /// Lays out `plan`, or says why it cannot be played. A `batch` of 0 takes the default.
    pub fn new(mut plan: Plan) -> Result<Schedule, BadSetting> {
        plan.setup.validate()?;
        let (players, seats) = (plan.players.len(), plan.seats());
        if !(seats..=MAX_PLAYERS).contains(&players) {
            return Err(BadSetting(format!(
                "a tournament at tables of {seats} takes {seats} to {MAX_PLAYERS} players, not \
                 {players}: name them with --player, or in a --roster"
            )));
        }
        if plan.sprt.is_some() && (players != 2 || plan.setup.first != First::Rotate) {
            return Err(BadSetting::new(
                "--sprt tests two players who take turns to open: name exactly two, \
                        and leave out --first",
            ));
        }
        let wanted = |pairing: &Vec<usize>| !plan.gauntlet || pairing[0] == 0;
        let pairings = subsets(players, seats).take_while(wanted).take(MAX_PAIRINGS + 1);
        let pairings: Vec<_> = pairings.collect();
        if pairings.len() > MAX_PAIRINGS {
            return Err(BadSetting(format!(
                "{players} players at tables of {seats} make more pairings than the limit of {}: \
                 use fewer players or seats, or --gauntlet",
                thousands(MAX_PAIRINGS as u64)
            )));
        }
        let (games, round) = (plan.setup.games, seats as u64);
        let least = games.div_ceil(MAX_BATCHES / pairings.len() as u64);
        let asked = match plan.batch {
            0 if plan.sprt.is_some() => SPRT_BATCH.max(least),
            0 => {
                let parts = SPREAD.div_ceil(pairings.len() as u64);
                games.div_ceil(parts).clamp(SMALL_BATCH, LARGE_BATCH).max(least)
            }
            asked if asked < least => {
                let limit = count(MAX_BATCHES, "log");
                return Err(BadSetting(format!(
                    "--batch {asked} makes over {limit}: use {least} or more"
                )));
            }
            asked => asked,
        };
        plan.batch = asked.min(games).next_multiple_of(round);
        // Games that do not fill a round join the last batch.
        let parts = (games - games % round).div_ceil(plan.batch).max(1);
        Ok(Schedule { plan, pairings, parts })
    }

    pub fn batches(&self) -> u64 {
        self.pairings.len() as u64 * self.parts
    }

    /// The players of batch `number`, in the roster's order.
    pub fn pairing_of(&self, number: u64) -> &[usize] {
        &self.pairings[(number / self.parts) as usize]
    }

    pub fn games_in(&self, number: u64) -> u64 {
        let (part, plan) = (number % self.parts, &self.plan);
        if part + 1 == self.parts { plan.setup.games - part * plan.batch } else { plan.batch }
    }

    pub fn batch(&self, number: u64) -> Batch {
        let Plan { setup, batch, .. } = &self.plan;
        let seed = setup.seed.derive(format_args!("batch/{}", number + 1));
        let (offset, games) = (number % self.parts * batch, self.games_in(number));
        let mut players = self.pairing_of(number).to_vec();
        match players[..] {
            _ if setup.first != First::Rotate => {}
            // Seat 1 opens an odd game, so that favour is shared out.
            [a, b] if games % 2 == 1 && (a + b) % 2 == 0 => players.swap(0, 1),
            [_, _] => {}
            // The opener rotates, but who follows whom would stay the same.
            _ => (1..players.len()).for_each(|at| {
                players.swap(at, seed.draw(format_args!("seat/{at}"), at as u64 + 1) as usize);
            }),
        }
        let mut setup = setup.clone();
        (setup.games, setup.seed) = (games, seed);
        Batch { number, offset, players, setup }
    }

    /// Where the log of batch `number` is, within a folder.
    pub fn log_name(&self, number: u64) -> String {
        let width = self.batches().to_string().len().max(3);
        let mut name = format!("logs/{:0width$}", number + 1);
        for &player in self.pairing_of(number) {
            let letters = self.plan.players[player].name.chars();
            let short: String = letters.filter(char::is_ascii_alphanumeric).take(12).collect();
            name += &match short.is_empty() {
                true => format!("-player{}", player + 1),
                false => format!("-{}", short.to_ascii_lowercase()),
            };
        }
        name + ".jsonl"
    }
}

/// Every choice of `size` numbers below `count`, in dictionary order.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..size).collect()), move |last: &Vec<usize>| {
        let at = (0..size).rfind(|&at| last[at] < count - size + at)?;
        Some(last[..at].iter().copied().chain(last[at] + 1..).take(size).collect())
    })
}

/// One of `count` equal shares of the batches, dealt out like cards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Which of `count` shards plays batch `number`.
    pub fn of(number: u64, count: u64) -> Shard {
        Shard { index: number % count + 1, count }
    }

    /// Its batches, of `total`.
    pub fn batches(self, total: u64) -> impl Iterator<Item = u64> {
        (self.index - 1..total).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Shard, BadSetting> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|n| (1..=MAX_BATCHES).contains(n));
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index <= count => Ok(Shard { index, count }),
            _ => Err(BadSetting::new("use I/N with I from 1 to N, such as 2/4")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use games::Seed;
    use games::core::{GAMES, Rules};

    use super::super::roster::Entrant;
    use super::*;

    fn plan(players: usize, seats: u8, games: u64) -> Plan {
        let mut rules = Rules::new(GAMES[0], &[]);
        rules.seats = seats;
        let entrant = |n| Entrant { name: format!("p{n}"), player: "random".into() };
        Plan {
            setup: Setup::new(rules, games, Seed::new("s")),
            batch: 0,
            gauntlet: false,
            sprt: None,
            move_time: 10.0,
            retries: 2,
            players: (0..players).map(entrant).collect(),
        }
    }

    #[test]
    fn every_pairing_gets_its_games_in_whole_rounds_with_a_seed_for_each_batch() {
        for (players, seats, pairings) in [(2, 2, 1), (5, 2, 10), (30, 2, 435), (6, 3, 20)] {
            for games in [1, 2, 11, 100, 101, 2500] {
                let schedule = Schedule::new(plan(players, seats, games)).unwrap();
                assert_eq!(schedule.pairings.len(), pairings);
                let all: Vec<_> = (0..schedule.batches()).map(|n| schedule.batch(n)).collect();
                for parts in all.chunks(schedule.parts as usize) {
                    assert_eq!(parts.iter().map(|batch| batch.setup.games).sum::<u64>(), games);
                    assert!(parts.iter().all(|batch| batch.offset % u64::from(seats) == 0));
                }
                let seeds = all.iter().map(|batch| batch.setup.seed.reveal());
                assert_eq!(seeds.collect::<std::collections::HashSet<_>>().len(), all.len());
            }
        }
    }

    #[test]
    fn a_gauntlet_is_the_first_player_against_the_rest() {
        let schedule = Schedule::new(Plan { gauntlet: true, ..plan(4, 2, 2) }).unwrap();
        assert_eq!(schedule.pairings, [[0, 1], [0, 2], [0, 3]]);
    }

    #[test]
    fn a_lone_pairing_spreads_out_and_a_huge_one_stays_within_the_limit() {
        assert_eq!(Schedule::new(plan(2, 2, 100)).unwrap().batches(), 10);
        assert!(Schedule::new(plan(30, 2, 1_000_000_000)).unwrap().batches() <= MAX_BATCHES);
        assert!(Schedule::new(plan(200, 9, 2)).unwrap_err().0.contains("more pairings"));
    }
}
