//! `referee check`: its flags, and its report.

use std::net::{IpAddr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use anstyle::AnsiColor;
use games::Seat;
use games::core::Rules;
use player_agent::contract::BYE_TIME;
use player_agent::sandbox::SandboxFlags;
use player_agent::{GOMOCUP_PARAMETERS, Kind, PlayerSpec};

use super::{CommandResult, block_on, sandbox};
use crate::check::{Check, Failure, TrialResult, setup_for};
use crate::common::keys;
use crate::common::words::count;
use crate::net::{IfTaken, RemotePort, addresses};
use crate::process::signals;
use crate::settings::{
    BadSetting, GameSwitch, MOVE_TIME, ParameterFlags, address, game_taking, seconds,
};
use crate::terminal::output;

/// A Gomocup engine uses all the time that it is given, on games of many moves.
const ENGINE_MOVE_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, clap::Args)]
#[command(
    mut_args(with_engine_default),
    mut_arg("sandbox", |arg| arg.help(sandbox::STRICT_HELP)),
)]
pub struct Args {
    /// The player: a source file, a folder or a zip, or as --player takes it; remote waits for one
    /// to connect
    player: PlayerSpec,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    game: GameSwitch,
    /// Seconds for a move; 0 is no clock [default: 10; 1 for gomocup:]
    #[arg(long, value_name = "S", value_parser = seconds)]
    move_time: Option<Duration>,
    /// Seconds to start, or to join again; 0 is no limit
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "30")]
    join_time: Duration,
    /// Seconds to exit after bye [default: 5]
    #[arg(long, value_name = "S", value_parser = seconds)]
    bye_time: Option<Duration>,
    /// Have the player open every game, as some prolog: clients must
    #[arg(long)]
    opens: bool,
    /// Where remote joins; 0.0.0.0 opens the seat to the network, with a key
    #[arg(long, value_name = "ADDR", value_parser = address, default_value = "127.0.0.1")]
    bind: IpAddr,
    /// The port that remote joins; 0 takes a free one
    #[arg(long, value_name = "P", default_value_t = 7401)]
    port: u16,
    /// Ask for a key, even on loopback
    #[arg(long, overrides_with = "no_seat_keys")]
    seat_keys: bool,
    /// Ask for no key
    #[arg(long, overrides_with = "seat_keys")]
    no_seat_keys: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

/// Adds to a parameter's help what a Gomocup engine is checked with, and leaves it to the game to
/// say which values it takes.
fn with_engine_default(arg: clap::Arg) -> clap::Arg {
    let name = arg.get_id().as_str();
    let Some((_, value)) = GOMOCUP_PARAMETERS.iter().find(|(own, _)| *own == name) else {
        return arg;
    };
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    arg.help(format!("{help} [{value} for gomocup:]")).value_parser(clap::value_parser!(u64))
}

pub fn run(mut args: Args) -> CommandResult {
    sandbox::use_by_default(&mut args.sandbox, args.player.kind.is_outside());
    super::bots::build(std::slice::from_mut(&mut args.player), &args.sandbox, &[])?;
    block_on(async {
        let check = args.into_check()?;
        // A launched player ends when its lifeline closes, so there is nothing to clean up.
        signals::on_interrupt(|| std::process::exit(signals::INTERRUPTED.into()))?;
        let (mut passed, mut failed, mut skipped, mut warned) = (0, 0, 0, 0);
        check
            .run(|name, result| {
                let (total, word, colour, detail) = match result {
                    TrialResult::Pass => (&mut passed, "pass", AnsiColor::Green, String::new()),
                    TrialResult::Fail(failure) => {
                        (&mut failed, "fail", AnsiColor::Red, describe(&failure))
                    }
                    TrialResult::Warn(warning) => {
                        (&mut warned, "warn", AnsiColor::Yellow, describe(&warning))
                    }
                    TrialResult::Skip(why) => {
                        (&mut skipped, "skip", AnsiColor::Yellow, format!(": {why}"))
                    }
                };
                *total += 1;
                let style = colour.on_default().bold();
                output::print(&format!("{style}{word}{style:#}  {name}{detail}\n"));
            })
            .await;
        let warnings = (warned > 0).then(|| format!(", {}", count(warned, "warning")));
        let warnings = warnings.unwrap_or_default();
        output::print(&format!("{passed} passed, {failed} failed, {skipped} skipped{warnings}\n"));
        if failed > 0 && check.sandbox.is_some() && check.player.kind.is_outside() {
            sandbox::advise();
        }
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

impl Args {
    fn into_check(self) -> anyhow::Result<Check> {
        let kind = &self.player.kind;
        if *kind == Kind::Human {
            let problem = "check is for programs; to play yourself: referee run --player human";
            return Err(BadSetting(problem.into()).into());
        }
        let (defaults, time) = match kind {
            Kind::Gomocup(_) => (GOMOCUP_PARAMETERS, ENGINE_MOVE_TIME),
            _ => (&[][..], MOVE_TIME),
        };
        let (game, rules) = match kind.scheme() {
            Some((game, _)) => (game, Rules::new(game, &[])),
            None => {
                let flags: Vec<&str> = self.parameters.given().collect();
                let game = self.game.0.map_or_else(|| game_taking(&flags), Ok)?;
                let defaults = if self.game.0.is_some() { &[] } else { defaults };
                (game, self.parameters.rules(game, defaults)?)
            }
        };
        rules.validate().map_err(BadSetting::new)?;
        setup_for(&self.player, rules.clone(), Seat::FIRST, self.opens).map_err(BadSetting::new)?;
        let sandbox = self.sandbox.resolve().map_err(BadSetting::new)?;
        sandbox::check(sandbox.as_ref(), std::slice::from_ref(&self.player), &[])?;
        let has_key = self.seat_keys || !(self.no_seat_keys || self.bind.is_loopback());
        let key = has_key.then(keys::new_key);
        let remote = (*kind == Kind::Remote).then(|| self.listen(key.clone())).transpose()?;
        let limit = |time: Duration| (!time.is_zero()).then_some(time);
        Ok(Check {
            player: self.player,
            game,
            rules,
            move_time: limit(self.move_time.unwrap_or(time)),
            join_time: limit(self.join_time),
            bye_time: self.bye_time.unwrap_or(BYE_TIME),
            sandbox,
            opens: self.opens,
            remote,
            key,
            on_stranger: |line| {
                output::note(format!("ignored a connection that is not from a player: {line}"))
            },
        })
    }

    fn listen(&self, key: Option<String>) -> anyhow::Result<RemotePort> {
        let port = RemotePort::open(SocketAddr::new(self.bind, self.port), key, IfTaken::Fail)?;
        let others = addresses::from_other_machines(port.address());
        output::note(port.listening_line(Seat::FIRST) + &others);
        output::note("the check is several matches: run the player with --again, or in a loop");
        Ok(port)
    }
}

/// The rest of a failure's line, and the lines under it.
fn describe(failure: &Failure) -> String {
    let mut text = format!(": {}", failure.what);
    let printed = failure.output.iter().map(|line| ("printed", line));
    let exchange = [("it got", &failure.asked), ("it sent", &failure.sent)];
    let exchange = exchange.into_iter().filter_map(|(label, line)| Some((label, line.as_ref()?)));
    for (label, line) in exchange.chain(printed).chain([("hint", &failure.hint)]) {
        text += &format!("\n      {:9}{line}", format!("{label}:"));
    }
    text
}
