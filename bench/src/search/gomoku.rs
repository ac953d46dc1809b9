//! Gomoku, 15×15 with five in a line, at equal time.
//!
//! Each pair of games starts from an opening of `referee book`. Random moves often leave one side
//! far behind, and a row would then measure those.

use std::env;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use games::core::{Book, Rules, Setup};
use games::search::Options;
use games::{BlockPolicy, Seed};
use minimax::{IterativeOptions, IterativeSearch, Strategy};

use super::arena::{self, Player};
use super::baseline::{Baseline, Tables};
use crate::program::{self, BookFile};
use crate::report::{Row, Target};

const SIZE: u8 = 15;
const LINE: u8 = 5;

const GAMES: u64 = 100;
const RAPFI_GAMES: u64 = 200;
const MOVE_TIME: Duration = Duration::from_millis(100);
const GAME_TIME: &str = "--time=3+0.03";

pub fn against_minimax() -> Result<Vec<Row>> {
    let rules = arena::rules(SIZE, LINE, 2, BlockPolicy::Off);
    let mut setup = Setup::new(rules, GAMES, Seed::new("bench"));
    setup.book = Some(Book::read(&setup, &BookFile::for_games("gomoku", GAMES)?.text)?);
    let mut players = [ours(&setup.rules)?, minimax()];
    let [wins, draws, _] = arena::shares(&setup, &mut players);
    let measure = "Gomoku against `minimax`, from a book".into();
    Ok(vec![Row::of_points(measure, wins + draws / 2.0, GAMES, 0.9)])
}

pub fn against_rapfi() -> Result<Vec<Row>> {
    let rapfi = env::var("RAPFI").context("set RAPFI to the path of a built pbrain-rapfi")?;
    let (book, engine) =
        (BookFile::for_games("gomoku", RAPFI_GAMES)?, format!("gomocup:'{rapfi}'"));
    let flags =
        format!("gomoku --games={RAPFI_GAMES} {GAME_TIME} --concurrency=2 --player=alphabeta");
    let summary = program::summary(flags.split(' ').chain(["--player", &engine, &book.flag]))?;
    let measure = format!("Gomoku against Rapfi, from a book, `{GAME_TIME}`");
    let points = Row::of_points(measure, program::share_of_points(&summary)?, RAPFI_GAMES, 0.35);
    let forfeits = program::forfeits(&summary)?;
    let on_time = Row {
        measure: "Forfeits in those games, on time or otherwise".into(),
        ours: format!("{forfeits} of {RAPFI_GAMES}"),
        baseline: String::new(),
        ratio: forfeits / RAPFI_GAMES as f64,
        target: Target::AtMost(0.0),
    };
    Ok(vec![points, on_time])
}

fn ours(rules: &Rules) -> Result<Player> {
    let options = Options { nodes: Some(u64::MAX), ..Options::default() };
    let mut search = rules.empty_position()?.search(rules, options);
    Ok(Box::new(move |game| {
        let (started, situation) = (Instant::now(), game.situation().expect("it has a position"));
        search.analyse(&situation, &|| started.elapsed() >= MOVE_TIME).best
    }))
}

fn minimax() -> Player {
    let tables: &Tables<4> = Box::leak(Box::new(Tables::new(SIZE, LINE, true)));
    let options = IterativeOptions::new().with_table_byte_size(32 << 20).with_countermoves();
    let mut search = IterativeSearch::new(Baseline::default(), options.with_countermove_history());
    search.set_timeout(MOVE_TIME);
    Box::new(move |game| {
        let number = |mv| tables.cells.iter().position(|&cell| cell == mv);
        let played = game.turns().iter().filter_map(|turn| number(turn.mv.as_ref()?.as_pair()?));
        let state = played.fold(tables.start(), |state, cell| state.after(cell as u8));
        let choice = search.choose_move(&state).expect("the baseline finishes one ply in its time");
        vec![tables.cells[usize::from(choice)]]
    })
}
