//! Which game is played, and with what options. This is the `rules` of `welcome` and of a log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::word_enum;
use crate::{Betting, Seat};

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

/// The options of the line game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LineRules {
    /// The number of players, 2 to 9.
    pub seats: u8,
    /// N: the side of the board, 3 to 20.
    pub size: u8,
    /// K: the marks in a line that win, 3 to N.
    pub line: u8,
    /// How the referee blocks a cell when the coin shows heads.
    pub block: BlockPolicy,
    /// The stakes, or null with no betting.
    pub betting: Option<Betting>,
}

word_enum! {
    /// Which cell the referee blocks on heads.
    BlockPolicy {
        /// There is no coin.
        Off = "off",
        /// One of the mover's best cells.
        Best = "best",
        /// A cell that would win at once, if there is one.
        Winning = "winning",
    }
}

/// Settings that cannot make a game. The text names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub(crate) String);

impl RulesError {
    pub(crate) fn unless(holds: bool, text: impl FnOnce() -> String) -> Result<(), RulesError> {
        if holds { Ok(()) } else { Err(RulesError(text())) }
    }
}

impl LineRules {
    /// The largest board's side.
    pub const MAX_SIZE: u8 = 20;

    /// Two players, with no blocking and no betting.
    pub fn plain(size: u8, line: u8) -> LineRules {
        LineRules { seats: 2, size, line, block: BlockPolicy::Off, betting: None }
    }

    /// Checks that a game can be played under these rules.
    pub fn validate(&self) -> Result<(), RulesError> {
        let LineRules { seats, size, line, .. } = *self;
        RulesError::unless((3..=Self::MAX_SIZE).contains(&size), || {
            format!("--size {size} is out of range: use 3 to {}", Self::MAX_SIZE)
        })?;
        RulesError::unless((3..=size).contains(&line), || {
            format!("--line {line} does not fit: use at least 3 and at most the size, {size}")
        })?;
        RulesError::unless((2..=Seat::MAX).contains(&seats), || {
            format!("--seats {seats} is out of range: a table has 2 to {} seats", Seat::MAX)
        })?;
        self.betting.map_or(Ok(()), |betting| betting.validate(seats))
    }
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
        match self {
            Rules::Line(rules) => rules.validate(),
            Rules::Nim { seats } => RulesError::unless(*seats == 2, || {
                format!("Nim is for two players, not {seats}: use --seats 2")
            }),
        }
    }
}

impl std::fmt::Display for Rules {
    /// The rules in a few words, for a heading.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Rules::Line(rules) = self else { return f.write_str("Nim") };
        write!(f, "{0}×{0}, {1} in a line", rules.size, rules.line)?;
        if rules.seats > 2 {
            write!(f, ", {} players", rules.seats)?;
        }
        if rules.block != BlockPolicy::Off {
            write!(f, ", blocking ({})", rules.block)?;
        }
        match rules.betting {
            Some(Betting { tokens, ante, move_cost, .. }) => {
                write!(f, ", betting ({tokens} tokens, ante {ante}, {move_cost} a move)")
            }
            None => Ok(()),
        }
    }
}
