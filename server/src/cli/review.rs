//! `referee review`: the moves that threw a game away.

use std::process::ExitCode;

use games::Seat;
use games::search::review::Review;
use protocol::text::printable;
use rayon::prelude::*;
use serde::Serialize;

use super::CommandResult;
use super::chosen_games::ChosenGames;
use super::chosen_log::ChosenLog;
use crate::record::Header;
use crate::record::played::{PlayedGame, describe_lost_by};
use crate::settings::whole;
use crate::terminal::output;

/// This many games are searched in parallel, and then printed.
const AT_ONCE: usize = 16;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    log: ChosenLog,
    /// Review only this game, counted from 1
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// The most positions to search for each move, and 200 times as many for a few proofs [default:
    /// what alphabeta searches with --move-time 1]
    #[arg(long, value_name = "COUNT", value_parser = whole::<1, { u64::MAX }>)]
    nodes: Option<u64>,
    /// For a game in Python: its rules file, or openspiel:NAME. It is searched as by mcts, and --nodes
    /// is then the playouts [default: 1000]
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
    /// Print the reviews as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReviewedGame<'a> {
    game: u64,
    winner: Option<Seat>,
    #[serde(flatten)]
    review: &'a Review,
}

pub fn run(args: Args) -> CommandResult {
    let log = args.log.find()?;
    let games = ChosenGames::to_review(&log, args.game, args.rules.as_deref())?;
    let (first, last) = games.numbers.clone().into_inner();
    if args.json {
        output::print(r#"{"games":["#);
    }
    let mut waiting = Vec::new();
    let review = |played: &PlayedGame| games.review(played, args.nodes);
    games.each(|played| {
        let number = played.record.game;
        waiting.push(played);
        if waiting.len() == AT_ONCE || number == last {
            let reviews: Vec<_> = waiting.par_iter().map(review).collect::<Result<_, _>>()?;
            for (played, review) in waiting.drain(..).zip(&reviews) {
                output::print(&match args.json {
                    true => as_json(&played, review, played.record.game == first),
                    false => as_text(&played, review, &games.header),
                });
            }
        }
        Ok(())
    })?;
    if args.json {
        output::print("]}\n");
    } else {
        games.note_if_none();
    }
    Ok(ExitCode::SUCCESS)
}

fn as_json(played: &PlayedGame, review: &Review, is_first: bool) -> String {
    let game = ReviewedGame { game: played.record.game, winner: played.record.winner, review };
    let text = serde_json::to_string(&game).expect("it is plain data");
    if is_first { text } else { format!(",{text}") }
}

fn as_text(played: &PlayedGame, review: &Review, header: &Header) -> String {
    let name = |seat: Seat| printable(&header.name_and_seat(seat));
    let record = &played.record;
    let result = record.winner.map_or("a draw".into(), |seat| format!("{} wins", name(seat)));
    let mut text = format!("Game {}: {result}\n", record.game);
    let mistakes = review.mistakes.iter().map(|one| {
        let decisive = if one.decisive { "\n    this move most decided the game" } else { "" };
        (one.ply, one.seat, printable(&played.describe(one)) + decisive)
    });
    let exits =
        record.turns.iter().enumerate().filter_map(|(ply, turn)| {
            Some((ply, turn.seat, printable(&played.describe_exit(ply)?)))
        });
    let mut lines: Vec<_> = mistakes.chain(exits).collect();
    lines.sort();
    for (ply, seat, what) in &lines {
        text += &format!("  turn {}: {} {what}\n", ply + 1, name(*seat));
    }
    text.extend(describe_lost_by(review).map(|words| format!("  it was {words}\n")));
    if lines.is_empty() && review.lost_by.is_none() {
        let start = &review.ahead[played.finished.opening().min(review.ahead.len() - 1)];
        let was_decided = record.winner.is_some_and(|seat| start[seat.index()] == 1.0);
        let why = if was_decided { ": it was won from the start" } else { "" };
        text += &format!("  no mistake was found{why}\n");
    }
    text
}
