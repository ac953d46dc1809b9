//! Refunding the time that a launched player spent waiting for a core.
//!
//! That is the time in which any of its threads was ready, less the CPU time of them all. So a
//! program that sleeps, or whose threads wait for one another, gets no refund.

use std::sync::Arc;
use std::sync::LazyLock;
use std::time::Duration;

use crate::process::cores;
use crate::process::cpu_time::CpuTime;
use crate::process::player::Process;

/// Reading a player's CPU time costs more than a quick move does. So the first reading of a turn
/// comes after this long, and each gap is then twice the last.
const FIRST_GAP: Duration = Duration::from_millis(5);

/// No gap is longer than this, nor than the time limit divided by [`MIN_READINGS`].
const LONGEST_GAP: Duration = Duration::from_millis(200);
const MIN_READINGS: u32 = 20;

/// A move is given up once it has taken this many times its time limit in all. With a very short
/// limit, one time slice of another process would do that, so a wait of up to [`ALWAYS_REFUNDED`]
/// is always allowed.
const GIVE_UP_FACTOR: u32 = 3;
const ALWAYS_REFUNDED: Duration = Duration::from_millis(250);

/// Each launched player that is thinking holds a copy, so its count is how many are.
static THINKERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// One turn of one player.
pub struct CpuWatch {
    /// What the clock read at the latest reading, once there is one, and when the next is due.
    read_at: Option<Duration>,
    due: Duration,
    gap: Duration,
    /// How long it has been ready, and has run.
    ready: Duration,
    running: Duration,
    /// The time that has been refunded.
    refunded: Duration,
    thinker: Option<Arc<()>>,
}

impl CpuWatch {
    pub fn new() -> CpuWatch {
        let (ready, running, refunded) = Default::default();
        let (due, gap) = (FIRST_GAP, FIRST_GAP);
        CpuWatch { read_at: None, due, gap, ready, running, refunded, thinker: None }
    }

    /// The time on the turn's clock at which the table must poll again.
    pub fn next_poll(&self, limit: Duration, player: Option<&Process>) -> Duration {
        if player.is_some() { self.due.min(limit) } else { limit }
    }

    /// Takes a reading if one is due when `used` of `limit` has passed. Returns the time to refund.
    pub fn poll(
        &mut self,
        limit: Duration,
        used: Duration,
        player: Option<&mut Process>,
    ) -> Duration {
        let Some(player) = player.filter(|_| used >= self.due.min(limit)) else {
            return Duration::ZERO;
        };
        let refunded = self.read(used, player);
        self.gap = (self.gap * 2).min(LONGEST_GAP).min(limit / MIN_READINGS).max(FIRST_GAP);
        self.due = used - refunded + self.gap;
        refunded
    }

    /// Takes a last reading when the answer has come, unless that was before the first one.
    pub fn last_poll(&mut self, used: Duration, player: Option<&mut Process>) -> Duration {
        player.filter(|_| self.read_at.is_some()).map_or(Duration::ZERO, |one| self.read(used, one))
    }

    fn read(&mut self, used: Duration, player: &mut Process) -> Duration {
        self.thinker.get_or_insert_with(|| Arc::clone(&THINKERS));
        let Some((before, now)) = player.read_cpu_time() else { return Duration::ZERO };
        let passed = used.saturating_sub(self.read_at.unwrap_or_default());
        let (mut ready, mut running) =
            (now.ready_since(&before, passed), now.running.saturating_sub(before.running));
        if self.read_at.is_none() {
            // The reading before is from an earlier turn, and what woke it since is this one.
            running = running.min(passed);
            ready = if now.is_ready() { passed } else { ready };
        }
        (self.ready, self.running) = (self.ready + ready, self.running + running);
        let refunded = self.ready.saturating_sub(self.running + self.refunded).min(used);
        self.refunded += refunded;
        self.read_at = Some(used - refunded);
        refunded
    }

    /// Whether it has waited for a core so long that its move is given up, and its game unplayed.
    pub fn has_waited_too_long(&self, limit: Duration, used: Duration) -> bool {
        used < limit
            && used + self.refunded >= limit * GIVE_UP_FACTOR
            && self.refunded >= ALWAYS_REFUNDED
    }

    /// Whether it may have timed out for lack of a core, on a system that does not report CPU time.
    pub fn may_have_been_crowded(&self) -> bool {
        let thinkers = Arc::strong_count(&THINKERS) - 1;
        self.thinker.is_some() && self.read_at.is_none() && thinkers > cores::available()
    }

    /// Text to add to the message of a timeout.
    pub fn describe(&self) -> Option<String> {
        self.read_at.map(|_| format!("; it had {:.2} s of CPU time", self.running.as_secs_f64()))
    }
}

/// Whether a `player` that has not taken its seat within `limit` spent half of that without a core.
pub fn was_starved_at_start(player: &Process, limit: Duration) -> bool {
    CpuTime::of(player.handle().id()).is_some_and(|now| {
        now.ready_since(&CpuTime::default(), limit).saturating_sub(now.running) > limit / 2
    })
}
