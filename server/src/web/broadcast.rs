//! The latest of something, for any number of WebSockets.
//!
//! Each message is whole and replaces the one before, so there is no queue: a slow viewer skips
//! messages, a late one starts from the latest, and all of them share one copy.

use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

/// The most WebSockets in this process.
const MAX_VIEWERS: usize = 1000;

/// How long a viewer may take to accept one message before it is dropped.
const SEND_TIME: Duration = Duration::from_secs(10);

/// A quiet socket is pinged this often, so that one whose laptop has gone is noticed.
const PING_EVERY: Duration = Duration::from_secs(30);

/// Viewers have nothing to say, so they get little room to say it in.
const MAX_INCOMING: usize = 1024;

static VIEWERS: Semaphore = Semaphore::const_new(MAX_VIEWERS);

#[derive(Clone, Default)]
struct Latest {
    /// Empty before the first message.
    text: Utf8Bytes,
    is_last: bool,
}

/// One stream of messages.
#[derive(Default)]
pub struct Broadcast(watch::Sender<Latest>);

impl Broadcast {
    /// Replaces the message, unless it is the same.
    pub fn publish(&self, text: String) {
        self.0.send_if_modified(|latest| {
            let is_news = latest.text != text.as_str();
            latest.text = text.into();
            is_news
        });
    }

    /// Closes every socket once it has the latest message, and waits a moment for that.
    pub async fn close(&self) {
        self.0.send_modify(|latest| latest.is_last = true);
        let _ = timeout(Duration::from_millis(250), self.0.closed()).await;
    }

    pub fn viewers(&self) -> usize {
        self.0.receiver_count()
    }

    /// Answers a request for a WebSocket.
    pub fn attach(&self, request: WebSocketUpgrade) -> Response {
        let Ok(permit) = VIEWERS.try_acquire() else {
            let problem = format!("{MAX_VIEWERS} viewers are connected; try again later");
            return (StatusCode::SERVICE_UNAVAILABLE, problem).into_response();
        };
        let messages = self.0.subscribe();
        let request = request.read_buffer_size(MAX_INCOMING).write_buffer_size(0);
        let request = request.max_message_size(MAX_INCOMING).max_frame_size(MAX_INCOMING);
        request.on_upgrade(async move |socket| {
            feed(socket, messages).await;
            drop(permit);
        })
    }
}

/// Gives `None` if the viewer left or stopped reading.
async fn feed(mut socket: WebSocket, mut messages: watch::Receiver<Latest>) -> Option<()> {
    messages.mark_changed();
    loop {
        tokio::select! {
            changed = messages.changed() => changed.ok()?,
            // Reading is what answers a ping or a close. Sending waits until that answer is
            // out, so that answers cannot pile up for a viewer that does not read.
            heard = socket.recv() => match heard?.ok()? {
                Message::Pong(_) | Message::Close(_) => continue,
                Message::Ping(_) => {
                    send(&mut socket, Message::Pong(Default::default())).await?;
                    continue;
                }
                _ => return None,
            },
            () = tokio::time::sleep(PING_EVERY) => {
                send(&mut socket, Message::Ping(Default::default())).await?;
                continue;
            }
        }
        let Latest { text, is_last } = messages.borrow_and_update().clone();
        if !text.is_empty() {
            send(&mut socket, Message::Text(text)).await?;
        }
        if is_last {
            return send(&mut socket, Message::Close(None)).await;
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(SEND_TIME, socket.send(message)).await.ok()?.ok()
}
