//! Every game that the referee knows.

use std::ops::Deref;
use std::sync::{PoisonError, RwLock};

use crate::core::GameType;
use crate::search::fitting::Fit;

/// One line for each of our games. The first is the default.
#[rustfmt::skip]
pub static GAMES: Registry = Registry(RwLock::new(&[
    &crate::line::GAME,
    &crate::nim::GAME,
    &crate::connect4::GAME,
    &crate::othello::GAME,
]));

/// The games whose search has fitted weights.
pub static FITS: [Fit; 2] = [crate::line::FIT, crate::othello::FIT];

/// A list of games that a program can add to. It reads like a slice.
#[derive(Debug)]
pub struct Registry(RwLock<&'static [&'static GameType]>);

impl Registry {
    /// Adds a game of the program's own. Call it at start-up: the flags are made from the games.
    pub fn register(&self, game: &'static GameType) {
        assert!(
            GameType::named(game.name).is_none(),
            "there is already a game called {}",
            game.name
        );
        assert!(!game.presets.is_empty(), "the game {} needs at least one preset", game.name);
        let mut games = self.0.write().unwrap_or_else(PoisonError::into_inner);
        // A game is never removed, so the list is leaked to give it a `'static` lifetime.
        *games = [*games, &[game]].concat().leak();
    }
}

impl Deref for Registry {
    type Target = [&'static GameType];

    fn deref(&self) -> &Self::Target {
        *self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}
