//! How a position looks. The terminal, the pages and the report draw only this.

use serde::Serialize;

use super::Square;
use crate::{Action, Seat};

/// A position as rows of cells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Picture {
    /// What kind of thing it shows.
    pub shape: Shape,
    /// The number of rows.
    pub rows: u8,
    /// The number of cells in each row.
    pub columns: u8,
    /// Every cell, row by row from the top left.
    pub cells: Vec<Cell>,
    /// Bands to draw over the cells, each from one square to another.
    pub bands: Vec<[Square; 2]>,
    /// The mover's moves that no cell's own `click` makes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<ClickSequence>,
    /// Whether a piece's text already says whose it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) text_is_mark: bool,
    /// A sentence to show with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What chance has brought since the last move, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chance: Vec<String>,
}

/// How a person makes a move that takes several clicks, or a button.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ClickSequence {
    /// The move.
    #[serde(rename = "move")]
    pub action: Action,
    /// The cells to click, in order. With none, the move has a button.
    pub clicks: Vec<Square>,
    /// What its button says. One is also shown when the clicks alone leave a choice.
    pub label: String,
    /// The move is blocked for this turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
}

/// What kind of thing a picture shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A board, whose rows and columns are numbered.
    Grid,
    /// Each row is a pile of counters, and is shown with its count.
    Piles,
    /// An upright rack that discs drop into. Only its columns are numbered, from 1.
    Rack,
    /// A board for discs that turn over. Its columns are lettered, its rows are numbered from 1,
    /// and it is shown with each seat's count.
    #[serde(rename = "cloth")]
    Discs,
    /// A board on which pieces move. Its columns are lettered, and its rows numbered from 1.
    Squares,
    /// The same with hexagons. Each row lies half a cell to the right of the one above.
    Hex,
}

impl Shape {
    /// Whether the legal moves need pointing out, since not every empty cell is one.
    pub(crate) fn shows_legal_moves(self) -> bool {
        matches!(self, Shape::Rack | Shape::Discs)
    }
}

/// What can stand in a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// A counter that belongs to nobody.
    Counter,
    /// The trace of a counter that the last move took.
    Taken,
    /// This seat's mark.
    #[serde(untagged)]
    Mark(Seat),
}

/// One cell of a picture.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Cell {
    /// What is in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<Piece>,
    /// A few characters to show in it, in place of its piece's mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The move that a click on it makes, if that move is legal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub click: Option<Action>,
    /// What a screen reader says, where the cell's place and piece would not tell enough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The mover may put a piece here. It is set only in a shape that shows legal moves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub legal: bool,
    /// The last move changed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last: bool,
    /// Its move is blocked for this turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
    /// It is part of what won the game.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub winning: bool,
}

impl Picture {
    /// The picture whose cells are given by `cell`.
    pub fn new(shape: Shape, rows: u8, columns: u8, cell: impl Fn(Square) -> Cell) -> Self {
        let cells = Square::all(rows, columns).map(cell).collect();
        let (bands, moves, note, chance) = Default::default();
        Picture { shape, rows, columns, cells, bands, moves, text_is_mark: false, note, chance }
    }

    /// The same, with the move `blocked` marked.
    pub fn with_block(mut self, blocked: Option<&Action>) -> Picture {
        let Some(blocked) = blocked else { return self };
        for cell in &mut self.cells {
            let has_mark = matches!(cell.piece, Some(Piece::Mark(_)));
            cell.blocked = cell.click.as_ref() == Some(blocked) && !has_mark;
            cell.legal &= !cell.blocked;
        }
        for sequence in &mut self.moves {
            sequence.blocked = sequence.action == *blocked;
        }
        self
    }

    /// Shows the winning `lines`, each of which runs from one end to the other.
    pub(crate) fn show_lines(&mut self, lines: &[Vec<Square>]) {
        for (square, cell) in self.squares().zip(&mut self.cells) {
            cell.winning = lines.iter().any(|line| line.contains(&square));
        }
        for line in lines {
            if let [start, .., end] = line[..] {
                self.bands.push([start, end]);
            }
        }
    }

    /// Where `action` puts a piece, if any click makes it.
    pub fn square_of(&self, action: &Action) -> Option<Square> {
        let cells = self.squares().zip(&self.cells);
        let clicked = cells.filter(|(_, cell)| cell.click.as_ref() == Some(action));
        // Every cell of a rack's column makes the same move, and its disc lands on the legal one.
        let single = clicked.max_by_key(|(_, cell)| cell.legal).map(|(square, _)| square);
        let sequence = || self.moves.iter().find(|sequence| sequence.action == *action);
        single.or_else(|| sequence()?.clicks.last().copied())
    }

    /// The square of each winning cell.
    pub fn winning_squares(&self) -> Vec<Square> {
        let cells = self.squares().zip(&self.cells);
        cells.filter(|(_, cell)| cell.winning).map(|(square, _)| square).collect()
    }

    /// The square of every cell, in the order of `cells`.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        Square::all(self.rows, self.columns)
    }
}

impl ClickSequence {
    /// The `clicks` that make `action`.
    pub fn new(action: Action, clicks: Vec<Square>, label: String) -> ClickSequence {
        ClickSequence { action, clicks, label, blocked: false }
    }
}
