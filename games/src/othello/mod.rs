//! Othello: a disc turns over the rows of opposing discs that it closes in, and the most discs win.

mod board;
mod notation;
mod position;
mod search;
#[cfg(test)]
mod tests;

use std::time::Duration;

use board::Board;
use position::COUNT;

use crate::RulesError;
use crate::core::{GameType, Parameter, Preset, Rules};

pub(crate) static GAME: GameType = GameType {
    name: "othello",
    title: "Othello",
    heading: "Othello",
    parameters: &[SIZE],
    piles: None,
    presets: &[Preset { book: Some(include_str!("book.txt")), ..Preset::new("othello", &[], 1) }],
    seats: 2..=2,
    takes_blocking: true,
    takes_betting: true,
    has_marks: true,
    endings: &[(COUNT, "on the count of discs")],
    move_prompt: "cell",
    move_form: "a letter and a number",
    notation: "cells from a1, such as f5d6c3",
    schemes: &[],
    // A person needs to see the discs that it turned before the reply turns them back.
    reply_delay: Duration::from_millis(500),
    recommended_settings: &[("size", 8..=10), ("openings", 4..=20)],
    empty: |rules| Ok(Box::new(empty_board(rules)?)),
};

const SIZE: Parameter = Parameter {
    name: "size",
    value_name: "N",
    help: "The side of the board, 4, 6, 8 or 10",
    label: "Size",
    range: 4..=10,
    default: 8,
    choices: &[4, 6, 8, 10],
};

fn empty_board(rules: &Rules) -> Result<Board, RulesError> {
    let problem = match rules.number(&SIZE) {
        Ok(size) if size % 2 == 0 => return Ok(Board::new(size)),
        Ok(_) => "is odd, so the board has no centre for the first four discs",
        Err(_) => "is out of range",
    };
    let size = rules.parameter(SIZE.name).unwrap_or_default();
    Err(RulesError(format!("--size {size} {problem}: use 4, 6, 8 or 10")))
}
