//! The latest state of something, as JSON, for any number of viewers.
//!
//! Each message is whole and replaces the one before, so there is no queue: a slow viewer skips
//! messages, a late one starts from the latest, and all of them share one copy.
//!
//! Whoever has the state calls [`Publisher::offer`] as often as it likes. A message is built only
//! if somebody is waiting for it, and no more often than the [`Throttle`] allows.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::extract::ws::WebSocketUpgrade;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;

use super::error::HttpError;
use super::websocket::{self, LatestMessage};
use crate::common::lock;

/// How long viewers have to receive the last message, before the program may end.
const CLOSING_TIME: Duration = Duration::from_millis(250);

/// The least time from one message to the next.
#[derive(Debug, Clone, Copy)]
pub struct Throttle {
    pub period: Duration,
    /// What each viewer adds to the period, so that a crowd costs little more than a few.
    pub per_viewer: Duration,
    /// The wait is also at least this many times as long as the last message took to build.
    pub build_times: u32,
}

/// One stream of messages.
pub struct Publisher {
    latest: watch::Sender<LatestMessage>,
    throttle: Throttle,
    next_due: Mutex<Instant>,
}

impl Publisher {
    pub fn new(throttle: Throttle) -> Publisher {
        Publisher { latest: Default::default(), throttle, next_due: Mutex::new(Instant::now()) }
    }

    /// Publishes what `build` gives, if a message is due and somebody is waiting for it.
    pub fn offer(&self, build: impl FnOnce() -> String) {
        let began = Instant::now();
        if began < *lock(&self.next_due) {
            return;
        }
        if self.viewers() == 0 {
            // The message is cleared, so that the next viewer does not start from an old state.
            return self.publish(String::new());
        }
        self.publish(build());
        let wait = self.period().max(began.elapsed() * self.throttle.build_times);
        *lock(&self.next_due) = began + wait;
    }

    /// Offers a message in every period, for a state that can be read at any time.
    pub async fn keep_offering(&self, build: impl Fn() -> String) -> Infallible {
        loop {
            tokio::time::sleep(self.period()).await;
            self.offer(&build);
        }
    }

    /// Replaces the message at once. Viewers hear of it only if it differs.
    pub fn publish(&self, text: String) {
        self.latest.send_if_modified(|latest| {
            let is_new = latest.text != text.as_str();
            latest.text = text.into();
            is_new
        });
    }

    /// Sends the last message at once, which pages keep showing after the referee has gone. The
    /// returned future waits for them to receive it.
    pub fn close(&self, text: String) -> impl Future<Output = ()> {
        self.latest.send_replace(LatestMessage { text: text.into(), is_last: true });
        let taken = tokio::time::timeout(CLOSING_TIME, self.latest.closed());
        async { _ = taken.await }
    }

    /// Answers a request for a WebSocket that gets each message.
    pub fn follow(&self, request: WebSocketUpgrade) -> Result<Response, HttpError> {
        websocket::accept(request, self.latest.subscribe())
    }

    /// Answers a request for one message: a recent one, or else the next.
    pub async fn fetch(&self) -> Response {
        let mut messages = self.latest.subscribe();
        let latest = messages.wait_for(|latest| !latest.text.is_empty()).await;
        json_response(latest.expect("`self` holds the sender").text.to_string())
    }

    pub fn viewers(&self) -> usize {
        self.latest.receiver_count()
    }

    fn period(&self) -> Duration {
        self.throttle.period + self.throttle.per_viewer * self.viewers() as u32
    }
}

/// A response whose body is already JSON.
pub fn json_response(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn publisher(period: Duration) -> Publisher {
        Publisher::new(Throttle { period, per_viewer: Duration::ZERO, build_times: 0 })
    }

    #[test]
    fn a_message_is_built_only_for_a_viewer_and_only_when_due() {
        let publisher = publisher(Duration::from_secs(3600));
        publisher.offer(|| panic!("nobody is watching"));
        let viewer = publisher.latest.subscribe();
        publisher.offer(|| "first".into());
        publisher.offer(|| panic!("it is too soon"));
        assert_eq!(viewer.borrow().text, "first");
    }

    #[tokio::test]
    async fn a_request_waits_for_a_new_message_rather_than_take_an_old_one() {
        let publisher = publisher(Duration::ZERO);
        publisher.publish("old".into());
        publisher.offer(|| panic!("nobody is watching"));
        let (answer, ()) =
            tokio::join!(biased; publisher.fetch(), async { publisher.offer(|| "new".into()) });
        assert_eq!(axum::body::to_bytes(answer.into_body(), 100).await.unwrap(), "new");
    }
}
