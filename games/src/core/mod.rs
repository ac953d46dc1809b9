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
mod legal_moves;
mod picture;
pub(crate) mod record;
pub(crate) mod rules;
mod rules_json;
pub(crate) mod seat;
pub(crate) mod seed;
pub(crate) mod setup;
mod square;
mod state;
mod text_picture;
mod turns;
pub(crate) mod word_enum;

pub use ending::{Ending, Reason};
pub use illegal_move::IllegalMove;
pub use record::Info;
pub use rules::Rules;

pub use crate::position::Position;
pub(crate) use crate::position::{
    notation::{Notation, WrittenProblem},
    openings::Openings,
    search::Searchable,
};

// Hidden items are for the referee's own crates, and may change in any release.
#[doc(hidden)]
pub use {
    crate::position::{
        appearance::Appearance,
        notation::BadNotation,
        problem::{BadProblem, Problem},
        search::{Search, Situation},
    },
    crate::registry::GAMES,
    action::MoveText,
    book::{Book, Opening},
    clock::GameTime,
    game::{CannotStart, Game, Phase, PlayError},
    game_type::{GameType, LayoutFlag, Parameter, Preset, Scheme, Variant},
    legal_moves::LegalMoves,
    picture::{Cell, ClickSequence, Picture, Piece, Shape},
    record::{GameRecord, TurnRecord},
    setup::Setup,
    square::Square,
    state::{GameState, Next, PlayerView, RulesFailure, StartOptions, Step},
};
