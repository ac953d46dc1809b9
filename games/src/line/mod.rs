//! The line game: K marks in a row, column or diagonal of an N×N board.

mod appearance;
mod board;
mod openings;
mod position;
mod search;

pub use board::Board;
pub(crate) use search::FIT;

use crate::core::{GameType, Parameter, Preset, Rules, Variant};
use crate::position::marks::LINE_ENDINGS;
use crate::{RulesError, Seat};

pub(crate) static GAME: GameType = GameType {
    caption: "Tic-tac-toe",
    parameters: &[SIZE, LINE_LENGTH],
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
    endings: LINE_ENDINGS,
    move_prompt: "row col",
    move_form: "two numbers",
    notation: "row,col from 0, such as \"1,1 0,0\"",
    // docs/reference/tournaments.md has the measurement.
    recommended_settings: &[("size", 9..=20), ("line", 5..=5), ("openings", 4..=12)],
    ..GameType::new("line", "the line game", variant)
};

fn variant(rules: &Rules) -> Result<Variant, RulesError> {
    let size = rules.number(&SIZE)?;
    let Some(line) = rules.number(&LINE_LENGTH).ok().filter(|&line| line <= size) else {
        return Err(RulesError(format!(
            "--line {} does not fit: use at least 3 and at most the size, {size}",
            rules.parameter(LINE_LENGTH.name).unwrap_or_default()
        )));
    };
    let heading = format!("{size}×{size}, {line} in a line");
    let variant = Variant::of_position(heading, Board::new(size, line));
    Ok(Variant { sgf_number: (line == 5).then_some(4), ..variant })
}

/// The largest board's side.
const MAX_SIZE: u8 = 20;

const SIZE: Parameter = Parameter {
    name: "size",
    value_name: "N",
    help: "The side of the board, 3 to 20",
    label: "Size",
    range: 3..=MAX_SIZE,
    default: 3,
    choices: &[3, 4, 5, 6],
};

const LINE_LENGTH: Parameter = Parameter {
    name: "line",
    value_name: "K",
    help: "The marks in a line that win, 3 to N",
    label: "In a line",
    range: 3..=MAX_SIZE,
    default: 3,
    choices: &[],
};
