//! `referee solve`: what a position is worth to the player who moves next.

use std::process::ExitCode;
use std::time::Instant;

use games::nim::{Piles, schemes};
use games::search::{Solution, Value, solve};
use games::{Game, LineRules, Move, Phase, Position, Rules, Seed, Setup};
use player_agent::draw::{self, Marks};
use serde::Serialize;

use super::CommandResult;
use crate::common::words::count;
use crate::settings::{BadSetting, piles, whole};
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The side of the board, 3 to 20
    #[arg(long, value_name = "N", default_value = "3", value_parser = whole::<3, 20>)]
    size: u64,
    /// The marks in a line that win, 3 to N
    #[arg(long, value_name = "K", default_value = "3", value_parser = whole::<3, 20>)]
    line: u64,
    /// Solve Nim from these three piles, of 0 to 15 stones
    #[arg(long, value_name = "3,4,5", value_parser = piles, conflicts_with_all = ["size", "line"])]
    piles: Option<Piles>,
    /// The moves so far, X first, counted from 0: row,col on a board and pile,take in Nim
    #[arg(long, value_name = "\"1,1 0,0\"", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The most positions to search before answering "unknown"
    #[arg(long, value_name = "COUNT", default_value = "10000000")]
    #[arg(value_parser = whole::<1, 1_000_000_000_000>)]
    nodes: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Debug, Serialize)]
struct Answer {
    value: Value,
    best: Option<Move>,
    nodes: u64,
    seconds: f64,
}

pub fn run(args: Args) -> CommandResult {
    let line = LineRules::plain(args.size as u8, args.line as u8);
    let rules = if args.piles.is_some() { Rules::NIM } else { Rules::Line(line) };
    let setup = Setup { piles: args.piles, ..Setup::new(rules, 1, Seed::new("")) };
    setup.validate().map_err(BadSetting::from_error)?;
    let game = game_after(&setup, args.moves.as_deref().unwrap_or_default())?;

    let started = Instant::now();
    let Solution { value, best, nodes } = match (game.situation(), game.position().piles()) {
        (Some(situation), _) => solve(&line, &situation, args.nodes),
        (None, piles) => solve_nim(piles.unwrap_or(Piles([0; 3]))),
    };
    let answer = Answer { value, best, nodes, seconds: started.elapsed().as_secs_f64() };
    if args.json {
        output::print_json(&answer);
    } else {
        output::print(&describe(&game, &answer));
    }
    Ok(ExitCode::SUCCESS)
}

/// The unfinished game that `moves` lead to.
fn game_after<'a>(setup: &'a Setup, moves: &str) -> Result<Game<'a>, BadSetting> {
    let mut game = Game::start(setup, 1, None).expect("with no betting, nobody sits out");
    let joined = moves.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let words = joined.split(|c: char| c.is_whitespace() || c == ';');
    for (word, number) in words.filter(|word| !word.is_empty()).zip(1..) {
        let refusal = |why: String| BadSetting(format!("move {number} of --moves: {why}"));
        let mv: Move = word.parse().map_err(refusal)?;
        game.play(mv).map_err(|illegal| refusal(illegal.to_string()))?;
        if let Phase::Over { winner, .. } = game.phase() {
            let result = if winner.is_some() { "wins" } else { "draws" };
            let fix = "so there is nothing to solve: stop before it";
            return Err(refusal(format!("{mv} {result} the game, {fix}")));
        }
    }
    Ok(game)
}

/// The nim-sum decides a position with no search.
fn solve_nim(piles: Piles) -> Solution {
    let value = if piles.nim_sum() == 0 { Value::Loss } else { Value::Win };
    Solution { value, best: schemes::nim_sum(piles), nodes: 0 }
}

fn describe(game: &Game<'_>, answer: &Answer) -> String {
    let marks = Marks { last: game.last(), blocked: None, winning: Vec::new() };
    let picture = draw::position(game.position(), 2, &marks);
    let Move(first, second) = answer.best.expect("an unfinished game has a move");
    let (mover, play, method) = match game.position() {
        Position::Line(_) => (
            game.mover().symbol(2).to_string(),
            format!("{first},{second}"),
            format!("Searched {} in {:.3} s", count(answer.nodes, "position"), answer.seconds),
        ),
        Position::Nim(piles) => (
            format!("Seat {}", game.mover()),
            format!("take {second} from pile {first}"),
            format!("The nim-sum is {}", piles.nim_sum()),
        ),
    };
    let verdict = match answer.value {
        Value::Unknown => format!("unknown; a larger --nodes may settle it. Best guess: {play}"),
        value => format!("a {value}. Best move: {play}"),
    };
    let (rules, picture) = (game.setup().rules, picture.trim_end_matches('\n'));
    format!("{rules}\n\n{picture}\n\n{mover} to move: {verdict}\n{method}\n")
}
