//! Refusing, before a match, a player that could not play it.

use games::Seat;
use games::core::{Rules, Setup};

use crate::{Kind, bridge};

/// Why a player cannot play a match.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}: use {fix}")]
pub struct Unfit {
    /// What the player cannot do.
    pub cause: String,
    /// The flags of `referee run` under which it could play.
    pub fix: String,
}

impl Kind {
    /// Checks that this player can play `seat` of exactly this match.
    pub fn check_match(&self, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
        self.check_rules(&setup.rules)?;
        bridge::limits::check_setup(self, setup, seat)
    }

    /// As [`Kind::check_match`], however many games are played in the end.
    pub fn check_seat(&self, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
        self.check_rules(&setup.rules)?;
        bridge::limits::check_side_is_named(self, setup, seat)?;
        bridge::limits::check_setup(self, setup, seat)
    }

    /// The part of [`Kind::check_seat`] that a player can repeat from its `welcome`.
    pub(crate) fn check_rules(&self, rules: &Rules) -> Result<(), Unfit> {
        if let (Kind::AlphaBeta(_), Err(why)) = (self, rules.empty_position()) {
            return Err(Unfit {
                cause: why.to_string(),
                fix: "random in place of alphabeta".into(),
            });
        }
        match self.scheme() {
            Some((game, _)) if game.name != rules.game() => Err(Unfit {
                cause: format!("{self} plays only {}", game.title),
                fix: format!("the preset {}, or --player alphabeta", game.presets[0].name),
            }),
            _ => bridge::limits::check_rules(self, rules),
        }
    }
}
