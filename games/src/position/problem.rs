//! A position to solve, as people write one down: by the moves that lead to it, or cell by cell.

use super::Position;
use crate::core::{BadNotation, Game, Picture, PlayError, Rules, Setup, Situation, WrittenProblem};
use crate::{Action, Move, Seat, SeatSet};

/// Why there is nothing to solve, or to play on from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadProblem {
    /// The move's number, from 1, and what is wrong with it.
    #[error("turn {0}: {1}")]
    Move(usize, String),
    /// The text has separators, but no move.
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
        let (rules, position) = (setup.rules.clone(), position_in(&game)?.boxed());
        let last = game.last().and_then(Action::as_pair);
        Ok(Problem { rules, position, mover: game.mover(), last })
    }

    /// The position on one line of a file in the game's test format.
    pub fn on_line(setup: &Setup, line: &str) -> Result<Problem, BadProblem> {
        let rules = setup.rules.clone();
        let empty = rules.empty_position().map_err(impossible)?;
        match empty.read_problem(line)? {
            WrittenProblem::Moves(moves) => Problem::after(setup, moves),
            WrittenProblem::Position(position, mover) => {
                Ok(Problem { rules, position, mover, last: None })
            }
        }
    }

    /// The problem as a search sees it.
    pub fn situation(&self) -> Situation<'_> {
        let (rules, active) = (&self.rules, SeatSet::all(self.rules.seats));
        Situation { rules, position: &*self.position, mover: self.mover, active, blocked: None }
    }

    /// How it looks.
    pub fn picture(&self) -> Picture {
        self.position.picture_of_turn(self.last, Some(self.mover))
    }
}

/// The first game of `setup` after `moves`, which must not end it. `purpose` is the verb for the
/// error message: "play" or "solve".
pub(super) fn play_written(setup: &Setup, moves: &str, purpose: &str) -> Result<Game, BadProblem> {
    let mut game = Game::start(setup, 1, None).map_err(impossible)?;
    for (text, number) in position_in(&game)?.split_moves(moves).iter().zip(1..) {
        play(&mut game, text, purpose).map_err(|why| BadProblem::Move(number, why.to_string()))?;
    }
    Ok(game)
}

/// Plays the move that `text` names, unless it is illegal or ends the game.
fn play(game: &mut Game, text: &str, purpose: &str) -> Result<(), BadNotation> {
    let (position, mover) = (position_in(game)?, game.mover());
    let mv = position.read_move(text).map_err(|why| match why {
        BadNotation::NotAMove(_) => {
            let notation = game.setup().rules.game_type().map_or("", |game| game.notation);
            BadNotation::Impossible(format!("{why}; give {notation}"))
        }
        other => other,
    })?;
    let name = position.move_text(mv).name;
    game.play(mv).map_err(|error| match error {
        PlayError::Illegal(illegal) => impossible(illegal.map(|_| &name)),
        failure => impossible(failure),
    })?;
    let result = match game.ending().map(|ending| ending.winner) {
        None => return Ok(()),
        Some(Some(winner)) if winner == mover => "wins",
        Some(Some(_)) => "loses",
        Some(None) => "draws",
    };
    let fix = format!("so there is nothing to {purpose}: stop before it");
    Err(BadNotation::Impossible(format!("{name} {result} the game, {fix}")))
}

fn position_in(game: &Game) -> Result<&dyn Position, BadNotation> {
    let no_search = || impossible(format!("the referee has no search for {}", game.setup().rules));
    game.situation().map(|situation| situation.position).ok_or_else(no_search)
}

fn impossible(why: impl ToString) -> BadNotation {
    BadNotation::Impossible(why.to_string())
}
