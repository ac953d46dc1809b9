//! Sending a publisher's messages to one viewer.

use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use super::error::HttpError;

#[derive(Clone, Default)]
pub struct LatestMessage {
    /// Empty while there is none that is recent.
    pub text: Utf8Bytes,
    pub is_last: bool,
}

/// The most WebSockets in this process.
const MAX_VIEWERS: usize = 1000;

/// How long a viewer may take to accept one message before it is dropped.
const SEND_TIME: Duration = Duration::from_secs(10);

/// A quiet socket is pinged this often, so that one whose laptop has gone is noticed.
const PING_EVERY: Duration = Duration::from_secs(30);

/// Viewers have nothing to say, so they get little room to say it in.
const MAX_INCOMING: usize = 1024;

static VIEWERS: Semaphore = Semaphore::const_new(MAX_VIEWERS);

/// Answers a request for a WebSocket, which then gets `messages` until the last.
pub fn accept(
    request: WebSocketUpgrade,
    messages: watch::Receiver<LatestMessage>,
) -> Result<Response, HttpError> {
    let permit = VIEWERS.try_acquire().or(Err(HttpError::TooManyViewers { limit: MAX_VIEWERS }))?;
    let request = request.read_buffer_size(MAX_INCOMING).write_buffer_size(0);
    let request = request.max_message_size(MAX_INCOMING).max_frame_size(MAX_INCOMING);
    Ok(request.on_upgrade(async move |socket| {
        send_all(socket, messages).await;
        drop(permit);
    }))
}

/// Gives `None` if the viewer left or stopped reading.
async fn send_all(
    mut socket: WebSocket,
    mut messages: watch::Receiver<LatestMessage>,
) -> Option<()> {
    messages.mark_changed();
    loop {
        tokio::select! {
            changed = messages.changed() => changed.ok()?,
            // Reading is what answers a ping or a close. Sending waits until that answer is
            // out, so that answers cannot pile up for a viewer that does not read.
            heard = socket.recv() => match heard?.ok()? {
                Message::Pong(_) | Message::Close(_) => continue,
                // This pong takes the place of the one that tungstenite has queued. A client
                // knows which ping it answers by the payload.
                Message::Ping(payload) => {
                    send(&mut socket, Message::Pong(payload)).await?;
                    continue;
                }
                _ => return None,
            },
            () = tokio::time::sleep(PING_EVERY) => {
                send(&mut socket, Message::Ping(Default::default())).await?;
                continue;
            }
        }
        let LatestMessage { text, is_last } = messages.borrow_and_update().clone();
        if !text.is_empty() {
            send(&mut socket, Message::Text(text)).await?;
        }
        if is_last {
            return close(socket).await;
        }
    }
}

/// Waits for the viewer's own close. Firefox throws away the messages that it has not shown yet if
/// the connection ends before that.
async fn close(mut socket: WebSocket) -> Option<()> {
    send(&mut socket, Message::Close(None)).await?;
    timeout(SEND_TIME, async { while let Some(Ok(_)) = socket.recv().await {} }).await.ok()
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(SEND_TIME, socket.send(message)).await.ok()?.ok()
}
