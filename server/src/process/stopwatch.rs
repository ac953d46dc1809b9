//! A clock that does not run while this process is suspended.
//!
//! A scheduler may stop a whole job and continue it later, and a virtual machine may be paused.
//! The players were suspended too, so that time must be on nobody's clock. No signal tells how long
//! it was. Instead a thread polls the clock very often, and a long gap between polls is a pause.

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use crate::common::lock;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A shorter gap is just the system being busy.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

/// A job's processes are stopped and continued one by one, so after a pause as long as this, a
/// player may have been suspended for a little longer than we were.
const LONG_PAUSE: Duration = Duration::from_millis(400);
const LONG_PAUSE_MARGIN: Duration = Duration::from_millis(200);

/// How long it may take to continue every process of a job.
const RESUME_TIME: Duration = Duration::from_secs(1);

/// `None` until [`watch_for_pauses`].
static PAUSES: Mutex<Option<Pauses>> = Mutex::new(None);

struct Pauses {
    last_poll: Instant,
    total: Duration,
    /// When the latest pause ended.
    latest: Option<Instant>,
}

impl Pauses {
    fn poll(&mut self, now: Instant) -> Duration {
        let gap = now - std::mem::replace(&mut self.last_poll, now);
        if gap >= SHORTEST_PAUSE {
            self.total += gap - POLL_INTERVAL;
            self.latest = Some(now);
        }
        if gap >= LONG_PAUSE {
            self.total += LONG_PAUSE_MARGIN;
        }
        self.total
    }
}

/// The time now, and all the pauses until now.
///
/// After a pause, a table may run before the watching thread does, so every reading also checks for
/// a pause.
fn poll() -> (Instant, Duration) {
    let mut pauses = lock(&PAUSES);
    let now = Instant::now();
    (now, pauses.as_mut().map_or(Duration::ZERO, |pauses| pauses.poll(now)))
}

/// Whether the job has just been continued, or may have been. That continues every process in it,
/// also one that we had stopped.
pub fn was_just_paused() -> bool {
    let (now, _) = poll();
    let latest = lock(&PAUSES).as_ref().and_then(|pauses| pauses.latest);
    latest.is_some_and(|ended| now - ended < RESUME_TIME)
}

/// Starts the thread that notices pauses. Call it once in a process.
pub fn watch_for_pauses() -> io::Result<()> {
    std::thread::Builder::new().name("pauses".into()).spawn(|| {
        loop {
            std::thread::sleep(POLL_INTERVAL);
            poll();
        }
    })?;
    *lock(&PAUSES) =
        Some(Pauses { last_poll: Instant::now(), total: Duration::ZERO, latest: None });
    Ok(())
}

/// Measures the time that has passed, without any pauses.
#[derive(Debug, Clone, Copy)]
pub struct Stopwatch {
    started: Instant,
    paused_before: Duration,
    /// The pauses between its start and its latest reading.
    paused_since: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        let (started, paused_before) = poll();
        Stopwatch { started, paused_before, paused_since: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        let (now, paused) = poll();
        self.paused_since = paused - self.paused_before;
        (now - self.started).saturating_sub(self.paused_since)
    }

    /// Takes `time` off the watch, as a pause does.
    pub fn give_back(&mut self, time: Duration) {
        self.started = (self.started + time).min(Instant::now());
    }

    /// When it will read `time`, unless there has been a pause since its latest reading.
    pub fn when(&self, time: Duration) -> Instant {
        self.started + self.paused_since + time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gap_is_a_pause() {
        let mut pauses = Pauses { last_poll: Instant::now(), total: Duration::ZERO, latest: None };
        let mut after = |ms| pauses.poll(pauses.last_poll + Duration::from_millis(ms)).as_millis();
        assert_eq!([10, 49, 110, 10, 3010].map(&mut after), [0, 0, 100, 100, 3300]);
    }
}
