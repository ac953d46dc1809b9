//! Guesses for two players with five or more in a line, where junctions matter as much as lines.
//!
//! The weights are rounded from a logistic regression on self-play at 15×15 with K = 5.
//! No proof depends on them.

use super::cells::{Cells, MAX_CELLS};
use super::grid::{Grid, Player};
use super::judgement::Order;

/// The least K for which these guesses apply.
pub const SHORTEST_LINE: u8 = 5;

/// What a line is worth, by the marks it lacks. A line that lacks more is worth 1.
const LINES: [i32; 5] = [0, 400, 141, 73, 10];
/// What each kind of junction adds: the mover's, and its opponent's.
const JUNCTIONS: [[i32; 4]; 2] = [[41, 112, 313, 536], [30, 0, 0, 215]];
/// What it is worth to have the move.
const TEMPO: i32 = 175;

/// What a line adds to the urgency of its cells, by the marks it lacks: the mover's, and its
/// opponent's. A line that lacks more counts as blank.
const LINE_URGENCY: [[u32; 5]; 2] = [[0, 20_000, 300, 150, 55], [0, 20_000, 270, 110, 24]];
/// The same for each kind of junction.
const JUNCTION_URGENCY: [[u32; 4]; 2] = [[30, 60, 200, 400], [15, 25, 20, 60]];
/// The same for a blank line.
const BLANK_URGENCY: u32 = 4;

impl Grid<'_> {
    /// Whether the guesses here apply.
    pub fn is_gomoku(&self) -> bool {
        self.players() == 2 && self.geometry().length >= SHORTEST_LINE.into()
    }

    /// How far `mover` leads, with player 1's worth counted half as much again.
    pub fn gomoku_lead(&self, mover: Player) -> i32 {
        let worth = |player: Player| {
            let line =
                |missing| self.count(player, missing) as i32 * LINES.get(missing).unwrap_or(&1);
            let junctions = self.junctions(player).into_iter().zip(JUNCTIONS[player ^ mover]);
            let worth = (1..self.geometry().length).map(line).sum::<i32>()
                + junctions.map(|(cells, weight)| cells.len() as i32 * weight).sum::<i32>();
            if player == 1 { worth * 3 / 2 } else { worth }
        };
        worth(mover) + TEMPO - worth(1 - mover)
    }

    /// As [`Grid::order`], for the selective search. Proofs and blocking do better with that one.
    #[inline(never)]
    pub fn gomoku_order(&self, mover: Player, among: &Cells) -> Order {
        let mut heat = [0; MAX_CELLS];
        self.heat_lines(&mut heat, |player, missing| {
            *LINE_URGENCY[player ^ mover].get(missing).unwrap_or(&BLANK_URGENCY)
        });
        for (player, weights) in [mover, 1 - mover].into_iter().zip(JUNCTION_URGENCY) {
            for (cells, weight) in self.junctions(player).iter().zip(weights) {
                cells.iter().for_each(|cell| heat[cell] += weight);
            }
        }
        self.by_heat(among, &mut heat, BLANK_URGENCY)
    }
}
