//! A look a few moves ahead, by which the solver orders its moves.
//!
//! It runs for every move of thousands of positions, each time for only a few moves. So it has no
//! table and no deepening, which would cost the general search more than the look itself.

use arrayvec::ArrayVec;

use super::generator::Generator;
use super::geometry::Discs;
use super::model::Othello;
use crate::search::bits::Bits;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::window::Window;

/// No position has more moves than the largest board has cells.
const MAX_MOVES: usize = 100;

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Othello<'_, B, WIDE, G> {
    /// As [`Othello::lead`], `depth` moves later. A lead outside `window` counts as its nearer end.
    pub(super) fn glance(
        &self,
        discs: Discs<B>,
        depth: i32,
        mut window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        if depth == 0 {
            return Ok(self.lead(discs));
        }
        let (geometry, mut children) = (&self.geometry, ArrayVec::<_, MAX_MOVES>::new());
        geometry.generator.run(
            #[inline(always)]
            || {
                for cell in geometry.moves(discs).each() {
                    let child = discs.after(cell, geometry.flipped(discs, cell));
                    let rank = match depth {
                        1 => 0,
                        2 => -geometry.priority(child),
                        _ => self.lead(child),
                    };
                    children.push((rank, child));
                }
            },
        );
        if children.is_empty() {
            children.push((0, discs.swapped()));
        }
        children.sort_by_key(|&(rank, _)| rank);
        for &(_, child) in &children {
            budget.visit()?;
            window = window.raised(-self.glance(child, depth - 1, window.flipped(), budget)?);
            if window.low >= window.high {
                return Ok(window.high);
            }
        }
        Ok(window.low)
    }
}
