//! Hexapawn: a whole game in one file, as a `referee` program that also knows it.
//!
//! ```text
//! cargo run --example hexapawn -- run hexapawn --player human --http 7400
//! ```
//!
//! Each seat starts with a row of pawns. A pawn steps forward onto an empty square, or captures
//! diagonally. A seat wins by reaching the far row, or by leaving the other with no move.
//!
//! A move is two squares, from and to: `[[2,0],[1,0]]`.

use std::process::ExitCode;
use std::sync::Arc;

use games::core::{
    Cell, ClickSequence, Ending, GAMES, GameState, GameType, MoveText, Next, Parameter, Picture,
    Piece, PlayerView, Preset, Reason, Rules, RulesFailure, Shape, Square, StartOptions, Step,
    Variant,
};
use games::{Action, RulesError, Seat, SeatSet};
use serde_json::json;

fn main() -> ExitCode {
    GAMES.register(&HEXAPAWN);
    referee::cli::main()
}

const FAR_ROW: Reason = Reason::new("far_row");
const NO_MOVE: Reason = Reason::new("no_move");

const SIZE: Parameter = Parameter {
    name: "size",
    value_name: "N",
    help: "The side of the board, 3 to 8",
    label: "Size",
    range: 3..=8,
    default: 3,
    choices: &[3, 4, 5],
};

static HEXAPAWN: GameType = GameType {
    parameters: &[SIZE],
    presets: &[Preset { players: &["random", "random"], ..Preset::new("hexapawn", &[], 2) }],
    endings: &[(FAR_ROW, "by reaching the far row"), (NO_MOVE, "by leaving no move")],
    ..GameType::new("hexapawn", "Hexapawn", variant)
};

fn variant(rules: &Rules) -> Result<Variant, RulesError> {
    let size = rules.number(&SIZE)?;
    // Each pawn stops short of the far row, until one takes the last step.
    let longest_game = 2 * u32::from(size) * u32::from(size - 2) + 1;
    let empty = Pawns { size, rows: vec![vec![None; size.into()]; size.into()] };
    Ok(Variant::new(format!("Hexapawn, {size}×{size}"), longest_game, empty))
}

/// Whose pawn is on each square. Seat 1 starts on the bottom row, and moves up.
#[derive(Debug, Clone)]
struct Pawns {
    size: u8,
    rows: Vec<Vec<Option<Seat>>>,
}

impl Pawns {
    fn at(&self, Square(row, column): Square) -> Option<Seat> {
        self.rows[usize::from(row)][usize::from(column)]
    }

    fn set(&mut self, Square(row, column): Square, pawn: Option<Seat>) {
        self.rows[usize::from(row)][usize::from(column)] = pawn;
    }

    fn home_row(&self, seat: Seat) -> u8 {
        if seat == Seat::FIRST { self.size - 1 } else { 0 }
    }

    fn moves(&self, mover: Seat) -> Vec<[Square; 2]> {
        let squares = || Square::all(self.size, self.size);
        let is_move = |&[from, to]: &[Square; 2]| {
            let is_forward =
                if mover == Seat::FIRST { to.0 + 1 == from.0 } else { to.0 == from.0 + 1 };
            let may_land = match from.1.abs_diff(to.1) {
                0 => self.at(to).is_none(),
                1 => self.at(to) == Some(opponent(mover)),
                _ => false,
            };
            self.at(from) == Some(mover) && is_forward && may_land
        };
        squares().flat_map(|from| squares().map(move |to| [from, to])).filter(is_move).collect()
    }

    /// The step in which it is `mover`'s turn. If it has no move, it has lost.
    fn turn_of(self, mover: Seat) -> Step {
        let legal: Vec<Action> = self.moves(mover).into_iter().map(action).collect();
        let next = match legal.is_empty() {
            true => Next::Over(Ending::new(Some(opponent(mover)), NO_MOVE)),
            false => Next::Turn { mover, legal: legal.into() },
        };
        Step { state: Arc::new(self), next }
    }
}

impl GameState for Pawns {
    fn start(&self, options: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        let mut pawns = self.clone();
        for seat in Seat::all(2) {
            pawns.rows[usize::from(self.home_row(seat))].fill(Some(seat));
        }
        Ok(pawns.turn_of(options.first))
    }

    fn apply(&self, action: &Action, mover: Seat, _: SeatSet) -> Result<Step, RulesFailure> {
        let [from, to] = squares(action).ok_or(RulesFailure(format!("{action} is not a move")))?;
        let mut pawns = self.clone();
        pawns.set(from, None);
        pawns.set(to, Some(mover));
        if to.0 == self.home_row(opponent(mover)) {
            let next = Next::Over(Ending::new(Some(mover), FAR_ROW));
            return Ok(Step { state: Arc::new(pawns), next });
        }
        Ok(pawns.turn_of(opponent(mover)))
    }

    fn write_view(&self, view: &mut PlayerView) {
        let symbol = |pawn: &Option<Seat>| pawn.map_or(".".into(), |seat| seat.to_string());
        view.board = Some(self.rows.iter().map(|row| row.iter().map(symbol).collect()).collect());
    }

    fn picture(&self, last: Option<&Action>, mover: Option<Seat>) -> Picture {
        let last = last.and_then(squares);
        let mut picture = Picture::new(Shape::Squares, self.size, self.size, |square| Cell {
            piece: self.at(square).map(Piece::Mark),
            last: last.is_some_and(|ends| ends.contains(&square)),
            ..Cell::default()
        });
        for ends in mover.map(|mover| self.moves(mover)).unwrap_or_default() {
            picture.moves.push(ClickSequence::new(action(ends), ends.into(), name(ends)));
        }
        picture
    }

    fn move_text(&self, action: &Action) -> MoveText {
        MoveText::named(squares(action).map_or(action.to_string(), name))
    }
}

fn opponent(seat: Seat) -> Seat {
    SeatSet::all(2).after(seat)
}

fn action(ends: [Square; 2]) -> Action {
    json!(ends).into()
}

fn squares(action: &Action) -> Option<[Square; 2]> {
    serde_json::from_value(action.to_json()).ok()
}

/// A move as people write it: `a3-a2`.
fn name([from, to]: [Square; 2]) -> String {
    format!("{}-{}", from.name(), to.name())
}
