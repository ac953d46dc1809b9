//! The search under blocking. A score is P(win) − P(loss), with [`WIN`] standing for 1.
//!
//! A block matters only when it falls on the mover's best move, and then the mover plays its
//! second best. So a turn is worth `best − (best − second) / odds`, where the best move is
//! blocked one time in `odds`. That is never more than `best`, which lets alpha-beta prune, and
//! the second best is often not needed at all.

use super::cells::{CellIndex, Cells};
use super::duel::Duel;
use super::grid::{Grid, Player};
use super::judgement::Order;
use super::root::Root;
use super::threats::Threats;
use super::transpositions::TranspositionTable;
use super::walk::{ALL_SCORES, Lookahead, Score, Searched, WIN, Walk};
use crate::BlockPolicy;
use crate::search::budget::OutOfBudget;
use crate::search::window::Window;

/// With two players and no more empty cells than this, the search is exact.
const ENDGAME: usize = 9;
/// How many first moves any other search tries, and how many on each later turn.
const FIRST_MOVES: usize = 16;
const LATER_MOVES: usize = 5;

/// A search over moves, coins and blocks.
#[derive(Debug)]
struct Expectimax {
    policy: BlockPolicy,
    table: TranspositionTable,
    /// In an exact search, ranks moves just as the referee's blocker will.
    blocker: Option<Duel>,
}

/// Leaves the best moves in `root`, and gives their score if it is certain.
pub fn decide(root: &mut Root, walk: &mut Walk, policy: BlockPolicy) -> Option<Score> {
    let new = |blocker| Expectimax { policy, table: TranspositionTable::default(), blocker };
    let reach = walk.reach();
    if walk.grid.players() == 2 && reach == walk.grid.empties() && reach <= ENDGAME {
        let mut exact = new(Some(Duel::exact()));
        let nodes = walk.budget.left() - walk.budget.left() / 4;
        if let Ok(score) = walk.within(nodes, |walk| root.rank(&mut exact, walk, reach, ALL_SCORES))
        {
            return Some(score);
        }
    }
    root.deepen(&mut new(None), walk, 1..=reach)
}

impl Lookahead for Expectimax {
    /// Each turn's division rounds by less than 1.
    const TOLERANCE: Score = 2 * ENDGAME as Score;

    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        Ok(-self.turn(walk, 1, depth, window.flipped())?)
    }

    fn width(&self) -> usize {
        FIRST_MOVES
    }
}

impl Expectimax {
    /// The score for `mover`'s side before its coin. The sides are player 0 and the rest.
    fn turn(&mut self, walk: &mut Walk, mover: Player, depth: i32, window: Window) -> Searched {
        let grid = &walk.grid;
        let threats = grid.threats(mover);
        if grid.empties() <= 1 {
            return Ok(if threats == Threats::None { 0 } else { WIN });
        }
        if threats == Threats::Many || window.low >= WIN {
            return Ok(WIN);
        }
        if window.high <= -WIN {
            return Ok(-WIN);
        }
        if depth <= 0 {
            return Ok(self.guess(grid, mover));
        }
        let known = self.table.get(grid);
        if let Some(score) = known.and_then(|entry| entry.settles(depth, window)) {
            return Ok(score);
        }
        // As in the paranoid search, with more than two players each stops the next if it can.
        let duty = match grid.threats(grid.after(mover)) {
            Threats::One(cell) if grid.players() > 2 => Some(cell),
            _ => None,
        };
        let first = duty.or_else(|| known.and_then(|entry| entry.cell(grid)));
        let moves = grid.order(mover, &grid.empty(), first);
        let turn = Turn { mover, depth, moves };
        let (score, cell) = match (threats, duty) {
            (Threats::One(cell), _) => (self.risk_block(walk, &turn, (WIN, cell), window)?, cell),
            (_, Some(cell)) => {
                let score = self.play(walk, &turn, cell, Window { high: WIN, ..window })?;
                (self.risk_block(walk, &turn, (score, cell), window)?, cell)
            }
            _ => self.choose(walk, &turn, window)?,
        };
        self.table.put(
            &walk.grid,
            depth,
            window,
            score,
            (threats == Threats::None).then_some(cell),
        );
        Ok(score)
    }

    /// The worth of a turn on which the mover cannot win at once, and its best move.
    fn choose(
        &mut self,
        walk: &mut Walk,
        turn: &Turn,
        window: Window,
    ) -> Result<(Score, CellIndex), OutOfBudget> {
        let mut best = (ALL_SCORES.low, 0);
        for (index, candidate) in turn.moves.clone().enumerate() {
            if best.0 == WIN || self.has_tried_enough(index, best.0) {
                break;
            }
            let open = Window { low: window.low.max(best.0), high: WIN };
            let score = self.play(walk, turn, candidate.cell, open)?;
            if score > best.0 {
                best = (score, candidate.cell);
                // Aiming for this move may be good enough, whether or not a better one exists.
                if score >= window.high {
                    let worth =
                        self.risk_block(walk, turn, best, Window::above(window.high - 1))?;
                    if worth >= window.high {
                        return Ok((worth, best.1));
                    }
                }
            }
        }
        if best.0 > window.low {
            best.0 = self.risk_block(walk, turn, best, window)?;
        }
        Ok(best)
    }

    /// The worth of aiming for `cell`, which scores `score`, given that it may be blocked.
    fn risk_block(
        &mut self,
        walk: &mut Walk,
        turn: &Turn,
        (score, cell): (Score, CellIndex),
        window: Window,
    ) -> Searched {
        if score <= window.low || score == -WIN {
            return Ok(score);
        }
        let Some(kept) = self.kept_with(walk, turn.mover, cell)? else { return Ok(score) };
        let odds = 2 * kept as i64;
        let second_for = |worth: Score| i64::from(score) - i64::from(score - worth) * odds;
        let bounded = |second: i64| second.clamp((-WIN - 1).into(), score.into()) as Score;
        let needed =
            Window { low: bounded(second_for(window.low)), high: bounded(second_for(window.high)) };
        let mut second = -WIN;
        for (index, candidate) in turn.moves.clone().filter(|other| other.cell != cell).enumerate()
        {
            if second >= needed.high || self.has_tried_enough(index, second) {
                break;
            }
            second = second.max(self.play(walk, turn, candidate.cell, needed.raised(second))?);
        }
        Ok(score - (i64::from(score - second.min(score)) / odds) as Score)
    }

    fn play(&mut self, walk: &mut Walk, turn: &Turn, cell: CellIndex, window: Window) -> Searched {
        let (next, depth) = (walk.grid.after(turn.mover), turn.depth - 1);
        walk.visit(cell, turn.mover, |walk| match turn.mover == 0 || next == 0 {
            true => Ok(-self.turn(walk, next, depth, window.flipped())?),
            false => self.turn(walk, next, depth, window),
        })
    }

    /// A guessing search tries only the likeliest moves, unless they all lose for certain.
    fn has_tried_enough(&self, tried: usize, best: Score) -> bool {
        self.blocker.is_none() && tried >= LATER_MOVES && best > -WIN
    }

    /// Among how many cells the blocker would draw, if `cell` is one of them.
    fn kept_with(
        &mut self,
        walk: &mut Walk,
        mover: Player,
        cell: CellIndex,
    ) -> Result<Option<usize>, OutOfBudget> {
        let share = |kept: Cells| kept.contains(cell).then(|| kept.len());
        let grid = &walk.grid;
        if self.policy == BlockPolicy::Winning || grid.count(mover, 1) > 0 {
            return Ok(share(grid.holes(mover, 1)));
        }
        if !grid.is_open_for(cell, mover) {
            return Ok(None);
        }
        match grid.threats(grid.after(mover)) {
            Threats::One(forced) if grid.is_open_for(forced, mover) => {
                return Ok((cell == forced).then_some(1));
            }
            Threats::One(_) | Threats::Many => return Ok(share(grid.open_cells(mover))),
            Threats::None => {}
        }
        let forks = grid.forks(mover);
        if grid.players() == 2 && !forks.is_empty() {
            return Ok(share(forks));
        }
        // Short of searching, assume that the blocker rates one other move as highly.
        let Some(blocker) = &mut self.blocker else { return Ok(Some(2)) };
        let depth = grid.empties() as i32;
        let own = blocker.play(walk, (cell, mover), depth, ALL_SCORES)?;
        let mut kept = 0;
        for other in walk.grid.open_cells(mover).iter() {
            let around = Window { low: own - 1, high: own + 1 };
            let score = blocker.play(walk, (other, mover), depth, around)?;
            if score > own {
                return Ok(None);
            }
            kept += usize::from(score == own);
        }
        Ok(Some(kept))
    }

    /// A guess at the score for `mover`'s side, which has at most one threat.
    fn guess(&self, grid: &Grid, mover: Player) -> Score {
        let (lead, rival) = match (grid.players(), mover) {
            (2, _) => (grid.lead(mover), 1 - mover),
            (_, 0) => (grid.standing(), 1),
            _ => (-grid.standing(), 0),
        };
        // In thousandths.
        let mut chances = 500 * lead / (lead.abs() + 1000);
        chances += match grid.threats(rival) {
            Threats::Many => -600,
            Threats::One(_) if self.policy == BlockPolicy::Best => -200,
            Threats::None if !grid.forks(mover).is_empty() => 400,
            _ => 0,
        };
        if grid.count(mover, 1) > 0 {
            chances = 500 + (chances + 300) / 2;
        }
        chances.clamp(-950, 950) * (WIN / 1000)
    }
}

/// A turn that is being searched.
struct Turn {
    mover: Player,
    depth: i32,
    moves: Order,
}
