//! Reading a [`zip`] or a [`tar`] that anyone may have made, and [`extract`]ing a bot from it.

mod extract;
mod tar;
mod zip;

use std::io::{self, Cursor, Read, Seek};

pub use self::extract::{extract_bot, extract_bot_with_notes};
pub use self::tar::Tar;
pub use self::zip::Zip;
use super::file_names::{is_junk, stem_and_extension};
use super::files::Files;
use super::{BotError, MAX_MB};

/// The most that a bot's tar may hold. What is left out counts too, since a tar is read to its end.
const MAX_TAR_GB: u64 = 1;

/// Why what was handed in cannot be unpacked. Each message follows the bot's name and a colon.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum UnpackError {
    #[error("the archive climbs out of its folder with {0:?}; zip the folder itself")]
    Climbs(String),
    #[error("the zip cannot be read ({0}); zip it again, with no password")]
    BadZip(String),
    #[error("the tar cannot be read ({0}); make it again, or zip the folder")]
    BadTar(String),
    #[error("the tar holds more than the limit of {0} GB; leave out what it does not need")]
    HugeTar(u64),
    #[error(
        "it is packed with {0}, which the referee cannot open; unpack it by hand, and put the \
         folder or a zip in its place"
    )]
    Unsupported(&'static str),
    #[error(
        "it has two different versions of {file}, in {first} and in {second}; take out the one \
         that is not meant, and run the command again"
    )]
    TwoVersions { file: String, first: String, second: String },
}

/// An archive that is open for reading.
pub enum Archive<R> {
    Zip(Zip<R>),
    Tar(Tar<R>),
}

impl<R: Read + Seek> Archive<R> {
    /// Its first bytes say what it is, since people rename archives and browsers decompress them.
    /// Its `name` only decides what a damaged one is called.
    pub fn open(mut reader: R, name: &str) -> Result<Archive<R>, BotError> {
        let mut start = Vec::new();
        let peeked =
            reader.by_ref().take(512).read_to_end(&mut start).and_then(|_| reader.rewind());
        peeked.map_err(|error| BotError::Machine(format!("cannot read {name}: {error}")))?;
        let is_tar = start.get(257..262) == Some(b"ustar");
        let packer = match start[..] {
            _ if is_tar => return Ok(Archive::Tar(Tar::Plain(reader))),
            [0x1f, 0x8b, ..] => return Ok(Archive::Tar(Tar::Gzipped(reader))),
            [b'R', b'a', b'r', b'!', ..] => "RAR",
            [b'7', b'z', 0xbc, 0xaf, ..] => "7-Zip",
            [b'B', b'Z', b'h', ..] => "bzip2",
            [0xfd, b'7', b'z', b'X', b'Z', ..] => "xz",
            [0x28, 0xb5, 0x2f, 0xfd, ..] => "Zstandard",
            [b'P', b'K', ..] => return Zip::open(reader).map(Archive::Zip),
            _ => match &*stem_and_extension(name).1 {
                "tar" | "tgz" | "gz" => return Ok(Archive::Tar(Tar::Plain(reader))),
                "rar" => "RAR",
                "7z" => "7-Zip",
                _ => return Zip::open(reader).map(Archive::Zip),
            },
        };
        Err(UnpackError::Unsupported(packer).into())
    }
}

/// All the files in the archive called `name`, which consists of these `bytes`.
fn unpack(name: &str, bytes: &[u8]) -> Result<Files, BotError> {
    let mut files = Files::default();
    match Archive::open(Cursor::new(bytes), name)? {
        Archive::Zip(mut zip) => {
            for (index, name) in zip.names().iter().enumerate() {
                zip.add_to(&mut files, index, name)?;
            }
        }
        Archive::Tar(tar) => tar.for_each(MAX_TAR_GB, |name, size, contents| {
            add_member(&mut files, name, size, contents).map_err(tar::damaged)?
        })?,
    }
    Ok(files)
}

/// The folders and the file that a name in an archive stands for. Some tools on Windows write `\`.
pub fn parts(name: &str) -> Vec<&str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// Whether a name in an archive would escape from the folder that it is unpacked in, on any system.
pub fn climbs(name: &str) -> bool {
    let is_drive = |part: &&str| part.as_bytes().get(1) == Some(&b':');
    name.starts_with(['/', '\\']) || parts(name).iter().any(|part| *part == ".." || is_drive(part))
}

/// Whether a name in an archive is a folder's, or is junk or inside junk.
pub fn is_left_out(name: &str) -> bool {
    let parts = parts(name);
    let is_junk = !climbs(name) && parts.iter().any(|part| is_junk(part));
    parts.is_empty() || name.ends_with('/') || is_junk
}

/// Adds a member of an archive to `files` as `name`, unless it [`is_left_out`].
pub fn add_member(
    files: &mut Files,
    name: &str,
    size: u64,
    contents: impl Read,
) -> io::Result<Result<(), BotError>> {
    if is_left_out(name) {
        return Ok(Ok(()));
    }
    if climbs(name) {
        return Ok(Err(UnpackError::Climbs(name.into()).into()));
    }
    // This is only what the archive claims, so the bytes are counted too.
    if size > MAX_MB << 20 {
        return Ok(Err(BotError::TooLarge));
    }
    files.add(&parts(name).join("/"), contents)
}
