//! What is checked, in the order that it is checked.

use games::core::{Rules, Setup};
use games::{BlockPolicy, First, Seat, SeatSet, Seed};
use player_agent::{PythonRole, Unfit};

use super::Check;

/// One line of the report.
pub struct Trial {
    pub name: &'static str,
    pub scenario: Scenario,
    pub step: Step,
}

/// The rules and the player's seat. A `welcome` fixes both, so each takes a connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Scenario {
    FirstSeat,
    SecondSeat,
    Blocking,
    Betting,
    ThreePlayers,
}

#[derive(Clone, Copy)]
pub enum Step {
    Hello,
    /// This many games.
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

/// Why a trial is not tried.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Skip {
    #[error("it did not join")]
    DidNotJoin,
    #[error("it answers no turn")]
    AnswersNoTurn,
    #[error("it must first get through an ordinary game")]
    FailsItsFirstGame,
    /// Holds the trial that reported the failure.
    #[error("it fails as it did in {0:?}")]
    FailsAsIn(&'static str),
    #[error("it has not joined again since it failed")]
    GoneSinceFailure,
    /// Holds the game's title.
    #[error("{0} has no such rule")]
    NoSuchRule(&'static str),
    #[error("the assignment has no such rule")]
    NotAssigned,
    #[error("a function bot has no protocol code")]
    OnlyAFunction,
    /// Its fix is left out, since that is a flag of `run`.
    #[error("{}", .0.cause)]
    CannotPlay(Unfit),
}

const fn trial(name: &'static str, scenario: Scenario, step: Step) -> Trial {
    Trial { name, scenario, step }
}

pub static TRIALS: [Trial; 12] = [
    trial("hello", Scenario::FirstSeat, Step::Hello),
    trial("seat 1", Scenario::FirstSeat, Step::Play(1, Quirk::None)),
    trial("several games", Scenario::FirstSeat, Step::Play(3, Quirk::None)),
    trial("a repeated turn", Scenario::FirstSeat, Step::Play(1, Quirk::RepeatedTurn)),
    trial("split packets", Scenario::FirstSeat, Step::Play(1, Quirk::SplitPackets)),
    trial("joined packets", Scenario::FirstSeat, Step::Play(2, Quirk::JoinedPackets)),
    trial("unknown fields", Scenario::FirstSeat, Step::Play(1, Quirk::UnknownFields)),
    trial("bye", Scenario::FirstSeat, Step::Bye),
    trial("seat 2", Scenario::SecondSeat, Step::Play(2, Quirk::None)),
    trial("a block", Scenario::Blocking, Step::Play(8, Quirk::None)),
    trial("betting", Scenario::Betting, Step::Play(2, Quirk::None)),
    trial("three players", Scenario::ThreePlayers, Step::Play(3, Quirk::None)),
];

impl Scenario {
    /// Whether a player can meet it under these `rules`.
    fn is_in(self, rules: &Rules) -> bool {
        match self {
            Scenario::FirstSeat | Scenario::SecondSeat => true,
            Scenario::Blocking => rules.block != BlockPolicy::Off,
            Scenario::Betting => rules.betting.is_some(),
            Scenario::ThreePlayers => rules.seats > 2,
        }
    }

    pub fn seat(self) -> Seat {
        let number = match self {
            Scenario::SecondSeat => 2,
            Scenario::ThreePlayers => 3,
            _ => 1,
        };
        Seat::new(number).unwrap_or(Seat::FIRST)
    }
}

impl Trial {
    pub fn games(&self) -> u64 {
        if let Step::Play(count, _) = self.step { count } else { 0 }
    }

    /// Whether its games have no quirk and no extra rule.
    pub fn is_ordinary(&self) -> bool {
        matches!(self.scenario, Scenario::FirstSeat | Scenario::SecondSeat)
            && matches!(self.step, Step::Play(_, Quirk::None))
    }

    /// Whether this is the one ordinary game that every later trial builds on.
    pub fn is_first_game(&self) -> bool {
        self.scenario == Scenario::FirstSeat && matches!(self.step, Step::Play(1, Quirk::None))
    }

    /// The match for this trial, or why this player or game can have none.
    pub fn setup(&self, check: &Check) -> Result<Setup, Skip> {
        let (game, mut rules) = (check.game, check.rules.clone());
        let has_quirk = matches!(self.step, Step::Play(_, quirk) if quirk != Quirk::None);
        if has_quirk && check.has_function_bot() {
            return Err(Skip::OnlyAFunction);
        }
        match self.scenario {
            Scenario::FirstSeat | Scenario::SecondSeat => {}
            _ if check
                .assigned
                .as_ref()
                .is_some_and(|setup| !self.scenario.is_in(&setup.rules)) =>
            {
                return Err(Skip::NotAssigned);
            }
            Scenario::Blocking if game.takes_blocking => rules.block = BlockPolicy::Best,
            Scenario::Betting if game.takes_betting => rules.betting = rules.standard_stakes().ok(),
            // A hosted game has one number of players.
            Scenario::ThreePlayers if rules.seats > 2 => {}
            Scenario::ThreePlayers if game.seats.contains(&3) && rules.hosted().is_none() => {
                rules.seats = 3;
            }
            _ => return Err(Skip::NoSuchRule(game.title)),
        }
        check.setup(rules, self.scenario.seat()).map_err(Skip::CannotPlay)
    }
}

impl Check {
    pub(super) fn has_function_bot(&self) -> bool {
        self.player.kind.python_role(self.rules.hosted().is_some()) == Some(PythonRole::FunctionBot)
    }

    /// A match that the player can play from `seat`, even if it only opens, or only moves second.
    pub fn setup(&self, rules: Rules, seat: Seat) -> Result<Setup, Unfit> {
        let (kind, mut setup) =
            (&self.player.kind, Setup::new(rules, 1, seed_that_opens_with_heads()));
        if let Some(assigned) = &self.assigned {
            (setup.time, setup.layout) = (assigned.time, assigned.layout.clone());
        }
        if self.opens || kind.check_seat(&setup, seat).is_err() {
            setup.first = First::Seat(if self.opens { seat } else { SeatSet::all(2).after(seat) });
            kind.check_seat(&setup, seat)?;
        }
        crate::rules::check_moves(kind, &setup.rules)?;
        Ok(setup)
    }
}

/// With blocking, this makes sure that the player's very first turn has a block.
fn seed_that_opens_with_heads() -> Seed {
    let mut seed = Seed::new("check");
    while seed.random_below("coin/1/0", 2) == 0 {
        seed = seed.derive("again");
    }
    seed
}
