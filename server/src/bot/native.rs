//! Native code that a submission brings with it. Nobody can read it, and it may be our own
//! `alphabeta`, so a submission is built and played without it.

use super::file_names::stem_and_extension;
use super::files::Files;
use super::language::Language;

/// The magic numbers of programs, libraries and object files on Linux and macOS.
const MAGIC_NUMBERS: [&[u8]; 3] = [b"\x7fELF", b"!<arch>\n", b"\xcf\xfa\xed\xfe"];

/// Takes the native code out of `files`, and returns its names.
pub fn take_out(files: &mut Files) -> Vec<String> {
    let is_native = |name: &&str| {
        let bytes = files.get(name).unwrap_or_default();
        MAGIC_NUMBERS.iter().any(|magic| bytes.starts_with(magic))
            || (bytes.starts_with(b"MZ") && bytes.contains(&0))
    };
    let names: Vec<String> = files.names().filter(is_native).map(String::from).collect();
    names.iter().for_each(|name| drop(files.remove(name)));
    names
}

/// Whether the code in `files`, which the command `run` starts, names the native file at `path`.
/// It might play on without it, badly and with no error.
pub fn is_used(path: &str, files: &Files, run: &[String]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let module = name.split('.').next().unwrap_or(name);
    let is_library =
        matches!(&*stem_and_extension(path).1, "so" | "node" | "pyd" | "dll" | "dylib");
    let mut mentions = vec![format!("/{name}"), format!("\"{name}\""), format!("'{name}'")];
    mentions
        .extend(module.strip_prefix("lib").filter(|_| is_library).map(|to| format!("\"{to}\"")));
    let names_it = |source: &str| {
        let (language, text) = (Language::of(source), files.text(source));
        // A comment often says how to run what was once compiled.
        let is_code = |line: &&str| !line.trim_start().starts_with(['#', '/', '*', '%']);
        let mut lines = text.lines().filter(is_code);
        (language.is_some() || text.starts_with("#!") || source.ends_with(".sh"))
            && (lines.any(|line| mentions.iter().any(|mention| line.contains(mention)))
                || (is_library
                    && language.is_some_and(|l| l.imported_names(&text).contains(&module))))
    };
    run.iter().flat_map(|arg| arg.split([' ', '/'])).any(|part| part == name)
        || files.names().any(names_it)
}

/// Whether what a failed build printed names any of the native files at `paths`, or a library.
pub fn is_named_in(paths: &[String], output: &str) -> bool {
    let words: Vec<&str> =
        output.split(|c: char| c.is_whitespace() || "/:'`\"".contains(c)).collect();
    let is_named = |path: &String| words.contains(&path.rsplit('/').next().unwrap_or(path));
    paths.iter().any(is_named) || (!paths.is_empty() && output.contains("cannot find -l"))
}
