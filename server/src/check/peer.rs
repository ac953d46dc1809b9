//! The connection to the player, with control over how messages fall into packets.

use std::time::Duration;

use protocol::{LineBuffer, LineTooLong};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// The pause that keeps two writes from reaching the player in one read.
pub const GAP: Duration = Duration::from_millis(25);

/// How long a whole message may wait for its newline before that counts as forgotten.
const NEWLINE_WAIT: Duration = Duration::from_secs(2);

/// Why no line came.
pub enum Silence {
    TimedOut,
    Closed,
    Endless(LineTooLong),
}

pub struct Peer {
    stream: TcpStream,
    incoming: LineBuffer,
}

impl Peer {
    pub fn new(stream: TcpStream) -> Peer {
        let _ = stream.set_nodelay(true);
        Peer { stream, incoming: LineBuffer::default() }
    }

    /// Sends `bytes` in one write. A player that has gone is noticed by the next read.
    pub async fn send(&mut self, bytes: &[u8]) {
        let _ = timeout(NEWLINE_WAIT, self.stream.write_all(bytes)).await;
    }

    /// Sends one line in three packets, the last of which is its newline alone.
    pub async fn send_in_pieces(&mut self, line: &[u8]) {
        let (text, newline) = line.split_at(line.len() - 1);
        let (front, back) = text.split_at(text.len() / 2);
        for piece in [front, back] {
            self.send(piece).await;
            sleep(GAP).await;
        }
        self.send(newline).await;
    }

    /// Tells the player that nothing more will come.
    pub async fn hang_up(&mut self) {
        let _ = self.stream.shutdown().await;
    }

    /// Waits for some bytes; `false` if the connection has ended.
    pub async fn read(&mut self) -> bool {
        let count = self.stream.read(self.incoming.space()).await.unwrap_or(0);
        self.incoming.filled(count);
        count > 0
    }

    /// The player's next line, if it comes within `limit`.
    pub async fn line(&mut self, limit: Duration) -> Result<Vec<u8>, Silence> {
        let deadline = Instant::now() + limit;
        loop {
            if let Some(line) = self.incoming.next_line().map_err(Silence::Endless)? {
                return Ok(line.to_vec());
            }
            let patience = if self.unfinished().ends_with(b"}") { NEWLINE_WAIT } else { limit };
            match timeout_at(deadline.min(Instant::now() + patience), self.read()).await {
                Ok(true) if Instant::now() < deadline + NEWLINE_WAIT => {}
                Ok(false) => return Err(Silence::Closed),
                _ => return Err(Silence::TimedOut),
            }
        }
    }

    /// What the player has sent since its last newline.
    pub fn unfinished(&self) -> &[u8] {
        self.incoming.pending().trim_ascii()
    }
}
