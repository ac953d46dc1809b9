//! How much of its clock a built-in player spends on one move.

use std::time::Duration;

use protocol::message::Turn;

/// It plans as if it had this many more moves to make, unless the board has room for fewer.
const MOVES_AHEAD: u64 = 20;

/// The milliseconds that it never plans to use, since a busy machine may delay it. It keeps one
/// more for each move that it may have to make, since even an instant answer takes time to arrive.
const RESERVE_MS: u64 = 100;

/// The time for one turn.
#[derive(Clone, Copy)]
pub(crate) struct TurnTime {
    /// What the referee allows.
    pub most: Option<Duration>,
    /// With a game clock, this move's share of the time left.
    pub share: Option<Duration>,
}

impl TurnTime {
    /// The time for `turn`, in a game of at most `longest_game` moves.
    pub fn of<M>(turn: &Turn<M>, longest_game: u32) -> TurnTime {
        let plies_left = u64::from(longest_game).saturating_sub(turn.ply as u64);
        let moves_left = plies_left.div_ceil(turn.active.len().max(1) as u64);
        let increment = turn.increment_ms.unwrap_or(0);
        let share = turn.own_clock_ms().map(|left| share(left, increment, moves_left));
        let [most, share] = [turn.time_ms, share].map(|ms| ms.map(Duration::from_millis));
        TurnTime { most, share }
    }

    /// Waits for up to `delay`. That is only for a person's benefit, so it must never cost the
    /// game.
    pub fn wait(&mut self, delay: Duration) {
        let halves = self.most.into_iter().chain(self.share).map(|time| time / 2);
        let wait = halves.fold(delay, Duration::min);
        for time in self.most.iter_mut().chain(&mut self.share) {
            *time -= wait;
        }
        std::thread::sleep(wait);
    }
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
