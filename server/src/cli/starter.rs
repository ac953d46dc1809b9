//! `referee starter`: handing out a player to build on.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use games::core::{GAMES, GameType};

use super::CommandResult;
use crate::common::starters::{self, STARTERS, Starter};
use crate::common::words::{list, suggestion};
use crate::settings::{BadSetting, find_game_or_preset};
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// python, java, javascript, prolog, c++ or rust
    #[arg(value_name = "LANGUAGE", value_parser = language)]
    starter: &'static Starter,
    /// For python: add the rules of this game or preset, as three functions to search with
    #[arg(long, value_name = "GAME", value_parser = game)]
    game: Option<&'static GameType>,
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

fn game(word: &str) -> Result<&'static GameType, BadSetting> {
    Ok(find_game_or_preset(word)?.0)
}

fn source(starter: &Starter, game: Option<&GameType>) -> Result<String, BadSetting> {
    let Some(game) = game else { return Ok(starter.source.into()) };
    if starter.language != "python" {
        return Err(BadSetting::new("only the python starter has rules: leave out --game"));
    }
    starters::python_with_rules(game.name).ok_or_else(|| {
        BadSetting(format!("no starter has the rules of {}: leave out --game", game.title))
    })
}

pub fn run(Args { starter, game, out }: Args) -> CommandResult {
    let source = source(starter, game)?;
    let Some(path) = out else {
        output::print(&source);
        return Ok(ExitCode::SUCCESS);
    };
    let shown = path.display().to_string();
    save(&path, &source).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{shown} already exists; choose another --out"),
        _ => anyhow!("cannot write {shown}: {error}; choose another --out"),
    })?;
    // A file's extension tells its language.
    let is_known_by_name = starter.command.contains(starter.file)
        && path.extension() == Path::new(starter.file).extension();
    output::note(if starter.command.ends_with(starter.file) || is_known_by_name {
        let quoted = shlex::try_quote(&shown).unwrap_or_default();
        let player = match is_known_by_name {
            true => quoted.into(),
            false => format!("\"cmd:{}\"", starter.command.replace(starter.file, &quoted)),
        };
        let switch = game.filter(|game| game.name != GAMES[0].name).map(|game| game.name);
        let switch = switch.map(|name| format!(" --{name}")).unwrap_or_default();
        format!("wrote {shown}; try it with: referee check {player}{switch}")
    } else {
        format!("wrote {shown}; its first lines say how to build it")
    });
    Ok(ExitCode::SUCCESS)
}

/// Writes a new file, and removes it if that fails.
fn save(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(std::fs::remove_file(path)))
}
