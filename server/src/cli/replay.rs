//! `referee replay`: a log's boards and summary again, or one turn as its player got it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use games::Seat;
use games::core::{Game, Phase};
use protocol::Summary;
use protocol::message::{ToPlayer, Turn};

use super::CommandResult;
use super::verify::report_torn;
use crate::common::words::count;
use crate::record::event::{Event, View};
use crate::record::{Audit, audit_file_by};
use crate::rules;
use crate::settings::{BadSetting, seconds};
use crate::terminal::output;
use crate::terminal::{Boards, summary};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The log to show
    log: PathBuf,
    /// Show only this game, counted from 1
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Seconds after each move
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0")]
    pause: Duration,
    /// Print only the summary, as one JSON object
    #[arg(long)]
    json: bool,
    /// The turn for --request: how many turns of the game came before it
    #[arg(long, value_name = "P", requires = "request")]
    ply: Option<usize>,
    /// Print the message of that one turn, to feed to a bot
    #[arg(long, requires_all = ["game", "ply"])]
    request: bool,
    /// With --request, print the seat's welcome first, for a bot that needs the rules
    #[arg(long, requires = "request")]
    welcome: bool,
    /// For a game in Python: play it again by this rules file, or openspiel:NAME. --request needs it
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
}

pub fn run(args: Args) -> CommandResult {
    if let Some(wanted) = args.game.zip(args.ply) {
        return print_request(&args, wanted);
    }
    let rules = args.rules.as_deref();
    let audit = match args.json {
        true => audit_file_by(rules, &args.log, &mut ()),
        false => audit_file_by(rules, &args.log, &mut Boards::replay(args.game, args.pause)),
    }?;
    if !output::is_closed() {
        report_torn(&audit);
        args.game.map_or(Ok(()), |game| check_has(&audit, game))?;
        let log = Some(args.log.display().to_string());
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

fn print_request(args: &Args, wanted: (u64, usize)) -> CommandResult {
    let mut finder = TurnFinder { wanted, ids: Default::default(), found: None, plies: None };
    let audit = audit_file_by(args.rules.as_deref(), &args.log, &mut finder)?;
    // A log does not hold a hosted game's legal moves.
    rules::require(args.rules.as_deref(), &audit.header.setup.rules).map_err(BadSetting::from)?;
    let (game, ply) = wanted;
    check_has(&audit, game)?;
    let Some((id, asked)) = finder.found else {
        let plies = finder.plies.unwrap_or(0);
        if ply < plies {
            bail!("nobody was asked at ply {ply} of game {game}: it was an opening, or unpaid");
        }
        bail!("game {game} has no ply {ply}: use 0 to {}", plies.saturating_sub(1));
    };
    let (mut turn, welcome) = (Turn::of(&asked, id, None), audit.header.welcome(asked.mover()));
    turn.set_times(&asked, welcome.move_time_ms.map(Duration::from_millis), Duration::ZERO);
    if args.welcome {
        output::print_json(&<ToPlayer>::Welcome(welcome));
    }
    output::print_json(&ToPlayer::Turn(turn));
    Ok(ExitCode::SUCCESS)
}

/// Looks for one turn, counting each seat's ids on the way as a single table does.
struct TurnFinder {
    wanted: (u64, usize),
    ids: [u64; Seat::MAX as usize],
    /// The turn's id, and the game as it was then.
    found: Option<(u64, Game)>,
    /// The length of the wanted game, once it has gone by.
    plies: Option<usize>,
}

impl View for TurnFinder {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::Turn(game) if game.phase() == Phase::Move => {
                let id = &mut self.ids[game.mover().index()];
                *id += 1;
                if (game.number(), game.ply()) == self.wanted {
                    self.found = Some((*id, game.clone()));
                }
            }
            Event::GameOver { record, .. } if record.game == self.wanted.0 => {
                self.plies = Some(record.turns.len());
            }
            _ => {}
        }
    }

    fn reason_to_stop(&self) -> Option<String> {
        self.plies.map(|_| "the game was found".into())
    }
}
