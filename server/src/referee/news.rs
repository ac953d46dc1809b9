//! How other tasks and threads reach a table.

use games::search::Blocker;
use games::{Action, Seat};
use tokio::sync::mpsc;

use crate::net::Arrival;

/// News for a table from another task or thread.
pub enum News {
    /// A client connected to this seat's port.
    Arrival(Seat, Arrival),
    /// The search for a block is done: the blocker, and the moves that it kept.
    Searched(Blocker, Vec<Action>),
    /// Something that the table may be waiting for has changed.
    Changed,
}

/// The way to reach a table.
#[derive(Clone)]
pub struct Notifier(pub(super) mpsc::UnboundedSender<News>);

impl Notifier {
    /// Wakes the table, so that it checks again what it is waiting for.
    pub fn notify(&self) {
        self.send(News::Changed);
    }

    /// A table that has ended needs no news.
    pub(super) fn send(&self, news: News) {
        let _ = self.0.send(news);
    }
}

impl PartialEq for Notifier {
    fn eq(&self, other: &Notifier) -> bool {
        self.0.same_channel(&other.0)
    }
}
