//! Moves by the names of their cells, such as `f5d6`, and positions as the `.obf` files have them.

use super::Board;
use crate::core::{BadNotation, MoveText, Notation, Openings, WrittenProblem};
use crate::position::marks::Symmetry;
use crate::position::square_names;
use crate::{Move, Seat};

impl Notation for Board {
    fn move_text(&self, mv: Move) -> MoveText {
        MoveText::named(mv.square().name())
    }

    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        square_names::read(text, self.size()).map(Move::to)
    }

    /// A pass is not written.
    fn split_moves(&self, text: &str) -> Vec<String> {
        square_names::split(text)
    }

    fn join_moves(&self, moves: &[Move]) -> String {
        moves.iter().map(|mv| mv.square().name()).collect()
    }

    fn read_problem<'a>(&self, line: &'a str) -> Result<WrittenProblem<'a>, BadNotation> {
        let (board, mover) = read_position(self.size(), line)?;
        Ok(WrittenProblem::Position(Box::new(board), mover))
    }
}

impl Openings for Board {
    fn key_under_symmetry(&self) -> Option<Vec<u8>> {
        Some(self.discs.canonical_form(&Symmetry::ALL))
    }
}

/// Reads the cells from a1, row by row, and then the side to move. What follows a `;` is ignored.
fn read_position(size: u8, line: &str) -> Result<(Board, Seat), BadNotation> {
    let (mut board, x) = (Board::new(size), Seat::FIRST);
    let seat_of = |symbol| match symbol {
        'X' | 'x' => Ok(Some(x)),
        'O' | 'o' => Ok(Some(x.opponent())),
        '-' | '.' => Ok(None),
        _ => Err(bad_line(size)),
    };
    let symbols = line.chars().take_while(|&symbol| symbol != ';');
    let seats: Vec<Option<Seat>> =
        symbols.filter(|symbol| !symbol.is_whitespace()).map(seat_of).collect::<Result<_, _>>()?;
    let (Some(&Some(mover)), true) = (seats.last(), seats.len() == usize::from(size).pow(2) + 1)
    else {
        return Err(bad_line(size));
    };
    for (square, seat) in board.discs.squares().zip(seats) {
        if let Some(seat) = seat {
            board.discs.set(square, seat);
        }
    }
    let (symbol, other) = (mover.symbol(2), mover.opponent().symbol(2));
    let problem = match (board.can_move(mover), board.can_move(mover.opponent())) {
        (true, _) => return Ok((board, mover)),
        (false, true) => format!("{symbol} has no move: give {other} as the side to move"),
        (false, false) => "neither side has a move, so there is nothing to solve".into(),
    };
    Err(BadNotation::Impossible(problem))
}

fn bad_line(size: u8) -> BadNotation {
    let cells = u16::from(size).pow(2);
    BadNotation::Impossible(format!(
        "a line holds {cells} cells from a1, each X, O or -, and then X or O for the side to move"
    ))
}
