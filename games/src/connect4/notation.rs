//! Moves as people write them: by their columns, counted from 1, such as `4453`.

use super::Rack;
use crate::Move;
use crate::core::{BadNotation, MoveWords};

/// Whether a column's number can have two digits.
fn is_wide(rack: &Rack) -> bool {
    rack.columns() > 9
}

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
    } else if is_wide(rack) {
        format!("there is no column {number}: they are 1 to {last}, so put commas between moves")
    } else {
        format!("there is no column {number}: they are 1 to {last}")
    };
    Err(BadNotation::Impossible(problem))
}

/// Spaces or commas may stand between moves. On a wide board they must.
pub(super) fn split_moves(rack: &Rack, text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    if is_wide(rack) {
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    } else {
        words.flat_map(str::chars).map(String::from).collect()
    }
}

pub(super) fn join_moves(rack: &Rack, moves: &[Move]) -> String {
    let columns: Vec<String> = moves.iter().map(|&mv| words(mv).typed).collect();
    columns.join(if is_wide(rack) { "," } else { "" })
}

/// The moves on a line of a test file. A space ends them, and a score may follow.
pub(super) fn moves_on_line<'a>(rack: &Rack, line: &'a str) -> Result<&'a str, BadNotation> {
    let (between, example) =
        if is_wide(rack) { ("commas", "4,10,5") } else { ("no space", "4453") };
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [moves] => Ok(moves),
        [moves, score] if score.parse::<i32>().is_ok() => Ok(moves),
        _ => Err(BadNotation::Impossible(format!(
            "a line holds the columns played, with {between} between them, and then at most a \
             score, such as {example} -2"
        ))),
    }
}

/// The moves on each line of a book. It may be a test file, whose lines end in a score.
pub(super) fn moves_in_book(rack: &Rack, lines: &[&str]) -> Vec<Result<String, BadNotation>> {
    let is_spaced = |line: &str| line.split_whitespace().all(|word| read_move(rack, word).is_ok());
    let lines: Vec<String> = lines.iter().map(|line| line.replace(", ", ",")).collect();
    // `4 1` is two moves, unless the other lines show that it is one move and its score.
    let has_scores =
        lines.iter().any(|line| line.split_whitespace().count() == 2 && !is_spaced(line));
    let moves = |line: &String| match is_spaced(line) && !has_scores {
        true => Ok(line.clone()),
        false => moves_on_line(rack, line).map(String::from),
    };
    lines.iter().map(moves).collect()
}
