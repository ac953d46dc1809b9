//! Positions as the `.obf` files have them.

use super::board::{Board, opponent};
use crate::Seat;
use crate::core::BadNotation;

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
