//! Alpha-beta for three or more players.

use super::grid::{Grid, Player};
use super::root::Root;
use super::table::Table;
use super::threats::Threats;
use super::walk::{Lookahead, Score, Searched, WIN, Walk, Window, win_in};

#[derive(Debug, Default)]
pub struct Crowd {
    table: Table,
}

pub fn decide(root: &mut Root, walk: &mut Walk) {
    let mut crowd = Crowd::default();
    for depth in 1..=walk.reach() {
        let before = root.best;
        match root.rank(&mut crowd, walk, depth, Window::ALL) {
            Ok(score) if score <= -WIN && depth > 1 => return root.best = before,
            Ok(score) if score.abs() < WIN => {}
            _ => return,
        }
    }
}

impl Lookahead for Crowd {
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        self.search(walk, 1, depth, window)
    }
    fn width(&self) -> usize {
        24
    }
}

pub fn standing(grid: &Grid) -> Score {
    let others = (1..grid.players()).map(|player| grid.prospects(player));
    grid.prospects(0) - others.sum::<i32>() / (grid.players() as i32 - 1)
}

impl Crowd {
    fn search(&mut self, walk: &mut Walk, mover: Player, depth: i32, window: Window) -> Searched {
        let grid = &walk.grid;
        let next = grid.after(mover);
        let sign = if mover == 0 { 1 } else { -1 };
        if grid.empties() == 0 {
            return Ok(0);
        }
        if walk.reach() == 0 {
            return Ok(standing(grid));
        }
        if grid.count(mover, 1) > 0 {
            return Ok(sign * win_in(1, grid));
        }
        match grid.threats(next) {
            Threats::Many => return Ok(if next == 0 { 1 } else { -1 } * win_in(2, grid)),
            Threats::One(cell) => {
                return walk.visit(cell, mover, |walk| self.search(walk, next, depth - 1, window));
            }
            Threats::None => {}
        }
        if depth <= 0 {
            return Ok(standing(grid));
        }
        let known = self.table.get(grid);
        if let Some(score) = known.and_then(|entry| entry.settles(depth, window)) {
            return Ok(score);
        }
        let (mut best, mut best_cell, mut left) = (-sign * 2 * WIN, None, window);
        let width = if grid.empties() <= 9 {
            9
        } else if mover == 0 {
            8
        } else {
            4
        } as usize;
        for (index, c) in
            grid.order(mover, &grid.empty(), known.and_then(|e| e.cell(grid))).enumerate()
        {
            if index >= width && (sign * best > -WIN) {
                break;
            }
            let score =
                walk.visit(c.cell, mover, |walk| self.search(walk, next, depth - 1, left))?;
            if sign * score > sign * best {
                (best, best_cell) = (score, Some(c.cell));
            }
            if mover == 0 {
                left.low = left.low.max(score)
            } else {
                left.high = left.high.min(score)
            }
            if left.low >= left.high {
                break;
            }
        }
        self.table.put(&walk.grid, depth, window, best, best_cell);
        Ok(best)
    }
}
