//! Othello: a disc flips the rows of opposing discs that it outflanks, and the most discs win.

mod appearance;
mod board;
mod notation;
mod position;
mod search;
#[cfg(test)]
mod tests;

use std::time::Duration;

use board::Board;
use position::COUNT;
pub(crate) use search::FIT;

use crate::RulesError;
use crate::core::{GameType, Parameter, Preset, Rules, Variant};

pub(crate) static GAME: GameType = GameType {
    parameters: &[SIZE],
    presets: &[Preset { book: Some(include_str!("book.txt")), ..Preset::new("othello", &[], 1) }],
    takes_blocking: true,
    endings: &[(COUNT, "on the count of discs")],
    move_prompt: "cell",
    move_form: "a letter and a number",
    notation: "cells from a1, such as f5d6c3",
    // A person needs to see the discs that it flipped before the reply flips them back.
    reply_delay: Duration::from_millis(500),
    recommended_settings: &[("size", 8..=10), ("openings", 4..=20)],
    ..GameType::new("othello", "Othello", variant)
};

fn variant(rules: &Rules) -> Result<Variant, RulesError> {
    let problem = match rules.number(&SIZE) {
        Ok(size) if size % 2 == 0 => {
            let heading = format!("{}, {size}×{size}", GAME.title);
            let variant = Variant::of_position(heading, Board::new(size));
            // Quarry reads a point in either form, but Edax only as `d3`.
            return Ok(Variant { sgf_number: Some(2), sgf_names_squares: true, ..variant });
        }
        Ok(_) => "is odd, so the board has no centre for the first four discs",
        Err(_) => "is out of range",
    };
    let size = rules.parameter(SIZE.name).unwrap_or_default();
    Err(RulesError(format!("--size {size} {problem}: use 4, 6, 8 or 10")))
}

const SIZE: Parameter = Parameter {
    name: "size",
    value_name: "N",
    help: "The side of the board, 4, 6, 8 or 10",
    label: "Size",
    range: 4..=10,
    default: 8,
    choices: &[4, 6, 8, 10],
};
