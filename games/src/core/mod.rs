//! What all games share: turn order, the coin, betting and records.
//!
//! A game implements [`Position`]. Nothing in this module asks which game is being played.

pub(crate) mod betting;
mod book;
pub(crate) mod cell_names;
pub(crate) mod chance;
mod clock;
mod ending;
mod game;
mod game_type;
pub(crate) mod marks;
pub(crate) mod moves;
mod picture;
pub(crate) mod position;
mod problem;
pub(crate) mod record;
pub(crate) mod rules;
mod rules_json;
mod search;
pub(crate) mod seat;
pub(crate) mod setup;
mod text_picture;
pub(crate) mod words;

pub use ending::{Ending, Reason};
pub use moves::IllegalMove;
pub use position::Position;
pub use record::Info;
pub use rules::Rules;

// Hidden items serve the referee's own crates, and may change in any release.
#[doc(hidden)]
pub use {
    crate::registry::GAMES,
    book::{BadBook, Book, Opening},
    clock::{BadGameTime, GameTime},
    game::{Game, Phase},
    game_type::{GameType, Parameter, PilesParameter, Preset, Scheme},
    picture::{Cell, Picture, Piece, Shape},
    position::{Deal, Layout, MoveWords},
    problem::{BadNotation, BadProblem, Problem, Written},
    record::{GameRecord, TurnRecord},
    search::{Search, Situation},
    setup::Setup,
};
