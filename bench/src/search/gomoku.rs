//! Gomoku, 15×15 with five in a line, at equal time a move.
//!
//! Each side opens half of the games. Random opening moves make the games differ more, but often
//! leave one side far behind, so the stronger baseline is played both with and without them.

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use games::search::{Options, Searcher};
use games::{LineRules, Rules, Seed, Setup};
use minimax::{IterativeOptions, IterativeSearch, Strategy};

use super::arena::{self, Player};
use super::baseline::{Baseline, Tables};
use crate::program;
use crate::report::{Row, Target};

const GAMES: u64 = 100;
const OPENING: usize = 2;
const MOVE_TIME: Duration = Duration::from_millis(100);

pub fn against_minimax() -> Result<Vec<Row>> {
    let rules = LineRules::plain(15, 5);
    let setup = Setup::new(Rules::Line(rules), GAMES, Seed::new("bench"));
    let play = |openings| {
        let setup = Setup { openings, ..setup.clone() };
        let [wins, draws, _] = arena::shares(&setup, &mut [ours(rules), minimax(rules)]);
        row("`minimax`", openings, wins + draws / 2.0)
    };
    Ok([0, OPENING].map(play).into())
}

/// Needs a Python that has `open_spiel`: `$PYTHON`, or else `python3`.
pub fn against_mcts() -> Result<Vec<Row>> {
    let python = env::var("PYTHON").unwrap_or_else(|_| "python3".into());
    let import = Command::new(&python).args(["-c", "import pyspiel"]).output();
    ensure!(
        import.is_ok_and(|output| output.status.success()),
        "{python} cannot import OpenSpiel: `pip install open_spiel`, or set PYTHON to one that can"
    );
    let seconds = MOVE_TIME.as_secs_f64();
    let ours = format!("alphabeta:time={seconds}");
    let theirs = format!("cmd:'{python}' examples/openspiel_mcts.py --seconds {seconds}");
    let flags = format!("--size 15 --line 5 --games {GAMES} --openings {OPENING}");
    let summary =
        program::summary(flags.split(' ').chain(["--player", &ours, "--player", &theirs]))?;
    ensure!(program::forfeits(&summary)? == 0.0, "a game was forfeited: {summary}");
    let points =
        program::number(&summary, "/players/0/wins")? + program::number(&summary, "/draws")? / 2.0;
    Ok(vec![row("OpenSpiel's MCTS", OPENING, points / GAMES as f64)])
}

fn row(opponent: &str, openings: usize, share: f64) -> Row {
    let points = |share: f64| format!("{:.1} of {GAMES}", share * GAMES as f64);
    Row {
        measure: format!("Gomoku against {opponent}, `--openings {openings}`"),
        ours: points(share),
        baseline: points(1.0 - share),
        ratio: share,
        target: Target::AtLeast(0.9),
    }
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
