//! `referee export`: a log's games in a form that other programs read.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use super::CommandResult;
use super::replay::check_has;
use super::verify::report_torn;
use crate::export::{moves, sgf};
use crate::record::audit_file;
use crate::record::played::each_game;
use crate::settings::BadSetting;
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
    // All of it is verified first, so that a wrong log gives no half of a file.
    let audit = audit_file(&args.log, &mut ())?;
    report_torn(&audit);
    args.game.map_or(Ok(()), |game| check_has(&audit, game))?;
    let (first, last) = args.game.map_or((1, audit.tally.games()), |game| (game, game));
    let sgf = match args.format {
        Format::Sgf => Some(sgf::Writer::new(&audit.header).map_err(BadSetting::new)?),
        Format::Csv => None,
    };
    if sgf.is_none() {
        output::print(moves::HEADING);
    }
    each_game(&args.log, |played| {
        let number = played.record.game;
        if (first..=last).contains(&number) {
            output::print(
                &sgf.as_ref().map_or_else(|| moves::rows(&played), |to| to.game(&played)),
            );
        }
        match number >= last || output::is_closed() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    if last == 0 {
        output::note("the log holds no game");
    }
    Ok(ExitCode::SUCCESS)
}
