//! The bytes in transit in one direction of a link. It does no I/O and reads no clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::record::link::Link;

/// The most bytes in transit. Past that the sender waits, as it does for a real network.
const MAX_BYTES: usize = 16 * 1024;

/// The most writes in transit, since each takes more memory than its bytes.
const MAX_WRITES: usize = 256;

/// With a rate, bytes cross a packet at a time. This is what one holds on Ethernet.
const PACKET: usize = 1460;

/// The least time between split pieces. With none, the reader would get them in one read anyway.
const PIECE_GAP: Duration = Duration::from_millis(1);

/// Timers fire late. Up to this much is made up for, so that a rate holds on average.
const CATCH_UP: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Queue {
    writes: VecDeque<Write>,
    /// When the latest piece had crossed. The next cannot start sooner.
    free_at: Option<Instant>,
}

struct Write {
    /// What is left of it. It is empty only if it marks the end of the stream.
    bytes: Vec<u8>,
    at: Instant,
    /// A random number from -1 to 1, which the link's jitter is multiplied by.
    jitter_factor: f64,
}

/// What crosses next.
pub struct Piece<'a> {
    /// Empty at the end of the stream.
    pub bytes: &'a [u8],
    pub due: Instant,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    /// How many bytes are in transit.
    pub fn bytes(&self) -> usize {
        self.writes.iter().map(|write| write.bytes.len()).sum()
    }

    /// How many more bytes it accepts.
    pub fn room(&self) -> usize {
        if self.writes.len() < MAX_WRITES { MAX_BYTES.saturating_sub(self.bytes()) } else { 0 }
    }

    /// Queues one write. Empty `bytes` mark the end of the stream. `jitter_factor` is from -1 to 1.
    pub fn push(&mut self, bytes: &[u8], now: Instant, jitter_factor: f64) {
        self.writes.push_back(Write { bytes: bytes.to_vec(), at: now, jitter_factor });
    }

    /// The next piece. Its time is worked out from the `link` as it is now, so a change applies to
    /// bytes that are already in transit. They keep their order, whatever their jitter.
    pub fn next(&self, link: &Link) -> Option<Piece<'_>> {
        let write = self.writes.front()?;
        let mut length = write.bytes.len();
        let mut crossing = Duration::ZERO;
        if link.split > 0 {
            (length, crossing) = (length.min(link.split as usize), PIECE_GAP);
        }
        if link.rate > 0 {
            length = length.min(PACKET);
            crossing = crossing.max(Duration::from_secs_f64(length as f64 / link.rate as f64));
        }
        let delay =
            Duration::from_secs_f64((link.delay + link.jitter * write.jitter_factor).max(0.0));
        let start = (write.at + delay).max(self.free_at.unwrap_or(write.at));
        Some(Piece { bytes: &write.bytes[..length], due: start + crossing })
    }

    /// Drops the first `count` bytes of the piece that was `due`, which crossed `now`.
    pub fn pop(&mut self, count: usize, due: Instant, now: Instant) {
        self.free_at = Some(due + now.saturating_duration_since(due).saturating_sub(CATCH_UP));
        let Some(write) = self.writes.front_mut() else { return };
        write.bytes.drain(..count);
        if write.bytes.is_empty() {
            self.writes.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each piece of `writes`, which are all made at once, and the millisecond at which it crosses.
    fn crossings(link: Link, writes: &[(&str, f64)]) -> Vec<(String, u128)> {
        let (mut queue, start, mut pieces) = (Queue::default(), Instant::now(), Vec::new());
        for (text, jitter_factor) in writes {
            queue.push(text.as_bytes(), start, *jitter_factor);
        }
        while let Some(Piece { bytes, due }) = queue.next(&link) {
            let millis = ((due - start).as_micros() + 500) / 1000;
            pieces.push((String::from_utf8_lossy(bytes).into_owned(), millis));
            queue.pop(bytes.len(), due, due);
        }
        pieces
    }

    #[test]
    fn delay_split_and_rate_add_up() {
        let link = Link { delay: 0.05, split: 3, rate: 100, ..Link::default() };
        let due = [("abc", 80), ("def", 110), ("g", 120), ("", 121)];
        let due = due.map(|(text, millis)| (text.to_owned(), millis));
        assert_eq!(crossings(link, &[("abcdefg", 0.0), ("", 0.0)]), due);
    }

    #[test]
    fn jitter_does_not_reorder_writes() {
        let link = Link { delay: 0.01, jitter: 0.04, ..Link::default() };
        let due = [("a", 0), ("b", 50), ("c", 50)].map(|(text, millis)| (text.to_owned(), millis));
        assert_eq!(crossings(link, &[("a", -1.0), ("b", 1.0), ("c", -0.5)]), due);
    }

    #[test]
    fn it_fills_up_with_bytes_or_with_writes() {
        for (size, fits) in [(1024, 16), (1, MAX_WRITES)] {
            let (mut queue, mut writes) = (Queue::default(), 0);
            while queue.room() > 0 {
                queue.push(&vec![0; size], Instant::now(), 0.0);
                writes += 1;
            }
            assert_eq!(writes, fits);
        }
    }
}
