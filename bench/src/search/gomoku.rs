//! Gomoku, 15×15 with five in a line, at equal time a move.
//!
//! Each side opens half of the games. Random opening moves make the games differ more, but often
//! leave one side far behind, so the baseline is played both with and without them.

use std::time::{Duration, Instant};

use anyhow::Result;
use games::search::{Options, Searcher};
use games::{LineRules, Rules, Seed, Setup};
use minimax::{IterativeOptions, IterativeSearch, Strategy};

use super::arena::{self, Player};
use super::baseline::{Baseline, Tables};
use crate::report::Row;

const GAMES: u64 = 100;
const OPENING: usize = 2;
const MOVE_TIME: Duration = Duration::from_millis(100);

pub fn against_minimax() -> Result<Vec<Row>> {
    let rules = LineRules::plain(15, 5);
    let setup = Setup::new(Rules::Line(rules), GAMES, Seed::new("bench"));
    let play = |openings| {
        let setup = Setup { openings, ..setup.clone() };
        let [wins, draws, _] = arena::shares(&setup, &mut [ours(rules), minimax(rules)]);
        let measure = format!("Gomoku against `minimax`, `--openings {openings}`");
        Row::of_points(measure, wins + draws / 2.0, GAMES, 0.9)
    };
    Ok([0, OPENING].map(play).into())
}

fn ours(rules: LineRules) -> Player {
    let mut searcher =
        Searcher::new(rules, Options { nodes: Some(u64::MAX), ..Options::default() });
    Box::new(move |game| {
        let (started, situation) = (Instant::now(), game.situation().expect("a line game"));
        searcher.analyse(&situation, &|| started.elapsed() >= MOVE_TIME).best
    })
}

fn minimax(rules: LineRules) -> Player {
    let tables: &Tables<4> = Box::leak(Box::new(Tables::new(rules.size, rules.line, true)));
    let options = IterativeOptions::new().with_table_byte_size(32 << 20).with_countermoves();
    let mut search = IterativeSearch::new(Baseline::default(), options.with_countermove_history());
    search.set_timeout(MOVE_TIME);
    Box::new(move |game| {
        let number = |mv| tables.cells.iter().position(|&cell| cell == mv);
        let played = game.turns().iter().filter_map(|turn| number(turn.mv?));
        let state = played.fold(tables.start(), |state, cell| state.after(cell as u8));
        let choice = search.choose_move(&state).expect("the baseline finishes one ply in its time");
        vec![tables.cells[usize::from(choice)]]
    })
}
