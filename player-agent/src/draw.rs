//! Positions as text for a terminal, shared by the `human` player and the referee's own view.

use anstyle::{AnsiColor, Style};
use games::line::Board;
use games::nim::Piles;
use games::{Move, Position, Seat};

const FAINT: Style = Style::new().dimmed();
const BLOCK: Style = AnsiColor::Yellow.on_default().bold();
const SEAT_COLOURS: [AnsiColor; Seat::MAX as usize] = [
    AnsiColor::Cyan,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::Red,
    AnsiColor::Blue,
    AnsiColor::BrightCyan,
    AnsiColor::BrightMagenta,
    AnsiColor::BrightGreen,
    AnsiColor::BrightRed,
];

/// What to point out in a position.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    /// The latest move.
    pub last: Option<Move>,
    /// The cell that is blocked for this turn, drawn as `*`.
    pub blocked: Option<Move>,
    /// The cells of the line that won.
    pub winning: Vec<Move>,
}

/// Draws a position for a table of `seats`. Every line ends in a newline.
///
/// The text holds ANSI styles: print it through `anstream`, which strips them where they are
/// not wanted.
pub fn position(position: &Position, seats: u8, marks: &Marks) -> String {
    match position {
        Position::Line(board) => grid(board, seats, marks),
        Position::Nim(piles) => heaps(*piles, marks.last),
    }
}

fn grid(board: &Board, seats: u8, marks: &Marks) -> String {
    let width = if board.size() > 10 { 2 } else { 1 };
    let numbers: String = (0..board.size()).map(|col| format!(" {col:>width$}")).collect();
    let mut text = format!("{:width$}{FAINT}{numbers}{FAINT:#}\n", "");
    for row in 0..board.size() {
        text += &format!("{FAINT}{row:>width$}{FAINT:#}");
        for col in 0..board.size() {
            let (symbol, style) = cell(board, Move(row, col), seats, marks);
            text += &format!("{:width$}{style}{symbol}{style:#}", "");
        }
        text.push('\n');
    }
    text
}

fn cell(board: &Board, cell: Move, seats: u8, marks: &Marks) -> (char, Style) {
    let Some(seat) = board.at(cell) else {
        return if marks.blocked == Some(cell) { ('*', BLOCK) } else { ('.', FAINT) };
    };
    let style = SEAT_COLOURS[seat.index()].on_default();
    let style = match cell {
        _ if marks.winning.contains(&cell) => style.bold().invert(),
        _ if marks.last == Some(cell) => style.bold().underline(),
        _ => style,
    };
    (seat.symbol(seats), style)
}

fn heaps(Piles(stones): Piles, last: Option<Move>) -> String {
    let heap = |(pile, count): (u8, u8)| {
        let just_taken = last.is_some_and(|Move(from, _)| from == pile);
        let style = if just_taken { Style::new().bold() } else { Style::new() };
        let row = " o".repeat(count.into());
        format!("{FAINT}pile {pile}:{FAINT:#} {style}{count:>2}{row}{style:#}\n")
    };
    (0..).zip(stones).map(heap).collect()
}
