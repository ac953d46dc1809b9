//! The top of the tree, where every move that is as good as the best must be found.

use super::cells::{CellIndex, Cells};
use super::grid::Grid;
use super::judgement::Order;
use super::walk::{ALL_SCORES, Lookahead, Score, Searched, WIN, Walk};
use crate::search::budget::OutOfBudget;
use crate::search::window::Window;

/// A first move, with the moves that lead to a turned or mirrored copy of its position.
#[derive(Debug)]
struct Choice {
    cell: CellIndex,
    key: u64,
    twins: Cells,
    /// The positions spent on it, at all depths.
    effort: u64,
}

/// A search that was cut off had not refuted its move yet, so its effort counts this many times.
const UNFINISHED: u64 = 4;

/// Player 0's choices, and the best of them so far.
#[derive(Debug)]
pub struct Root {
    /// Most promising first.
    choices: Vec<Choice>,
    /// Never empty, unless there are no choices.
    pub best: Cells,
    /// Whether to look for all the best moves, or only for one.
    pub ties: bool,
    /// The best score in the last ranking that finished.
    pub score: Score,
    /// The deepest ranking that finished.
    pub depth: usize,
}

impl Root {
    /// The choices are the cells of `order`, none of which may complete a line.
    pub fn new(grid: &Grid, order: Order) -> Root {
        let mut choices: Vec<Choice> = Vec::new();
        let mut same_heat = (0, 0);
        for candidate in order {
            let cell = candidate.cell;
            if candidate.heat != same_heat.0 {
                same_heat = (candidate.heat, choices.len());
            }
            let key = grid.key_after(cell, 0);
            match choices[same_heat.1..].iter_mut().find(|choice| choice.key == key) {
                Some(twin) => twin.twins.insert(cell),
                None => {
                    choices.push(Choice { cell, key, twins: Cells::from_iter([cell]), effort: 0 })
                }
            }
        }
        let best = choices.first().map(|choice| choice.twins).unwrap_or_default();
        Root { choices, best, ties: true, score: 0, depth: 0 }
    }

    /// Searches every choice `depth` moves deep and gives the best score.
    ///
    /// The previous best goes first. So if the budget runs out, a move that has already beaten
    /// it is still kept.
    pub fn rank<L: Lookahead>(
        &mut self,
        search: &mut L,
        walk: &mut Walk,
        depth: usize,
        window: Window,
    ) -> Searched {
        let slack = if self.ties { L::TOLERANCE + 1 } else { 0 };
        let (mut top, mut best) = (ALL_SCORES.low, Cells::default());
        for index in 0..self.choices.len() {
            if top >= window.high || index >= search.width() && top > -WIN {
                break;
            }
            let Choice { cell, twins, .. } = self.choices[index];
            let window = window.raised(top - slack);
            let before = walk.budget.spent();
            let searched = walk.visit(cell, 0, |walk| {
                let mut reply = |window| search.reply(walk, depth as i32 - 1, window);
                let bound =
                    if index == 0 { window.high } else { reply(Window::above(window.low))? };
                if bound > window.low { reply(window) } else { Ok(bound) }
            });
            let weight = if searched.is_ok() { 1 } else { UNFINISHED };
            self.choices[index].effort += weight * (walk.budget.spent() - before);
            let Ok(score) = searched else {
                if index > 0 && top <= -WIN {
                    self.resist();
                } else if index > 0 && (best & self.best).is_empty() {
                    self.best = best;
                }
                return Err(OutOfBudget);
            };
            if score > top + L::TOLERANCE {
                (top, best) = (score, twins);
                self.choices[..=index].rotate_right(1);
            } else if score > window.low {
                best = best | twins;
            }
        }
        (self.best, self.score, self.depth) = (best, top, self.depth.max(depth));
        Ok(top)
    }

    /// Makes best the move that was hardest to refute, for when all that were tried lose.
    ///
    /// It is the one whose refutation an opponent is most likely to miss.
    pub fn resist(&mut self) {
        // `max_by_key` gives the last of equals, and the first is the more promising.
        if let Some(hardest) = self.choices.iter().rev().max_by_key(|choice| choice.effort) {
            self.best = hardest.twins;
        }
    }

    /// Ranks at each of `depths` in turn, and stops early with a score that is a certain result.
    pub fn deepen(
        &mut self,
        search: &mut impl Lookahead,
        walk: &mut Walk,
        depths: impl Iterator<Item = usize>,
    ) -> Option<Score> {
        let scores = depths.map(|depth| self.rank(search, walk, depth, ALL_SCORES));
        scores.map_while(Result::ok).find(|score| score.abs() >= WIN)
    }
}
