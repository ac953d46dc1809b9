//! The one loop that plays the matches of every format.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot};

use super::job::{Job, Played};
use super::tables::Tables;
use crate::process::signals;
use crate::referee::control::Stop;

/// How often the format is asked for a job while nothing happens, since it may have a timeout.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Decides which match is played next. It starts no match and waits for none.
pub trait Format {
    /// What it can be told while it runs.
    type Order;

    /// The next match, given the results so far and the `tables` that are being played.
    ///
    /// The runner asks until the answer is not a job, and again whenever anything has happened.
    fn next_job(&mut self, tables: &Tables) -> anyhow::Result<Next>;

    /// Takes the result of a job that has ended. Each job has one, even if it was stopped.
    fn record(&mut self, played: Played) -> anyhow::Result<()>;

    /// Stops the matches that must be over before `order` is carried out. Returns whether any is
    /// still being played. If so, the runner asks again after the next job has ended.
    fn make_way_for(&self, _order: &Self::Order, _tables: &Tables) -> bool {
        false
    }

    /// Carries out an order. An error goes to whoever gave it, and does not end the run.
    async fn obey(&mut self, order: Self::Order, tables: &mut Tables) -> anyhow::Result<()>;

    /// The format notifies this when it may have a new job, as when a player connects.
    fn wake_up(&self) -> Arc<Notify> {
        Arc::default()
    }

    /// The run is over, and every job has been recorded.
    fn finish(&mut self) {}
}

/// A format's answer to the runner.
pub enum Next {
    Play(Box<Job>),
    /// There is nothing to start now, but there may be later.
    Wait,
    /// The run is over.
    Done,
}

/// Follows a run without deciding anything in it, as the pages of a class do.
pub trait Observer<F: Format> {
    /// `job` is about to be played, and can still be given views.
    fn job_starts(&mut self, _format: &F, _job: &mut Job) {}

    /// The runner has started all that it can, and is about to wait.
    fn update(&mut self, _runner: &Runner<F>) {}
}

/// For a run that nobody follows.
impl<F: Format> Observer<F> for () {}

enum Message<O> {
    /// An order, and where to send its outcome.
    Order(O, oneshot::Sender<anyhow::Result<()>>),
    Close(Stop),
}

/// Reaches a [`Runner`] from another task or thread.
pub struct Handle<O> {
    messages: mpsc::UnboundedSender<Message<O>>,
    wake_up: Arc<Notify>,
}

impl<O> Handle<O> {
    /// Gives the format an order, and waits for the outcome. `None` if the run is over.
    pub async fn order(&self, order: O) -> Option<anyhow::Result<()>> {
        let (reply, outcome) = oneshot::channel();
        self.messages.send(Message::Order(order, reply)).ok()?;
        outcome.await.ok()
    }

    /// Ends the run, and waits until it has ended. The matches in progress stop for this reason.
    pub async fn close(&self, reason: Stop) {
        // A run that is already over takes no message, and needs none.
        let _ = self.messages.send(Message::Close(reason));
        self.messages.closed().await;
    }

    /// Has the runner ask its format and update its observer now, and not at its next poll.
    pub fn wake(&self) {
        self.wake_up.notify_one();
    }
}

pub struct Runner<F: Format> {
    pub format: F,
    pub tables: Tables,
    /// Whether a match was still being played when the run ended.
    pub has_stopped_a_match: bool,
    sender: mpsc::UnboundedSender<Message<F::Order>>,
    messages: mpsc::UnboundedReceiver<Message<F::Order>>,
    wake_up: Arc<Notify>,
}

impl<F: Format> Runner<F> {
    pub fn new(format: F) -> Runner<F> {
        let ((sender, messages), wake_up) = (mpsc::unbounded_channel(), format.wake_up());
        let tables = Tables::default();
        Runner { format, tables, has_stopped_a_match: false, sender, messages, wake_up }
    }

    pub fn handle(&self) -> Handle<F::Order> {
        Handle { messages: self.sender.clone(), wake_up: Arc::clone(&self.wake_up) }
    }

    /// Makes Ctrl-C end the run at once. Call it once in a process.
    pub fn stop_on_interrupt(&self) -> std::io::Result<()> {
        let wake_up = Arc::clone(&self.wake_up);
        signals::on_interrupt(move || wake_up.notify_one())
    }

    /// Plays until the format is done, a handle closes the run, or Ctrl-C. When this returns, even
    /// with an error, every log is closed and every launched player is gone.
    pub async fn run(&mut self, observer: &mut impl Observer<F>) -> anyhow::Result<()> {
        let (reason, mut outcome) = match self.play(observer).await {
            Ok(reason) => (reason, Ok(())),
            Err(error) => (Stop::Interrupted, Err(error)),
        };
        self.has_stopped_a_match = !self.tables.is_empty();
        self.tables.iter().for_each(|table| table.control.stop(reason.clone()));
        while let Some(ended) = self.tables.next_to_end().await {
            // The first error is the one to report, but the other matches still count.
            outcome = outcome.and(ended.and_then(|played| self.format.record(played)));
        }
        self.format.finish();
        // Dropping the orders that are left tells their senders that the run is over.
        self.messages.close();
        while self.messages.try_recv().is_ok() {}
        outcome
    }

    /// Returns the reason to give any match that is still being played.
    async fn play(&mut self, observer: &mut impl Observer<F>) -> anyhow::Result<Stop> {
        while !signals::interrupted() {
            match self.format.next_job(&self.tables)? {
                Next::Play(mut job) => {
                    observer.job_starts(&self.format, &mut job);
                    self.tables.start(*job);
                    continue;
                }
                Next::Wait => observer.update(self),
                Next::Done => return Ok(Stop::Asked("the competition is over".into())),
            }
            tokio::select! {
                Some(ended) = self.tables.next_to_end() => self.format.record(ended?)?,
                Some(message) = self.messages.recv() => match message {
                    Message::Order(order, reply) => {
                        while self.format.make_way_for(&order, &self.tables)
                            && let Some(ended) = self.tables.next_to_end().await
                        {
                            self.format.record(ended?)?;
                        }
                        let _ = reply.send(self.format.obey(order, &mut self.tables).await);
                    }
                    Message::Close(reason) => return Ok(reason),
                },
                () = self.wake_up.notified() => {}
                () = tokio::time::sleep(POLL_INTERVAL) => {}
            }
        }
        Ok(Stop::Interrupted)
    }
}
