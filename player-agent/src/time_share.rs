//! How much of a game's clock `alphabeta` spends on one move.

use std::time::Duration;

use protocol::message::Turn;

/// It plans as if it had this many more moves to make, unless the board has room for fewer.
const MOVES_AHEAD: u64 = 20;

/// The milliseconds that it never plans to use, since a busy machine may delay it. It keeps one
/// more for each move that it may have to make, since even an instant answer takes time to arrive.
const RESERVE_MS: u64 = 100;

/// The time to think on `turn`; `None` with no game clock. A game has at most `longest_game` moves.
pub(crate) fn of_turn<M>(turn: &Turn<M>, longest_game: u32) -> Option<Duration> {
    let left = turn.own_clock_ms()?;
    let plies_left = u64::from(longest_game).saturating_sub(turn.ply as u64);
    let moves_left = plies_left.div_ceil(turn.active.len().max(1) as u64);
    Some(Duration::from_millis(share(left, turn.increment_ms.unwrap_or(0), moves_left)))
}

fn share(left: u64, increment: u64, moves_left: u64) -> u64 {
    let spare = left.saturating_sub(RESERVE_MS + moves_left);
    // Some of the increment is saved, so that a clock that has run low fills up again.
    (spare / moves_left.clamp(1, MOVES_AHEAD) + increment / 4 * 3).min(spare / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left after the longest game, if every answer is half a millisecond late.
    fn left_at_the_end(base: u64, increment: u64) -> u64 {
        (1..=200).rev().fold(base, |left, moves_left| {
            let spent = share(left, increment, moves_left) + moves_left % 2;
            left.checked_sub(spent).expect("the clock has run out") + increment
        })
    }

    #[test]
    fn the_clock_is_used_but_never_runs_out() {
        assert_eq!(share(60_000, 500, 100), 3365);
        for (base, increment) in [(400, 0), (1000, 0), (60_000, 0), (60_000, 500), (200, 10_000)] {
            let (left, given) = (left_at_the_end(base, increment), base + 200 * increment);
            assert!((RESERVE_MS..given / 2).contains(&left), "{base}+{increment} leaves {left}");
        }
    }
}
