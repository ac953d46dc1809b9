//! What can be told from the name of a file alone.

/// What editors, tools and other systems leave in a folder, besides hidden files.
const JUNK: [&str; 5] = ["__macosx", "__pycache__", "venv", "thumbs.db", "desktop.ini"];

/// Whether a file or a folder of this name is ignored.
pub fn is_junk(name: &str) -> bool {
    name.starts_with('.') || JUNK.contains(&&*name.to_lowercase())
}

/// The last part of `path`, as its stem and its extension in lower case.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, extension.to_lowercase())
}

pub fn is_zip(path: &str) -> bool {
    stem_and_extension(path).1 == "zip"
}
