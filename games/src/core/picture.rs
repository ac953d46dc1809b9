//! How a position looks. The terminal, the pages and the report draw only this.

use serde::Serialize;

use crate::{Move, Seat};

/// A position as rows of cells.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// What kind of thing it shows.
    pub shape: Shape,
    /// The number of rows.
    pub rows: u8,
    /// The number of cells in each row.
    pub columns: u8,
    /// Every cell, row by row from the top left.
    pub cells: Vec<Cell>,
    /// Bands to draw over the cells, each from one `[row, column]` to another.
    pub bands: Vec<[[u8; 2]; 2]>,
    /// A sentence to show with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What kind of thing a picture shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A board, whose rows and columns are numbered.
    Grid,
    /// Each row is a pile of counters, and is shown with its count.
    Piles,
    /// An upright rack that discs drop into. Only its columns are numbered, from 1.
    Rack,
    /// A board for discs that turn over. Its columns are lettered, its rows are numbered from 1,
    /// and it is shown with each seat's count.
    Cloth,
}

impl Shape {
    /// Whether the legal moves need pointing out, since not every empty cell is one.
    pub(crate) fn shows_legal_moves(self) -> bool {
        matches!(self, Shape::Rack | Shape::Cloth)
    }
}

/// What can stand in a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Cell {
    /// What is in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<Piece>,
    /// The move that a click on it makes, if that move is legal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub click: Option<Move>,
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
    /// The picture whose cells are given by `cell`, from each row and column.
    pub(crate) fn new(shape: Shape, rows: u8, columns: u8, cell: impl Fn(u8, u8) -> Cell) -> Self {
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let cells = places.map(|(row, column)| cell(row, column)).collect();
        Picture { shape, rows, columns, cells, bands: Vec::new(), note: None }
    }

    /// The same, with the cells of the move `blocked` marked.
    pub fn with_block(mut self, blocked: Option<Move>) -> Picture {
        for cell in &mut self.cells {
            let has_mark = matches!(cell.piece, Some(Piece::Mark(_)));
            cell.blocked = cell.click.is_some() && cell.click == blocked && !has_mark;
        }
        self
    }

    /// Points out the cell of each of `moves` that is not blocked.
    pub(crate) fn show_legal(&mut self, moves: &[Move]) {
        for ([row, column], cell) in self.places().zip(&mut self.cells) {
            cell.legal = !cell.blocked && moves.contains(&Move(row, column));
        }
    }

    /// Shows the winning `lines`, each of which runs from one end to the other.
    pub(crate) fn show_lines(&mut self, lines: &[Vec<Move>]) {
        for ([row, column], cell) in self.places().zip(&mut self.cells) {
            cell.winning = lines.iter().any(|line| line.contains(&Move(row, column)));
        }
        for line in lines {
            if let [Move(top, left), .., Move(bottom, right)] = line[..] {
                self.bands.push([[top, left], [bottom, right]]);
            }
        }
    }

    /// The `[row, column]` of each winning cell.
    pub fn winning_places(&self) -> Vec<[u8; 2]> {
        let cells = self.places().zip(&self.cells);
        cells.filter(|(_, cell)| cell.winning).map(|(place, _)| place).collect()
    }

    /// The `[row, column]` of every cell, in the order of `cells`.
    pub fn places(&self) -> impl Iterator<Item = [u8; 2]> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| [row, column]))
    }
}
