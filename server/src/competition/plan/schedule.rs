//! The batches of a tournament, which follow from its [`Plan`] alone.
//!
//! Batches are numbered, and each is worked out when it is asked for. Its seats, its seed and its
//! log's name are part of the folder's format, so each version of that has a file of its own.

use std::collections::HashSet;

use games::Seat;
use games::core::Setup;

use super::parts::Parts;
use super::roster::Entrant;
use super::shard::Shard;
use super::{Plan, Version, version_1, version_2};
use crate::common::words::{count, thousands};
use crate::settings::BadSetting;

const MAX_PAIRINGS: usize = 100_000;
pub(super) const MAX_BATCHES: u64 = 1_000_000;

/// A tournament is cut into about this many batches, if its pairings are fewer.
const SPREAD: u64 = 32;

/// The least and the most games in a batch by default. Players are launched for each batch.
const SMALL_BATCH: u64 = 10;
const LARGE_BATCH: u64 = 1000;

/// Who meets whom, and in which batches.
#[derive(Debug)]
pub struct Schedule {
    pub plan: Plan,
    /// Each set of players that shares a table, as places in the roster, in ascending order.
    pub pairings: Vec<Vec<usize>>,
    parts: Parts,
    /// How many batches in a row go to the same shard.
    batches_in_a_deal: u64,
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

impl Batch {
    /// The seat of the player at this place in the roster, if it plays here.
    pub fn seat_of(&self, player: usize) -> Option<Seat> {
        Seat::all(Seat::MAX).zip(&self.players).find(|(_, at)| **at == player).map(|(seat, _)| seat)
    }
}

impl Schedule {
    /// Lays out `plan`, or says why it cannot be played. A `batch` of 0 takes the default.
    pub fn new(mut plan: Plan) -> Result<Schedule, BadSetting> {
        plan.setup.validate()?;
        let (players, seats) = (plan.players.len(), plan.seats());
        let format = plan.format();
        let (most, hosts) = (format.max_players(seats), format.hosts(seats));
        if !(seats..=most).contains(&players) {
            return Err(BadSetting(format!(
                "a tournament at tables of {seats} takes {seats} to {most} players, not \
                 {players}: name them with --player, or in a --roster"
            )));
        }
        format.check(players, plan.setup.first)?;
        let wanted = |pairing: &Vec<usize>| (0..hosts).all(|host| pairing[host] == host);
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
        let asked = match (plan.batch, format.default_batch()) {
            (0, Some(default)) => default.max(least),
            (0, None) => {
                let parts = SPREAD.div_ceil(pairings.len() as u64);
                games.div_ceil(parts).clamp(SMALL_BATCH, LARGE_BATCH).max(least)
            }
            (asked, _) if asked < least => {
                let limit = count(MAX_BATCHES, "log");
                return Err(BadSetting(format!(
                    "--batch {asked} makes over {limit}: use {least} or more"
                )));
            }
            (asked, _) => asked,
        };
        plan.batch = asked.min(games).next_multiple_of(round);
        let orders = if plan.version == Version::One { 1 } else { plan.seating_orders() };
        let parts = Parts { orders, games, seats: round, batch: plan.batch };
        if parts.count() * pairings.len() as u64 > MAX_BATCHES {
            return Err(BadSetting(format!(
                "a batch for each seating order makes over {}: use fewer players, seats or games",
                count(MAX_BATCHES, "log")
            )));
        }
        let batches_in_a_deal = if format.shards_by_pairing() { parts.count() } else { 1 };
        Ok(Schedule { plan, pairings, parts, batches_in_a_deal })
    }

    /// The same tournament with one more player, at the end of the roster.
    pub fn with_latecomer(&self, latecomer: Entrant) -> Result<Schedule, BadSetting> {
        self.check_roster_may_change()?;
        self.plan.format().check_latecomer()?;
        if let Some(other) = self.plan.players.iter().find(|one| one.is_named(&latecomer.name)) {
            let name = &other.name;
            return Err(BadSetting(format!(
                "{name} is in the tournament already; use another name"
            )));
        }
        let mut plan = self.plan.clone();
        plan.players.push(latecomer);
        plan.extend_entry_order(&self.plan.entry_order);
        Schedule::new(plan)
    }

    /// The same tournament without the player at `place` in the roster.
    pub fn without(&self, place: usize) -> Result<Schedule, BadSetting> {
        self.check_roster_may_change()?;
        let mut plan = self.plan.clone();
        let (name, seats) = (plan.players.remove(place).name, plan.seats());
        if plan.players.len() < seats {
            return Err(BadSetting(format!(
                "a tournament takes at least {seats} players: add another before you remove {name}"
            )));
        }
        if place < plan.hosts() {
            return Err(BadSetting(format!("{name} is in every pairing, and cannot be removed")));
        }
        Schedule::new(plan)
    }

    fn check_roster_may_change(&self) -> Result<(), BadSetting> {
        if self.plan.version == Version::One {
            return Err(BadSetting::new(
                "the players of a folder from release 0.1.0 cannot change",
            ));
        }
        Ok(())
    }

    /// The number that `batch` has here. It had another before the roster changed.
    pub fn number_of(&self, batch: &Batch) -> u64 {
        let mut players = batch.players.clone();
        players.sort_unstable();
        let pairing = self.pairings.partition_point(|pairing| *pairing < players);
        pairing as u64 * self.parts.count() + self.part_of(batch.number)
    }

    pub fn batches(&self) -> u64 {
        self.pairings.len() as u64 * self.parts.count()
    }

    /// Which of `count` shards plays batch `number`.
    pub fn shard_of(&self, number: u64, count: u64) -> Shard {
        Shard::of(number / self.batches_in_a_deal, count)
    }

    pub fn batches_in(&self, shard: Shard) -> impl Iterator<Item = u64> {
        (0..self.batches()).filter(move |&number| self.shard_of(number, shard.count) == shard)
    }

    /// The first batch of each pairing.
    pub fn first_batches(&self) -> impl Iterator<Item = u64> {
        (0..self.batches()).step_by(self.parts.count() as usize)
    }

    /// The batches of the pairing with this `index`.
    pub fn batches_of(&self, index: usize) -> std::ops::Range<u64> {
        let count = self.parts.count();
        index as u64 * count..(index as u64 + 1) * count
    }

    /// Which of the [`Schedule::pairings`] batch `number` belongs to.
    pub fn pairing_index(&self, number: u64) -> usize {
        (number / self.parts.count()) as usize
    }

    /// The players of batch `number`, in the roster's order.
    pub fn pairing_of(&self, number: u64) -> &[usize] {
        &self.pairings[self.pairing_index(number)]
    }

    fn part_of(&self, number: u64) -> u64 {
        number % self.parts.count()
    }

    pub fn games_in(&self, number: u64) -> u64 {
        self.parts.games_in(self.part_of(number))
    }

    /// The games of its pairing that come before batch `number`.
    pub fn games_before(&self, number: u64) -> u64 {
        self.parts.offset(self.part_of(number))
    }

    pub fn batch(&self, number: u64) -> Batch {
        let (players, seed) = match self.plan.version {
            Version::One => {
                let (pairing, games) = (self.pairing_of(number), self.games_in(number));
                let seating = version_1::seating(&self.plan, number, pairing, games);
                (seating, version_1::seed(&self.plan, number))
            }
            _ => (self.in_version_2(number).seating(), self.in_version_2(number).seed()),
        };
        let mut setup = self.plan.setup.clone();
        (setup.games, setup.seed) = (self.games_in(number), seed);
        let (part, rounds) = (self.part_of(number), setup.round(setup.games));
        setup.book = setup.book.map(|book| book.part(self.parts.rounds_before_cycle(part), rounds));
        Batch { number, offset: self.parts.offset(part), players, setup }
    }

    /// Where the log of batch `number` is, within a folder.
    pub fn log_name(&self, number: u64) -> String {
        match self.plan.version {
            Version::One => format!("logs/{}", self.file_in_version_1(number)),
            _ => format!("logs/{}", self.in_version_2(number).file()),
        }
    }

    fn file_in_version_1(&self, number: u64) -> String {
        version_1::file(&self.plan, number, self.pairing_of(number), self.batches())
    }

    fn in_version_2(&self, number: u64) -> version_2::PairingPart<'_> {
        let (pairing, part) = (self.pairing_of(number), self.part_of(number));
        version_2::PairingPart { plan: &self.plan, parts: self.parts, pairing, part }
    }

    /// Returns a test of whether a file's name is that of a batch's log.
    pub fn log_files(&self) -> impl Fn(&str) -> bool {
        let endings: HashSet<String> = match self.plan.version {
            Version::One => HashSet::new(),
            _ => self.first_batches().map(|first| self.in_version_2(first).file_ending()).collect(),
        };
        move |file| {
            let (digits, ending) = file.split_once('-').unwrap_or_default();
            let Ok(n @ 1..) = digits.parse::<u64>() else { return false };
            match self.plan.version {
                Version::One => n <= self.batches() && self.file_in_version_1(n - 1) == file,
                _ => {
                    n <= self.parts.count()
                        && digits == format!("{n:03}")
                        && endings.contains(ending)
                }
            }
        }
    }
}

/// Brings `places` in the roster up to date, now that the player at `removed` has left it.
pub fn close_gap(places: &mut Vec<usize>, removed: usize) {
    places.retain(|&place| place != removed);
    places.iter_mut().filter(|place| **place > removed).for_each(|place| *place -= 1);
}

/// Every choice of `size` numbers below `count`, in dictionary order.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..size).collect()), move |last: &Vec<usize>| {
        let at = (0..size).rfind(|&at| last[at] < count - size + at)?;
        Some(last[..at].iter().copied().chain(last[at] + 1..).take(size).collect())
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_pairing_gets_its_games_in_whole_rounds_with_a_seed_for_each_batch() {
        for (players, seats, pairings) in [(2, 2, 1), (5, 2, 10), (30, 2, 435), (6, 3, 20)] {
            for games in [1, 2, 11, 100, 101, 2500] {
                let schedule = Schedule::new(Plan::example(players, seats, games)).unwrap();
                assert_eq!(schedule.pairings.len(), pairings);
                let all: Vec<_> = (0..schedule.batches()).map(|n| schedule.batch(n)).collect();
                for parts in all.chunks(schedule.parts.count() as usize) {
                    assert_eq!(parts.iter().map(|batch| batch.setup.games).sum::<u64>(), games);
                    assert!(parts.iter().all(|batch| batch.offset % u64::from(seats) == 0));
                }
                let seeds = all.iter().map(|batch| batch.setup.seed.reveal());
                assert_eq!(seeds.collect::<std::collections::HashSet<_>>().len(), all.len());
            }
        }
    }

    /// How often the players follow one another in each order, from the opener on.
    fn orders_of_play(plan: Plan) -> BTreeMap<Vec<usize>, u64> {
        let (schedule, mut seen) = (Schedule::new(plan).unwrap(), BTreeMap::new());
        for mut batch in (0..schedule.batches()).map(|n| schedule.batch(n)) {
            for _ in 0..batch.setup.games {
                *seen.entry(batch.players.clone()).or_default() += 1;
                batch.players.rotate_left(1);
            }
        }
        seen
    }

    #[test]
    fn every_order_of_play_comes_up_equally_often_with_any_batch() {
        for (seats, orders) in [(2, 2), (3, 6), (4, 24), (5, 120)] {
            for (each, batch) in [(1, 0), (7, 0), (320, 0), (7, 10), (11, 1000)] {
                let seen = orders_of_play(Plan {
                    batch,
                    ..Plan::example(seats, seats as u8, each * orders)
                });
                assert_eq!(Vec::from_iter(seen.into_values()), vec![each; orders as usize]);
            }
        }
        // Too few games for all orders meet none twice.
        assert!(orders_of_play(Plan::example(9, 9, 900)).into_values().all(|times| times == 1));
    }

    #[test]
    fn the_opening_of_an_odd_game_is_shared_out() {
        let mut plan = Plan::example(7, 2, 1);
        plan.entry_order = plan.players.iter().rev().map(|one| one.name.clone()).collect();
        let mut opened = [0; 7];
        orders_of_play(plan).keys().for_each(|order| opened[order[0]] += 1);
        assert_eq!(opened, [3; 7]);
    }

    #[test]
    fn a_batch_is_the_same_whoever_else_is_in_the_roster() {
        let batches = |plan: Plan| {
            let schedule = Schedule::new(Plan { batch: 6, ..plan }).unwrap();
            let describe = |n| {
                let Batch { players, setup, .. } = schedule.batch(n);
                let names: Vec<_> =
                    players.iter().map(|&p| schedule.plan.players[p].clone()).collect();
                (schedule.log_name(n), (names, setup))
            };
            (0..schedule.batches()).map(describe).collect::<BTreeMap<_, _>>()
        };
        for (seats, pairings_without_p2) in [(2, 3), (3, 1)] {
            let (before, mut changed) =
                (batches(Plan::example(4, seats, 24)), Plan::example(6, seats, 24));
            changed.players[2].player = "alphabeta".into();
            changed.players.reverse();
            let after = batches(changed);
            let kept = before.iter().filter(|(log, _)| after.contains_key(*log));
            assert!(kept.clone().all(|(log, batch)| after[log] == *batch && !log.contains("p2")));
            assert_eq!(kept.count(), pairings_without_p2 * 4);
        }
    }

    #[test]
    fn a_logs_name_keeps_letters_of_any_script_and_fits_any_file_system() {
        let name_of = |names: &[&str]| {
            let mut plan = Plan::example(names.len(), names.len() as u8, 9);
            plan.players.iter_mut().zip(names).for_each(|(one, name)| one.name = name.to_string());
            let schedule = Schedule::new(plan).unwrap();
            let file = schedule.log_name(0)["logs/".len()..].to_owned();
            assert!(schedule.log_files()(&file) && !schedule.log_files()(&format!("0{file}")));
            file
        };
        assert!(name_of(&["Zoë O'Neil", "李 明"]).starts_with("001-zoëoneil-李明."));
        assert!(name_of(&["../..", "प्रिया"]).starts_with("001-player-प्रिया."));
        assert!(name_of(&["🙂".repeat(40).as_str(); 9]).len() < 255);
    }

    #[test]
    fn a_lone_pairing_spreads_out_and_a_huge_one_stays_within_the_limit() {
        assert_eq!(Schedule::new(Plan::example(2, 2, 100)).unwrap().batches(), 10);
        assert!(
            Schedule::new(Plan::example(30, 2, 1_000_000_000)).unwrap().batches() <= MAX_BATCHES
        );
        assert!(Schedule::new(Plan::example(200, 9, 2)).unwrap_err().0.contains("more pairings"));
    }
}
