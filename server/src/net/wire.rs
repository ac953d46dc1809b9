//! Showing a connection to a match's views: its lines with keys redacted, its reads, and its end.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use protocol::{LineBuffer, LineTooLong};

use crate::common::keys;
use crate::record::event::{Event, Place};
use crate::record::traffic::{Closer, LinePart, Traffic};
use crate::record::views::Views;

/// The most reads that are kept apart until their lines are taken. Later ones count as one.
const MAX_READS: usize = 256;

/// Where the connections to one seat are shown.
#[derive(Clone)]
pub struct WireReporter {
    pub views: Arc<Views>,
    pub place: Place,
    pub key: Option<String>,
}

/// Shows one connection, from its opening until this is dropped.
pub(super) struct ShownConnection {
    reporter: WireReporter,
    /// The player's port. Pipes have none.
    port: Option<u16>,
    /// The reads whose bytes have not all been taken as lines.
    reads: VecDeque<Read>,
    /// The bytes that have been read since the last newline.
    unfinished: usize,
    /// The latest line from the player, and the reads that brought it.
    line: Vec<u8>,
    parts: Vec<LinePart>,
    is_closed: bool,
}

struct Read {
    at: Instant,
    bytes: usize,
    /// How many of them have not been taken.
    left: usize,
}

impl ShownConnection {
    pub fn open(reporter: WireReporter, port: Option<u16>) -> ShownConnection {
        let (reads, unfinished, line, parts, is_closed) = Default::default();
        let shown = ShownConnection { reporter, port, reads, unfinished, line, parts, is_closed };
        shown.tell(Traffic::Opened { port });
        shown
    }

    /// Shows one line, which has no newline.
    pub fn show_line(&self, to_player: bool, line: &[u8]) {
        let WireReporter { views, place, key } = &self.reporter;
        let tell = |text: &str| {
            let (place, bytes) = (*place, line.len() + 1);
            views.tell(&Event::Wire { place, to_player, line: text, bytes });
        };
        match std::str::from_utf8(line) {
            Ok(text) if !keys::may_be_in(text, key.as_deref()) => tell(text),
            _ => tell(&keys::redact(line, key.as_deref())),
        }
    }

    /// Shows one read. Only its size is shown: a part of a key could not be told from other text,
    /// and so could not be redacted.
    pub fn show_read(&mut self, read: &[u8]) {
        let (bytes, is_full) = (read.len(), self.reads.len() == MAX_READS);
        match self.reads.back_mut() {
            Some(last) if is_full => {
                (last.bytes, last.left) = (last.bytes + bytes, last.left + bytes)
            }
            _ => self.reads.push_back(Read { at: Instant::now(), bytes, left: bytes }),
        }
        let after_newline = read.iter().rev().position(|&byte| byte == b'\n');
        self.unfinished = after_newline.unwrap_or(self.unfinished + bytes);
        self.tell(Traffic::Read { bytes, unfinished: self.unfinished });
    }

    /// Takes the next line from `incoming`, and shows it.
    pub fn next_line(&mut self, incoming: &mut LineBuffer) -> Result<Option<&[u8]>, LineTooLong> {
        self.line.clear();
        self.line.extend_from_slice(incoming.next_line()?.unwrap_or_default());
        // Even with no line, blank ones may have been skipped.
        self.take_reads(incoming.pending().len());
        if self.line.is_empty() {
            return Ok(None);
        }
        if self.parts.len() > 1 || self.parts.iter().any(|part| part.bytes < part.read) {
            self.tell(Traffic::LineParts(&self.parts));
        }
        self.show_line(false, &self.line);
        Ok(Some(&self.line))
    }

    /// Moves to `parts` all that has been read, except the last `pending` bytes.
    fn take_reads(&mut self, pending: usize) {
        let left: usize = self.reads.iter().map(|read| read.left).sum();
        let mut to_take = left.saturating_sub(pending);
        self.parts.clear();
        let Some(first) = self.reads.front().map(|read| read.at) else { return };
        while let Some(read) = self.reads.front_mut().filter(|_| to_take > 0) {
            let bytes = read.left.min(to_take);
            let after_us = (read.at - first).as_micros() as u64;
            self.parts.push(LinePart { bytes, read: read.bytes, after_us });
            (read.left, to_take) = (read.left - bytes, to_take - bytes);
            if read.left == 0 {
                self.reads.pop_front();
            }
        }
    }

    /// Shows who ended the connection. Only the first call has any effect.
    pub fn show_closed(&mut self, by: Closer) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.tell(Traffic::Closed { port: self.port, by });
        }
    }

    fn tell(&self, what: Traffic<'_>) {
        self.reporter.views.tell(&Event::Traffic { place: self.reporter.place, what });
    }
}

impl Drop for ShownConnection {
    fn drop(&mut self) {
        self.show_closed(Closer::Referee);
    }
}
