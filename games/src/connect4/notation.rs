//! Moves as people write them: by their columns, counted from 1, such as `4453`.

use super::Rack;
use crate::Move;
use crate::core::{BadNotation, MoveWords};

/// With more columns than this, a digit is no longer a move.
const MOST_SINGLE_DIGITS: u8 = 9;

pub(super) fn words(Move(_, column): Move) -> MoveWords {
    let number = (u16::from(column) + 1).to_string();
    let in_full = MoveWords::of_cell(format!("column {number}"));
    MoveWords { label: number.clone(), typed: number, ..in_full }
}

/// The cell on which a disc lands in the column that `text` names.
pub(super) fn read_move(rack: &Rack, text: &str) -> Result<Move, BadNotation> {
    let number: u64 = text.trim().parse().map_err(|_| BadNotation::NotAMove(text.into()))?;
    let last = rack.columns();
    let problem = if (1..=last.into()).contains(&number) {
        match rack.landing(number as u8 - 1) {
            Some(cell) => return Ok(cell),
            None => format!("column {number} is full"),
        }
    } else {
        format!("there is no column {number}: they are 1 to {last}")
    };
    Err(BadNotation::Impossible(problem))
}

/// Spaces or commas may stand between moves. On a wide board they must.
pub(super) fn split_moves(rack: &Rack, text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    if rack.columns() <= MOST_SINGLE_DIGITS {
        words.flat_map(str::chars).map(String::from).collect()
    } else {
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }
}

/// The moves on a line of a test file. A space ends them, and a score may follow.
pub(super) fn moves_on_line(line: &str) -> Result<&str, BadNotation> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [moves] => Ok(moves),
        [moves, score] if score.parse::<i32>().is_ok() => Ok(moves),
        _ => Err(BadNotation::Impossible(
            "a line holds the columns played, with no space between them, and then at most a \
             score, such as 4453 -2"
                .into(),
        )),
    }
}
