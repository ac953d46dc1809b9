//! A tar, whose members can only be read from the first to the last.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use protocol::text::excerpt;
use tar::EntryType;

use super::UnpackError;
use crate::bot::BotError;
use crate::bot::file_names::composed;

/// The most bytes of one member's headers. They hold its name, and are read into memory whole.
const MAX_HEADERS: u64 = 1 << 20;

/// The longest name of a member, in bytes. No common system can write a longer path.
const MAX_PATH: usize = 4096;

pub enum Tar<R> {
    Plain(R),
    Gzipped(R),
}

pub fn damaged(error: impl ToString) -> BotError {
    // The library's message may quote the damaged bytes.
    UnpackError::BadTar(excerpt(error.to_string().as_bytes())).into()
}

/// A reader that fails when it has no `room` left.
struct Limited<'a, R> {
    reader: R,
    room: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let left = self.room.get().checked_sub(count as u64);
        self.room.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(count)
    }
}

impl<R: Read> Tar<R> {
    /// Calls `visit` with the name, the size and the contents of each file and folder. A folder's
    /// name ends with `/`. Links and devices are left out.
    pub fn for_each(
        self,
        max_gb: u64,
        mut visit: impl FnMut(&str, u64, &mut dyn Read) -> Result<(), BotError>,
    ) -> Result<(), BotError> {
        let reader: Box<dyn Read> = match self {
            Tar::Plain(reader) => Box::new(reader),
            Tar::Gzipped(reader) => Box::new(MultiGzDecoder::new(reader)),
        };
        let room = Cell::new(MAX_HEADERS);
        let mut archive = tar::Archive::new(Limited { reader, room: &room });
        let mut total: u64 = 0;
        for member in archive.entries().map_err(damaged)? {
            let mut member = member.map_err(damaged)?;
            let (headers, size) = (MAX_HEADERS - room.get(), member.size());
            total = total.saturating_add(headers).saturating_add(size);
            if total > max_gb << 30 {
                return Err(UnpackError::HugeTar(max_gb).into());
            }
            room.set(size);
            let name = composed(&String::from_utf8_lossy(&member.path_bytes()));
            if name.len() > MAX_PATH {
                return Err(damaged("a name is too long"));
            }
            match member.header().entry_type() {
                EntryType::Directory => visit(&format!("{name}/"), size, &mut member)?,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    visit(&name, size, &mut member)?;
                }
                _ => {}
            }
            io::copy(&mut member, &mut io::sink()).map_err(damaged)?;
            room.set(MAX_HEADERS);
        }
        // A gzip's checksum is at its very end, after the padding of the tar.
        let mut rest = archive.into_inner().reader.take(MAX_HEADERS);
        match io::copy(&mut rest, &mut io::sink()) {
            Err(error) => Err(damaged(error)),
            Ok(_) => Ok(()),
        }
    }
}
