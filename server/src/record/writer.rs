//! Writing a log so that it can be read whenever the referee dies.
//!
//! Each line is one `write`, with no buffer of ours in between, and a line that does not fit on
//! the disk is taken back. The file is locked, so two referees cannot write it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use serde::Serialize;

use super::{Audit, Header, audit};
use crate::record::event::View;

/// Where logs go unless `--log` says otherwise.
pub const DEFAULT_FOLDER: &str = "logs";

/// A line could not be added to a log.
#[derive(Debug, Clone, thiserror::Error)]
#[error("cannot write the log {}: {error}; free some disk space", path.display())]
pub struct WriteError {
    path: PathBuf,
    error: Arc<io::Error>,
}

/// A log that this process alone may write.
#[derive(Debug)]
pub struct LogWriter {
    file: File,
    path: PathBuf,
    /// The bytes that hold whole lines; 0 until the header is written.
    length: u64,
    buffer: Vec<u8>,
}

impl LogWriter {
    /// Makes a new file at `path`. It is removed again if no match starts.
    pub fn create(path: &Path) -> anyhow::Result<LogWriter> {
        let file = File::create_new(path).map_err(|error| cannot_create(path, &error))?;
        LogWriter::over(file, path)
    }

    /// Makes a new file in `folder`, named after the time and `label`.
    pub fn create_in(folder: &Path, label: &str) -> anyhow::Result<LogWriter> {
        fs::create_dir_all(folder).map_err(|error| {
            let fix = "give --log PATH somewhere writable, or --no-log";
            anyhow!("cannot make the log folder {}: {error}; {fix}", folder.display())
        })?;
        let stem = format!("{}-{label}", jiff::Zoned::now().strftime("%Y%m%d-%H%M%S"));
        let mut path = folder.join(format!("{stem}.jsonl"));
        for copy in 2.. {
            match File::create_new(&path) {
                Ok(file) => return LogWriter::over(file, &path),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(cannot_create(&path, &error));
                }
                Err(_) => path = folder.join(format!("{stem}-{copy}.jsonl")),
            }
        }
        bail!("{} has no free name for a log", folder.display())
    }

    /// Opens and checks a log, to add to it. Nothing changes before [`LogWriter::begin`].
    pub fn reopen(path: &Path, view: &mut dyn View) -> anyhow::Result<(LogWriter, Audit)> {
        let name = path.display();
        let file = OpenOptions::new().read(true).write(true).open(path);
        let file = file.with_context(|| format!("cannot open {name} to add to it"))?;
        lock(&file, path)?;
        let audit = audit(BufReader::new(&file), view).map_err(|e| anyhow!("{name}: {e}"))?;
        Ok((LogWriter { file, path: path.into(), length: audit.length, buffer: Vec::new() }, audit))
    }

    fn over(file: File, path: &Path) -> anyhow::Result<LogWriter> {
        lock(&file, path)?;
        Ok(LogWriter { file, path: path.into(), length: 0, buffer: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the header of a new log, or cuts off what follows the games of a reopened one.
    pub fn begin(&mut self, header: &Header) -> Result<(), WriteError> {
        if self.length == 0 {
            return self.append(header);
        }
        self.cut().and_then(|()| self.end_last_line()).map_err(|error| self.failure(error))
    }

    /// Adds one line. After an error the file is as it was.
    pub fn append(&mut self, line: &impl Serialize) -> Result<(), WriteError> {
        self.buffer.clear();
        protocol::encode(line, &mut self.buffer);
        if let Err(error) = self.file.write_all(&self.buffer) {
            // If this fails too, the line stays torn, which readers skip.
            let _ = self.cut();
            return Err(self.failure(error));
        }
        self.length += self.buffer.len() as u64;
        Ok(())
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
        WriteError { path: self.path.clone(), error: Arc::new(error) }
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        if self.length == 0 {
            let _ = fs::remove_file(&self.path);
        }
        // A player that another thread is launching shares the lock until it has started.
        let _ = self.file.unlock();
    }
}

/// Some network file systems have no locks; a log there is written without one.
fn lock(file: &File, path: &Path) -> anyhow::Result<()> {
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("{} is in use by another referee; let it finish, or stop it", path.display());
    }
    Ok(())
}

fn cannot_create(path: &Path, error: &io::Error) -> anyhow::Error {
    let name = path.display();
    match error.kind() {
        ErrorKind::AlreadyExists => anyhow!(
            "the log {name} already exists and is never overwritten; \
             choose another --log, or go on with `referee resume`"
        ),
        ErrorKind::NotFound => anyhow!("cannot write the log {name}: make its folder first"),
        _ => anyhow!("cannot write the log {name}: {error}; choose another --log, or --no-log"),
    }
}
