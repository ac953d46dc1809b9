//! A position to solve, as people write one down: by the moves that lead to it, or cell by cell.

use super::{Game, Picture, Position, Rules, Setup, Situation};
use crate::{Move, Seat, SeatSet};

/// Why some text is no move, or no position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadNotation {
    /// The text is not written as a move of this game is.
    #[error("{:?} is not a move", .0.chars().take(40).collect::<String>())]
    NotAMove(String),
    /// It names something that cannot be. Holds the cause and the fix.
    #[error("{0}")]
    Impossible(String),
}

/// What a line of a file of positions holds.
#[derive(Debug)]
#[non_exhaustive]
pub enum Written<'a> {
    /// The moves from the start.
    Moves(&'a str),
    /// A position, and the seat that is said to move.
    Position(Box<dyn Position>, Seat),
}

/// Why there is nothing to solve, or to play on from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadProblem {
    /// The move's number, from 1, and what is wrong with it.
    #[error("move {0}: {1}")]
    Move(usize, String),
    /// There is only what stands between moves.
    #[error("it holds no move")]
    NoMove,
    /// The position cannot be read, or nobody is to move in it.
    #[error(transparent)]
    Position(#[from] BadNotation),
}

/// An unfinished game with nothing blocked, and every seat still in it.
#[derive(Debug)]
pub struct Problem {
    rules: Rules,
    position: Box<dyn Position>,
    mover: Seat,
    last: Option<Move>,
}

impl Problem {
    /// The position that `moves`, in the game's notation, lead to in the first game of `setup`.
    pub fn after(setup: &Setup, moves: &str) -> Result<Problem, BadProblem> {
        let game = play_written(setup, moves, "solve")?;
        let (rules, position) = (setup.rules.clone(), game.position().boxed());
        Ok(Problem { rules, position, mover: game.mover(), last: game.last() })
    }

    /// The position on one line of a file in the game's test format.
    pub fn on_line(setup: &Setup, line: &str) -> Result<Problem, BadProblem> {
        let rules = setup.rules.clone();
        let empty = rules.empty_position().map_err(|why| BadNotation::Impossible(why.0))?;
        match empty.read_problem(line)? {
            Written::Moves(moves) => Problem::after(setup, moves),
            Written::Position(position, mover) => {
                Ok(Problem { rules, position, mover, last: None })
            }
        }
    }

    /// The problem as a search sees it.
    pub fn situation(&self) -> Situation<'_> {
        let active = SeatSet::all(self.rules.seats);
        Situation::new(&self.rules, &*self.position, self.mover, active, None)
    }

    /// How it looks.
    pub fn picture(&self) -> Picture {
        self.position.picture_of_turn(self.last, Some(self.mover), None)
    }
}

/// The first game of `setup` after `moves`, which must leave something to do: the `purpose`.
pub(super) fn play_written(setup: &Setup, moves: &str, purpose: &str) -> Result<Game, BadProblem> {
    let unplayable = || BadNotation::Impossible("these rules start no game".into());
    let mut game = Game::start(setup, 1, None).ok_or_else(unplayable)?;
    for (text, number) in game.position().split_moves(moves).iter().zip(1..) {
        play(&mut game, text, purpose).map_err(|why| BadProblem::Move(number, why.to_string()))?;
    }
    Ok(game)
}

/// Plays the move that `text` names, unless it is illegal or ends the game.
fn play(game: &mut Game, text: &str, purpose: &str) -> Result<(), BadNotation> {
    let (position, mover) = (game.position(), game.mover());
    let mv = position.read_move(text).map_err(|why| match why {
        BadNotation::NotAMove(_) => {
            let notation = game.setup().rules.game_type().map_or("", |game| game.notation);
            BadNotation::Impossible(format!("{why}; give {notation}"))
        }
        other => other,
    })?;
    let name = position.move_words(mv).name;
    game.play(mv).map_err(|illegal| BadNotation::Impossible(illegal.said_of(&name)))?;
    let result = match game.ending().map(|ending| ending.winner) {
        None => return Ok(()),
        Some(Some(winner)) if winner == mover => "wins",
        Some(Some(_)) => "loses",
        Some(None) => "draws",
    };
    let fix = format!("so there is nothing to {purpose}: stop before it");
    Err(BadNotation::Impossible(format!("{name} {result} the game, {fix}")))
}
