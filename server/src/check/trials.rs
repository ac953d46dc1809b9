//! What is checked, in the order that it is checked.

use games::{Betting, BlockPolicy, First, LineRules, Rules, Seat, SeatSet, Seed, Setup};
use player_agent::{PlayerSpec, SpecError};

use super::Examination;

/// One line of the report.
pub struct Trial {
    pub name: &'static str,
    pub table: Table,
    pub step: Step,
}

/// The rules and the player's seat. A `welcome` fixes both, so each table takes a connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    FirstSeat,
    SecondSeat,
    Blocking,
    Betting,
    ThreePlayers,
}

#[derive(Clone, Copy)]
pub enum Step {
    Hello,
    /// So many games.
    Play(u64, Quirk),
    Bye,
}

/// Something that the protocol allows a referee, and that a hasty player does not expect.
#[derive(Clone, Copy, PartialEq)]
pub enum Quirk {
    None,
    /// Each game's first answer gets an `error`, and the turn comes again.
    RepeatedTurn,
    SplitPackets,
    JoinedPackets,
    UnknownFields,
}

const fn trial(name: &'static str, table: Table, step: Step) -> Trial {
    Trial { name, table, step }
}

pub static TRIALS: [Trial; 12] = [
    trial("hello", Table::FirstSeat, Step::Hello),
    trial("seat 1", Table::FirstSeat, Step::Play(1, Quirk::None)),
    trial("several games", Table::FirstSeat, Step::Play(3, Quirk::None)),
    trial("a repeated turn", Table::FirstSeat, Step::Play(1, Quirk::RepeatedTurn)),
    trial("split packets", Table::FirstSeat, Step::Play(1, Quirk::SplitPackets)),
    trial("joined packets", Table::FirstSeat, Step::Play(2, Quirk::JoinedPackets)),
    trial("unknown fields", Table::FirstSeat, Step::Play(1, Quirk::UnknownFields)),
    trial("bye", Table::FirstSeat, Step::Bye),
    trial("seat 2", Table::SecondSeat, Step::Play(2, Quirk::None)),
    trial("a block", Table::Blocking, Step::Play(8, Quirk::None)),
    trial("betting", Table::Betting, Step::Play(2, Quirk::None)),
    trial("three players", Table::ThreePlayers, Step::Play(3, Quirk::None)),
];

impl Table {
    pub fn seat(self) -> Seat {
        let number = match self {
            Table::SecondSeat => 2,
            Table::ThreePlayers => 3,
            _ => 1,
        };
        Seat::new(number).unwrap_or(Seat::FIRST)
    }
}

impl Trial {
    pub fn games(&self) -> u64 {
        if let Step::Play(count, _) = self.step { count } else { 0 }
    }

    /// The match for this trial, or why this player or game can have none.
    pub fn setup(&self, exam: &Examination) -> Result<Setup, String> {
        let rules = match (exam.rules, self.table) {
            (rules, Table::FirstSeat | Table::SecondSeat) => rules,
            (Rules::Line(rules), table) => Rules::Line(match table {
                Table::Blocking => LineRules { block: BlockPolicy::Best, ..rules },
                Table::Betting => {
                    LineRules { betting: Some(Betting::standard(rules.size)), ..rules }
                }
                _ => LineRules { seats: 3, ..rules },
            }),
            _ => return Err("Nim has no such rule".into()),
        };
        setup_for(&exam.player, rules, self.table.seat()).map_err(|error| {
            // The flag that the error ends with is one of `run`.
            let error = error.to_string();
            error.rsplit_once(": use ").map_or(&*error, |(cause, _)| cause).into()
        })
    }
}

/// A match that `player` can play from `seat`, even if it only moves second.
pub fn setup_for(player: &PlayerSpec, rules: Rules, seat: Seat) -> Result<Setup, SpecError> {
    let mut setup = Setup::new(rules, 1, seed_that_opens_with_heads());
    if player.check(&setup, seat).is_err() {
        setup.first = First::Seat(SeatSet::all(2).after(seat));
        player.check(&setup, seat)?;
    }
    Ok(setup)
}

/// With blocking, this makes sure that the player's very first turn has a block.
fn seed_that_opens_with_heads() -> Seed {
    let mut seed = Seed::new("check");
    while seed.draw("coin/1/0", 2) == 0 {
        seed = seed.derive("again");
    }
    seed
}
