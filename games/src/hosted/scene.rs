//! What people and players see of a hosted game's state, whether it is live or from a log.

use std::collections::HashMap;
use std::sync::Arc;

use super::{CellShape, HostedGame, Offer, Shown};
use crate::Seat;
use crate::core::{Cell, ClickSequence, Picture, Piece, PlayerView, Shape, Square};

/// The most rows and columns that are drawn.
const MOST_CELLS: usize = 64;

/// The rows of a board, or the lines that the rules display.
type Rows = Arc<[String]>;

/// One moment of a hosted game, as text.
#[derive(Debug, Clone)]
pub struct Scene {
    game: Arc<HostedGame>,
    rows: Rows,
    /// The rows before the latest step.
    before: Rows,
    /// The seat of the first label. The others follow round the table.
    first_label: Option<Seat>,
    /// The latest move in words, where that is not just its JSON.
    name: Option<String>,
    /// What chance has brought since then, in words.
    chance: Vec<String>,
    is_start: bool,
}

impl Scene {
    /// Before a game starts.
    pub fn empty(game: Arc<HostedGame>) -> Scene {
        let (rows, before, chance) = Default::default();
        Scene { game, rows, before, first_label: None, name: None, chance, is_start: true }
    }

    /// The game that it is of.
    pub fn game(&self) -> &HostedGame {
        &self.game
    }

    /// The start of the next step, which is the move of this `name` if it is a move.
    pub fn next_step(&self, name: Option<String>) -> Scene {
        let (game, rows, before) = (self.game.clone(), self.rows.clone(), self.rows.clone());
        Scene { game, rows, before, name, chance: Vec::new(), is_start: false, ..*self }
    }

    /// The same step, after chance has brought what these `words` say.
    pub fn after_chance(&self, words: String) -> Scene {
        let mut scene = self.clone();
        scene.chance.push(words);
        scene
    }

    /// Sets the rows that the rules show.
    pub fn show(&mut self, rows: Vec<String>) {
        self.rows = rows.into();
    }

    /// Gives the label at `index` to the seat `first`, unless the labels have been given out.
    pub fn give_labels(&mut self, index: usize, first: Seat) {
        let seats = self.game.labels.len();
        let seat = Seat::new(((first.index() + seats - index % seats) % seats) as u8 + 1);
        self.first_label = self.first_label.or(seat);
    }

    /// The seat that has the label at `index`, once the labels have been given out.
    pub fn seat_of(&self, index: usize) -> Option<Seat> {
        let seats = self.game.labels.len();
        Seat::new(((self.first_label?.index() + index) % seats) as u8 + 1).filter(|_| index < seats)
    }

    /// The label of `seat`.
    pub fn label_of(&self, seat: Seat) -> Option<&str> {
        let mut labels = self.game.labels.iter().enumerate();
        labels.find(|&(index, _)| self.seat_of(index) == Some(seat)).map(|(_, label)| &**label)
    }

    /// Each seat's label, once they have been given out.
    pub fn labels(&self) -> Vec<String> {
        Seat::all(Seat::MAX).map_while(|seat| self.label_of(seat)).map(String::from).collect()
    }

    /// What chance has brought since the last move, in words.
    pub fn chance(&self) -> &[String] {
        &self.chance
    }

    /// What the log keeps of the latest step.
    pub fn shown(&self) -> Shown {
        Shown {
            labels: if self.is_start { self.labels() } else { Vec::new() },
            name: self.name.clone(),
            chance: self.chance.clone(),
            ..Shown::between(&self.before, &self.rows)
        }
    }

    /// The scene after a logged step; `None` if that does not fit. The first step of a game follows
    /// the empty scene.
    pub(super) fn after(&self, shown: &Shown) -> Option<Scene> {
        let mut scene = self.clone();
        if self.first_label.is_some() {
            scene = self.next_step(shown.name.clone());
        } else {
            let own = shown.labels.first()?;
            scene.give_labels(self.game.labels.iter().position(|one| one == own)?, Seat::FIRST);
        }
        scene.chance.clone_from(&shown.chance);
        scene.show(shown.apply_to(&self.rows)?);
        Some(scene)
    }

    /// Writes what the players are sent.
    pub fn write_view(&self, view: &mut PlayerView) {
        view.board = self.game.shape.map(|_| self.rows.to_vec());
    }

    /// The lines that the rules display, in a game with no board.
    pub fn display(&self) -> Option<Vec<String>> {
        self.game.shape.is_none().then(|| self.rows.to_vec())
    }

    /// What people see, with the moves on `offer`.
    pub fn picture(&self, offer: Option<&Offer>) -> Picture {
        let mut picture = Picture { text_is_mark: true, ..self.board() };
        picture.note = self.display().map(|lines| lines.join("\n"));
        picture.chance.clone_from(&self.chance);
        let (rows, columns) = (picture.rows, picture.columns);
        let is_on_board = |&Square(row, column): &Square| row < rows && column < columns;
        picture.moves = offer.into_iter().flat_map(Offer::sequences).collect();
        for sequence in &mut picture.moves {
            // It then has a button, so that it can still be played.
            if !sequence.clicks.iter().all(is_on_board) {
                sequence.clicks.clear();
            }
        }
        click_empty_cells(&mut picture);
        picture
    }

    fn board(&self) -> Picture {
        let (now, before) = (self.cells(&self.rows), self.cells(&self.before));
        let columns = now.iter().map(Vec::len).max().unwrap_or(0);
        let shape =
            if self.game.shape == Some(CellShape::Hex) { Shape::Hex } else { Shape::Squares };
        Picture::new(shape, now.len() as u8, columns as u8, |Square(row, column)| {
            let [text, earlier] = [&now, &before]
                .map(|cells| cells.get(usize::from(row))?.get(usize::from(column)).copied());
            let last = earlier.is_some() && earlier != text;
            let text = text.filter(|text| !matches!(*text, "." | " "));
            let owner = text.and_then(|text| self.seat_of(self.game.owner_of(text)?));
            Cell {
                piece: owner.map(Piece::Mark),
                text: text.map(String::from),
                last,
                ..Cell::default()
            }
        })
    }

    /// The text of each cell in `rows`. A game with no board has none.
    fn cells<'a>(&self, rows: &'a [String]) -> Vec<Vec<&'a str>> {
        let of_row = |row: &'a String| match self.game.spaced {
            true => row.split(' ').take(MOST_CELLS).collect(),
            false => row.matches(|_| true).take(MOST_CELLS).collect(),
        };
        rows.iter().filter(|_| self.game.shape.is_some()).take(MOST_CELLS).map(of_row).collect()
    }
}

/// Gives each empty cell its own `click`, if each makes one move, as in Hex. A page points out the
/// cells of other moves, which would here light up the whole board.
fn click_empty_cells(picture: &mut Picture) {
    let mut starts: HashMap<Square, Vec<&ClickSequence>> = HashMap::new();
    for sequence in &picture.moves {
        if let Some(&first) = sequence.clicks.first() {
            starts.entry(first).or_default().push(sequence);
        }
    }
    let empty = picture.squares().zip(&picture.cells).filter(|(_, cell)| cell.text.is_none());
    let clicks = empty.map(|(square, _)| match starts.get(&square)?[..] {
        [only] if only.clicks.len() == 1 => Some((square, only.action.clone())),
        _ => None,
    });
    let Some(mut clicks) = clicks.collect::<Option<HashMap<_, _>>>() else { return };
    picture.moves.retain(|one| one.clicks.first().is_none_or(|at| !clicks.contains_key(at)));
    for (square, cell) in picture.squares().zip(&mut picture.cells) {
        cell.click = clicks.remove(&square);
    }
}
