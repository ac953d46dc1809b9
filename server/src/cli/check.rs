//! `referee check`: its flags, and what they ask to be checked.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use games::core::{GAMES, GameType, Rules, Setup};
use games::{BlockPolicy, Seat};
use player_agent::contract::BYE_TIME;
use player_agent::{GOMOCUP_PARAMETERS, Kind, PlayerSpec};
use protocol::text::printable;

use super::assignment::{self, AssignmentFlags};
use super::check_report::Report;
use super::{CommandResult, block_on, sandbox};
use crate::check::{Check, Skip, TrialResult, play_assigned};
use crate::common::keys;
use crate::common::words::count;
use crate::competition::plan::schedule::Schedule;
use crate::net::{RemotePort, addresses};
use crate::process::signals;
use crate::rules;
use crate::settings::{
    BadSetting, FIRST_PORT, GameFlags, GameSwitch, JOIN_TIME, LogTarget, MOVE_TIME, ParameterFlags,
    TableFlags, file, game_taking,
};
use crate::terminal::output;

/// A Gomocup engine uses all the time that it is given, on games of many moves.
const ENGINE_MOVE_TIME: Duration = Duration::from_secs(1);

/// So may a GTP engine. It is told whole seconds, so one would leave no margin.
const GTP_MOVE_TIME: Duration = Duration::from_secs(2);

/// The seed of an assignment that has none. It is fixed, so that a failure comes again.
const SEED: &str = "check";

/// The flags of a table that the trials use, and their help here.
const TRIAL_FLAGS: [(&str, &str); 7] = [
    ("move_time", "Seconds for a move; 0 is no clock [default: 10; 1 for gomocup:, 2 for gtp:]"),
    ("join_time", "Seconds to start, or to join again; 0 is no limit [default: 30]"),
    ("bye_time", "Seconds to exit after bye [default: 5]"),
    (
        "bind",
        "Where remote joins; 0.0.0.0 opens the seat to the network, with a key [default: 127.0.0.1]",
    ),
    ("port", "The port that remote joins; 0 takes a free one [default: 7401]"),
    ("seat_keys", "Ask for a key, even on loopback"),
    ("no_seat_keys", "Ask for no key"),
];

/// The flags of a match that are most often changed for an assignment's games. Its others work
/// too, and are left out of the help.
const ASSIGNMENT_FLAGS: [(&str, &str); 4] = [
    ("games", "The games against each opponent [default: the assignment's]"),
    ("seed", "Another seed gives other games"),
    ("time", "Seconds that each player has for a game, and that each move adds, such as 60+0.5"),
    ("retries", "Mistakes that are allowed on one turn"),
];

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "referee check [OPTIONS] [RULES or ASSIGNMENT.toml] <PLAYER>",
    mut_args(with_engine_default),
    mut_args(with_help_for_check),
    mut_args(assignment::with_heading),
    mut_arg("base", |arg| arg.value_name("RULES or ASSIGNMENT.toml").index(1).help_heading(None).help(
        "A rules file or openspiel:NAME; or an assignment, whose game, clock and limits are \
         used, and whose games are played too")),
    mut_arg("sandbox", |arg| arg.help(sandbox::STRICT_HELP)),
)]
pub struct Args {
    /// The player: a source file, a folder or a zip, or as --player takes it; remote waits for one
    /// to connect
    #[arg(index = 2, value_name = "PLAYER")]
    program: Option<PlayerSpec>,
    /// Have the player open every game, as some prolog: clients must
    #[arg(long)]
    opens: bool,
    #[command(flatten)]
    switch: GameSwitch,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    assignment: AssignmentFlags,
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

/// Sorts the flags of a match into those that the trials use, and those that need an assignment.
fn with_help_for_check(arg: clap::Arg) -> clap::Arg {
    let help_in = |flags: &[(&str, &'static str)]| {
        flags.iter().find(|(id, _)| arg.get_id() == id).map(|&(_, help)| help)
    };
    let is_of_a_match =
        ["The game", "Betting", "The table"].map(Some).contains(&arg.get_help_heading());
    match (help_in(&TRIAL_FLAGS), help_in(&ASSIGNMENT_FLAGS)) {
        (Some(help), _) => arg.help(help).help_heading(None),
        (_, Some(help)) => arg.help(help).help_heading(assignment::HEADING),
        _ if ParameterFlags::all().contains(&arg.get_id().as_str()) => arg.help_heading(None),
        _ if ["param", "max_moves"].contains(&arg.get_id().as_str()) => arg.help_heading(None),
        _ if is_of_a_match && !arg.is_positional() => {
            arg.hide(true).help_heading(assignment::HEADING)
        }
        _ => arg,
    }
}

pub fn run(mut args: Args) -> CommandResult {
    let mut player = args.player()?;
    let (secrets, opponents) = match args.assignment.is_given() {
        true => (sandbox::settings_files(&args.game), args.assignment.opponents.len()),
        false => {
            sandbox::use_by_default(&mut args.table.sandbox, player.kind.is_outside());
            (Vec::new(), 0)
        }
    };
    let players = std::slice::from_mut(&mut player);
    args.assignment.build(players, opponents, &mut args.table.sandbox, &secrets)?;
    args.game.seed.get_or_insert(SEED.into());
    let schedule = |opponent| assignment::schedule(&args.game, &args.table, &player, opponent);
    let schedules: Vec<_> =
        args.assignment.opponents.iter().map(schedule).collect::<Result<_, _>>()?;
    block_on(async {
        let assigned = schedules.first().map(|schedule| schedule.plan.setup.clone());
        let check = args.check(player, assigned)?;
        let players = std::slice::from_ref(&check.player);
        sandbox::check(check.sandbox.as_ref(), &check.rules, players, &secrets)?;
        // A launched player ends when its lifeline closes, so there is nothing to clean up.
        signals::on_interrupt(|| std::process::exit(signals::INTERRUPTED.into()))?;
        let mut report = Report::default();
        let has_joined = check.run(|name, result| report.print(name, result)).await;
        for (opponent, schedule) in args.assignment.opponents.iter().zip(&schedules) {
            let result = match has_joined {
                true => args.play(schedule, &check.player, &opponent.player).await?,
                false => TrialResult::Skip(Skip::DidNotJoin),
            };
            let games = count(schedule.plan.setup.games, "game");
            report.print(&printable(&format!("{games} against {}", opponent.name())), result);
        }
        let failed = report.finish();
        if failed > 0 && check.sandbox.is_some() && check.player.kind.is_outside() {
            sandbox::advise();
        }
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

impl Args {
    /// The last argument, once it is clear that the arguments fit together.
    fn player(&self) -> Result<PlayerSpec, BadSetting> {
        let first = self.game.base.as_deref().unwrap_or_default();
        let problem = match &self.program {
            None if first.is_empty() => "name the player, as in: referee check player.py".into(),
            None if file::is_assignment(Path::new(first)) => {
                format!("{first} is an assignment: name the player after it")
            }
            None if rules::is_openspiel(first) => format!("{first} is a game: name the player after it"),
            None => return first.parse().map_err(BadSetting::new),
            Some(_) if rules::is_named_by(first) && self.switch.0.is_some() => {
                format!("{first} is the game: leave out the flag that names another")
            }
            Some(player) if rules::is_named_by(first) => return Ok(player.clone()),
            Some(_) if !self.assignment.is_given() => format!(
                "{first} is no assignment with an [[opponent]], nor a rules file: name one and \
                 then the player, or the player alone"
            ),
            Some(player) if player.kind == Kind::Remote => {
                format!("an assignment's player is launched: for remote, use referee serve {first}")
            }
            Some(_) if self.switch.0.is_some() || !self.game.player.is_empty() => {
                "the assignment decides the game and the opponents: leave out the flag that names one".into()
            }
            Some(player) => return Ok(player.clone()),
        };
        Err(BadSetting(problem))
    }

    /// The game of the trials, its plain rules, and the time for a move.
    fn rules(
        &self,
        kind: &Kind,
        assigned: Option<&Setup>,
    ) -> Result<(&'static GameType, Rules, Duration), BadSetting> {
        if let Some(mut setup) = assigned.cloned() {
            let move_time = self.table.settle_clocks(&mut setup);
            let mut rules = setup.rules;
            let seats = if rules.hosted().is_some() { rules.seats } else { 2 };
            (rules.seats, rules.block, rules.betting) = (seats, BlockPolicy::Off, None);
            return Ok((self.game.preset()?.0, rules, move_time));
        }
        let (defaults, time) = match kind {
            Kind::Gomocup(_) => (GOMOCUP_PARAMETERS, ENGINE_MOVE_TIME),
            Kind::Gtp(_) => (&[][..], GTP_MOVE_TIME),
            _ => (&[][..], MOVE_TIME),
        };
        // With no second argument the first is the player, though it may end in .py too.
        let base = self.game.base.clone().filter(|_| self.program.is_some());
        if let Some(rules) = (GameFlags { base, ..self.game.clone() }).hosted_rules()? {
            return Ok((rules.game_type()?, rules, self.table.move_time.unwrap_or(time)));
        }
        let (game, rules) = match kind.scheme() {
            Some((game, _)) => (game, Rules::new(game, &[])),
            None => {
                let flags: Vec<&str> = self.game.parameters.given().collect();
                let plays_gtp = |game: &&'static GameType| {
                    matches!(kind, Kind::Gtp(_)) && kind.check_rules(&Rules::new(game, &[])).is_ok()
                };
                let game = self.switch.0.or_else(|| GAMES.iter().copied().find(plays_gtp));
                let game = game.map_or_else(|| game_taking(&flags), Ok)?;
                let defaults = if self.switch.0.is_some() { &[] } else { defaults };
                (game, self.game.parameters.rules(game, defaults)?)
            }
        };
        Ok((game, rules, self.table.move_time.unwrap_or(time)))
    }

    fn check(&self, player: PlayerSpec, assigned: Option<Setup>) -> anyhow::Result<Check> {
        if player.kind == Kind::Human {
            let problem = "check is for programs; to play yourself: referee run --player human";
            return Err(BadSetting(problem.into()).into());
        }
        let (game, rules, move_time) = self.rules(&player.kind, assigned.as_ref())?;
        rules.validate().map_err(BadSetting::new)?;
        let limit = |time: Duration| (!time.is_zero()).then_some(time);
        let mut check = Check {
            player,
            game,
            rules,
            assigned,
            move_time: limit(move_time),
            join_time: limit(self.table.join_time.unwrap_or(JOIN_TIME)),
            bye_time: self.table.bye_time.unwrap_or(BYE_TIME),
            sandbox: self.table.sandbox.resolve().map_err(BadSetting::new)?,
            opens: self.opens,
            remote: None,
            key: self.table.has_keys().then(keys::new_key),
            on_stranger: |line| {
                output::note(format!("ignored a connection that is not from a player: {line}"))
            },
        };
        check.setup(check.rules.clone(), Seat::FIRST).map_err(BadSetting::new)?;
        if check.player.kind == Kind::Remote {
            check.remote = Some(self.listen(check.key.clone())?);
        }
        Ok(check)
    }

    fn listen(&self, key: Option<String>) -> anyhow::Result<RemotePort> {
        let bind = self.table.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let address = SocketAddr::new(bind, self.table.port.map_or(FIRST_PORT, |port| port as u16));
        let port = RemotePort::open(address, key)?;
        let others = addresses::from_other_machines(port.address());
        output::note(port.listening_line(Seat::FIRST) + &others);
        output::note("the check is several matches: run the player with --again, or in a loop");
        Ok(port)
    }

    /// Plays the matches of `schedule`, up to the first that does not pass.
    async fn play(
        &self,
        schedule: &Schedule,
        student: &PlayerSpec,
        opponent: &PlayerSpec,
    ) -> anyhow::Result<TrialResult> {
        let table = TableFlags { concurrency: None, port: None, bind: None, ..self.table.clone() };
        let place = schedule.plan.hosts();
        for batch in (0..schedule.batches()).map(|number| schedule.batch(number)) {
            let player = |&at: &usize| if at == place { student } else { opponent }.clone();
            let players = batch.players.iter().map(player).collect();
            let seat = batch.seat_of(place).expect("the student is in every batch");
            let settings = table.settings(batch.setup, players, LogTarget::Nowhere)?;
            match play_assigned(settings, seat, batch.offset).await? {
                TrialResult::Pass => {}
                other => return Ok(other),
            }
        }
        Ok(TrialResult::Pass)
    }
}
