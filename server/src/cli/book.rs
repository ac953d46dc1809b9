//! `referee book`: balanced openings, which leave neither side ahead.

use std::process::ExitCode;

use anyhow::bail;
use games::Seed;
use games::core::{Book, GameType, Preset, Setup};
use games::search::book::BookMaker;
use indicatif::{ProgressBar, ProgressStyle};

use super::CommandResult;
use crate::common::words::{count, thousands};
use crate::competition::plan::openings::balanced_openings;
use crate::settings::{BadSetting, ParameterFlags, find_game_or_preset, seed, whole};
use crate::terminal::output;

/// After this many random tries with no new opening, we assume that there are no more.
const MAX_FAILED_TRIES: u64 = 10_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A game or a preset, such as gomoku, connect4 or othello
    #[arg(value_name = "GAME", value_parser = find_game_or_preset)]
    game: (&'static GameType, &'static Preset),
    /// How many openings to print. Each is for a pair of games
    #[arg(long, value_name = "N", default_value = "100")]
    #[arg(value_parser = whole::<1, { Book::MAX_OPENINGS as u64 }>)]
    count: u64,
    /// The moves in each opening [default: what suits the game]
    #[arg(long, value_name = "N", value_parser = whole::<1, 399>)]
    plies: Option<u64>,
    /// The most positions to search for each move while checking an opening
    #[arg(long, value_name = "COUNT", default_value = "10000")]
    #[arg(value_parser = whole::<1, { u64::MAX }>)]
    nodes: u64,
    /// Another seed gives another book
    #[arg(long, value_name = "TEXT", default_value = "book", value_parser = seed)]
    seed: String,
    #[command(flatten)]
    parameters: ParameterFlags,
}

pub fn run(args: Args) -> CommandResult {
    let maker = args.maker()?;
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} openings")?;
    let bar = ProgressBar::new(args.count).with_style(style);
    let mut found = 0;
    let openings = balanced_openings(&maker, MAX_FAILED_TRIES).take(args.count as usize);
    for opening in openings.take_while(|_| !output::is_closed()) {
        bar.suspend(|| output::print(&(opening + "\n")));
        found += 1;
        bar.set_position(found);
    }
    bar.finish_and_clear();
    if found < args.count && !output::is_closed() {
        bail!(
            "found {} of {}, not {}: try another --plies, or a larger board",
            count(found, "balanced opening"),
            count(maker.length() as u64, "move"),
            thousands(args.count)
        );
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn maker(&self) -> Result<BookMaker, BadSetting> {
        let (game, preset) = self.game;
        if let Some(flag) = &game.layout {
            let why = format!("its {} are random for each pair of games", flag.name);
            return Err(BadSetting(format!("{} needs no book: {why}", game.title)));
        }
        if preset.seats != 2 {
            let (name, seats) = (preset.name, preset.seats);
            let fix = "use --openings in the match";
            return Err(BadSetting(format!(
                "{name} has {seats} players, and a book is for 2: {fix}"
            )));
        }
        let rules = self.parameters.rules(game, preset.parameters)?;
        let setup = Setup::new(rules, 1, Seed::new(&self.seed));
        setup.validate()?;
        Ok(BookMaker::new(&setup, self.plies.map(|moves| moves as usize), self.nodes)?)
    }
}
