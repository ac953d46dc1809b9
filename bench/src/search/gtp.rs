//! Othello against GRhino's engine, through the `gtp:` bridge.

use std::env;

use anyhow::{Context, Result, ensure};

use crate::program::{self, BookFile};
use crate::report::{Row, Target};

/// The engine's top level thinks for over three minutes a game, so one pair is played, side by side.
/// `GTP_GAMES` asks for more.
const GAMES: u64 = 2;
const TOP_LEVEL: u8 = 5;

/// The engine searches to a fixed depth whatever its clock says, so the limit only guards against a
/// hang, and our player has a time of its own.
const MOVE_TIME: &str = "--move-time=600";
const OURS: &str = "alphabeta:time=0.2";

pub fn against_rhino() -> Result<Vec<Row>> {
    let rhino = env::var("GTP_RHINO")
        .context("set GTP_RHINO to the path of gtp-rhino, from Debian's package grhino")?;
    let games = env::var("GTP_GAMES").map_or(Some(GAMES), |text| text.parse().ok());
    let games = games.filter(|&games| games > 0 && games % 2 == 0);
    let games = games.context("set GTP_GAMES to an even number of games, such as 20")?;
    let (book, engine) =
        (BookFile::for_games("othello", games)?, format!("gtp:'{rhino}' --level={TOP_LEVEL}"));
    let flags = format!("othello --games={games} {MOVE_TIME} --concurrency=2 --player={OURS}");
    let summary = program::summary(flags.split(' ').chain(["--player", &engine, &book.flag]))?;
    ensure!(program::forfeits(&summary)? == 0.0, "a game was forfeited: {summary}");
    let measure = format!("Othello, `{OURS}` against gtp-rhino's level {TOP_LEVEL}, from a book");
    let points = Row::of_points(measure, program::share_of_points(&summary)?, games, 0.0);
    Ok(vec![Row { target: Target::None, ..points }])
}
