//! The line game: K marks in a row, column or diagonal of an N×N board.

pub mod blocking;
pub(crate) mod board;
mod book;
mod picture;
mod position;
pub(crate) mod rules;
pub(crate) mod search;

use std::time::Duration;

pub use board::Board;
use rules::LineRules;

use crate::Seat;
use crate::core::marks::LINE_ENDINGS;
use crate::core::{GameType, Parameter, Preset};

pub(crate) static GAME: GameType = GameType {
    name: "line",
    title: "the line game",
    heading: "Tic-tac-toe",
    parameters: &[SIZE, LINE_LENGTH],
    piles: None,
    presets: &[
        Preset::new("ttt1", &[("size", 3)], 1),
        Preset::new("ttt2", &[("size", 3)], 100),
        Preset::new("ttt4x4", &[("size", 4)], 1),
        Preset::new("tttNxN", &[("size", 5)], 1),
        Preset { blocking: true, ..Preset::new("ttt3", &[("size", 3)], 1) },
        Preset { blocking: true, ..Preset::new("ttt3M", &[("size", 3)], 100) },
        Preset { blocking: true, ..Preset::new("ttt4", &[("size", 4)], 100) },
        Preset { blocking: true, betting: true, ..Preset::new("ttt5", &[("size", 4)], 100) },
        Preset { seats: 3, ..Preset::new("ttt7", &[("size", 5)], 100) },
        Preset {
            book: Some(include_str!("gomoku-book.txt")),
            ..Preset::new("gomoku", &[("size", 15), ("line", 5)], 1)
        },
    ],
    seats: 2..=Seat::MAX,
    takes_blocking: true,
    takes_betting: true,
    has_marks: true,
    endings: LINE_ENDINGS,
    move_prompt: "row col",
    move_form: "two numbers",
    notation: "row,col from 0, such as \"1,1 0,0\"",
    schemes: &[],
    reply_delay: Duration::ZERO,
    // docs/reference/tournaments.md has the measurement.
    recommended_settings: &[("size", 9..=20), ("line", 5..=5), ("openings", 4..=12)],
    empty: |rules| Ok(Box::new(rules::empty_board(rules)?)),
};

const SIZE: Parameter = Parameter {
    name: "size",
    value_name: "N",
    help: "The side of the board, 3 to 20",
    label: "Size",
    range: 3..=LineRules::MAX_SIZE,
    default: 3,
    choices: &[3, 4, 5, 6],
};

const LINE_LENGTH: Parameter = Parameter {
    name: "line",
    value_name: "K",
    help: "The marks in a line that win, 3 to N",
    label: "In a line",
    range: 3..=LineRules::MAX_SIZE,
    default: 3,
    choices: &[],
};
