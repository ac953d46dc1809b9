//! Rules of thumb for any board: who stands better, and which moves to try first.
//!
//! No proof depends on them. The weights were tuned by self-play.

use super::cells::{Cells, MAX_CELLS};
use super::grid::{Grid, Player};
use super::threats::Threats;
use crate::BlockPolicy;
use crate::search::model::CLEAR_LEAD;
use crate::search::move_list::MoveList;

/// A lead of this much in [`worth`] is a clear one.
const CLEAR_LEAD_IN_WORTH: i32 = 1000;

/// Up to this many blank lines are quick to count cell by cell.
const FEW_BLANKS: usize = 64;

/// What a line is worth to its owner, by the marks it lacks.
fn worth(missing: usize, length: usize) -> i32 {
    let near = match missing {
        1 => 300,
        2 => 105,
        3 => 42,
        4 => 3,
        _ => 0,
    };
    near + (length - missing) as i32
}

/// How much a line adds to the urgency of its empty cells, by the marks it lacks.
fn urgency(missing: usize, length: usize, own: bool) -> u32 {
    let near = match (missing, own) {
        (1, true) => 1_000_000,
        (1, false) => 4_000,
        (2, true) => 80,
        (2, false) => 58,
        (3, true) => 33,
        (3, false) => 13,
        (4, true) => 11,
        (4, false) => 1,
        _ => 0,
    };
    near as u32 + (length - missing) as u32
}

impl Grid<'_> {
    /// How far player 0 leads, with no coin.
    ///
    /// In a duel its opponent's lines count half as much again. A search that skips moves overlooks
    /// some attacks, and overlooking the opponent's costs more than missing its own.
    pub fn simple_lead(&self, mover: Player) -> i32 {
        let caution = if self.players() == 2 { self.prospects(1) * 9 / 16 } else { 0 };
        (self.lead_in_worth(mover) - caution) * CLEAR_LEAD / CLEAR_LEAD_IN_WORTH
    }

    /// The same under blocking, where `mover` has at most one threat.
    pub fn lead_with_coin(&self, mover: Player, policy: BlockPolicy) -> i32 {
        let (sign, rival) = if mover == 0 { (1, 1) } else { (-1, 0) };
        let lead = sign * self.lead_in_worth(mover);
        // P(win) − P(loss) for the mover's side, in thousandths.
        let mut chances = 500 * lead / (lead.abs() + CLEAR_LEAD_IN_WORTH);
        chances += match self.threats(rival) {
            Threats::Many => -600,
            Threats::One(_) if policy == BlockPolicy::Best => -200,
            Threats::None if self.has_fork(mover) => 400,
            _ => 0,
        };
        if self.count(mover, 1) > 0 {
            chances = 500 + (chances + 300) / 2;
        }
        let chances = chances.clamp(-950, 950);
        sign * CLEAR_LEAD * chances / (1000 - chances.abs())
    }

    /// How far player 0 leads the average of the others. In a duel the mover's lines are worth more.
    fn lead_in_worth(&self, mover: Player) -> i32 {
        let others: i32 = (1..self.players()).map(|player| self.prospects(player)).sum();
        match (self.players() as i32, mover) {
            (2, 0) => self.prospects(0) * 13 / 8 + 20 - others,
            (2, _) => self.prospects(0) - others * 13 / 8 - 20,
            (players, _) => self.prospects(0) - others / (players - 1),
        }
    }

    /// The worth of all the lines that `player` has begun and can still complete.
    fn prospects(&self, player: Player) -> i32 {
        let length = self.geometry().length;
        (1..length).map(|missing| self.count(player, missing) as i32 * worth(missing, length)).sum()
    }

    /// Lists the cells of `among` by how much they help `mover` or hinder the others. With
    /// `skips_dead`, a cell on no open line is listed only if there is no other.
    // Not inlined, so that its scratch space stays out of every level of a deep search's stack.
    #[inline(never)]
    pub fn list_moves(&self, mover: Player, among: &Cells, skips_dead: bool, moves: &mut MoveList) {
        let heat = self.heat(mover);
        for cell in among.iter().filter(|&cell| heat[cell] > 0 || !skips_dead) {
            moves.push(self.geometry().move_to(cell), heat[cell] as i32);
        }
        if let Some(cell) = among.iter().next().filter(|_| moves.len() == 0) {
            moves.push(self.geometry().move_to(cell), 0);
        }
    }

    /// The cells of `among` that are most urgent for player 0.
    pub fn hottest(&self, among: &Cells) -> Cells {
        let heat = self.heat(0);
        let top = among.iter().map(|cell| heat[cell]).max();
        among.iter().filter(|&cell| Some(heat[cell]) == top).collect()
    }

    /// How urgent each empty cell is for `mover`: 0 if it is on no line that anyone can complete.
    #[inline(always)]
    pub(super) fn heat(&self, mover: Player) -> [u32; MAX_CELLS] {
        let (length, mut heat) = (self.geometry().length, [0; MAX_CELLS]);
        if self.blanks() <= FEW_BLANKS {
            self.blank_lines().for_each(|line| line.holes().for_each(|cell| heat[cell] += 1));
        } else {
            // While blank lines are everywhere, all the lines through a cell stand in for them.
            let crossings = heat.iter_mut().zip(&self.geometry().crossings);
            crossings.for_each(|(heat, lines)| *heat = lines.len() as u32);
        }
        for player in 0..self.players() {
            for missing in (1..length).filter(|&missing| self.count(player, missing) > 0) {
                let urgency = urgency(missing, length, player == mover);
                for line in self.lines(player, missing) {
                    line.holes().for_each(|cell| heat[cell] += urgency);
                }
            }
        }
        heat
    }
}
