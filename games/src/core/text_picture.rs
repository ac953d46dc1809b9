//! A picture as text, for a terminal.

use anstyle::{AnsiColor, Style};

use super::square::column_letter;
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
        let lettered = || self.board(seats, |row| (row + 1).to_string(), column_letter);
        let mut text = match self.shape {
            _ if self.cells.is_empty() => String::new(),
            Shape::Piles => self.lines().map(|(number, cells)| pile(number, cells)).collect(),
            Shape::Grid => self.board(seats, |row| row.to_string(), |column| column.to_string()),
            Shape::Rack => self.board(seats, |_| String::new(), |column| (column + 1).to_string()),
            Shape::Discs => lettered() + &self.counts(seats),
            Shape::Squares | Shape::Hex => lettered(),
        };
        let notes = self.note.iter().flat_map(|note| note.lines());
        let notes = notes.chain(self.chance.iter().map(String::as_str));
        text.extend(notes.map(|line| without_controls(line) + "\n"));
        text
    }

    /// Each row's index, and its cells.
    fn lines(&self) -> impl Iterator<Item = (usize, &[Cell])> {
        self.cells.chunks(usize::from(self.columns).max(1)).enumerate()
    }

    /// The cells under the names of their columns, each row after its own name.
    fn board(
        &self,
        seats: u8,
        row_name: impl Fn(usize) -> String,
        column_name: impl Fn(usize) -> String,
    ) -> String {
        let names: Vec<String> = (0..self.columns.into()).map(column_name).collect();
        let widths =
            self.cells.iter().map(|cell| self.symbol_and_style(cell, seats).0.chars().count());
        let width = widths.chain(names.last().map(String::len)).max().unwrap_or(1);
        let margin = row_name(usize::from(self.rows).saturating_sub(1)).len();
        let heading: String = names.iter().map(|name| format!(" {name:>width$}")).collect();
        let mut text = format!("{:margin$}{FAINT}{heading}{FAINT:#}\n", "");
        for (row, cells) in self.lines() {
            text += &format!("{FAINT}{:>margin$}{FAINT:#}", row_name(row));
            if self.shape == Shape::Hex {
                text += &" ".repeat(row * (width + 1) / 2);
            }
            for cell in cells {
                let (symbol, style) = self.symbol_and_style(cell, seats);
                let gap = width + 1 - symbol.chars().count();
                text += &format!("{:gap$}{style}{symbol}{style:#}", "");
            }
            text.push('\n');
        }
        text
    }

    /// How many marks each seat has: `X 4, O 1`.
    fn counts(&self, seats: u8) -> String {
        let count = |seat: Seat| {
            let own = self.cells.iter().filter(|cell| cell.piece == Some(Piece::Mark(seat)));
            format!("{} {}", seat.symbol(seats), own.count())
        };
        Seat::all(seats).map(count).collect::<Vec<_>>().join(", ") + "\n"
    }

    /// What a cell shows. Text follows its owner's mark, since colour may be stripped.
    fn symbol_and_style(&self, cell: &Cell, seats: u8) -> (String, Style) {
        let text = without_controls(cell.text.as_deref().unwrap_or_default());
        let (symbol, style) = match cell.piece {
            Some(Piece::Mark(seat)) if self.text_is_mark => {
                (text, SEAT_COLOURS[seat.index()].on_default())
            }
            Some(Piece::Mark(seat)) => {
                (format!("{}{text}", seat.symbol(seats)), SEAT_COLOURS[seat.index()].on_default())
            }
            _ if !text.is_empty() => (text, Style::new()),
            Some(Piece::Counter) => ("o".into(), Style::new()),
            _ if cell.blocked => return ("*".into(), BLOCK),
            _ if cell.legal => return ("+".into(), FAINT),
            _ => return (".".into(), FAINT),
        };
        if cell.winning {
            (symbol, style.bold().invert())
        } else if cell.last {
            (symbol, style.bold().underline())
        } else {
            (symbol, style)
        }
    }
}

fn pile(number: usize, cells: &[Cell]) -> String {
    let count = cells.iter().filter(|cell| cell.piece == Some(Piece::Counter)).count();
    let style = if cells.iter().any(|cell| cell.last) { Style::new().bold() } else { Style::new() };
    format!("{FAINT}pile {number}:{FAINT:#} {style}{count:>2}{}{style:#}\n", " o".repeat(count))
}

/// A game's own text must not move the cursor, or change the terminal's settings.
fn without_controls(text: &str) -> String {
    text.replace(char::is_control, " ")
}
