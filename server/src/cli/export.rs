//! `referee export`: a log's games in a form that other programs read.

use std::path::PathBuf;
use std::process::ExitCode;

use super::CommandResult;
use super::chosen_games::ChosenGames;
use crate::export::{moves, sgf};
use crate::terminal::output;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The Smart Game Format, for gomoku and othello
    Sgf,
    /// A row for each move, with its position and its game's result
    Csv,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The log to export
    log: PathBuf,
    /// What to print
    #[arg(long, ignore_case = true)]
    format: Format,
    /// Export only this game, counted from 1
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
}

pub fn run(args: Args) -> CommandResult {
    let games = ChosenGames::of(&args.log, args.game)?;
    let sgf = matches!(args.format, Format::Sgf).then(|| sgf::Writer::new(&games.header));
    let sgf = sgf.transpose()?;
    if sgf.is_none() {
        output::print(moves::HEADING);
    }
    games.each(|played| {
        output::print(&sgf.as_ref().map_or_else(|| moves::rows(&played), |sgf| sgf.game(&played)));
        Ok(())
    })?;
    games.note_if_none();
    Ok(ExitCode::SUCCESS)
}
