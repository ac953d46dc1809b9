//! A picture as text, for a terminal.

use anstyle::{AnsiColor, Style};

use super::{Cell, Picture, Piece, Shape};
use crate::Seat;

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

impl Picture {
    /// Draws it for a table of `seats`. Every line ends in a newline.
    ///
    /// The text holds ANSI styles: print it through `anstream`, which strips them where they are
    /// not wanted.
    pub fn to_text(&self, seats: u8) -> String {
        let rows = self.cells.chunks(usize::from(self.columns).max(1)).enumerate();
        match self.shape {
            Shape::Piles => rows.map(|(number, cells)| pile(number, cells)).collect(),
            Shape::Grid => {
                let width = if self.rows.max(self.columns) > 10 { 2 } else { 1 };
                let numbers: String =
                    (0..self.columns).map(|at| format!(" {at:>width$}")).collect();
                let mut text = format!("{:width$}{FAINT}{numbers}{FAINT:#}\n", "");
                for (number, cells) in rows {
                    text += &format!("{FAINT}{number:>width$}{FAINT:#}");
                    for cell in cells {
                        let (symbol, style) = look(cell, seats);
                        text += &format!("{:width$}{style}{symbol}{style:#}", "");
                    }
                    text.push('\n');
                }
                text
            }
        }
    }
}

fn look(cell: &Cell, seats: u8) -> (char, Style) {
    let (symbol, style) = match cell.piece {
        Some(Piece::Mark(seat)) => (seat.symbol(seats), SEAT_COLOURS[seat.index()].on_default()),
        Some(Piece::Counter) => ('o', Style::new()),
        _ if cell.blocked => return ('*', BLOCK),
        _ => return ('.', FAINT),
    };
    if cell.winning {
        (symbol, style.bold().invert())
    } else if cell.last {
        (symbol, style.bold().underline())
    } else {
        (symbol, style)
    }
}

fn pile(number: usize, cells: &[Cell]) -> String {
    let count = cells.iter().filter(|cell| cell.piece == Some(Piece::Counter)).count();
    let style = if cells.iter().any(|cell| cell.last) { Style::new().bold() } else { Style::new() };
    format!("{FAINT}pile {number}:{FAINT:#} {style}{count:>2}{}{style:#}\n", " o".repeat(count))
}
