//! Reading a log line by line, in constant memory. Whether the games are right is not its job.

use std::io::{self, BufRead, Read};

use games::Seat;
use games::core::GameRecord;
use protocol::text::{clean_name, excerpt, printable, trim_line};
use serde_json::Value;

use super::lines::FORMAT;
use super::link::{self, GameWithLinks, LinkChange};
use super::{Closing, Flaw, Header, LineHasher, VERSION, digest, sentences};
use crate::rules::LoadError;

/// The longest line of a log. A game on the largest board takes under a tenth of it.
pub(super) const MAX_LINE: u64 = 1 << 20;

/// The same for a hosted game. It holds the most moves, even if each changes all that is shown.
const MAX_HOSTED_LINE: u64 = 256 << 20;

/// Why a log cannot be read, or is wrong. Lines count from 1.
#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("not a match log: {0}")]
    NotALog(String),
    #[error(
        "log version {0} is newer than version {VERSION}, which this referee reads: upgrade it"
    )]
    TooNew(u64),
    /// A line is not what the format calls for.
    #[error("line {line} is damaged: {problem}")]
    Damaged { line: u64, problem: String },
    /// A game is not what the rules and the seed give.
    #[error("line {line}: {flaw}")]
    Wrong { line: u64, flaw: Flaw },
    /// The game that is due is not on this line.
    #[error("line {line}: game {game}: {problem}")]
    Misplaced { line: u64, game: u64, problem: String },
    /// A game is not the one that its own digest was made from.
    #[error("line {line}: game {game} was edited, or is another match's: its digest does not fit")]
    GameEdited { line: u64, game: u64 },
    /// The header is not the one that its own digest was made from.
    #[error("line {line}: the header was edited: its digest does not fit")]
    HeaderEdited { line: u64 },
    /// The closing line lacks the digest that its version calls for.
    #[error("line {line}: the closing line was edited: its digest was removed")]
    ClosingEdited { line: u64 },
    /// The rules that were given are not the log's.
    #[error(transparent)]
    Rules(#[from] LoadError),
    /// The header and the games are not those that the log was closed with.
    #[error(
        "it was edited: its header and games do not give the digest in its closing line; {}",
        if *.has_game_digests {
            "each game fits its own digest, so none can be named"
        } else {
            "in version 1 a game has no digest of its own, so none can be named"
        }
    )]
    Edited { has_game_digests: bool },
}

impl LogError {
    /// The game that is at fault, and the ply if the fault is in one turn.
    pub fn place(&self) -> Option<(u64, Option<usize>)> {
        match self {
            LogError::Wrong { flaw, .. } => Some((flaw.game, flaw.ply)),
            LogError::GameEdited { game, .. } => Some((*game, None)),
            _ => None,
        }
    }
}

/// A line after the header.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// A finished game.
    Game(GameRecord),
    /// The end of the match.
    Closing(Closing),
    /// A last line that was cut off while it was being written.
    Torn,
}

/// The lines of a log.
#[derive(Debug)]
pub struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    line: u64,
    longest_line: u64,
    offset: u64,
    links: Vec<LinkChange>,
    /// The hash of the header, and each game so far.
    pub(super) hasher: LineHasher,
    /// Whether the header lacks the digest that goes with it.
    pub(super) is_header_edited: bool,
}

impl<R: BufRead> Reader<R> {
    /// For `input` that starts at any line of a log. Lines and offsets count from there.
    pub(super) fn at_line(input: R, header: &Header) -> Reader<R> {
        let mut reader = Reader::new(input);
        reader.make_room_for(header);
        reader
    }

    fn new(input: R) -> Reader<R> {
        Reader {
            input,
            buffer: Vec::new(),
            line: 0,
            longest_line: MAX_LINE,
            offset: 0,
            links: Vec::new(),
            hasher: LineHasher::default(),
            is_header_edited: false,
        }
    }

    fn make_room_for(&mut self, header: &Header) {
        if header.setup.rules.hosted().is_some() {
            self.longest_line = MAX_HOSTED_LINE;
        }
    }

    /// Reads the header, and checks that it describes a match.
    pub fn open(input: R) -> Result<(Header, Reader<R>), LogError> {
        let mut reader = Reader::new(input);
        let not_a_log = |why: &str| Err(LogError::NotALog(why.into()));
        if !reader.advance()? {
            return not_a_log("it is empty, so no game was started; run the match again");
        }
        if reader.buffer.starts_with(b"\xff\xfe") || reader.buffer.starts_with(b"\xfe\xff") {
            return not_a_log("it is saved as UTF-16; save it as UTF-8");
        }
        let text = trim_line(&reader.buffer);
        let first: Value = serde_json::from_slice(text).unwrap_or_default();
        if first["format"] != FORMAT {
            let (line, text) = (reader.line, excerpt(&text[..text.len().min(60)]));
            return not_a_log(&format!("line {line} should be a whole {FORMAT} header: {text}"));
        }
        match first["version"].as_u64() {
            Some(1..=VERSION) => {}
            Some(newer) if newer > VERSION => return Err(LogError::TooNew(newer)),
            _ => return Err(reader.damaged("the header has no valid \"version\"")),
        }
        // A digest is checked in any version, since it may be the version that was edited.
        let has_digest = first.get("digest").is_some();
        let mut header: Header =
            serde_json::from_value(first).map_err(|error| reader.damaged(error))?;
        header.setup.validate().map_err(|error| reader.damaged(error))?;
        let seats = header.players.iter().map(|player| player.seat);
        if !seats.eq(Seat::all(header.setup.rules.seats)) {
            return Err(reader.damaged("\"players\" must name every seat once, in order"));
        }
        reader.is_header_edited =
            (has_digest || header.has_own_digest()) && !digest::is_sealed(text, &header, "");
        for player in &mut header.players {
            player.name = clean_name(&player.name).unwrap_or_default();
        }
        reader.hasher.add(&reader.buffer);
        reader.make_room_for(&header);
        Ok((header, reader))
    }

    /// The next entry; `None` at the end of the file.
    pub fn next_entry(&mut self) -> Result<Option<Entry>, LogError> {
        if !self.advance()? {
            return Ok(None);
        }
        let text = trim_line(&self.buffer);
        let error = match serde_json::from_slice(text) {
            Ok(mut record) => {
                sentences::fill_in_turns(&mut record);
                self.links = link::read_changes(text).map_err(|error| self.damaged(error))?;
                self.hasher.add(text);
                return Ok(Some(Entry::Game(record)));
            }
            Err(error) => error,
        };
        match serde_json::from_slice::<Value>(text) {
            Ok(value) if value["closed"] == true => {
                let mut closing: Closing =
                    serde_json::from_value(value).map_err(|error| self.damaged(error))?;
                closing.stopped = closing.stopped.as_deref().map(printable);
                sentences::fill_in_closing(&mut closing);
                if self.advance()? {
                    return Err(self.damaged("it comes after the closing line"));
                }
                Ok(Some(Entry::Closing(closing)))
            }
            Ok(_) => Err(self.damaged(error)),
            // A torn line stops short, or at least has no newline.
            Err(error) if !error.is_eof() && self.buffer.ends_with(b"\n") => {
                Err(self.damaged(error))
            }
            Err(error) => {
                let (damage, line) = (self.damaged(error), self.line);
                if self.advance()? {
                    return Err(damage);
                }
                self.line = line;
                Ok(Some(Entry::Torn))
            }
        }
    }

    /// Whether the latest game, which is `record`, has the digest that goes with it.
    pub(super) fn is_sealed(&self, record: &GameRecord, key: &str) -> bool {
        let game = GameWithLinks { record, links: &self.links };
        digest::is_sealed(trim_line(&self.buffer), &game, key)
    }

    /// The `links` of the latest game.
    pub fn links(&self) -> &[LinkChange] {
        &self.links
    }

    /// The number of the latest line, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many bytes have been read: where the next line starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Reads up to the next line that is not blank; false at the end of the file.
    fn advance(&mut self) -> Result<bool, LogError> {
        loop {
            self.buffer.clear();
            let mut limited = self.input.by_ref().take(self.longest_line + 1);
            let read = limited.read_until(b'\n', &mut self.buffer).map_err(LogError::Io)? as u64;
            if read == 0 {
                return Ok(false);
            }
            self.line += 1;
            self.offset += read;
            if read > self.longest_line {
                let limit = self.longest_line >> 20;
                return Err(self.damaged(format!("it is longer than the limit of {limit} MiB")));
            }
            if !trim_line(&self.buffer).is_empty() {
                return Ok(true);
            }
        }
    }

    fn damaged(&self, problem: impl ToString) -> LogError {
        // serde counts lines within the one line that it was given.
        let problem = problem.to_string().replace(" at line 1 column ", " at column ");
        LogError::Damaged { line: self.line, problem: excerpt(problem.as_bytes()) }
    }
}
