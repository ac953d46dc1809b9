//! Moves as people write them: by their columns, counted from 1, such as `4453`.

use super::Rack;
use crate::Move;
use crate::core::{BadNotation, BadProblem, MoveText, Notation, Openings, WrittenProblem};
use crate::position::marks::Symmetry;

impl Notation for Rack {
    fn move_text(&self, Move(_, column): Move) -> MoveText {
        let number = (u16::from(column) + 1).to_string();
        let in_full = MoveText::named(format!("column {number}"));
        MoveText { label: number.clone(), typed: number, ..in_full }
    }

    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        let number: u64 = text.trim().parse().map_err(|_| BadNotation::NotAMove(text.into()))?;
        let last = self.columns();
        let problem = if (1..=last.into()).contains(&number) {
            match self.landing(number as u8 - 1) {
                Some(mv) => return Ok(mv),
                None => format!("column {number} is full"),
            }
        } else if is_wide(self) {
            format!(
                "there is no column {number}: they are 1 to {last}, so put commas between moves"
            )
        } else {
            format!("there is no column {number}: they are 1 to {last}")
        };
        Err(BadNotation::Impossible(problem))
    }

    /// Spaces or commas may stand between moves. On a wide board they must.
    fn split_moves(&self, text: &str) -> Vec<String> {
        let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
        if is_wide(self) {
            words.filter(|word| !word.is_empty()).map(String::from).collect()
        } else {
            words.flat_map(str::chars).map(String::from).collect()
        }
    }

    fn join_moves(&self, moves: &[Move]) -> String {
        let columns: Vec<String> = moves.iter().map(|&mv| self.move_text(mv).typed).collect();
        columns.join(if is_wide(self) { "," } else { "" })
    }

    fn read_problem<'a>(&self, line: &'a str) -> Result<WrittenProblem<'a>, BadNotation> {
        moves_on_line(self, line).map(WrittenProblem::Moves)
    }
}

impl Openings for Rack {
    /// A book may be a test file, whose lines end in a score.
    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        let is_spaced =
            |line: &str| line.split_whitespace().all(|word| self.read_move(word).is_ok());
        let lines: Vec<String> = lines.iter().map(|line| line.replace(", ", ",")).collect();
        // `4 1` is two moves, unless the other lines show that it is one move and its score.
        let has_scores =
            lines.iter().any(|line| line.split_whitespace().count() == 2 && !is_spaced(line));
        let moves = |line: &String| match is_spaced(line) && !has_scores {
            true => Ok(line.clone()),
            false => Ok(moves_on_line(self, line)?.into()),
        };
        lines.iter().map(moves).collect()
    }

    fn key_under_symmetry(&self) -> Option<Vec<u8>> {
        Some(self.discs.canonical_form(&Symmetry::MIRRORS))
    }
}

/// Whether a column's number can have two digits.
fn is_wide(rack: &Rack) -> bool {
    rack.columns() > 9
}

/// The moves on a line of a test file. A space ends them, and a score may follow.
fn moves_on_line<'a>(rack: &Rack, line: &'a str) -> Result<&'a str, BadNotation> {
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
