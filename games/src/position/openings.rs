//! What a game says about opening books, and reading a book from text.

use super::problem::play_written;
use crate::core::{BadProblem, Book, Opening, Setup};
use crate::{Move, RulesError};

/// The part of a [`Position`](super::Position) that shapes opening books.
pub trait Openings {
    /// Rewrites each line of a book in the game's own notation, since other programs use other
    /// forms.
    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        lines.iter().map(|&line| Ok(line.into())).collect()
    }

    /// How many moves an opening has in a book that we make. The default suits the game's length.
    fn book_length(&self) -> Option<usize> {
        None
    }

    /// Removes those of the legal `moves` that would make a poor opening.
    fn keep_book_moves(&self, _moves: &mut Vec<Move>) {}

    /// A key that rotated and mirrored copies of this position share, in a game with symmetry.
    fn key_under_symmetry(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Why some text is not a book.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadBook {
    /// The line's number, from 1, and what is wrong with it.
    #[error("line {0}: {1}")]
    Line(usize, BadProblem),
    /// Holds how an opening is written.
    #[error("it holds no opening: write one on each line, as {0}")]
    Empty(&'static str),
    /// No book fits the match.
    #[error(transparent)]
    Rules(#[from] RulesError),
}

impl Book {
    /// Reads an opening from each line of `text`, and plays it under the rules of `setup`.
    pub fn read(setup: &Setup, text: &str) -> Result<Book, BadBook> {
        let plain = setup.for_openings()?;
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
        let (lines, numbers): (Vec<&str>, Vec<usize>) =
            lines.zip(1..).filter(|(line, _)| !line.is_empty()).unzip();
        if lines.is_empty() {
            return Err(BadBook::Empty(setup.rules.game_type()?.notation));
        }
        let read = |moves: Result<String, BadProblem>| {
            let game = play_written(&plain, &moves?, "play")?;
            match Opening::of(&game) {
                opening if opening.0.is_empty() => Err(BadProblem::NoMove),
                opening => Ok(opening),
            }
        };
        let translated = setup.rules.empty_position()?.translate_book(&lines);
        let numbered = translated.into_iter().zip(numbers);
        let openings =
            numbered.map(|(moves, number)| read(moves).map_err(|bad| BadBook::Line(number, bad)));
        Ok(openings.collect::<Result<Vec<_>, _>>()?.into())
    }
}
