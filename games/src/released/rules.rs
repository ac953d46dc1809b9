//! The rules and the setup of a match.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LineRules;
use crate::core::{self, Position as _};
use crate::line::{self, Board};
use crate::nim::{self, Piles};
use crate::{Betting, BlockPolicy, First, Ledger, RulesError, Seed};

/// The rules in force for a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "game", rename_all = "snake_case")]
pub enum Rules {
    /// K in a line on an N×N board.
    Line(LineRules),
    /// Three piles; whoever takes the last stone wins.
    Nim {
        /// Always 2.
        seats: u8,
    },
}

impl Rules {
    /// The rules of Nim.
    pub const NIM: Rules = Rules::Nim { seats: 2 };

    /// The number of players.
    pub fn seats(&self) -> u8 {
        match self {
            Rules::Line(rules) => rules.seats,
            Rules::Nim { seats } => *seats,
        }
    }

    /// The line game's options, if that is the game.
    pub fn line(&self) -> Option<&LineRules> {
        match self {
            Rules::Line(rules) => Some(rules),
            Rules::Nim { .. } => None,
        }
    }

    /// The blocking policy; `Off` in a game that has none.
    pub fn block(&self) -> BlockPolicy {
        self.line().map_or(BlockPolicy::Off, |rules| rules.block)
    }

    /// The stakes, if there is betting.
    pub fn betting(&self) -> Option<Betting> {
        self.line().and_then(|rules| rules.betting)
    }

    /// Checks that a game can be played under these rules.
    pub fn validate(&self) -> Result<(), RulesError> {
        self.to_core().validate()
    }

    #[doc(hidden)]
    pub fn to_core(self) -> core::Rules {
        let mut rules = match self {
            Rules::Line(LineRules { size, line, .. }) => {
                core::Rules::new(&line::GAME, &[("size", size.into()), ("line", line.into())])
            }
            Rules::Nim { .. } => core::Rules::new(&nim::GAME, &[]),
        };
        (rules.seats, rules.block, rules.betting) = (self.seats(), self.block(), self.betting());
        rules
    }

    /// `None` for a later game.
    #[doc(hidden)]
    pub fn from_core(rules: &core::Rules) -> Option<Rules> {
        let core::Rules { seats, block, betting, .. } = *rules;
        let number = |name| u8::try_from(rules.parameter(name)?).ok();
        match rules.game() {
            "line" => {
                let (size, line) = (number("size")?, number("line")?);
                Some(Rules::Line(LineRules { seats, size, line, block, betting }))
            }
            "nim" => Some(Rules::Nim { seats }),
            _ => None,
        }
    }
}

impl fmt::Display for Rules {
    /// The rules in a few words, for a heading.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules::Line(rules) = self else { return f.write_str(nim::GAME.title) };
        f.write_str(&Board::new(rules.size, rules.line).heading())?;
        self.to_core().write_options(f)
    }
}

impl LineRules {
    /// Checks that a game can be played under these rules.
    pub fn validate(&self) -> Result<(), RulesError> {
        Rules::Line(*self).validate()
    }
}

impl Betting {
    /// The default stakes for a board of this size.
    pub fn standard(size: u8) -> Betting {
        Betting::for_games_of(u32::from(size).pow(2))
    }
}

/// The rules, the seed and the schedule of a match. A log's header holds these fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The game and its options.
    pub rules: Rules,
    /// How many games are planned.
    pub games: u64,
    /// Where all chance comes from.
    pub seed: Seed,
    /// Who opens each game.
    #[serde(default)]
    pub first: First,
    /// The piles of every Nim game, when they are not drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Piles>,
    /// How many random moves the referee makes to open each game.
    #[serde(default)]
    pub openings: usize,
}

impl Setup {
    /// The most games in a match.
    pub const MAX_GAMES: u64 = core::Setup::MAX_GAMES;

    /// A match with a rotating first move, drawn piles and no openings.
    pub fn new(rules: Rules, games: u64, seed: Seed) -> Setup {
        Setup { rules, games, seed, first: First::Rotate, piles: None, openings: 0 }
    }

    /// Checks that the match can be played. The other methods rely on it.
    pub fn validate(&self) -> Result<(), RulesError> {
        self.to_core().validate()
    }

    /// The ledger before the first game, if there is betting.
    pub fn ledger(&self) -> Option<Ledger> {
        self.to_core().ledger()
    }

    /// Which round of the table game `number` belongs to, from 1. With two seats, its pair.
    ///
    /// The games of a round share their piles and their opening.
    pub fn round(&self, number: u64) -> u64 {
        self.to_core().round(number)
    }

    #[doc(hidden)]
    pub fn to_core(&self) -> core::Setup {
        let Setup { rules, games, seed, first, piles, openings } = self.clone();
        let (rules, piles) = (rules.to_core(), piles.map(|piles| piles.0.into()));
        core::Setup { first, piles, openings, ..core::Setup::new(rules, games, seed) }
    }

    /// `None` for a later game, and with a book: its games could not be played again without it.
    #[doc(hidden)]
    pub fn from_core(setup: &core::Setup) -> Option<Setup> {
        let core::Setup { rules, games, seed, first, piles, openings, book: None, time: _ } =
            setup.clone()
        else {
            return None;
        };
        let (rules, piles) = (Rules::from_core(&rules)?, Piles::from_core(piles.as_deref()));
        Some(Setup { rules, games, seed, first, piles, openings })
    }
}
