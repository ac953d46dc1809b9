//! What all games share: turn order, the coin, betting, records and pictures.
//!
//! The referee plays every game through one trait, `GameState`, and never asks which game it is.

pub(crate) mod action;
pub(crate) mod betting;
mod book;
mod clock;
mod ending;
mod game;
mod game_type;
mod illegal_move;
mod picture;
pub(crate) mod record;
pub(crate) mod rules;
mod rules_json;
pub(crate) mod seat;
pub(crate) mod seed;
pub(crate) mod setup;
mod state;
mod text_picture;
pub(crate) mod word_enum;

pub use ending::{Ending, Reason};
pub use illegal_move::IllegalMove;
pub use record::Info;
pub use rules::Rules;

pub use crate::position::Position;

// Hidden items serve the referee's own crates, and may change in any release.
#[doc(hidden)]
pub use {
    crate::position::{
        appearance::Appearance,
        notation::{BadNotation, Notation, Written},
        openings::{BadBook, Openings},
        problem::{BadProblem, Problem},
        search::{Search, Searchable, Situation},
    },
    crate::registry::GAMES,
    action::MoveText,
    book::{Book, Opening},
    clock::{BadGameTime, GameTime},
    game::{CannotStart, Game, Phase, PlayError},
    game_type::{GameType, LayoutFlag, Parameter, Preset, Scheme, Variant},
    picture::{Cell, ClickSequence, Picture, Piece, Shape, Square},
    record::{GameRecord, TurnRecord},
    setup::Setup,
    state::{Deal, GameState, Next, PlayerView, RulesFailure, Step},
};
