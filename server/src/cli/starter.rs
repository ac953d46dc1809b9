//! `referee starter`: handing out a player to build on.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;

use super::CommandResult;
use crate::common::starters::{self, STARTERS, Starter};
use crate::common::words::{list, shell_word, suggestion};
use crate::rules::{self, Param, starter};
use crate::settings::{BadSetting, find_game_or_preset};
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// python, java, javascript, prolog, c++ or rust
    #[arg(value_name = "LANGUAGE", value_parser = language)]
    starter: &'static Starter,
    /// For python: a bot that is one function, for this game, preset, rules file or openspiel:NAME
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    /// For a game in Python: one of its parameters, such as size=7
    #[arg(long, value_name = "NAME=VALUE", requires = "game")]
    param: Vec<Param>,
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

/// The function bot for `game`, to be saved as `file`, and the arguments that name that game to
/// `referee run`.
fn function_bot(game: &str, params: &[Param], file: &str) -> Result<(String, String), BadSetting> {
    if rules::is_named_by(game) {
        let loaded = rules::load(game, &Param::by_name(params))?;
        let params =
            params.iter().map(|param| format!(" --param {}", shell_word(&param.to_string())));
        let arguments = shell_word(game) + &params.collect::<String>();
        return Ok((starter::for_hosted_game(&loaded.game, &arguments, file), arguments));
    }
    let (game, preset) = find_game_or_preset(game).map_err(|bad| {
        BadSetting(format!("a game of your own is FILE.py or openspiel:NAME; {bad}"))
    })?;
    if !params.is_empty() {
        return Err(BadSetting::new(
            "--param is for a rules file or an OpenSpiel game: leave it out",
        ));
    }
    let source = starter::for_our_game(game, preset.name, file).ok_or_else(|| {
        BadSetting(format!("{} has no rules in Python: leave out --game", game.title))
    })?;
    Ok((source, preset.name.into()))
}

pub fn run(Args { starter, game, param, out }: Args) -> CommandResult {
    let file = out.as_ref().map_or("bot.py".into(), |path| shell_word(&path.to_string_lossy()));
    let (source, arguments) = match &game {
        None => (starter.source.into(), None),
        Some(_) if starter.language != "python" => {
            let fix = "leave out --game, for a program that plays every game";
            return Err(
                BadSetting(format!("only a bot in python can be one function: {fix}")).into()
            );
        }
        Some(_) if out.as_ref().is_some_and(|path| path.extension() != Some("py".as_ref())) => {
            return Err(BadSetting::new("a function bot is a .py file: end --out in .py").into());
        }
        Some(game) => {
            let (source, arguments) = function_bot(game, &param, &file)?;
            (source, Some(arguments))
        }
    };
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
    output::note(if let Some(game) = arguments {
        format!("wrote {shown}; try it with: referee run {game} --player {file} --player random")
    } else if is_known_by_name {
        format!("wrote {shown}; try it with: referee check {file}")
    } else if starter.command.ends_with(starter.file) {
        let command = starter.command.replace(starter.file, &file);
        format!("wrote {shown}; try it with: referee check \"cmd:{command}\"")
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
