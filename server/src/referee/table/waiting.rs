//! The one place where a table waits: for the mover's socket, a deadline, or news.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use games::{Action, Seat};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, Sleep};

use super::Table;
use crate::net::Disconnect;
use crate::referee::control::{Control, ControlState, Stop};
use crate::referee::news::{News, Notifier};

/// Why a wait ended.
pub enum Wake {
    /// Bytes came, time ran out, or there was news, so the table checks again.
    Recheck,
    /// The mover's connection ended.
    Closed(Disconnect),
    /// A player took this seat.
    Seated(Seat),
    /// The search for a block kept these moves.
    Searched(Vec<Action>),
}

pub struct Inbox {
    pub notifier: Notifier,
    pub news: mpsc::UnboundedReceiver<News>,
    /// The match's controls (pause, step and stop), as last seen.
    control: ControlState,
    changes: watch::Receiver<ControlState>,
    timer: Pin<Box<Sleep>>,
}

impl Inbox {
    pub fn new(control: &Control) -> Inbox {
        let (sender, news) = mpsc::unbounded_channel();
        let (notifier, changes) = (Notifier(sender), control.subscribe());
        let (on_change, mut watched) = (notifier.clone(), changes.clone());
        tokio::spawn(async move {
            while watched.changed().await.is_ok() {
                on_change.notify();
            }
        });
        let state = changes.borrow().clone();
        Inbox {
            notifier,
            news,
            control: state,
            changes,
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
        }
    }

    /// The match's controls, or the reason to stop.
    pub fn control(&mut self) -> Result<&ControlState, Stop> {
        if self.changes.has_changed().unwrap_or(false) {
            self.control = self.changes.borrow_and_update().clone();
        }
        self.control.stop.clone().map_or(Ok(&self.control), Err)
    }

    /// Each move has a later deadline than the last, so the timer is left alone until it fires.
    /// Setting it for every move would cost a good part of the move.
    fn poll_deadline(&mut self, deadline: Instant, cx: &mut Context<'_>) -> Poll<()> {
        if self.timer.deadline() > deadline {
            self.timer.as_mut().reset(deadline);
        }
        loop {
            ready!(self.timer.as_mut().poll(cx));
            if self.timer.deadline() == deadline {
                return Poll::Ready(());
            }
            self.timer.as_mut().reset(deadline);
        }
    }
}

impl Table<'_> {
    /// Waits for bytes from `mover`, for `deadline`, or for news. New connections are seated
    /// meanwhile.
    pub(super) async fn wait(
        &mut self,
        mover: Option<Seat>,
        deadline: Option<Instant>,
    ) -> Result<Wake, Stop> {
        let next_polls = self.seats.iter().filter_map(|state| state.idle.as_ref()?.next_poll());
        let wake_at = next_polls.chain(deadline).chain(self.attendance.next_poll).min();
        let held_since = self.inbox.control.held.then(Instant::now);
        let inbox = &mut self.inbox;
        let mut connection = mover.and_then(|seat| self.seats[seat.index()].connection.as_mut());
        let news = poll_fn(|cx| {
            if let Poll::Ready(Some(news)) = inbox.news.poll_recv(cx) {
                return Poll::Ready(Ok(news));
            }
            if let Some(Poll::Ready(read)) = connection.as_mut().map(|c| c.poll_read(cx)) {
                return Poll::Ready(read.map(|()| News::Changed));
            }
            let timer = wake_at.map_or(Poll::Pending, |at| inbox.poll_deadline(at, cx));
            timer.map(|()| Ok(News::Changed))
        });
        let wake = match news.await {
            Err(how) => Wake::Closed(how),
            Ok(News::Changed) => Wake::Recheck,
            Ok(News::Arrival(seat, arrival)) => {
                let seated = self.seats[seat.index()].admit(arrival);
                if seated {
                    self.attendance.note_seated(seat);
                }
                if seated { Wake::Seated(seat) } else { Wake::Recheck }
            }
            Ok(News::Searched(blocker, kept)) => {
                self.blocker = blocker;
                Wake::Searched(kept)
            }
        };
        self.poll_idle_programs(deadline);
        self.clock_refund += held_since.map_or(Duration::ZERO, |since| since.elapsed());
        self.poll_remote_seats();
        self.free_seats()?;
        Ok(wake)
    }

    /// Polls the idle programs that are due. At the `deadline` all are, since the mover may be owed
    /// time.
    fn poll_idle_programs(&mut self, deadline: Option<Instant>) {
        for idle in self.seats.iter_mut().filter_map(|state| state.idle.as_mut()) {
            if idle.next_poll().into_iter().chain(deadline).any(|due| Instant::now() >= due) {
                self.clock_refund += idle.poll();
            }
        }
    }

    /// Waits while a person has paused the match, and also for `--pause` if `adds_pause`.
    pub(super) async fn wait_while_paused(&mut self, adds_pause: bool) -> Result<(), Stop> {
        let mut began = None;
        loop {
            let &ControlState { pause, held, steps, .. } = self.inbox.control()?;
            if steps > self.steps {
                self.steps = steps;
                return Ok(());
            }
            if !held && (!adds_pause || pause.is_zero()) {
                return Ok(());
            }
            let until = *began.get_or_insert_with(Instant::now) + pause;
            if !held && Instant::now() >= until {
                return Ok(());
            }
            self.wait(None, (!held).then_some(until)).await?;
        }
    }
}
