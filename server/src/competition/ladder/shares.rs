//! Sharing out the machine's time, by fair queueing. It has no clock.
//!
//! Each student has a total of the seconds that they have used. The next match is that of whoever
//! would have the lowest total at its end. So a bot that takes ten times as long gets a tenth of the
//! matches, and waits while the quick ones play theirs.

use std::collections::HashMap;

use super::StudentId;

/// Whose share of the machine a match uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Payer {
    Student(StudentId),
    /// The house players have one share between them.
    House,
}

#[derive(Debug, Default)]
pub struct Shares {
    used: HashMap<Payer, f64>,
    /// No total counts as lower than this, so nobody can save up time by staying away.
    floor: f64,
}

impl Shares {
    /// Sorts the requests that are `waiting`, with the next to be served first. `cost` says whose a
    /// request is, and how many seconds it is likely to take.
    pub fn sort<T>(&mut self, waiting: &mut [T], cost: impl Fn(&T) -> (Payer, f64)) {
        let lowest = waiting.iter().map(|one| self.total(cost(one).0)).reduce(f64::min);
        self.floor = lowest.unwrap_or(self.floor);
        let total_at_end = |one: &T| {
            let (payer, seconds) = cost(one);
            self.total(payer) + seconds
        };
        waiting.sort_by(|a, b| total_at_end(a).total_cmp(&total_at_end(b)));
    }

    /// Adds `seconds` to the total of `payer`. Fewer than none correct an estimate.
    pub fn charge(&mut self, payer: Payer, seconds: f64) {
        self.used.insert(payer, self.total(payer) + seconds);
    }

    fn total(&self, payer: Payer) -> f64 {
        self.used.get(&payer).map_or(self.floor, |used| used.max(self.floor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Serves `turns` requests, and returns whose they were. Each student always wants more.
    fn serve(shares: &mut Shares, costs: &[(StudentId, f64)], turns: usize) -> Vec<StudentId> {
        let mut waiting = costs.to_vec();
        let mut next = || {
            shares.sort(&mut waiting, |&(student, seconds)| (Payer::Student(student), seconds));
            shares.charge(Payer::Student(waiting[0].0), waiting[0].1);
            waiting[0].0
        };
        (0..turns).map(|_| next()).collect()
    }

    #[test]
    fn a_slow_bot_gets_as_much_time_as_a_quick_one_and_waits_for_it() {
        let served = serve(&mut Shares::default(), &[(1, 100.5), (2, 1.0), (3, 1.0)], 1010);
        let turns_of = |student| served.iter().filter(|&&one| one == student).count();
        assert_eq!((turns_of(1), turns_of(2) + turns_of(3)), (5, 1005));
        assert_eq!(served.iter().position(|&one| one == 1), Some(200));
    }

    #[test]
    fn time_that_was_not_used_is_not_saved_up() {
        let mut shares = Shares::default();
        serve(&mut shares, &[(1, 1.0)], 1000);
        let served = serve(&mut shares, &[(1, 1.0), (2, 1.0)], 20);
        assert!((9..=11).contains(&served.iter().filter(|&&one| one == 2).count()), "{served:?}");
    }
}
