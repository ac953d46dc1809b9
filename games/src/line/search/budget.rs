//! How many positions a search may visit. It follows from the settings, never from the machine.

use super::gomoku;
use crate::BlockPolicy;
use crate::core::Rules;
use crate::line::Board;

/// The clock that is assumed when a match has none.
const DEFAULT_CLOCK_MS: u64 = 10_000;

/// The built-in player's budget for one move.
pub fn for_player(board: &Board, rules: &Rules, move_time_ms: Option<u64>) -> u64 {
    let clock_ms = move_time_ms.filter(|&ms| ms > 0).unwrap_or(DEFAULT_CLOCK_MS);
    // A twentieth of the clock leaves room for a machine that is far slower, or busy.
    let affordable =
        clock_ms.min(DEFAULT_CLOCK_MS) * 1_000_000 / 20 / nanoseconds_a_node(board, rules);
    match board.size() {
        3 => WHOLE_3X3,
        _ => affordable.min(useful(board, rules)),
    }
}

/// The blocker's budget for one block.
pub fn for_blocker(board: &Board, rules: &Rules) -> u64 {
    useful(board, rules).min(20_000)
}

/// More than any exact search of 3×3 takes.
const WHOLE_3X3: u64 = 100_000;

/// Past this, more search costs long matches time and adds little to their play.
fn useful(board: &Board, rules: &Rules) -> u64 {
    match (board.line(), board.size(), rules.seats) {
        (3, _, _) => 6_000,
        (_, ..=6, _) | (_, _, 3..) => 40_000,
        _ => 600_000,
    }
}

/// A cautious estimate for an ordinary laptop: a move updates the lines through its cell, and
/// ordering moves reads the whole board. Under blocking, more positions need that order. Without it,
/// long lines add the cost of finding junctions.
fn nanoseconds_a_node(board: &Board, rules: &Rules) -> u64 {
    let (size, line) = (u64::from(board.size()), u64::from(board.line()));
    let crossing = 4 * line.min(size.saturating_sub(line) + 1);
    let ordering = if rules.block == BlockPolicy::Off { 2 } else { 4 };
    let counts_junctions = rules.block == BlockPolicy::Off && board.line() >= gomoku::SHORTEST_LINE;
    let junctions = if counts_junctions { 80 * line } else { 0 };
    200 + 3 * crossing * line + ordering * size * size + junctions
}
