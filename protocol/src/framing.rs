//! Cutting a stream of bytes into lines, whatever way it was split into packets.
//!
//! Lines come out as bytes and are decoded afterwards, so that one bad byte is a bad message
//! and never looks like the end of the stream.

use serde::Serialize;

/// The longest line that a player may send, without its line ending: 64 KiB.
pub const MAX_LINE: usize = 64 * 1024;

/// The longest line that our own players take from a referee. A turn can hold a long game's
/// history, and thousands of legal moves.
const MAX_REFEREE_LINE: usize = 16 << 20;

/// The least room that [`LineBuffer::space`] offers.
const READ_SIZE: usize = 2048;

/// More than [`MAX_LINE`] bytes came with no newline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a line is longer than the limit of {MAX_LINE} bytes; end every message with a newline")]
pub struct LineTooLong;

/// Bytes that have been read and not yet taken as lines. It does no I/O of its own.
#[derive(Debug, Default)]
pub struct LineBuffer {
    bytes: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    /// No newline lies between `start` and here.
    scanned: usize,
    /// Where the bytes that were read end.
    end: usize,
    is_from_referee: bool,
}

impl LineBuffer {
    /// A buffer for what a referee sends, whose lines may be longer than a player's.
    pub fn for_referee_lines() -> LineBuffer {
        LineBuffer { is_from_referee: true, ..LineBuffer::default() }
    }

    /// Room to read into. Say how much was used with [`LineBuffer::filled`].
    pub fn space(&mut self) -> &mut [u8] {
        self.bytes.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.scanned -= self.start;
        self.start = 0;
        if self.bytes.len() < self.end + READ_SIZE {
            self.bytes.resize(self.end + READ_SIZE, 0);
        }
        &mut self.bytes[self.end..]
    }

    /// Takes in the first `count` bytes of the last [`LineBuffer::space`].
    pub fn filled(&mut self, count: usize) {
        self.end = (self.end + count).min(self.bytes.len());
    }

    /// Takes in bytes that were read elsewhere.
    pub fn push(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(READ_SIZE) {
            self.space()[..chunk.len()].copy_from_slice(chunk);
            self.filled(chunk.len());
        }
    }

    /// The next line that is not blank, with no BOM and no white space at either end.
    ///
    /// `Ok(None)` asks for more bytes. After an error the stream cannot be read any further.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, LineTooLong> {
        let limit = if self.is_from_referee { MAX_REFEREE_LINE } else { MAX_LINE };
        loop {
            let newline = memchr::memchr(b'\n', &self.bytes[self.scanned..self.end]);
            self.scanned = newline.map_or(self.end, |offset| self.scanned + offset);
            let line = self.start..self.scanned;
            if line.len() - usize::from(self.bytes[line.clone()].ends_with(b"\r")) > limit {
                return Err(LineTooLong);
            }
            if newline.is_none() {
                return Ok(None);
            }
            self.scanned += 1;
            self.start = self.scanned;
            if !crate::text::trim_line(&self.bytes[line.clone()]).is_empty() {
                return Ok(Some(crate::text::trim_line(&self.bytes[line])));
            }
        }
    }

    /// The bytes that have not been taken as lines: after `Ok(None)`, an unfinished line.
    pub fn pending(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }
}

/// Appends `message` to `out` as one line.
pub fn encode(message: &impl Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, message).expect("messages have only string keys");
    out.push(b'\n');
}
