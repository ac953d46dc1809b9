//! Keeping a sandboxed program off the table's core between its turns.
//!
//! Stopping and continuing a program costs more than a quick move does, and most programs sleep
//! between their turns anyway. So each is only sampled, until it is seen working.

use std::time::Duration;

use tokio::time::Instant;

use crate::process::activity::{self, Activity, Group};
use crate::process::player::ProcessHandle;
use crate::process::stopwatch;

/// The looks within one rest come at twice the last gap, from the first of these up to the second.
const SHORTEST_GAP: Duration = Duration::from_millis(4);
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// When turns are quick, a rest goes unwatched if the last one's first look cost more than one part
/// in this many of the time since.
const LOOK_SHARE: u32 = 200;

/// A program may use one part in this many of its rests, and [`ALLOWANCE`] more at once. That is
/// plenty for reading `start` and `end`.
const FREE_SHARE: u32 = 20;
const ALLOWANCE: Duration = Duration::from_millis(5);

const SEEN_WORKING: &str =
    "referee: it was working between its turns, so from now on it is stopped between them";
const ON_ITS_CLOCK: &str =
    "; the sandbox stops it between its turns, so work that it left for then is on its clock";
const DEFEATED: &str = "the program kept running between its turns though it was stopped, which \
                        takes CPU time from its opponent, in the sandbox";

/// One sandboxed seat, over all of its launches.
pub struct IdleWatch {
    /// Whether it has been seen working, and so is stopped between its turns.
    is_held: bool,
    /// The CPU time that it has used beyond its free share.
    excess: Duration,
    /// No rest is watched before this.
    next_watch: Instant,
    /// Its process group, from the latest look at its current launch.
    group: Option<Group>,
    /// Present between its turns.
    rest: Option<Rest>,
}

struct Rest {
    process: ProcessHandle,
    next_look: Instant,
    gap: Duration,
    last_look: Option<(Instant, Activity)>,
}

impl IdleWatch {
    pub fn new() -> IdleWatch {
        let (next_watch, excess) = (Instant::now(), Duration::ZERO);
        IdleWatch { is_held: false, excess, next_watch, group: None, rest: None }
    }

    /// The program has taken its seat, or has answered.
    pub fn begin_rest(&mut self, process: &ProcessHandle) {
        let (process, next_look) = (process.clone(), self.next_watch);
        let is_new = self.group.is_none();
        self.rest = Some(Rest { process, next_look, gap: SHORTEST_GAP, last_look: None });
        self.stop_if_held();
        if is_new || Instant::now() >= next_look {
            self.look();
        }
    }

    /// It is the program's turn, or the match is over.
    pub fn end_rest(&mut self) {
        if self.rest.as_ref().is_some_and(|rest| rest.last_look.is_some()) {
            self.look();
        }
        if let (Some(_), true, Some(group)) = (self.rest.take(), self.is_held, self.group) {
            group.resume();
        }
    }

    /// The program's process is gone.
    pub fn forget_launch(&mut self) {
        (self.rest, self.group) = (None, None);
    }

    /// What to add to the cause of its timeout, if it is being stopped.
    pub fn describe(&self) -> Option<&'static str> {
        self.is_held.then_some(ON_ITS_CLOCK)
    }

    /// When [`IdleWatch::look`] is due.
    pub fn next_look(&self) -> Option<Instant> {
        self.rest.as_ref().map(|rest| rest.next_look)
    }

    /// Samples a resting program, and acts on what it sees. Gives the CPU time that the program has
    /// taken since the last look.
    pub fn look(&mut self) -> Duration {
        let Some(rest) = self.rest.as_mut().filter(|rest| !rest.process.is_ending()) else {
            self.forget_launch();
            return Duration::ZERO;
        };
        let (now, own_time) = (Instant::now(), activity::own_time());
        let was_stopped = self.is_held && self.group.is_some();
        let seen = Activity::of(rest.process.id(), was_stopped);
        self.group = seen.group.or(self.group);
        (rest.next_look, rest.gap) = (now + rest.gap, (rest.gap * 2).min(LONGEST_GAP));
        let mut taken = Duration::ZERO;
        match &rest.last_look {
            None => {
                let cost = activity::own_time().saturating_sub(own_time);
                self.next_watch = now + (cost * LOOK_SHARE).min(LONGEST_GAP);
            }
            Some((then, before)) => {
                let (passed, ran) = (now - *then, seen.running_since(before));
                taken = ran.min(passed);
                if !self.is_held {
                    let used = self.excess + ran + seen.ended_since(before).min(passed);
                    self.excess = used.saturating_sub(passed / FREE_SHARE);
                    self.is_held = self.excess > ALLOWANCE;
                    if self.is_held {
                        rest.process.show(SEEN_WORKING);
                    }
                } else if has_woken(before, &seen, ran) && !stopwatch::was_just_paused() {
                    rest.process.fail_past_a_limit(DEFEATED.into());
                }
            }
        }
        let must_stop = !seen.is_still;
        rest.last_look = Some((now, seen));
        if must_stop {
            self.stop_if_held();
        }
        taken
    }

    fn stop_if_held(&self) {
        if let (true, Some(group)) = (self.is_held, self.group) {
            group.stop();
        }
    }
}

/// Whether a program that was stopped has been continued, as a timer that sends SIGCONT can do.
///
/// It must have used the core too, so that a stray signal to a sleeping program costs it nothing.
fn has_woken(before: &Activity, seen: &Activity, ran: Duration) -> bool {
    (seen.is_awake || before.is_still) && ran > Duration::from_millis(1)
}
