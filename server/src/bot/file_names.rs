//! What can be told from the name of a file alone.

use unicode_normalization::UnicodeNormalization;

use super::language::{Language, is_header};

/// What editors, tools and other systems leave in a folder, besides hidden files.
const JUNK: [&str; 5] = ["__macosx", "__pycache__", "venv", "thumbs.db", "desktop.ini"];

/// The extensions of archives, including those that cannot be opened here.
const ARCHIVES: [&str; 7] = ["zip", "tar", "tgz", "rar", "7z", "tbz2", "txz"];

/// The extensions that a compressed tar has after `.tar`.
const COMPRESSIONS: [&str; 4] = ["gz", "bz2", "xz", "zst"];

/// Whether a file or a folder of this name is ignored.
pub fn is_junk(name: &str) -> bool {
    name.starts_with('.') || JUNK.contains(&&*name.to_lowercase())
}

/// The last part of `path`, as its stem and its extension in lower case.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let name = file_name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, extension.to_lowercase())
}

/// The folder of the file at `path`, with a `/` after it, or nothing for the top.
pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..=slash])
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// Each folder that holds the file at `path`, as [`folder_of`] gives it, from the top down.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]))
}

/// `ann`, if `path` is an archive such as `ann.zip` or `ann.tar.gz`.
pub fn archive_stem(path: &str) -> Option<&str> {
    let (stem, extension) = stem_and_extension(path);
    if ARCHIVES.contains(&&*extension) {
        return Some(stem);
    }
    // A second copy may be numbered before its last extension, as in `ann.tar-1.gz`.
    let (stem, inner) = stem_and_extension(stem);
    let is_tar = inner.split(['-', ' ', '(']).next() == Some("tar");
    (is_tar && COMPRESSIONS.contains(&&*extension)).then_some(stem)
}

pub fn is_archive(path: &str) -> bool {
    archive_stem(path).is_some()
}

/// `name` as a keyboard types it. macOS stores `ë` as `e` and a separate accent.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Whether the file at `path` is source code in a language that needs no `bot.toml`.
pub fn is_source(path: &str) -> bool {
    Language::of(path).is_some()
}

pub fn is_source_or_header(path: &str) -> bool {
    is_source(path) || is_header(path)
}
