//! Alpha-beta for two players with no coin.
//!
//! The same code searches in two ways. An *exact* search drops only moves that provably cannot
//! matter. A *selective* one also skips unpromising moves, to see much further on a large board.
//! It tries them all before it calls a position lost, so its wins and losses are still proofs.

use super::cells::{CellIndex, Cells};
use super::chase::winning_run;
use super::grid::{Grid, Player};
use super::judgement::Order;
use super::root::Root;
use super::threats::Threats;
use super::transpositions::{Bound, TranspositionTable};
use super::walk::{ALL_SCORES, Lookahead, Score, Searched, WIN, Walk, plies_to, win_in};
use crate::search::budget::OutOfBudget;
use crate::search::window::Window;

/// With more empty cells than this, a search to the end of the game is not worth trying.
const ENDGAME: usize = 20;

// What makes a search selective.

/// How many first moves are tried.
const FIRST_MOVES: usize = 16;
/// After each this many moves, the rest are first searched one move less deeply.
const LATE_MOVE: i32 = 2;
/// With no more depth left than this, a player who is far enough ahead need not move.
const STAND_DEPTH: i32 = 6;
/// How far ahead that is, for each move of depth.
const STAND_MARGIN: Score = 50;
/// How many moves past its depth the search goes on answering forks.
const FORKS_PAST_THE_END: i32 = 3;

/// Below the root, how many moves are tried after the first.
fn width(depth: i32) -> i32 {
    (depth.max(1) * 11 + 4) / 8
}

/// A two-player search and what it has learnt.
#[derive(Debug)]
pub struct Duel {
    selective: bool,
    table: TranspositionTable,
}

/// Leaves the best moves in `root`, and gives their score if it is certain.
pub fn decide(root: &mut Root, walk: &mut Walk) -> Option<Score> {
    const GLANCE: usize = 2;
    let reach = walk.reach();
    let mut selective = Duel::selective();
    let mut proven = root.deepen(&mut selective, walk, 1..=reach.min(GLANCE));
    if proven.is_none() && reach == walk.grid.empties() && reach <= ENDGAME {
        let to_the_end = |walk: &mut Walk| root.rank(&mut Duel::exact(), walk, reach, ALL_SCORES);
        if let Ok(score) = walk.within(walk.budget.left() / 2, to_the_end) {
            return Some(score);
        }
    }
    if proven.is_none() {
        proven = root.deepen(&mut selective, walk, GLANCE + 1..=reach);
        if proven.is_some_and(|score| score <= -WIN) {
            root.resist();
        }
    }
    proven.map(|score| sharpen(root, walk, score))
}

/// Turns some proven win or loss into the fastest win or the slowest loss, if that is cheap.
pub fn sharpen(root: &mut Root, walk: &mut Walk, score: Score) -> Score {
    const NODES: u64 = 30_000;
    // The last three moves, a fork and its sequel, are seen without searching.
    let depth = plies_to(score, &walk.grid).saturating_sub(3).max(1);
    let proven = root.best;
    let sharper = walk.within(NODES, |walk| root.rank(&mut Duel::exact(), walk, depth, ALL_SCORES));
    sharper.unwrap_or_else(|OutOfBudget| {
        root.best = proven;
        score
    })
}

impl Lookahead for Duel {
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        Ok(-self.search(walk, 1, depth, window.flipped())?)
    }

    fn width(&self) -> usize {
        if self.selective { FIRST_MOVES } else { usize::MAX }
    }
}

impl Duel {
    pub fn exact() -> Duel {
        Duel { selective: false, table: TranspositionTable::default() }
    }

    pub fn selective() -> Duel {
        Duel { selective: true, table: TranspositionTable::default() }
    }

    /// The score for `mover` of playing `cell`, which must not complete a line.
    pub fn play(
        &mut self,
        walk: &mut Walk,
        (cell, mover): (CellIndex, Player),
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
            return Ok(if grid.empties() <= 1 { 0 } else { grid.cautious_lead(mover) });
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
            // A proof holds however shallow the search that found it.
            let won = entry.bound != Bound::AtMost && entry.score >= window.high.max(WIN);
            let lost = entry.bound != Bound::AtLeast && entry.score <= window.low.min(-WIN);
            if let Some(score) = entry.settles(if won || lost { 0 } else { depth }, window) {
                return Ok(score);
            }
        }
        let forks = if walk.reach() >= 4 { walk.grid.forks(1 - mover) } else { Cells::default() };
        if let Some(score) = self.stop_short(walk, mover, depth, window, !forks.is_empty())? {
            return Ok(score);
        }
        let first = known.and_then(|entry| entry.cell(&walk.grid));
        let (score, best) = self.try_moves(walk, mover, depth, window, &forks, first)?;
        if depth > 0 || score.abs() >= WIN {
            self.table.put(&walk.grid, depth, window, score, best);
        }
        Ok(score)
    }

    /// The score to give in place of trying `mover`'s moves, if the search ends here.
    fn stop_short(
        &self,
        walk: &mut Walk,
        mover: Player,
        depth: i32,
        window: Window,
        faces_fork: bool,
    ) -> Result<Option<Score>, OutOfBudget> {
        if !self.selective {
            return Ok((depth <= 0).then(|| walk.grid.cautious_lead(mover)));
        }
        let is_scout = window.high == window.low + 1 && window.high > -WIN;
        let may_stand = !faces_fork && (depth <= 0 || is_scout && depth <= STAND_DEPTH);
        let ends = depth <= if faces_fork { -FORKS_PAST_THE_END } else { 0 };
        let guess = (may_stand || ends).then(|| walk.grid.cautious_lead(mover));
        let is_ahead = |guess| guess - STAND_MARGIN * depth.max(0) >= window.high;
        if may_stand && guess.is_some_and(is_ahead) {
            return Ok(guess);
        }
        if depth > 0 {
            return Ok(None);
        }
        Ok(winning_run(walk, mover)?.or(guess))
    }

    fn order(&self, grid: &Grid, mover: Player, moves: &Cells) -> Order {
        if self.selective && grid.is_gomoku() {
            grid.gomoku_order(mover, moves)
        } else {
            grid.order(mover, moves, None)
        }
    }

    /// Tries `mover`'s moves, given its opponent's `forks`. Gives the score and the best move.
    fn try_moves(
        &mut self,
        walk: &mut Walk,
        mover: Player,
        depth: i32,
        window: Window,
        forks: &Cells,
        first: Option<CellIndex>,
    ) -> Result<(Score, Option<CellIndex>), OutOfBudget> {
        let (grid, faces_fork) = (&walk.grid, !forks.is_empty());
        // Facing a fork, every move loses but those that undo it or make a threat.
        let (moves, attacks, mut best) = if faces_fork {
            let attacks = grid.holes(mover, 2);
            (grid.defences(1 - mover, forks) | attacks, attacks, -win_in(4, grid))
        } else {
            (grid.empty(), Cells::default(), ALL_SCORES.low)
        };
        let mut best_cell = first;
        let first = first.filter(|&cell| moves.contains(cell));
        // The move that did best before often settles it, so the rest are ordered only if needed.
        let mut rest = None;
        for index in 0.. {
            let may_skip = self.selective && best > -WIN;
            if may_skip && index > width(depth) {
                break;
            }
            let cell = first.filter(|_| index == 0).or_else(|| {
                let rest = rest.get_or_insert_with(|| self.order(&walk.grid, mover, &moves));
                let next = rest.find(|next| Some(next.cell) != first)?;
                // A mark never hurts its owner, so a cell that is on no open line is never better.
                (index == 0 || next.heat > 0).then_some(next.cell)
            });
            let Some(cell) = cell else { break };
            if may_skip && depth <= 0 && attacks.contains(cell) {
                continue;
            }
            // There are so few defences against a fork that they too use up no depth.
            let is_free = self.selective && faces_fork && depth > 0 && !attacks.contains(cell);
            let next = if is_free { depth } else { depth - 1 };

            // Ask cheaply whether the move is any better, before asking by how much.
            let (turn, left) = ((cell, mover), window.raised(best));
            let scout = Window::above(left.low);
            let mut score = left.high;
            if may_skip && !faces_fork && index >= LATE_MOVE {
                score = self.play(walk, turn, next - index / LATE_MOVE, scout)?;
            }
            if score > left.low && index > 0 && left.high > scout.high {
                score = self.play(walk, turn, next, scout)?;
            }
            if score > left.low {
                score = self.play(walk, turn, next, left)?;
            }
            if score > left.low {
                best_cell = Some(cell);
            }
            best = best.max(score);
            if best >= window.high {
                break;
            }
        }
        Ok((best, best_cell))
    }
}
