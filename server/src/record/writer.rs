//! Writing a log so that it stays readable even if the referee dies.
//!
//! Each line is one `write`, with no buffer of ours in between, and a line that does not fit on the
//! disk is removed again. The file is [`exclusive`], so two referees cannot write it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use player_agent::Shortage;
use serde::Serialize;

use super::reader::MAX_LINE;
use super::{Audit, Closing, Digest, Header, LineHasher, audit, digest, exclusive};
use crate::record::event::View;

/// Where logs go unless `--log` says otherwise.
pub const DEFAULT_FOLDER: &str = "logs";

/// Why a log cannot be written.
#[derive(Debug, Clone, thiserror::Error)]
pub enum WriteError {
    #[error(
        "the log {} already exists and is never overwritten; choose another --log, or go on \
         with `referee resume`", .0.display()
    )]
    Exists(PathBuf),
    #[error("{} is in use by another referee; let it finish, or stop it", .0.display())]
    InUse(PathBuf),
    #[error("cannot write the log {}: make its folder first", .0.display())]
    NoFolder(PathBuf),
    #[error("cannot write the log {path}: {1}; {fix}", path = .0.display(),
        fix = Shortage::of(.1).map_or("choose another --log, or --no-log", Shortage::fix))]
    NotCreated(PathBuf, Arc<io::Error>),
    #[error("cannot write the log {path}: {1}; free some disk space", path = .0.display())]
    NotAppended(PathBuf, Arc<io::Error>),
}

/// Where the log goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LogTarget {
    Nowhere,
    /// This file, which must not exist.
    File(PathBuf),
    /// A new file in `folder`, with `label` in its name.
    Folder {
        folder: PathBuf,
        label: String,
    },
}

impl LogTarget {
    /// Has a log that is yet to be named made in `other`.
    pub fn move_to(&mut self, other: &Path) {
        if let LogTarget::Folder { folder, .. } = self {
            *folder = other.into();
        }
    }

    /// The folder that the log is in.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            LogTarget::Nowhere => None,
            LogTarget::File(path) => Some(folder_of(path)),
            LogTarget::Folder { folder, .. } => Some(folder),
        }
    }

    fn create(&self) -> Result<Option<LogWriter>, WriteError> {
        match self {
            LogTarget::Nowhere => Ok(None),
            LogTarget::File(path) => LogWriter::create(path).map(Some),
            LogTarget::Folder { folder, label } => LogWriter::create_in(folder, label).map(Some),
        }
    }
}

/// The folder that the file at `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The log of a match that has not begun. A new one has no file yet, so a referee that is killed
/// while it waits for its players leaves none.
#[derive(Debug)]
pub enum PendingLog {
    New(LogTarget),
    /// From [`LogWriter::reopen`].
    Reopened(Box<LogWriter>),
}

impl PendingLog {
    /// A new log, if `target` asks for one. It is created and removed once, so that a mistake shows
    /// before any player starts.
    pub fn new(target: &LogTarget) -> anyhow::Result<Option<PendingLog>> {
        if let LogTarget::Folder { folder, .. } = target {
            fs::create_dir_all(folder).map_err(|error| {
                let fix = "give --log PATH somewhere writable, or --no-log";
                anyhow!("cannot make the log folder {}: {error}; {fix}", folder.display())
            })?;
        }
        Ok(target.create()?.map(|_| PendingLog::New(target.clone())))
    }

    /// The file of a reopened log. A new one has none yet.
    pub fn path(&self) -> Option<&Path> {
        match self {
            PendingLog::New(_) => None,
            PendingLog::Reopened(log) => Some(log.path()),
        }
    }

    /// Writes the header of a new log, or cuts off what follows the games of a reopened one.
    pub fn begin(self, header: &Header) -> Result<Option<LogWriter>, WriteError> {
        match self {
            PendingLog::New(target) => {
                let Some(mut log) = target.create()? else { return Ok(None) };
                log.append_header(header)?;
                Ok(Some(log))
            }
            PendingLog::Reopened(mut log) => {
                log.cut().and_then(|()| log.end_last_line()).map_err(|e| log.failure(e))?;
                Ok(Some(*log))
            }
        }
    }
}

/// A log that this process alone may write.
#[derive(Debug)]
pub struct LogWriter {
    file: File,
    path: PathBuf,
    /// The bytes that hold whole lines; 0 until the header is written.
    length: u64,
    /// See [`Header::game_digest_key`].
    game_digest_key: Option<String>,
    hasher: LineHasher,
    buffer: Vec<u8>,
}

impl LogWriter {
    /// Makes a file at `path`, or takes over an empty one. It is removed if it gets no header.
    fn create(path: &Path) -> Result<LogWriter, WriteError> {
        let is_empty = |found: fs::Metadata| found.is_file() && found.len() == 0;
        let is_new = !fs::metadata(path).is_ok_and(is_empty);
        let file = exclusive::open(path, is_new).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => WriteError::Exists(path.into()),
            ErrorKind::NotFound => WriteError::NoFolder(path.into()),
            _ => WriteError::NotCreated(path.into(), Arc::new(error)),
        })?;
        let file = file.ok_or_else(|| WriteError::InUse(path.into()))?;
        // Another referee may have written it between our check and our lock.
        if !file.metadata().is_ok_and(is_empty) {
            return Err(WriteError::Exists(path.into()));
        }
        let (hasher, buffer) = Default::default();
        Ok(LogWriter { file, path: path.into(), length: 0, game_digest_key: None, hasher, buffer })
    }

    fn create_in(folder: &Path, label: &str) -> Result<LogWriter, WriteError> {
        let stem = format!("{}-{label}", jiff::Zoned::now().strftime("%Y%m%d-%H%M%S"));
        let (mut path, mut copy) = (folder.join(format!("{stem}.jsonl")), 1_u64);
        loop {
            match LogWriter::create(&path) {
                Err(WriteError::Exists(_) | WriteError::InUse(_)) => copy += 1,
                created => return created,
            }
            path = folder.join(format!("{stem}-{copy}.jsonl"));
        }
    }

    /// Opens and checks a log, to add to it. Nothing changes before [`PendingLog::begin`].
    pub fn reopen(path: &Path, view: &mut dyn View) -> anyhow::Result<(PendingLog, Audit)> {
        let name = path.display();
        let file = exclusive::open(path, false);
        let file = file.with_context(|| format!("cannot open {name} to add to it"))?;
        let file = file.ok_or_else(|| WriteError::InUse(path.into()))?;
        let audit = audit(BufReader::new(&file), view).map_err(|e| anyhow!("{name}: {e}"))?;
        let (length, hasher) = (audit.length, audit.hasher.clone());
        let (path, game_digest_key) = (path.into(), audit.header.game_digest_key());
        let log = LogWriter { file, path, length, game_digest_key, hasher, buffer: Vec::new() };
        Ok((PendingLog::Reopened(Box::new(log)), audit))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a game. After an error the file is as it was.
    pub fn append_game(&mut self, game: &impl Serialize) -> Result<(), WriteError> {
        self.buffer.clear();
        protocol::encode(game, &mut self.buffer);
        if let Some(key) = &self.game_digest_key {
            digest::seal(&mut self.buffer, key);
        }
        self.write_buffer()
    }

    fn append_header(&mut self, header: &Header) -> Result<(), WriteError> {
        self.game_digest_key = header.game_digest_key();
        self.buffer.clear();
        protocol::encode(header, &mut self.buffer);
        digest::seal(&mut self.buffer, "");
        self.write_buffer()
    }

    fn write_buffer(&mut self) -> Result<(), WriteError> {
        if let Err(error) = self.file.write_all(&self.buffer) {
            // If this fails too, the line stays torn, which readers skip.
            let _ = self.cut();
            return Err(self.failure(error));
        }
        self.length += self.buffer.len() as u64;
        self.hasher.add(&self.buffer);
        Ok(())
    }

    /// Adds the closing line, with the digest of all that came before it.
    pub fn close(mut self, closing: Closing) -> Result<Digest, WriteError> {
        let digest = self.hasher.digest();
        self.buffer.clear();
        protocol::encode(&Closing { digest: Some(digest.clone()), ..closing }, &mut self.buffer);
        self.write_buffer()?;
        Ok(digest)
    }

    fn cut(&mut self) -> io::Result<()> {
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length))?;
        Ok(())
    }

    /// A file can end just before a line's newline.
    fn end_last_line(&mut self) -> io::Result<()> {
        let mut last = [0];
        self.file.seek(SeekFrom::Current(-1))?;
        self.file.read_exact(&mut last)?;
        if last != *b"\n" {
            self.file.write_all(b"\n")?;
            self.length += 1;
        }
        Ok(())
    }

    fn failure(&self, error: io::Error) -> WriteError {
        WriteError::NotAppended(self.path.clone(), Arc::new(error))
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        if self.length == 0 {
            let _ = fs::remove_file(&self.path);
        }
        exclusive::release(&self.file);
    }
}

/// False if there is no such log, or if the referee was killed before its header was whole.
pub fn has_begun(log: &Path) -> bool {
    match File::open(log).and_then(|file| has_header(&file)) {
        Ok(has_header) => has_header,
        Err(error) => error.kind() != ErrorKind::NotFound,
    }
}

/// Removes a log that has not [begun](has_begun), unless a referee is about to write it.
pub fn remove_if_not_begun(log: &Path) -> io::Result<()> {
    if !log.exists() || has_begun(log) {
        return Ok(());
    }
    match exclusive::open(log, false)? {
        Some(file) if !has_header(&file)? => fs::remove_file(log),
        _ => Ok(()),
    }
}

fn has_header(file: &File) -> io::Result<bool> {
    let mut header = Vec::new();
    BufReader::new(file.take(MAX_LINE)).read_until(b'\n', &mut header)?;
    Ok(header.ends_with(b"\n"))
}
