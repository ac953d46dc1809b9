//! Every game that the referee knows.

use crate::core::GameType;

/// One line for each game. The first is the default.
#[rustfmt::skip]
pub static GAMES: &[&GameType] = &[
    &crate::line::GAME,
    &crate::nim::GAME,
    &crate::connect4::GAME,
    &crate::othello::GAME,
];
