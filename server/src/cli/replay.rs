//! `referee replay`: a log's boards and summary again, or one turn as its player got it.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use protocol::message::ToPlayer;
use protocol::{Summary, Wants};

use super::CommandResult;
use super::chosen_log::ChosenLog;
use super::logged_turn::{LoggedTurn, TurnFlags};
use super::verify::{report_torn, report_unchecked};
use crate::common::words::count;
use crate::record::{Audit, audit_file_by};
use crate::settings::seconds;
use crate::terminal::output;
use crate::terminal::{Boards, summary};

#[derive(Debug, clap::Args)]
#[command(mut_group("TurnFlags", |flags| flags.requires("request")))]
pub struct Args {
    #[command(flatten)]
    log: ChosenLog,
    /// Show only this game, counted from 1
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Seconds after each move
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0")]
    pause: Duration,
    /// Print only the summary, as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    turn: TurnFlags,
    /// Print the message of that one turn, as its player got it
    #[arg(long, requires_all = ["game", "TurnFlags"])]
    request: bool,
    /// With --request, print the seat's welcome first, for a bot that needs the rules
    #[arg(long, requires = "request")]
    welcome: bool,
    /// For a game in Python: play it again by this rules file, or openspiel:NAME. --request needs it
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
}

pub fn run(args: Args) -> CommandResult {
    let log = args.log.find()?;
    if let Some(wanted) = args.game.zip(args.turn.ply()) {
        return print_request(&args, &log, wanted);
    }
    let rules = args.rules.as_deref();
    let audit = match args.json {
        true => audit_file_by(rules, &log, &mut ()),
        false => {
            let mut boards = Boards::replay(args.game, args.pause);
            let audited = audit_file_by(rules, &log, &mut boards);
            // A game that is at fault never ends, and its reader wants to see it most of all.
            boards.flush();
            audited
        }
    }?;
    if !output::is_closed() {
        report_torn(&audit);
        report_unchecked(&audit);
        args.game.map_or(Ok(()), |game| check_has(&audit, game))?;
        let log = Some(log.display().to_string());
        summary::print(&Summary { log, ..audit.summary() }, audit.closing_digest(), args.json);
    }
    Ok(ExitCode::SUCCESS)
}

pub fn check_has(audit: &Audit, game: u64) -> anyhow::Result<()> {
    let games = audit.tally.games();
    if game > games {
        bail!("there is no game {game}: the log holds {}", count(games, "game"));
    }
    Ok(())
}

fn print_request(args: &Args, log: &Path, (game, ply): (u64, usize)) -> CommandResult {
    let logged = LoggedTurn::find(log, args.rules.as_deref(), game, ply)?;
    let turn = logged.message(Wants::default());
    if args.welcome {
        output::print_json(&<ToPlayer>::Welcome(logged.welcome));
    }
    output::print_json(&ToPlayer::Turn(turn));
    Ok(ExitCode::SUCCESS)
}
