//! The command of an outside player: split as a shell would split it, but never run by one.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::Options;
use super::start::Start;
use super::{EntryKind, PythonPaths, SpecError};

/// Programs whose name says less about a player than the file that they are given.
const RUNTIMES: [&str; 14] = [
    "bash", "bun", "deno", "dotnet", "java", "node", "perl", "py", "pypy", "python", "ruby", "sh",
    "swipl", "wine",
];

/// A program and its arguments, with the options that say how to run it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandLine {
    /// The program, then its arguments. It is never empty.
    pub(super) argv: Vec<String>,
    /// The folder that it runs in, if not ours.
    pub(super) dir: Option<String>,
    /// For a Gomocup or GTP engine: the part of its time that is kept back from it.
    pub(super) margin: Option<Duration>,
    /// For a bot or a snapshot: what it was made from.
    pub(super) origin: Option<Origin>,
    /// Present if the program is our `python/`.
    pub(super) python: Option<PythonPaths>,
}

/// What a program was built or copied from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Origin {
    /// The player as `--player` took it.
    pub given: String,
    /// What that player is called, unless it has a name.
    pub label: String,
    /// For a `bot:`, a hash of the files that it was built from.
    pub digest: Option<String>,
    /// For a snapshot, the folder that it would have run in.
    pub folder: Option<PathBuf>,
    /// Whether it is a student's, and not the user's own.
    pub is_handed_in: bool,
    /// The native code that it was handed in with, and plays without.
    pub binaries: Vec<String>,
    /// What the file that starts it is.
    pub entry_kind: EntryKind,
    /// Where in its folder it starts.
    pub start: Start,
    /// Tells apart the ways of running the same files. It is `None` for the plainest way.
    pub variant: Option<String>,
}

impl CommandLine {
    pub(super) fn new(
        kind: &str,
        argv: Vec<String>,
        options: Options,
    ) -> Result<CommandLine, SpecError> {
        if argv.first().is_none_or(String::is_empty) {
            return Err(SpecError(format!(
                "{kind}: has no command: put one after the colon, as in \"{kind}:./my-bot\""
            )));
        }
        if argv.iter().any(|arg| arg.contains('\0')) {
            return Err(SpecError(format!("the command of {kind}: holds a NUL: take it out")));
        }
        Ok(CommandLine {
            argv,
            dir: options.dir,
            margin: options.margin,
            origin: None,
            python: None,
        })
    }

    /// A command that runs in `folder`. `argv` must not be empty.
    pub(crate) fn in_folder(argv: &[String], folder: &str) -> CommandLine {
        let (argv, dir) = (argv.into(), Some(folder.into()));
        CommandLine { argv, dir, margin: None, origin: None, python: None }
    }

    /// The program, then its arguments.
    pub fn argv(&self) -> &[String] {
        &self.argv
    }

    pub(crate) fn dir(&self) -> Option<&Path> {
        self.dir.as_deref().map(Path::new)
    }

    /// The original folder, if it runs in a snapshot.
    pub(crate) fn snapshot_of(&self) -> Option<&Path> {
        self.origin.as_ref()?.folder.as_deref()
    }

    /// Where it starts, if its files are in `folder`.
    pub(crate) fn working_folder_in(&self, folder: &Path) -> PathBuf {
        let inner = self.origin.as_ref().and_then(|origin| origin.start.working_folder.as_ref());
        inner.map_or_else(|| folder.into(), |inner| folder.join(inner))
    }

    /// See [`Start::python_path`].
    pub(crate) fn python_path(&self) -> &[String] {
        self.origin.as_ref().map_or(&[], |origin| &origin.start.python_path)
    }

    /// Where it finds our code and the rules, if the program is our `python/`.
    pub(crate) fn python(&self) -> Option<&PythonPaths> {
        self.python.as_ref()
    }

    pub(crate) fn margin(&self) -> Option<Duration> {
        self.margin
    }

    /// Whether the program is a language's runtime, such as `python3`.
    pub fn starts_a_runtime(&self) -> bool {
        let program = stem(&self.argv[0]).unwrap_or_default();
        RUNTIMES.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit()))
    }

    /// The program's file name, or its script's when the program is a language's runtime.
    pub(crate) fn label(&self) -> String {
        if let Some(origin) = &self.origin {
            return origin.label.clone();
        }
        let program = stem(&self.argv[0]).unwrap_or_default();
        if !self.starts_a_runtime() {
            return program;
        }
        // What follows `-c` is a program's text, not its name.
        let named = self.argv[1..]
            .iter()
            .take_while(|arg| *arg != "-c")
            .filter(|arg| !arg.starts_with(['-', '{']) && arg.contains(char::is_alphabetic));
        let script = named.clone().find(|arg| Path::new(arg).extension().is_some());
        script.or(named.clone().next()).and_then(|arg| stem(arg)).unwrap_or(program)
    }
}

fn stem(arg: &str) -> Option<String> {
    Some(Path::new(arg).file_stem()?.to_str()?.to_owned())
}

/// Splits `line` into a program and its arguments, as a shell would.
pub fn split_command(line: &str) -> Result<Vec<String>, SpecError> {
    split(line, cfg!(windows))
}

/// Windows paths need `literal_backslashes`.
fn split(line: &str, literal_backslashes: bool) -> Result<Vec<String>, SpecError> {
    // No command can hold a NUL, so it can stand in for a backslash while the line is split.
    let argv = if literal_backslashes {
        let restore = |argv: Vec<String>| argv.iter().map(|w| w.replace('\0', "\\")).collect();
        shlex::split(&line.replace('\\', "\0")).map(restore)
    } else {
        shlex::split(line)
    };
    argv.ok_or_else(|| {
        SpecError(format!("the command {line:?} ends inside a quote or an escape: close it"))
    })
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dir = self.dir.as_ref().map(|dir| format!("dir={}", quoted(dir)));
        let margin = self.margin.map(|margin| format!("margin={}", margin.as_secs_f64()));
        let argv = self.argv.iter().map(|arg| quoted(arg));
        f.write_str(&dir.into_iter().chain(margin).chain(argv).collect::<Vec<_>>().join(" "))
    }
}

/// Quotes with no backslash, unlike `shlex`, so that the text reads back on every system.
fn quoted(arg: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@%{}".contains(c);
    if !arg.is_empty() && arg.chars().all(is_plain) {
        arg.into()
    } else {
        format!("'{}'", arg.replace('\'', r#"'"'"'"#))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn backslashes_are_literal_on_windows() {
        let argv = super::split(r#"C:\bots\a.exe "C:\my bots\" 'x\y'"#, true).unwrap();
        assert_eq!(argv, [r"C:\bots\a.exe", r"C:\my bots\", r"x\y"]);
    }
}
