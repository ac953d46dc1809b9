//! Alpha-beta for two players with no coin.
//!
//! The same code searches in two ways. An *exact* search drops only moves that provably cannot
//! matter. A *selective* one also skips unpromising moves, to see much further on a large board.
//! It tries them all before it calls a position lost, so its wins and losses are still proofs.

use super::cells::{Cell, Cells};
use super::grid::{Line, Player};
use super::root::Root;
use super::table::{Bound, Table};
use super::threats::Threats;
use super::walk::{Lookahead, Score, Searched, Spent, WIN, Walk, Window, win_in};

/// With more empty cells than this, a search to the end of the game is not worth trying.
const ENDGAME: usize = 20;

/// A two-player search and what it has learnt.
#[derive(Debug)]
pub struct Duel {
    selective: bool,
    table: Table,
}

/// Leaves the best moves in `root`, and gives their score if it is certain.
pub fn decide(root: &mut Root, walk: &mut Walk) -> Option<Score> {
    const GLANCE: usize = 2;
    let reach = walk.reach();
    let mut selective = Duel::selective();
    let mut proven = root.deepen(&mut selective, walk, 1..=reach.min(GLANCE));
    if proven.is_none() && reach == walk.grid.empties() && reach <= ENDGAME {
        let to_the_end = |walk: &mut Walk| root.rank(&mut Duel::exact(), walk, reach, Window::ALL);
        if let Ok(score) = walk.within(walk.left() / 2, to_the_end) {
            return Some(score);
        }
    }
    proven = proven.or_else(|| root.deepen(&mut selective, walk, GLANCE + 1..=reach));
    proven.map(|score| sharpen(root, walk, score))
}

/// Turns some proven win or loss into the fastest win or the slowest loss, if that is cheap.
pub fn sharpen(root: &mut Root, walk: &mut Walk, score: Score) -> Score {
    const NODES: u64 = 30_000;
    let plies = walk.grid.empties() - (score.abs() - WIN) as usize;
    // The last three moves, a fork and its sequel, are seen without searching.
    let depth = plies.saturating_sub(3).max(1);
    let proven = root.best;
    let sharper =
        walk.within(NODES, |walk| root.rank(&mut Duel::exact(), walk, depth, Window::ALL));
    sharper.unwrap_or_else(|Spent| {
        root.best = proven;
        score
    })
}

impl Lookahead for Duel {
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        Ok(-self.search(walk, 1, depth, window.flipped())?)
    }

    fn width(&self) -> usize {
        if self.selective { 24 } else { usize::MAX }
    }
}

impl Duel {
    pub fn exact() -> Duel {
        Duel { selective: false, table: Table::default() }
    }

    pub fn selective() -> Duel {
        Duel { selective: true, table: Table::default() }
    }

    /// The score for `mover` of playing `cell`, which must not complete a line.
    pub fn play(
        &mut self,
        walk: &mut Walk,
        (cell, mover): (Cell, Player),
        depth: i32,
        window: Window,
    ) -> Searched {
        walk.visit(cell, mover, |walk| {
            Ok(-self.search(walk, 1 - mover, depth, window.flipped())?)
        })
    }

    /// The score for `mover`. Whatever threats and forks decide is settled here, with no search.
    fn search(&mut self, walk: &mut Walk, mover: Player, depth: i32, window: Window) -> Searched {
        let (grid, reach, other) = (&walk.grid, walk.reach(), 1 - mover);
        if reach >= 1 && grid.count(mover, 1) > 0 {
            return Ok(win_in(1, grid));
        }
        if reach <= 1 {
            return Ok(if grid.empties() <= 1 { 0 } else { grid.lead(mover) });
        }
        match grid.threats(other) {
            Threats::Many => return Ok(-win_in(2, grid)),
            // A forced reply is no choice, so it uses up no depth.
            Threats::One(cell) => return self.play(walk, (cell, mover), depth, window),
            Threats::None => {}
        }
        if reach >= 3 && !grid.forks(mover).is_empty() {
            return Ok(win_in(3, grid));
        }

        let most = if grid.can_be_held(mover, true) { 0 } else { win_in(5, grid) };
        let least = if grid.can_be_held(other, false) { 0 } else { -win_in(4, grid) };
        if most <= window.low || most == least {
            return Ok(most);
        }
        if least >= window.high {
            return Ok(least);
        }
        let window = Window { low: window.low.max(least), high: window.high.min(most) };
        Ok(self.expand(walk, mover, depth, window)?.clamp(least, most))
    }

    /// The score for `mover` in a position with no threat on the board.
    fn expand(&mut self, walk: &mut Walk, mover: Player, depth: i32, window: Window) -> Searched {
        let depth = depth.min(walk.grid.empties() as i32);
        let known = self.table.get(&walk.grid);
        if let Some(entry) = known {
            let won = entry.bound != Bound::AtMost && entry.score >= window.high.max(WIN);
            let lost = entry.bound != Bound::AtLeast && entry.score <= window.low.min(-WIN);
            if let Some(score) = entry.settles(if won || lost { 0 } else { depth }, window) {
                return Ok(score);
            }
        }
        if self.selective
            && depth <= 0
            && let Some(score) = chase(walk, mover, None, 8)?
        {
            return Ok(score);
        }

        let (grid, other) = (&walk.grid, 1 - mover);
        let forks = if walk.reach() >= 4 { grid.forks(other) } else { Cells::default() };
        let in_danger = !forks.is_empty();
        if depth <= 0 && !(self.selective && in_danger && depth > -2) {
            return Ok(grid.lead(mover));
        }
        // Facing a fork, every move loses but those that undo it or make a threat.
        let (moves, mut best) = match in_danger {
            true => (grid.defences(other, &forks) | grid.holes(mover, 2), -win_in(4, grid)),
            false => (grid.empty(), Window::ALL.low),
        };
        let width = if self.selective { (5 + depth * 4 / 4).max(2) as usize } else { usize::MAX };
        let mut best_cell = None;
        let first = known.and_then(|entry| entry.cell(grid));
        for (index, candidate) in grid.order(mover, &moves, first).enumerate() {
            // A mark never hurts its owner, so a cell that is on no open line is never better.
            if index > 0 && candidate.heat == 0 || index >= width && best > -WIN {
                break;
            }
            let (turn, window) = ((candidate.cell, mover), window.raised(best));
            let late = self.selective && !in_danger && depth >= 3 && index >= 2 && best > -WIN;
            let scout = Window::above(window.low);
            let mut score = window.high;
            if late {
                score = self.play(walk, turn, depth - 1 - 1 - i32::from(index >= 6), scout)?;
            }
            if score > window.low && index > 0 && window.high > scout.high {
                score = self.play(walk, turn, depth - 1, scout)?;
            }
            if score > window.low {
                score = self.play(walk, turn, depth - 1, window)?;
            }
            if score > best {
                best = score;
                best_cell = if score > window.low { Some(candidate.cell) } else { first };
            }
            if best >= window.high {
                break;
            }
        }
        if depth > 0 || best.abs() >= WIN {
            self.table.put(&walk.grid, depth, window, best, best_cell);
        }
        Ok(best)
    }
}

/// Looks for a win by an unbroken run of at most `threats` threats, each with one forced reply.
///
/// After the first, only threats that build on the `last` one are tried.
fn chase(
    walk: &mut Walk,
    mover: Player,
    last: Option<Cell>,
    threats: i32,
) -> Result<Option<Score>, Spent> {
    let (grid, other) = (&walk.grid, 1 - mover);
    if threats == 0 || walk.reach() < 3 || grid.count(mover, 2) == 0 {
        return Ok(None);
    }
    let moves = match (grid.threats(other), last) {
        (Threats::Many, _) => return Ok(None),
        (Threats::One(cell), _) => grid.holes(mover, 2) & Cells::from_iter([cell]),
        (Threats::None, None) => grid.holes(mover, 2),
        (Threats::None, Some(_)) if !grid.forks(mover).is_empty() => {
            return Ok(Some(win_in(3, grid)));
        }
        (Threats::None, Some(last)) => {
            grid.lines_through(last, mover, 2).flat_map(Line::holes).collect()
        }
    };
    for cell in moves.iter() {
        // A threat that starts no other line leads nowhere, unless it is forced anyway.
        let grid = &walk.grid;
        let builds =
            grid.geometry().length == 3 || grid.lines_through(cell, mover, 3).next().is_some();
        if !builds && grid.count(other, 1) == 0 {
            continue;
        }
        let won = walk.visit(cell, mover, |walk| match walk.grid.threats(mover) {
            Threats::One(reply) => {
                walk.visit(reply, other, |walk| chase(walk, mover, Some(cell), threats - 1))
            }
            Threats::Many => Ok(Some(win_in(2, &walk.grid))),
            Threats::None => Ok(None),
        })?;
        if won.is_some() {
            return Ok(won);
        }
    }
    Ok(None)
}
