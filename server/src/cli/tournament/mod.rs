//! `referee tournament`: many players, with standings.

mod bots;
mod notes;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use self::bots::Submissions;
use super::form::FormFlags;
use super::play::{announce_end_of_site, announce_site, announce_student_page};
use super::{CommandResult, block_on, sandbox};
use crate::bot::builder::BuildFlags;
use crate::common::words::count;
use crate::net::IfTaken;
use crate::process::{cores, signals};
use crate::settings::{BadSetting, GameFlags, TableFlags, player_kinds, whole};
use crate::terminal::{Notes, ProgressBar, output};
use crate::tournament::plan::request::Request;
use crate::tournament::plan::roster;
use crate::tournament::plan::shard::Shard;
use crate::tournament::run::lobby::Lobby;
use crate::tournament::run::runner::Runner;
use crate::tournament::run::settings::RunSettings;
use crate::tournament::stats::results::Results;
use crate::tournament::stats::sprt::Bounds;
use crate::tournament::stats::standings::Standings;
use crate::tournament::store::folder::Folder;
use crate::tournament::store::logs;
use crate::web::{self, Classroom, HttpAddress, LiveTournament, Site, publish};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("player", |arg| arg.help(
        format!("[name=]kind, once for each player. Kinds: {}", player_kinds("remote")))),
    mut_arg("seats", |arg| arg.help("The players at one table, 2 to 9")),
    mut_arg("games", |arg| arg.help("The games of each pairing; with --sprt, the most to play")),
    mut_arg("seed", |arg| arg.help(
        "Where all chance comes from [default: a hash of the settings, or random if a player is \
         remote]")),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds to take a seat; 0 is no limit [default: 30]")),
    mut_arg("port", |arg| arg.help(
        "Player i, if remote, gets port P+i-1. 0 takes free ports [default: 7401]")),
    mut_arg("link", |arg| arg.hide(true)),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
)]
pub struct Args {
    /// A CSV file with the columns `name` and `player`
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    /// More players: a folder or a zip with an entry for each student. It turns the sandbox on
    #[arg(long, value_name = "SUBMISSIONS")]
    bots: Option<PathBuf>,
    /// The folder for logs, standings and the report. Run again to carry on [default: under logs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only the first player against the rest
    #[arg(long)]
    gauntlet: bool,
    /// Stop once it is clear whether the first of two players is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,
    /// The games in one match and log [default: from the number of games and pairings]
    #[arg(long, value_name = "M", value_parser = whole::<1, 1_000_000_000>)]
    batch: Option<u64>,
    /// Play only share I of N; `referee standings` merges them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Serve the lobby and live standings at this port or address. Remote players then wait
    /// until the round is started from the page
    #[arg(long, value_name = "ADDR")]
    http: Option<HttpAddress>,
    /// With --http, keep the pages up after the last game, and wait for absent players and
    /// latecomers, until Ctrl-C
    #[arg(long, requires = "http")]
    stay: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    form: FormFlags,
}

pub fn run(mut args: Args) -> CommandResult {
    let submissions = args.bots.as_deref().map(Submissions::read).transpose()?.unwrap_or_default();
    let (schedule, out) = request(&args, &submissions)?.schedule()?;
    // One forgotten flag must not let a bot at the results of the earlier runs.
    let logged = logs::latest_header(&out).and_then(|header| header.settings.sandbox);
    args.table.sandbox = args.table.sandbox.or_logged(logged.as_ref());
    if args.bots.is_some() && !args.table.sandbox.no_sandbox {
        args.table.sandbox.sandbox = true;
        sandbox::check_default()?;
    }
    let bots = bots::build(&args, &schedule.plan, &submissions, &out)?;
    let run_settings = RunSettings::new(out, args.table.clone(), &schedule, bots)?;
    check_sandbox(&args, &run_settings)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let (folder, results) = Folder::open(&run_settings.folder, schedule, shard)?;
    notes::introduce(&folder, &results, &run_settings.players)?;
    block_on(play(&args, folder, results, run_settings))
}

fn check_sandbox(args: &Args, run: &RunSettings) -> anyhow::Result<()> {
    let mut secrets = vec![("the tournament's logs", run.folder.clone())];
    secrets.extend(args.roster.clone().map(|roster| ("the roster", roster)));
    secrets.extend(args.bots.as_deref().map(sandbox::of_a_class).unwrap_or_default());
    secrets.extend(sandbox::settings_file(&args.game));
    let sandbox = args.table.sandbox.resolve().map_err(BadSetting::new)?;
    sandbox::check(sandbox.as_ref(), &run.players, &secrets)
}

/// The tournament that the flags describe.
fn request(args: &Args, submissions: &Submissions) -> anyhow::Result<Request> {
    if !args.table.link.is_empty() {
        let problem = "--link would decide games, and seats change from batch to batch: leave it \
                       out, and try it with `referee serve`";
        return Err(BadSetting::new(problem).into());
    }
    let given: Vec<_> = args.game.player.iter().cloned().chain(submissions.players()).collect();
    let players = roster::gather(&given, args.roster.as_deref())?;
    let mut request = Request::new(&args.game, &args.table, players, args.sprt)?;
    (request.plan.batch, request.plan.gauntlet) = (args.batch.unwrap_or(0), args.gauntlet);
    request.out.clone_from(&args.out);
    let is_sharded = args.shard.is_some_and(|shard| shard != Shard::WHOLE);
    if is_sharded && request.plan.has_remote() && args.game.seed.is_none() {
        let problem = "with a remote player the seed is random, so shards would not agree: \
                       give each the same secret --seed";
        return Err(BadSetting(problem.into()).into());
    }
    Ok(request)
}

async fn play(
    args: &Args,
    folder: Folder,
    results: Results,
    run_settings: RunSettings,
) -> CommandResult {
    let (schedule, out) = (Arc::clone(&results.schedule), &folder.path.clone());
    let tables = run_settings.tables(&results)?;
    if let Some(too_few) = &tables.limited_by {
        output::note(format!("playing on {}: {too_few}", count(tables.all as u64, "table")));
    }
    let has_clock = schedule.plan.move_time > 0.0 || schedule.plan.setup.time.is_some();
    if let Some(warning) = cores::crowding(tables.launching).filter(|_| has_clock) {
        output::note(format!("warning: {warning}"));
    }
    let is_over = results.unfinished().next().is_none() && !args.stay;
    if is_over && args.http.is_some() {
        output::note("no pages are served; with --stay they show a tournament that is over");
    }
    let site = args.http.as_ref().filter(|_| !is_over).map(Site::open).transpose()?;
    let lobby = if is_over {
        Lobby::closed(&schedule.plan)
    } else {
        Lobby::open(out, &schedule.plan, &args.table, IfTaken::Fail)?
    };
    let changed = Arc::clone(&lobby.changed);
    signals::on_interrupt(move || changed.notify_one())?;
    notes::announce(&lobby, out);
    let notes = if args.table.debug { Notes::All } else { Notes::FirstTwo };
    let progress = Arc::new(ProgressBar::new(&results, notes));
    let is_outside: Vec<_> = run_settings.players.iter().map(|one| one.kind.is_outside()).collect();
    let mut runner = Runner::new((folder, results), lobby, run_settings, tables, progress);
    let played = match site {
        Some(site) => {
            let classroom = Classroom::new(site.access());
            let live = LiveTournament::new(&classroom, &mut runner, args.stay);
            announce_site(site.access());
            if schedule.plan.has_remote() {
                announce_student_page(site.access());
            }
            announce_end_of_site(args.stay);
            if runner.is_in_lobby() {
                output::note("waiting in the lobby: start the round from the page");
            }
            let _serving = site.serve(web::one_class(&classroom));
            live.play(&mut runner).await
        }
        None => runner.run(|_| {}).await,
    };

    let standings = Standings::of(&runner.results);
    let published = match standings.shard {
        None => publish(out, &standings, &runner.results),
        Some(_) => Ok(()),
    };
    if played.is_err() {
        output::note("nobody is scored for this error: run the same command again to carry on");
    }
    played?;
    args.form.print(&standings);
    for warning in &standings.warnings[runner.results.forewarnings.len()..] {
        output::note(format!("warning: {warning}"));
    }
    published?;
    let accounts = &runner.results.totals().accounts;
    let mut players = is_outside.iter().zip(accounts);
    if args.table.sandbox.sandbox
        && players.any(|(&outside, one)| outside && one.forfeits.total() > 0)
    {
        sandbox::advise();
    }
    notes::advise(&runner, &standings, out);
    // Ctrl-C is the usual end of a tournament that stays, unless it cuts a game short.
    let is_cut_short = signals::interrupted() && (!args.stay || runner.has_stopped_a_table);
    Ok(if is_cut_short { signals::INTERRUPTED.into() } else { ExitCode::SUCCESS })
}
