//! Choosing the next rated match. It has no clock and does no I/O, so the benchmark can simulate it.

use games::Seed;

use super::field::Field;
use super::shares::{Payer, Shares};
use super::{PlayerId, pairing};

/// A trial, and a provisional version's time, count for this much of a student's share. So a new
/// version is rated soon.
const NEWCOMERS_PRICE: f64 = 0.25;

/// What a job is charged to, and how.
#[derive(Debug, Clone, Copy)]
pub struct Bill {
    payer: Payer,
    /// The share of its seconds that counts.
    price: f64,
    /// The seconds that are charged when it starts, so that one payer cannot take every table.
    expected_seconds: f64,
}

/// A match that would rate `player`.
pub struct Choice {
    pub player: PlayerId,
    /// The player in each seat.
    pub lineup: Vec<PlayerId>,
    pub bill: Bill,
}

/// Who is there to play.
pub trait Candidates {
    fn field(&self) -> &Field;

    /// Whose share of the machine the matches that rate `player` use.
    fn payer(&self, player: PlayerId) -> Payer;

    /// Whether `player` can take a seat now.
    fn is_ready(&self, player: PlayerId) -> bool;
}

pub struct Matchmaker {
    seats: usize,
    shares: Shares,
}

impl Bill {
    pub fn for_trial(payer: Payer) -> Bill {
        Bill { payer, price: NEWCOMERS_PRICE, expected_seconds: 0.0 }
    }
}

impl Matchmaker {
    pub fn new(seats: usize) -> Matchmaker {
        Matchmaker { seats, shares: Shares::default() }
    }

    /// A match for a player whose rating is not settled, in the order of the students' shares.
    pub fn next(&mut self, all: &impl Candidates, seed: &Seed) -> Option<Choice> {
        let field = all.field();
        let mut waiting: Vec<PlayerId> = field.players.keys().copied().collect();
        waiting.retain(|&id| all.is_ready(id) && field.is_unsettled(id));
        self.shares.sort(&mut waiting, |&id| {
            (all.payer(id), price(field, id) * field.players[&id].seconds)
        });
        waiting.into_iter().find_map(|id| self.match_for(id, all, seed))
    }

    /// `None` if no opponent can tell anything new of `player`.
    pub fn match_for(
        &self,
        player: PlayerId,
        all: &impl Candidates,
        seed: &Seed,
    ) -> Option<Choice> {
        let field = all.field();
        let lineup = pairing::lineup(field, player, |id| all.is_ready(id), self.seats, seed)?;
        let expected_seconds = field.seconds_for(&lineup);
        let bill = Bill { payer: all.payer(player), price: price(field, player), expected_seconds };
        Some(Choice { player, lineup, bill })
    }

    /// Notes that the job with this `bill` has started.
    pub fn start(&mut self, bill: Bill) {
        self.shares.charge(bill.payer, bill.price * bill.expected_seconds);
    }

    /// Notes that it has ended, after so many `seconds`.
    pub fn end(&mut self, bill: Bill, seconds: f64) {
        self.shares.charge(bill.payer, bill.price * (seconds - bill.expected_seconds));
    }
}

fn price(field: &Field, player: PlayerId) -> f64 {
    if field.players[&player].is_provisional() { NEWCOMERS_PRICE } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::competition::ladder::field::{HOUSE_ELO, Player, Round};
    use crate::competition::stats::account::Outcomes;

    struct Class(Field);

    impl Candidates for Class {
        fn field(&self) -> &Field {
            &self.0
        }

        fn payer(&self, player: PlayerId) -> Payer {
            Payer::Student(player)
        }

        fn is_ready(&self, _: PlayerId) -> bool {
            true
        }
    }

    #[test]
    fn quick_bots_settle_without_waiting_for_a_slow_one_which_then_gets_the_machine() {
        const SLOW: PlayerId = 0;
        let (mut class, mut matchmaker) = (Class(Field::default()), Matchmaker::new(2));
        for (id, seconds) in (0..).zip([200.0, 0.1, 0.1, 0.1, 0.1]) {
            class.0.players.insert(id, Player::new(false, HOUSE_ELO, seconds));
        }
        class.0.players.insert(9, Player::new(true, HOUSE_ELO, 0.1));
        let mut lineups = Vec::new();
        while let Some(choice) = matchmaker.next(&class, &Seed::new(lineups.len().to_string())) {
            matchmaker.start(choice.bill);
            let (none, even) = (Outcomes::default(), Outcomes { wins: 1, draws: 0, losses: 1 });
            class.0.add(&Round {
                players: choice.lineup.clone(),
                records: vec![even; 2],
                against: vec![vec![none, even], vec![even, none]],
                hash: Some(lineups.len() as u64),
            });
            lineups.push((choice.player, choice.lineup));
        }
        let first_slow = lineups.iter().position(|(_, lineup)| lineup.contains(&SLOW)).unwrap();
        assert!(first_slow > 200 && lineups[first_slow..].iter().all(|(one, _)| *one == SLOW));
        assert!((0..5).all(|id| !class.0.is_unsettled(id)));
    }
}
