//! Which game is played, and with what options. This is the `rules` of `welcome` and of a log.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::word_enum::word_enum;
use super::{GameType, Parameter, Reason, Variant};
use crate::hosted::{self, HostedGame};
use crate::{Betting, Seat};

/// The rules in force for a match.
///
/// Those of a game that this version does not know can be decoded and read, but not played.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rules {
    pub(super) game: GameId,
    /// In the order that the game lists them.
    pub(super) parameters: Vec<(Cow<'static, str>, u64)>,
    /// The number of players.
    pub seats: u8,
    /// How the referee blocks a move when the coin shows heads.
    pub block: BlockPolicy,
    /// The stakes, if there is betting.
    pub betting: Option<Betting>,
}

#[derive(Clone)]
pub(super) enum GameId {
    Known(&'static GameType),
    Hosted(Arc<HostedGame>),
    Unknown(String),
}

word_enum! {
    /// Which move the referee blocks on heads.
    BlockPolicy {
        /// There is no coin.
        Off = "off",
        /// One of the mover's best moves.
        Best = "best",
        /// A move that would win at once, if there is one.
        Winning = "winning",
    }
}

/// Settings that cannot make a game. The text names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(#[doc(hidden)] pub String);

impl RulesError {
    pub(crate) fn unless(holds: bool, text: impl FnOnce() -> String) -> Result<(), RulesError> {
        if holds { Ok(()) } else { Err(RulesError(text())) }
    }
}

impl Rules {
    /// `game` for the fewest players, with no blocking and no betting. Each parameter takes the
    /// last value that is `given` for it, or else its default.
    #[doc(hidden)]
    pub fn new(game: &'static GameType, given: &[(&str, u64)]) -> Rules {
        let value = |parameter: &Parameter| {
            let last = given.iter().rfind(|(name, _)| *name == parameter.name);
            (parameter.name.into(), last.map_or(parameter.default.into(), |&(_, value)| value))
        };
        Rules {
            game: GameId::Known(game),
            parameters: game.parameters.iter().map(value).collect(),
            seats: *game.seats.start(),
            block: BlockPolicy::Off,
            betting: None,
        }
    }

    /// A hosted `game`, with no betting.
    #[doc(hidden)]
    pub fn of_hosted(game: HostedGame) -> Rules {
        let seats = game.labels.len() as u8;
        Rules { game: GameId::Hosted(Arc::new(game)), seats, ..Rules::new(&hosted::GAME, &[]) }
    }

    /// The game's description, if it is from a rules file or from OpenSpiel.
    #[doc(hidden)]
    pub fn hosted(&self) -> Option<&Arc<HostedGame>> {
        if let GameId::Hosted(game) = &self.game { Some(game) } else { None }
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        self.game.name()
    }

    /// The value of one of the game's parameters, such as `size`.
    pub fn parameter(&self, name: &str) -> Option<u64> {
        self.parameters.iter().find(|(own, _)| own == name).map(|&(_, value)| value)
    }

    /// Checks that a game can be played under these rules.
    pub fn validate(&self) -> Result<(), RulesError> {
        let (game, seats) = (self.game_type()?, self.seats);
        let GameType { title, seats: ref allowed, takes_blocking, takes_betting, .. } = *game;
        self.variant()?;
        RulesError::unless(allowed.contains(&seats), || match (allowed.start(), allowed.end()) {
            (2, 2) => format!("{title} is for two players, not {seats}: use --seats 2"),
            (least, most) => {
                format!("--seats {seats} is out of range: a table has {least} to {most} seats")
            }
        })?;
        RulesError::unless(takes_blocking || self.block == BlockPolicy::Off, || {
            format!("blocking does not apply to {title}: leave out --block")
        })?;
        RulesError::unless(takes_betting || self.betting.is_none(), || {
            let fix = "leave out --betting and its amounts and rules";
            format!("betting does not apply to {title}: {fix}")
        })?;
        self.betting.map_or(Ok(()), |betting| betting.validate(seats))
    }

    /// The game's description.
    #[doc(hidden)]
    pub fn game_type(&self) -> Result<&'static GameType, RulesError> {
        match &self.game {
            GameId::Known(game) => Ok(game),
            GameId::Hosted(_) => Ok(&hosted::GAME),
            GameId::Unknown(name) => {
                Err(RulesError(format!("this version does not know the game {name:?}: upgrade it")))
            }
        }
    }

    /// The game with these parameters, or what is wrong with them.
    #[doc(hidden)]
    pub fn variant(&self) -> Result<Variant, RulesError> {
        (self.game_type()?.variant)(self)
    }

    /// The stakes for these rules, unless others are given.
    #[doc(hidden)]
    pub fn standard_stakes(&self) -> Result<Betting, RulesError> {
        Ok(Betting::for_games_of(self.variant()?.longest_game))
    }

    /// How people see `seat`'s mark; `None` in a game with no marks.
    #[doc(hidden)]
    pub fn symbol(&self, seat: Seat) -> Option<char> {
        self.game_type().ok()?.has_marks.then(|| seat.symbol(self.seats))
    }

    /// The words for `reason`, if it is one of the game's own.
    #[doc(hidden)]
    pub fn ending_words(&self, reason: &Reason) -> Option<&'static str> {
        let mut endings = self.game_type().ok()?.endings.iter();
        endings.find(|(own, _)| own == reason).map(|&(_, words)| words)
    }

    /// The value of `parameter`, if it is within its range.
    #[doc(hidden)]
    pub fn number(&self, parameter: &Parameter) -> Result<u8, RulesError> {
        let Parameter { name, range, .. } = parameter;
        let value = self.parameter(name).unwrap_or(parameter.default.into());
        u8::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            RulesError(format!("--{name} {value} is out of range: use {least} to {most}"))
        })
    }
}

impl fmt::Display for Rules {
    /// The rules in a few words, for a heading.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.variant() {
            Ok(variant) => f.write_str(&variant.heading)?,
            Err(_) => write!(f, "{}", self.game().escape_debug())?,
        }
        if self.seats > 2 {
            write!(f, ", {} players", self.seats)?;
        }
        if self.block != BlockPolicy::Off {
            write!(f, ", blocking ({})", self.block)?;
        }
        if let Some(Betting { tokens, ante, move_cost, .. }) = self.betting {
            write!(f, ", betting ({tokens} tokens, ante {ante}, {move_cost} a move)")?;
        }
        Ok(())
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        let Rules { game, parameters, seats, block, betting } = self;
        (game.name(), parameters) == (other.game(), &other.parameters)
            && self.hosted() == other.hosted()
            && (seats, block, betting) == (&other.seats, &other.block, &other.betting)
    }
}

impl GameId {
    fn name(&self) -> &str {
        match self {
            GameId::Known(game) => game.name,
            GameId::Hosted(game) => &game.name,
            GameId::Unknown(name) => name,
        }
    }
}

impl fmt::Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}
