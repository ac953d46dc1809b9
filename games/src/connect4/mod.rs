//! Connect Four: discs drop down the columns of an upright rack, and a line of them wins.

mod appearance;
mod estimate;
mod notation;
mod position;
mod rack;
mod search;
#[cfg(test)]
mod tests;

use rack::Rack;

use crate::core::{GameType, Parameter, Preset, Rules, Variant};
use crate::position::marks::LINE_ENDINGS;
use crate::{RulesError, Seat};

pub(crate) static GAME: GameType = GameType {
    parameters: &[ROWS, COLUMNS, LINE_LENGTH],
    presets: &[Preset { book: Some(include_str!("book.txt")), ..Preset::new("connect4", &[], 1) }],
    seats: 2..=Seat::MAX,
    takes_blocking: true,
    endings: LINE_ENDINGS,
    move_prompt: "column",
    move_form: "the number of a column",
    notation: "columns from 1, such as 4453",
    recommended_settings: &[
        ("rows", 6..=20),
        ("cols", 7..=20),
        ("line", 4..=4),
        ("openings", 4..=12),
    ],
    ..GameType::new("connect4", "Connect Four", variant)
};

/// The most rows, and the most columns.
const MAX_SIDE: u8 = 20;

const ROWS: Parameter = Parameter {
    name: "rows",
    value_name: "R",
    help: "The rows of the board, 3 to 20",
    label: "Rows",
    range: 3..=MAX_SIDE,
    default: 6,
    choices: &[],
};

const COLUMNS: Parameter = Parameter {
    name: "cols",
    value_name: "C",
    help: "The columns of the board, 3 to 20",
    label: "Columns",
    range: 3..=MAX_SIDE,
    default: 7,
    choices: &[],
};

const LINE_LENGTH: Parameter = Parameter {
    name: "line",
    value_name: "K",
    help: "The discs in a line that win, 3 to the longer side",
    label: "In a line",
    range: 3..=MAX_SIDE,
    default: 4,
    choices: &[],
};

/// The rack that `rules` call for, if anyone could win on it.
fn variant(rules: &Rules) -> Result<Variant, RulesError> {
    let (rows, columns) = (rules.number(&ROWS)?, rules.number(&COLUMNS)?);
    let (line, longer) = (rules.number(&LINE_LENGTH)?, rows.max(columns));
    RulesError::unless(line <= longer, || {
        format!(
            "--line {line} does not fit on {rows} rows of {columns} columns: use at most {longer}, \
             or a larger board"
        )
    })?;
    let (cells, seats) = (u32::from(rows) * u32::from(columns), rules.seats);
    let most_discs = cells.div_ceil(seats.max(1).into());
    RulesError::unless(most_discs >= line.into(), || {
        format!(
            "among {seats} players on {cells} cells, nobody gets the {line} discs that a line \
             takes: use fewer --seats, or more --rows or --cols"
        )
    })?;
    let heading = format!("{}, {rows}×{columns}, {line} in a line", GAME.title);
    Ok(Variant::of_position(heading, Rack::new(rows, columns, line)))
}
