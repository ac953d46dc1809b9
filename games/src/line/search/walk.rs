//! What every kind of search shares: scores, and a board whose moves are counted.

use super::cells::CellIndex;
use super::grid::{Grid, Player};
use crate::search::Value;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::window::Window;

/// How good a position is. Guesses lie strictly between `-WIN` and `WIN`.
pub type Score = i32;

/// The least score of a certain win.
pub const WIN: Score = 1 << 28;

/// The score of a win on the `plies`th move from now. More cells left means a faster win.
///
/// Counting cells instead of moves makes a score independent of where the search began.
pub fn win_in(plies: usize, grid: &Grid) -> Score {
    WIN + grid.empties().saturating_sub(plies) as Score
}

/// How many moves away the win or loss is that has this score.
pub fn plies_to(score: Score, grid: &Grid) -> usize {
    grid.empties() - (score.abs() - WIN) as usize
}

/// What a certain `score` means for the mover.
pub fn value_of(score: Score) -> Value {
    match score {
        WIN.. => Value::Win,
        0 => Value::Draw,
        _ => Value::Loss,
    }
}

/// The window in which every score is exact.
pub const ALL_SCORES: Window = Window { low: -2 * WIN, high: 2 * WIN };

/// A score, unless the search was cut off.
pub type Searched = Result<Score, OutOfBudget>;

/// A board with a budget of positions to visit.
pub struct Walk<'a> {
    pub grid: Grid<'a>,
    pub budget: Budget<'a>,
    /// The search may not look at positions with fewer empty cells than this.
    horizon: usize,
}

impl<'a> Walk<'a> {
    pub fn new(grid: Grid<'a>, budget: Budget<'a>, depth: Option<u8>) -> Self {
        let horizon = depth.map_or(0, |depth| grid.empties().saturating_sub(depth.max(1).into()));
        Walk { grid, budget, horizon }
    }

    /// How many more moves the search may look ahead.
    pub fn reach(&self) -> usize {
        self.grid.empties() - self.horizon
    }

    /// Runs `search` with at most `nodes` of what is left.
    pub fn within<T>(&mut self, nodes: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget.narrow(nodes);
        let found = search(self);
        self.budget.restore(outer);
        found
    }

    /// Makes a move, runs `search`, and takes the move back.
    pub fn visit<T>(
        &mut self,
        cell: CellIndex,
        player: Player,
        search: impl FnOnce(&mut Self) -> Result<T, OutOfBudget>,
    ) -> Result<T, OutOfBudget> {
        self.budget.visit()?;
        self.grid.place(cell, player);
        let found = search(self);
        self.grid.take_back(cell, player);
        found
    }
}

/// A way to score the moves of player 0.
pub trait Lookahead {
    /// Scores that differ by no more than this are equal.
    const TOLERANCE: Score = 0;

    /// The score for player 0, who has just moved, looking about `depth` moves further.
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched;

    /// How many first moves to try, unless they all lose.
    fn width(&self) -> usize {
        usize::MAX
    }
}
