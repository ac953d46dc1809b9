//! Everything that decides a match's games, apart from the players' choices.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Book, Game, GameTime, Rules};
use crate::{BlockPolicy, Ledger, RulesError, Seat, Seed};

/// The rules, the seed and the schedule of a match. A log's header holds these fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The game and its options.
    pub rules: Rules,
    /// How many games are planned.
    pub games: u64,
    /// The source of every random choice.
    pub seed: Seed,
    /// Who opens each game.
    #[serde(default)]
    pub first: First,
    /// The value of the game's [`super::LayoutFlag`]. With none, the layout is random.
    #[serde(rename = "piles", skip_serializing_if = "Option::is_none")]
    pub layout: Option<Vec<u8>>,
    /// How many random moves the referee makes to open each game.
    #[serde(default)]
    pub openings: usize,
    /// With `--book`, the opening of each round in turn. It replaces the random moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<Book>,
    /// Each seat's time for a game, if that is limited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<GameTime>,
}

impl Setup {
    /// The most games in a match.
    pub const MAX_GAMES: u64 = 1_000_000_000;

    /// A match with a rotating first move, a random layout, no openings and no game clock.
    pub fn new(rules: Rules, games: u64, seed: Seed) -> Setup {
        let (layout, book, time) = (None, None, None);
        Setup { rules, games, seed, first: First::Rotate, layout, openings: 0, book, time }
    }

    /// Checks that the match can be played. The other methods rely on it.
    pub fn validate(&self) -> Result<(), RulesError> {
        self.rules.validate()?;
        let (games, seats) = (self.games, self.rules.seats);
        RulesError::unless((1..=Self::MAX_GAMES).contains(&games), || {
            format!("--games {games} is out of range: use 1 to a billion")
        })?;
        if let First::Seat(seat) = self.first {
            RulesError::unless(seat.number() <= seats, || {
                format!("--first {seat} names no seat: use 1 to {seats}, or rotate")
            })?;
        }
        if let Some(layout) = &self.layout {
            self.rules.game_type()?.check_layout(layout)?;
        }
        let most_moves = self.rules.variant()?.longest_game;
        RulesError::unless(self.openings < most_moves as usize, || {
            format!("--openings {} leaves nothing to play: use under {most_moves}", self.openings)
        })?;
        self.book.as_ref().map_or(Ok(()), |book| book.validate(self))?;
        self.rules.betting.map_or(Ok(()), |bets| bets.validate_debts(seats, most_moves, games))
    }

    /// The ledger before the first game, if there is betting.
    pub fn ledger(&self) -> Option<Ledger> {
        self.rules.betting.map(|stakes| Ledger::new(stakes, self.rules.seats))
    }

    /// Which round of the table game `number` belongs to, from 1. With two seats, its pair.
    ///
    /// The games of a round share their layout and their opening.
    pub fn round(&self, number: u64) -> u64 {
        number.saturating_sub(1) / u64::from(self.rules.seats) + 1
    }

    /// Whether the referee makes the first moves of a game.
    pub fn has_openings(&self) -> bool {
        self.openings > 0 || self.book.is_some()
    }

    /// A copy of this setup with no blocking and no betting, in which a book's moves can be tried.
    pub(crate) fn for_openings(&self) -> Result<Setup, RulesError> {
        let mut rules = self.rules.clone();
        (rules.block, rules.betting) = (BlockPolicy::Off, None);
        let game = rules.game_type()?;
        if let (Some(flag), None) = (&game.layout, &self.layout) {
            let (title, name, fix) = (game.title, flag.name, flag.fix());
            return Err(RulesError(format!("a book for {title} needs --{name}: {fix}")));
        }
        Ok(Setup { layout: self.layout.clone(), ..Setup::new(rules, 1, self.seed.clone()) })
    }

    /// Why every game between good players has the same result under these settings, if it does.
    #[doc(hidden)]
    pub fn foregone_result(&self) -> Option<&'static str> {
        // A coin, an opening or a third player can each overturn what best play would give.
        let Rules { seats, block, .. } = self.rules;
        let is_plain = seats == 2 && block == BlockPolicy::Off && !self.has_openings();
        let start = is_plain.then(|| Game::start(self, 1, None))?.ok()?;
        start.situation()?.position.foregone_result()
    }

    /// The flags to change, such as `--size 9`, so that skill decides most games.
    #[doc(hidden)]
    pub fn recommended_flags(&self) -> Vec<String> {
        self.recommended_changes().iter().map(|(name, value)| format!("--{name} {value}")).collect()
    }

    /// The same, each as its name and its value.
    #[doc(hidden)]
    pub fn recommended_changes(&self) -> Vec<(&'static str, u64)> {
        let wanted = self.rules.game_type().map_or(&[][..], |game| game.recommended_settings);
        let given = |name| self.rules.parameter(name).unwrap_or(self.openings as u64);
        let wanted = wanted.iter().filter(|(name, _)| *name != "openings" || self.book.is_none());
        let outside = wanted.filter(|(name, values)| !values.contains(&given(name)));
        outside.map(|(name, values)| (*name, *values.start())).collect()
    }

    /// The seat that opens game `number`, unless it is sitting out.
    pub(crate) fn opener(&self, number: u64) -> Seat {
        let rotated = number.saturating_sub(1) % u64::from(self.rules.seats) + 1;
        match self.first {
            First::Seat(seat) => seat,
            First::Rotate => Seat::new(rotated as u8).unwrap_or(Seat::FIRST),
        }
    }
}

/// Who opens each game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum First {
    /// Seat 1 opens game 1, seat 2 opens game 2, and so on.
    #[default]
    Rotate,
    /// This seat opens every game.
    #[serde(untagged)]
    Seat(Seat),
}

impl FromStr for First {
    type Err = String;

    fn from_str(text: &str) -> Result<First, String> {
        if text.trim().eq_ignore_ascii_case("rotate") {
            return Ok(First::Rotate);
        }
        let seat = text.trim().parse().ok().and_then(Seat::new);
        seat.map(First::Seat).ok_or_else(|| format!("{text:?} is not rotate or a seat from 1 to 9"))
    }
}

impl fmt::Display for First {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            First::Rotate => f.write_str("rotate"),
            First::Seat(seat) => seat.fmt(f),
        }
    }
}
