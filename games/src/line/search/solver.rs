//! Proves a position's value.

use super::duel::{self, Duel};
use super::geometry::Geometry;
use super::grid::Grid;
use super::root::Root;
use super::standard_form::StandardForm;
use super::walk::{Score, Walk, value_of};
use crate::search::budget::Budget;
use crate::search::window::Window;
use crate::search::{Solution, Value};

/// Solves a position as if there were no more blocks, visiting at most `nodes` positions.
///
/// A value is defined only for two players; with more still in the game it is
/// [`Value::Unknown`], unless the mover wins at once.
pub fn solve(geometry: &Geometry, form: &StandardForm, nodes: u64) -> Solution {
    let grid = Grid::new(geometry, form);
    if form.legal().is_empty() {
        let value = if grid.empties() == 0 { Value::Draw } else { Value::Unknown };
        return Solution { value, score: None, best: None, nodes: 0 };
    }
    if let Some(&win) = form.moves(&(grid.holes(0, 1) & form.legal())).first() {
        return Solution { value: Value::Win, score: None, best: Some(win), nodes: 1 };
    }
    let mut root = Root::new(&grid, grid.order(0, &form.legal(), None));
    root.ties = false;
    let mut walk = Walk::new(grid, Budget::new(nodes, &|| false), None);
    let score = if form.players() == 2 { prove(&mut root, &mut walk) } else { None };
    let value = score.map_or(Value::Unknown, value_of);
    let best = form.moves(&root.best).first().copied();
    Solution { value, score: None, best, nodes: walk.budget.spent() }
}

/// Gives two searches turns of growing length, and each keeps its table between turns.
///
/// The selective one finds a short win that a depth-first search would walk past. Only the
/// exact one, which goes to the end of the game, can prove a draw.
fn prove(root: &mut Root, walk: &mut Walk) -> Option<Score> {
    const ANY_RESULT: Window = Window { low: -1, high: 1 };
    let (mut selective, mut exact) = (Duel::selective(), Duel::exact());
    let (mut depth, end) = (1, walk.reach());
    let mut turn: u64 = 256;
    let mut guess = root.best;
    while walk.budget.left() > 0 {
        if let Ok(score) = walk.within(turn, |walk| root.rank(&mut exact, walk, end, ANY_RESULT)) {
            return Some(if score == 0 { 0 } else { duel::sharpen(root, walk, score) });
        }
        root.best = guess;
        let depths = (depth..=end).inspect(|&started| depth = started);
        if let Some(score) = walk.within(turn, |walk| root.deepen(&mut selective, walk, depths)) {
            return Some(duel::sharpen(root, walk, score));
        }
        guess = root.best;
        turn = turn.saturating_mul(2);
    }
    None
}
