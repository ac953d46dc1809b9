//! A zip, whose members can be read in any order.

use std::io::{Read, Seek};

use zip::ZipArchive;

use super::{UnpackError, add_member, is_left_out};
use crate::bot::BotError;
use crate::bot::file_names::composed;
use crate::bot::files::Files;

#[derive(Debug)]
pub struct Zip<R>(ZipArchive<R>);

fn damaged(error: impl ToString) -> BotError {
    UnpackError::BadZip(error.to_string()).into()
}

impl<R: Read + Seek> Zip<R> {
    pub fn open(reader: R) -> Result<Zip<R>, BotError> {
        ZipArchive::new(reader).map(Zip).map_err(damaged)
    }

    /// The name of each member, in the order of their indexes. A folder's ends with `/`.
    pub fn names(&mut self) -> Vec<String> {
        (0..self.0.len()).map(|index| composed(&self.name(index)).replace('\\', "/")).collect()
    }

    /// A zip must flag a name that is UTF-8, or else it is in the code page of DOS. But macOS and
    /// `zip` write UTF-8 with no flag.
    fn name(&mut self, index: usize) -> String {
        let as_flagged = self.0.name_for_index(index).unwrap_or_default().to_owned();
        if as_flagged.is_ascii() {
            return as_flagged;
        }
        let bytes = self.0.by_index_raw(index).map(|member| member.name_raw().to_vec());
        bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or(as_flagged)
    }

    /// Adds the member at `index` to `files` as `name`, unless it is a folder, a link or junk.
    pub fn add_to(&mut self, files: &mut Files, index: usize, name: &str) -> Result<(), BotError> {
        if is_left_out(name) {
            return Ok(());
        }
        let member = self.0.by_index(index).map_err(damaged)?;
        if member.is_symlink() {
            return Ok(());
        }
        add_member(files, name, member.size(), member).map_err(damaged)?
    }
}
