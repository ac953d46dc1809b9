//! The line game's opening books: reading Gomocup's two forms, and where our own put their marks.

use super::Board;
use crate::Move;
use crate::core::{BadNotation, BadProblem, Openings, Square};
use crate::position::marks::Symmetry;
use crate::position::moves::join_pairs;
use crate::position::square_names;

/// The most rows, and the most columns, between a mark of an opening and some earlier one.
const NEAR: u8 = 2;

impl Openings for Board {
    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        translate(self.size(), lines)
    }

    fn book_length(&self) -> Option<usize> {
        Some(usize::from(self.size() / 2).clamp(2, 6))
    }

    /// Marks that are scattered over a large board do nothing for one another, and would leave the
    /// result to who has the move.
    fn keep_book_moves(&self, moves: &mut Vec<Move>) {
        let taken: Vec<Square> = self.marks.squares().filter(|&at| self.at(at).is_some()).collect();
        let are_near = |one: Square, other: Square| {
            one.0.abs_diff(other.0) <= NEAR && one.1.abs_diff(other.1) <= NEAR
        };
        moves.retain(|mv| taken.is_empty() || taken.iter().any(|&at| are_near(mv.square(), at)));
    }

    fn key_under_symmetry(&self) -> Option<Vec<u8>> {
        Some(self.marks.canonical_form(&Symmetry::ALL))
    }
}

/// How a line of a book is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `row,col` from the top left, with no comma between moves: `7,7 6,8`.
    Own,
    /// `x,y` from the centre, with a comma between moves: `0,0, 1,-1`.
    Offset,
    /// One `7,7` could be either of those.
    LonePair,
    /// Cells by letter and number: `h8i7`.
    Pos,
}

fn form_of(line: &str) -> Form {
    let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty()).count();
    match line.matches(',').count() {
        _ if line.starts_with(|c: char| c.is_ascii_alphabetic()) => Form::Pos,
        1 if numbers == 2 && line.contains('-') => Form::Offset,
        1 if numbers == 2 => Form::LonePair,
        commas if commas > 1 && commas + 1 >= numbers => Form::Offset,
        _ => Form::Own,
    }
}

fn translate(size: u8, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
    let has_offsets = lines.iter().any(|line| form_of(line) == Form::Offset);
    let translate = |&line: &&str| {
        let squares: Vec<_> = match form_of(line) {
            Form::Own => return Ok(line.into()),
            Form::LonePair if !has_offsets => return Ok(line.into()),
            Form::Pos => square_names::split(line)
                .iter()
                .map(|name| square_names::read(name, size))
                .collect(),
            Form::Offset | Form::LonePair => {
                let numbers: Vec<_> =
                    line.trim_end_matches(',').split(',').map(str::trim).collect();
                numbers.chunks(2).map(|pair| from_centre(pair, size)).collect()
            }
        };
        let numbered = squares.into_iter().zip(1..);
        let moves = numbered.map(|(square, at)| {
            square.map(Move::to).map_err(|why| BadProblem::Move(at, why.to_string()))
        });
        Ok(join_pairs(&moves.collect::<Result<Vec<_>, _>>()?))
    };
    lines.iter().map(translate).collect()
}

/// The cell that is `x` to the right of the centre, and `y` below it.
fn from_centre(pair: &[&str], size: u8) -> Result<Square, BadNotation> {
    let text = pair.join(",");
    let numbers: Result<Vec<i16>, _> = pair.iter().map(|number| number.parse()).collect();
    let Ok(&[x, y]) = numbers.as_deref() else { return Err(BadNotation::NotAMove(text)) };
    let centre = i32::from(size / 2);
    let place = |offset| u8::try_from(centre + i32::from(offset)).ok().filter(|&at| at < size);
    place(y).zip(place(x)).map(|(row, column)| Square(row, column)).ok_or_else(|| {
        BadNotation::Impossible(format!(
            "{x},{y} is off the board: with commas between its moves, a line is in Gomocup's \
             offsets from the centre, which run from -{centre} to {}",
            i32::from(size) - 1 - centre
        ))
    })
}
