//! Keeping a sandboxed program off the table's core between its turns.
//!
//! Stopping and continuing a program costs more than a quick move does, and most programs sleep
//! between their turns anyway. So each is only sampled, until it is seen working. An idle period is
//! the time between two of its turns.

use std::time::Duration;

use tokio::time::Instant;

use crate::process::activity::{self, Activity, Group};
use crate::process::player::ProcessHandle;
use crate::process::stopwatch;

/// Within an idle period, the gap between polls doubles from the first of these up to the second.
const SHORTEST_GAP: Duration = Duration::from_millis(4);
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// After the first poll of an idle period, later periods are not polled until this many times its
/// cost has passed. That keeps polling cheap when turns are quick.
const POLL_COST_FACTOR: u32 = 200;

/// A program may use the CPU for its idle time divided by this, and for [`ALLOWANCE`] more at once.
/// That is plenty for reading `start` and `end`.
const FREE_SHARE: u32 = 20;
const ALLOWANCE: Duration = Duration::from_millis(5);

const SEEN_WORKING: &str =
    "referee: it was working between its turns, so from now on it is stopped between them";
const ON_ITS_CLOCK: &str =
    "; the sandbox stops it between its turns, so work that it left for then is on its clock";
const KEPT_RUNNING: &str = "the program kept running between its turns though it was stopped, \
                            which takes CPU time from its opponent, in the sandbox";

/// One sandboxed seat, over all of its launches.
pub struct IdleWatch {
    /// Whether it has been seen working, and so is stopped between its turns.
    must_be_stopped: bool,
    /// The CPU time that it has used beyond its free share.
    excess: Duration,
    /// No idle period is polled before this.
    next_watch: Instant,
    /// Its process group, from the latest poll of its current launch.
    group: Option<Group>,
    /// Present between its turns.
    idle: Option<IdlePeriod>,
}

struct IdlePeriod {
    process: ProcessHandle,
    next_poll: Instant,
    gap: Duration,
    last_sample: Option<(Instant, Activity)>,
}

impl IdleWatch {
    pub fn new() -> IdleWatch {
        let (next_watch, excess) = (Instant::now(), Duration::ZERO);
        IdleWatch { must_be_stopped: false, excess, next_watch, group: None, idle: None }
    }

    /// The program has taken its seat, or has answered.
    pub fn begin_idle(&mut self, process: &ProcessHandle) {
        let (process, next_poll) = (process.clone(), self.next_watch);
        let is_new = self.group.is_none();
        self.idle = Some(IdlePeriod { process, next_poll, gap: SHORTEST_GAP, last_sample: None });
        self.stop_if_needed();
        if is_new || Instant::now() >= next_poll {
            self.poll();
        }
    }

    /// It is the program's turn, or the match is over.
    pub fn end_idle(&mut self) {
        if self.idle.as_ref().is_some_and(|idle| idle.last_sample.is_some()) {
            self.poll();
        }
        if let (Some(_), true, Some(group)) = (self.idle.take(), self.must_be_stopped, self.group) {
            group.resume();
        }
    }

    /// The program's process is gone.
    pub fn forget_launch(&mut self) {
        (self.idle, self.group) = (None, None);
    }

    /// What to add to the cause of its timeout, if it is being stopped.
    pub fn describe(&self) -> Option<&'static str> {
        self.must_be_stopped.then_some(ON_ITS_CLOCK)
    }

    /// When [`IdleWatch::poll`] is due.
    pub fn next_poll(&self) -> Option<Instant> {
        self.idle.as_ref().map(|idle| idle.next_poll)
    }

    /// Samples an idle program, and acts on what it sees. Returns the CPU time that the program has
    /// used since the last poll.
    pub fn poll(&mut self) -> Duration {
        let Some(idle) = self.idle.as_mut().filter(|idle| !idle.process.is_ending()) else {
            self.forget_launch();
            return Duration::ZERO;
        };
        let (now, cpu_before) = (Instant::now(), activity::thread_cpu_time());
        let was_stopped = self.must_be_stopped && self.group.is_some();
        let sample = Activity::of(idle.process.id(), was_stopped);
        self.group = sample.group.or(self.group);
        (idle.next_poll, idle.gap) = (now + idle.gap, (idle.gap * 2).min(LONGEST_GAP));
        let mut taken = Duration::ZERO;
        match &idle.last_sample {
            None => {
                let cost = activity::thread_cpu_time().saturating_sub(cpu_before);
                self.next_watch = now + (cost * POLL_COST_FACTOR).min(LONGEST_GAP);
            }
            Some((then, before)) => {
                let (passed, ran) = (now - *then, sample.running_since(before));
                taken = ran.min(passed);
                if !self.must_be_stopped {
                    let used = self.excess + ran + sample.ended_since(before).min(passed);
                    self.excess = used.saturating_sub(passed / FREE_SHARE);
                    self.must_be_stopped = self.excess > ALLOWANCE;
                    if self.must_be_stopped {
                        idle.process.show(SEEN_WORKING);
                    }
                } else if has_woken(before, &sample, ran) && !stopwatch::was_just_paused() {
                    idle.process.fail_past_a_limit(KEPT_RUNNING.into());
                }
            }
        }
        let is_running = !sample.is_stopped;
        idle.last_sample = Some((now, sample));
        if is_running {
            self.stop_if_needed();
        }
        taken
    }

    fn stop_if_needed(&self) {
        if let (true, Some(group)) = (self.must_be_stopped, self.group) {
            group.stop();
        }
    }
}

/// Whether a program that was stopped has been continued, as a timer that sends SIGCONT can do.
///
/// It must have used the core too, so that a stray signal to a sleeping program costs it nothing.
fn has_woken(before: &Activity, sample: &Activity, ran: Duration) -> bool {
    (sample.is_awake || before.is_stopped) && ran > Duration::from_millis(1)
}
