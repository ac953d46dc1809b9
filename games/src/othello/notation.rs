//! Moves as people write them, such as `f5d6c3`, and positions as the `.obf` files have them.

use super::board::{Board, opponent};
use crate::core::BadNotation;
use crate::{Move, Seat};

/// A cell's column as a letter, and its row from 1 at the top.
pub(super) fn name(Move(row, column): Move) -> String {
    format!("{}{}", char::from(b'a'.saturating_add(column).min(b'z')), u16::from(row) + 1)
}

/// The cell that `text` names, in either letter case.
pub(super) fn read_move(board: &Board, text: &str) -> Result<Move, BadNotation> {
    let name_given = text.trim().to_ascii_lowercase();
    let [letter @ b'a'..=b'z', ..] = *name_given.as_bytes() else {
        return Err(BadNotation::NotAMove(text.into()));
    };
    let number: u8 =
        name_given[1..].trim().parse().map_err(|_| BadNotation::NotAMove(text.into()))?;
    let cell = Move(number.wrapping_sub(1), letter - b'a');
    if board.discs.contains(cell) {
        return Ok(cell);
    }
    let last = name(Move(board.size() - 1, board.size() - 1));
    Err(BadNotation::Impossible(format!(
        "{name_given} is off the board: it runs from a1 to {last}"
    )))
}

/// A move is its letters and the digits after them. A pass is not written.
pub(super) fn split_moves(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let split = |word: &str| {
        let characters: Vec<char> = word.chars().collect();
        let moves = characters.chunk_by(|one, next| !one.is_ascii_digit() || next.is_ascii_digit());
        moves.map(String::from_iter).collect::<Vec<_>>()
    };
    words.flat_map(split).collect()
}

/// Reads the cells from a1, row by row, and then the side to move. What follows a `;` is passed over.
pub(super) fn read_position(size: u8, line: &str) -> Result<(Board, Seat), BadNotation> {
    let (mut board, x) = (Board::new(size), Seat::FIRST);
    let seat_of = |symbol| match symbol {
        'X' | 'x' => Ok(Some(x)),
        'O' | 'o' => Ok(Some(opponent(x))),
        '-' | '.' => Ok(None),
        _ => Err(misshapen(size)),
    };
    let symbols = line.chars().take_while(|&symbol| symbol != ';');
    let seats: Vec<Option<Seat>> =
        symbols.filter(|symbol| !symbol.is_whitespace()).map(seat_of).collect::<Result<_, _>>()?;
    let (Some(&Some(mover)), true) = (seats.last(), seats.len() == usize::from(size).pow(2) + 1)
    else {
        return Err(misshapen(size));
    };
    for (cell, seat) in board.discs.cells().zip(seats) {
        if let Some(seat) = seat {
            board.discs.set(cell, seat);
        }
    }
    let (symbol, other) = (mover.symbol(2), opponent(mover).symbol(2));
    let problem = match (board.can_move(mover), board.can_move(opponent(mover))) {
        (true, _) => return Ok((board, mover)),
        (false, true) => format!("{symbol} has no move: give {other} as the side to move"),
        (false, false) => "neither side has a move, so there is nothing to solve".into(),
    };
    Err(BadNotation::Impossible(problem))
}

fn misshapen(size: u8) -> BadNotation {
    let cells = u16::from(size).pow(2);
    BadNotation::Impossible(format!(
        "a line holds {cells} cells from a1, each X, O or -, and then X or O for the side to move"
    ))
}
