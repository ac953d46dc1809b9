//! `referee solve`: what a position is worth to the player who moves next.

use std::process::ExitCode;
use std::time::Instant;

use games::core::{GAMES, Game, GameType, Setup};
use games::search::{Options, Solution, Value};
use games::{Move, Seed};
use serde::Serialize;

use super::CommandResult;
use crate::common::words::{count, list};
use crate::settings::{BadSetting, GivenPiles, ParameterFlags, whole};
use crate::terminal::{output, seat_name};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(value_name = "GAME", value_parser = game_named, help = game_help())]
    game: Option<&'static GameType>,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[arg(long, value_name = "PILES", help = GivenPiles::help())]
    piles: Option<GivenPiles>,
    /// The moves so far, X first, counted from 0: row,col on a board and pile,take with piles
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

fn game_names() -> String {
    GAMES.iter().map(|game| game.name).collect::<Vec<_>>().join(", ")
}

fn game_help() -> String {
    format!("One of {} [default: the first that takes the flags given]", game_names())
}

fn game_named(name: &str) -> Result<&'static GameType, BadSetting> {
    GameType::named(&name.trim().to_ascii_lowercase())
        .ok_or_else(|| BadSetting(format!("the games are {}", game_names())))
}

pub fn run(args: Args) -> CommandResult {
    let game = game_after(&args.setup()?, args.moves.as_deref().unwrap_or_default())?;
    let situation = game.situation();
    let started = Instant::now();
    let mut search = game.position().search(situation.rules, Options::default());
    let Solution { value, best, nodes } = search.solve(&situation, args.nodes);
    let answer = Answer { value, best, nodes, seconds: started.elapsed().as_secs_f64() };
    if args.json {
        output::print_json(&answer);
    } else {
        output::print(&describe(&game, &answer, search.argument(&situation)));
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn setup(&self) -> Result<Setup, BadSetting> {
        let game = self.game.map_or_else(|| self.game_of_flags(), Ok)?;
        if let (Some(piles), None) = (&game.piles, &self.piles) {
            return Err(BadSetting(format!("{} needs --piles: {}", game.title, piles.fix())));
        }
        let mut setup = Setup::new(self.parameters.rules(game, &[])?, 1, Seed::new(""));
        setup.piles = self.piles.clone().map(|piles| piles.0);
        setup.validate()?;
        Ok(setup)
    }

    /// The first game that takes every flag that was given.
    fn game_of_flags(&self) -> Result<&'static GameType, BadSetting> {
        let piles = self.piles.as_ref().map(|_| "piles");
        let given: Vec<&str> = piles.into_iter().chain(self.parameters.given()).collect();
        let takes_all = |game: &&GameType| given.iter().all(|flag| game.takes_flag(flag));
        GAMES.iter().copied().find(takes_all).ok_or_else(|| {
            let flags: Vec<String> = given.iter().map(|flag| format!("--{flag}")).collect();
            let (first, others) = (&flags[0], list(&flags[1..]));
            BadSetting(format!("{first} cannot be used with {others}: no game takes them all"))
        })
    }
}

/// The unfinished game that `moves` lead to.
fn game_after(setup: &Setup, moves: &str) -> Result<Game, BadSetting> {
    let mut game = Game::start(setup, 1, None).expect("with no betting, nobody sits out");
    let joined = moves.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let words = joined.split(|c: char| c.is_whitespace() || c == ';');
    for (word, number) in words.filter(|word| !word.is_empty()).zip(1..) {
        let refusal = |why: String| BadSetting(format!("move {number} of --moves: {why}"));
        let (mv, mover): (Move, _) = (word.parse().map_err(refusal)?, game.mover());
        game.play(mv).map_err(|illegal| refusal(illegal.to_string()))?;
        if let Some(ending) = game.ending() {
            let result = match ending.winner {
                Some(winner) if winner == mover => "wins",
                Some(_) => "loses",
                None => "draws",
            };
            let fix = "so there is nothing to solve: stop before it";
            return Err(refusal(format!("{mv} {result} the game, {fix}")));
        }
    }
    Ok(game)
}

/// `argument` is what decided the position, if no search did.
fn describe(game: &Game, answer: &Answer, argument: Option<String>) -> String {
    let rules = &game.setup().rules;
    let play =
        game.position().move_words(answer.best.expect("an unfinished game has a move")).advice;
    let value = match answer.value {
        Value::Unknown => format!("unknown; a larger --nodes may settle it. Best guess: {play}"),
        value => format!("a {value}. Best move: {play}"),
    };
    let method = argument.unwrap_or_else(|| {
        format!("Searched {} in {:.3} s", count(answer.nodes, "position"), answer.seconds)
    });
    let (picture, mover) = (game.picture().to_text(rules.seats), seat_name(rules, game.mover()));
    format!("{rules}\n\n{picture}\n{mover} to move: {value}\n{method}\n")
}
