//! The line game's options, as plain fields for its search.

use super::{Board, LINE_LENGTH, SIZE};
use crate::core::Rules;
use crate::{Betting, BlockPolicy, RulesError};

/// The options of the line game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineRules {
    /// The number of players, 2 to 9.
    pub seats: u8,
    /// N: the side of the board, 3 to 20.
    pub size: u8,
    /// K: the marks in a line that win, 3 to N.
    pub line: u8,
    /// How the referee blocks a cell when the coin shows heads.
    pub block: BlockPolicy,
    /// The stakes, if there is betting.
    pub betting: Option<Betting>,
}

impl LineRules {
    /// The largest board's side.
    pub(crate) const MAX_SIZE: u8 = 20;

    /// Two players, with no blocking and no betting.
    pub fn plain(size: u8, line: u8) -> LineRules {
        LineRules { seats: 2, size, line, block: BlockPolicy::Off, betting: None }
    }

    /// The options of a match that is played on `board`.
    pub(super) fn of(rules: &Rules, board: &Board) -> LineRules {
        let Rules { seats, block, betting, .. } = *rules;
        LineRules { seats, size: board.size(), line: board.line(), block, betting }
    }
}

/// The board that `rules` call for.
pub(super) fn empty_board(rules: &Rules) -> Result<Board, RulesError> {
    let size = rules.number(&SIZE)?;
    match rules.number(&LINE_LENGTH) {
        Ok(line) if line <= size => Ok(Board::new(size, line)),
        _ => Err(RulesError(format!(
            "--line {} does not fit: use at least 3 and at most the size, {size}",
            rules.parameter(LINE_LENGTH.name).unwrap_or_default()
        ))),
    }
}
