//! `referee starter`: handing out a player to build on.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;

use super::CommandResult;
use crate::common::starters::{self, STARTERS, Starter};
use crate::common::words::{list, suggestion};
use crate::settings::BadSetting;
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// python, java, javascript, prolog or rust
    #[arg(value_name = "LANGUAGE", value_parser = language)]
    starter: &'static Starter,
    /// Save it in this new file, rather than print it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn language(word: &str) -> Result<&'static Starter, BadSetting> {
    let languages = STARTERS.each_ref().map(|starter| starter.language);
    starters::find(word).ok_or_else(|| {
        BadSetting(format!("the starters are {}{}", list(&languages), suggestion(word, languages)))
    })
}

pub fn run(Args { starter, out }: Args) -> CommandResult {
    let Some(path) = out else {
        output::print(starter.source);
        return Ok(ExitCode::SUCCESS);
    };
    let shown = path.display().to_string();
    save(&path, starter.source).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{shown} already exists; choose another --out"),
        _ => anyhow!("cannot write {shown}: {error}; choose another --out"),
    })?;
    output::note(if starter.command.contains(starter.file) {
        let quoted = shlex::try_quote(&shown).unwrap_or_default();
        let command = starter.command.replace(starter.file, &quoted);
        format!("wrote {shown}; try it with: referee check \"cmd:{command}\"")
    } else {
        format!("wrote {shown}; its first lines say how to build it")
    });
    Ok(ExitCode::SUCCESS)
}

/// Writes a new file, and leaves no half of one behind.
fn save(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(std::fs::remove_file(path)))
}
