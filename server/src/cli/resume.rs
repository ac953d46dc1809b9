//! `referee resume`: playing the games that a log is missing.

use std::path::PathBuf;
use std::process::ExitCode;

use games::Seat;
use player_agent::sandbox::SandboxFlags;
use player_agent::{Kind, PlayerSpec};

use super::assignment::Lineup;
use super::play::{OutputFlags, play};
use super::{CommandResult, block_on};
use crate::bot::builder::BuildFlags;
use crate::competition::stopped_match::{Resumption, StoppedMatch};
use crate::record::Submissions;
use crate::rules;
use crate::settings::{BadSetting, TableFlags};
use crate::terminal::output;
use crate::terminal::summary;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The log of a match that stopped early
    log: PathBuf,
    /// A player from the log, given again so that its command may be run. To replace a command
    /// that has moved, give every seat's player in order
    #[arg(long, value_name = "PLAYER")]
    player: Vec<PlayerSpec>,
    /// A file or a folder that an assignment added to a player, given again so that it may be run
    #[arg(long, value_name = "PATH")]
    add: Vec<String>,
    /// For a game in Python: its rules file, or openspiel:NAME, given again so that it may be run
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
    /// Run the commands and the added files that the log names
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> CommandResult {
    crate::process::limits::prepare();
    let stopped = StoppedMatch::open(&args.log)?;
    let audit = &stopped.audit;
    super::verify::report_unchecked(audit);
    if audit.is_over() && audit.closing.is_some() {
        output::note("the match is over: there is nothing to resume");
        let log = Some(args.log.display().to_string());
        let summary = protocol::Summary { log, ..audit.summary() };
        summary::print(&summary, audit.closing_digest(), args.output.json);
        return Ok(ExitCode::SUCCESS);
    }
    if args.rules.is_some() || !audit.is_over() {
        rules::require(args.rules.as_deref(), &audit.header.setup.rules)
            .map_err(BadSetting::from)?;
    }
    let mut players = players(stopped.players()?, &args.player, args.yes || audit.is_over())?;
    let table = stopped.flags(args.table)?;
    let logged = audit.header.settings.submissions.as_ref();
    if !audit.is_over() {
        let submissions = submissions(logged, args.add, args.yes)?;
        build(&mut players, submissions.as_ref(), &table.sandbox)?;
    }
    let torn = audit.torn;
    stopped.version_warning().into_iter().for_each(output::note);
    let Resumption { settings, options, entry } = stopped.resume(players, &table)?;
    if let Some(line) = torn {
        output::note(format!("line {line} is torn, and is cut off"));
    }
    block_on(play(settings, options, entry, &args.output, Vec::new()))
}

/// Each seat's player. A log can come from anyone, so its commands need the user's consent.
fn players(
    mut players: Vec<PlayerSpec>,
    given: &[PlayerSpec],
    yes: bool,
) -> Result<Vec<PlayerSpec>, BadSetting> {
    let is_among = |one: &PlayerSpec, all: &[PlayerSpec]| all.iter().any(|p| p.kind == one.kind);
    if let Some(unknown) = given.iter().find(|one| !is_among(one, &players)) {
        let replaceable = |(old, new): (&PlayerSpec, &PlayerSpec)| {
            old.kind == new.kind || !old.kind.is_built_in()
        };
        if given.len() != players.len() || !players.iter().zip(given).all(replaceable) {
            return Err(BadSetting(format!(
                "--player {unknown} did not play this match; to replace a command that has \
                 moved, give every seat's player in order"
            )));
        }
        players.iter_mut().zip(given).for_each(|(old, new)| old.kind = new.kind.clone());
    }
    let needs_consent = |player: &PlayerSpec| player.kind.is_outside() && !is_among(player, given);
    let unconfirmed = players.iter().zip(1..).filter(|(player, _)| !yes && needs_consent(player));
    let commands: Vec<_> = unconfirmed
        .map(|(p, seat)| {
            format!("{} in seat {seat}", protocol::text::printable(&p.kind.to_string()))
        })
        .collect();
    if !commands.is_empty() {
        return Err(BadSetting(format!(
            "the log would run {}; if you trust that, add --yes, or give it again with --player",
            crate::common::words::list(&commands)
        )));
    }
    Ok(players)
}

/// The log's submissions, with any files that are given to `add`. The teacher's files are run, so
/// they need the user's consent too.
fn submissions(
    logged: Option<&Submissions>,
    add: Vec<String>,
    yes: bool,
) -> Result<Option<Submissions>, BadSetting> {
    let logged_files = logged.map_or(&[][..], |logged| &logged.add);
    if !add.is_empty() {
        if logged_files.is_empty() {
            return Err(BadSetting::new("no file was added in this match, so leave out --add"));
        }
        return Ok(logged.map(|logged| Submissions { add, ..logged.clone() }));
    }
    if !yes && !logged_files.is_empty() {
        let paths: Vec<_> = logged_files.iter().map(|path| format!("{path:?}")).collect();
        return Err(BadSetting(format!(
            "the log would add {} to a player; if you trust that, add --yes, or give it again \
             with --add",
            crate::common::words::list(&paths)
        )));
    }
    Ok(logged.cloned())
}

/// Builds each player as it was built when the match began.
fn build(
    players: &mut [PlayerSpec],
    submissions: Option<&Submissions>,
    sandbox: &SandboxFlags,
) -> anyhow::Result<()> {
    let Some(logged) = submissions else {
        return super::bots::build(players, sandbox, &BuildFlags::default(), &[]);
    };
    let mut lineup = Lineup { submissions: Vec::new(), others: Vec::new() };
    let mut teachers = Vec::new();
    for (seat, player) in Seat::all(Seat::MAX).zip(players) {
        if logged.seats.contains(&seat) && matches!(player.kind, Kind::Bot(_)) {
            lineup.submissions.push(player);
        } else {
            teachers.push(player.clone());
            lineup.others.push(player);
        }
    }
    lineup.build(&teachers, sandbox, &BuildFlags::from_log(logged), &[])
}
