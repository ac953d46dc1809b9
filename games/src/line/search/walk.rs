//! What every kind of search shares: scores, windows, and a board whose moves are counted.

use super::cells::CellIndex;
use super::grid::{Grid, Player};
use crate::search::Value;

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

/// The scores that a search must get exactly. Outside them, a bound will do.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub low: Score,
    pub high: Score,
}

impl Window {
    pub const ALL: Window = Window { low: -2 * WIN, high: 2 * WIN };

    /// The window that only asks whether a score is above `score`.
    pub fn above(score: Score) -> Window {
        Window { low: score, high: score + 1 }
    }

    /// The window that is left once `score` is in hand.
    pub fn raised(self, score: Score) -> Window {
        Window { low: self.low.max(score), ..self }
    }

    /// The same window as the other side sees it.
    pub fn flipped(self) -> Window {
        Window { low: -self.high, high: -self.low }
    }
}

/// The budget ran out, or the caller asked to stop.
#[derive(Debug, Clone, Copy)]
pub struct Spent;

/// A score, unless the search was cut off.
pub type Searched = Result<Score, Spent>;

/// A board with a budget of positions to visit.
pub struct Walk<'a> {
    pub grid: Grid<'a>,
    pub nodes: u64,
    pub interrupted: bool,
    /// The search may not look at positions with fewer empty cells than this.
    horizon: usize,
    limit: u64,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> Walk<'a> {
    /// How many positions go by between two calls of `stop`: a fraction of a millisecond.
    const POLL: u64 = 256;

    pub fn new(grid: Grid<'a>, nodes: u64, depth: Option<u8>, stop: &'a dyn Fn() -> bool) -> Self {
        let horizon = depth.map_or(0, |depth| grid.empties().saturating_sub(depth.max(1).into()));
        Walk { grid, nodes: 0, interrupted: false, horizon, limit: nodes, stop }
    }

    /// How many more moves the search may look ahead.
    pub fn reach(&self) -> usize {
        self.grid.empties() - self.horizon
    }

    /// How many more positions it may visit.
    pub fn left(&self) -> u64 {
        if self.interrupted { 0 } else { self.limit - self.nodes }
    }

    /// Runs `search` with at most `nodes` of what is left.
    pub fn within<T>(&mut self, nodes: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        self.limit = self.nodes + nodes.min(self.left());
        let found = search(self);
        self.limit = limit;
        found
    }

    /// Makes a move, runs `search`, and takes the move back.
    pub fn visit<T>(
        &mut self,
        cell: CellIndex,
        player: Player,
        search: impl FnOnce(&mut Self) -> Result<T, Spent>,
    ) -> Result<T, Spent> {
        if self.left() == 0 {
            return Err(Spent);
        }
        self.nodes += 1;
        self.interrupted = self.nodes.is_multiple_of(Self::POLL) && (self.stop)();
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
