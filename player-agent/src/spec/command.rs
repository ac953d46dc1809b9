//! The command of an outside player: split as a shell would split it, but never run by one.

use std::fmt;
use std::path::Path;

use super::SpecError;

/// Programs whose name says less about a player than the file that they are given.
const RUNTIMES: [&str; 14] = [
    "bash", "bun", "deno", "dotnet", "java", "node", "perl", "py", "pypy", "python", "ruby", "sh",
    "swipl", "wine",
];

/// A program and its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandLine {
    /// Never empty.
    words: Vec<String>,
}

impl CommandLine {
    pub(super) fn new(kind: &str, words: Vec<String>) -> Result<CommandLine, SpecError> {
        if words.first().is_none_or(String::is_empty) {
            return Err(SpecError(format!(
                "{kind}: has no command: put one after the colon, as in \"{kind}:./my-bot\""
            )));
        }
        if words.iter().any(|word| word.contains('\0')) {
            return Err(SpecError(format!("the command of {kind}: holds a NUL: take it out")));
        }
        Ok(CommandLine { words })
    }

    /// The program, then its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The program's file name, or its script's when the program is a language's runtime.
    pub(super) fn label(&self) -> String {
        let stem = |word: &String| Some(Path::new(word).file_stem()?.to_str()?.to_owned());
        let program = stem(&self.words[0]).unwrap_or_default();
        if !RUNTIMES.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit())) {
            return program;
        }
        // What follows `-c` is a program's text, not its name.
        let named = self.words[1..]
            .iter()
            .take_while(|word| *word != "-c")
            .filter(|word| !word.starts_with(['-', '{']) && word.contains(char::is_alphabetic));
        let script = named.clone().find(|word| Path::new(word).extension().is_some());
        script.or(named.clone().next()).and_then(stem).unwrap_or(program)
    }
}

/// Splits `line` into words. Windows paths need `literal_backslashes`.
pub(super) fn split(line: &str, literal_backslashes: bool) -> Result<Vec<String>, SpecError> {
    // No command can hold a NUL, so it can stand in for a backslash while the line is split.
    let words = if literal_backslashes {
        let restore = |words: Vec<String>| words.iter().map(|w| w.replace('\0', "\\")).collect();
        shlex::split(&line.replace('\\', "\0")).map(restore)
    } else {
        shlex::split(line)
    };
    words.ok_or_else(|| {
        SpecError(format!("the command {line:?} ends inside a quote or an escape: close it"))
    })
}

impl fmt::Display for CommandLine {
    /// Quotes with no backslash, unlike `shlex`, so that the text reads back on every system.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@%{}".contains(c);
        for (index, word) in self.words.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { " " })?;
            if !word.is_empty() && word.chars().all(is_plain) {
                f.write_str(word)?;
            } else {
                write!(f, "'{}'", word.replace('\'', r#"'"'"'"#))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn backslashes_are_literal_on_windows() {
        let words = super::split(r#"C:\bots\a.exe "C:\my bots\" 'x\y'"#, true).unwrap();
        assert_eq!(words, [r"C:\bots\a.exe", r"C:\my bots\", r"x\y"]);
    }
}
