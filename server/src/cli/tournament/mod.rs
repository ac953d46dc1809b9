//! `referee tournament`: many players, with standings.

mod bots;
pub mod notes;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use self::bots::Submissions;
use super::form::FormFlags;
use super::play::{announce_end_of_site, announce_site, announce_student_page};
use super::sandbox::{self, Secret};
use super::{CommandResult, block_on};
use crate::bot::builder::BuildFlags;
use crate::bot::copy;
use crate::common::words::count;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster;
use crate::competition::plan::shard::Shard;
use crate::competition::plan::{Plan, Version};
use crate::competition::run::lobby::Lobby;
use crate::competition::run::runner::Runner;
use crate::competition::run::settings::RunSettings;
use crate::competition::stats::results::Results;
use crate::competition::stats::sprt::Bounds;
use crate::competition::stats::standings::Standings;
use crate::competition::store::folder::{self, Folder};
use crate::competition::store::logs;
use crate::competition::store::programs::{Programs, ProgramsRecord};
use crate::competition::store::stored::Stored;
use crate::net::IfTaken;
use crate::process::signals;
use crate::settings::{BadSetting, GameFlags, TableFlags, player_kinds, whole};
use crate::terminal::{Notes, ProgressBar, output};
use crate::web::{self, Classroom, HttpAddress, LiveTournament, Site, publish};

pub const OPENINGS_HELP: &str = "Start each round of games from the same N random moves; 0 is the \
    empty board [default: level openings, in a game that has a book]";

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("player", |arg| arg.help(
        format!("[name=]kind, once for each player. Kinds: {}", player_kinds("remote")))),
    mut_arg("seats", |arg| arg.help("The players at one table, 2 to 9")),
    mut_arg("games", |arg| arg.help("The games of each pairing; with --sprt, the most to play")),
    mut_arg("seed", |arg| arg.help("Where all chance comes from [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
    mut_arg("sandbox", |arg| arg.help(sandbox::STRICT_HELP)),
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
    /// More players: a folder or a zip with an entry for each student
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
    let mut request = request(&args, &submissions)?;
    let out = request.folder()?;
    request.out = Some(out.clone());
    // What can never be played is refused before anything is built or written.
    RunSettings::new(
        out.clone(),
        TableFlags { sandbox: Default::default(), ..args.table.clone() },
        &request.draft()?,
        Programs::new(),
    )?;
    let stored = Plan::load(&out)?;
    args.settle_defaults(&request.plan, stored.as_ref(), &out)?;
    let sandbox = args.table.sandbox.resolve().map_err(BadSetting::new)?;

    let mut record = ProgramsRecord::read(&out)?;
    let programs = bots::build(&args, &request.plan.players, &submissions, (&out, &mut record))?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let turn = (shard != Shard::WHOLE).then(|| folder::take_turn(&out)).transpose()?;
    let draws_seed = args.game.seed.is_none() && !out.join(Plan::FILE).exists();
    let changes = record.identify(&out, &mut request.plan.players, &programs)?;
    let (schedule, out) = request.schedule()?;
    let run_settings = RunSettings::new(out.clone(), args.table.clone(), &schedule, programs)?;
    sandbox::check(sandbox.as_ref(), &run_settings.players, &args.secrets(&out))?;
    let (folder, results) = Folder::open(&out, schedule, shard, sandbox.as_ref())?;
    record.write(&out)?;
    drop(turn);

    if shard == Shard::WHOLE {
        let used: Vec<_> =
            run_settings.players.iter().filter_map(|one| one.kind.folder()).collect();
        copy::remove_unused(&out.join(folder::BOTS), &used);
    } else if draws_seed {
        output::note("this shard drew the seed: shards in other folders need one secret --seed");
    }
    notes::introduce(&folder, &results, &changes);
    block_on(play(&args, folder, results, run_settings))
}

impl Args {
    /// Decides on the sandbox. A folder that is `stored` in `out` carries on as it began.
    fn settle_defaults(
        &mut self,
        plan: &Plan,
        stored: Option<&Plan>,
        out: &Path,
    ) -> anyhow::Result<()> {
        let has_programs = |plan: &Plan| {
            plan.players.iter().any(|one| one.spec().is_ok_and(|spec| spec.kind.is_outside()))
        };
        let began_earlier =
            stored.is_some_and(|old| old.version < Version::Three && has_programs(old));
        self.build.allow_binaries |= began_earlier;
        // One forgotten flag must not let a bot at the results of the earlier runs.
        let logged = logs::latest_header(out).map(|header| header.settings.sandbox);
        let flags = &mut self.table.sandbox;
        *flags = flags.clone().or_logged(logged.as_ref().and_then(Option::as_ref));
        if self.bots.is_some() && !flags.no_sandbox {
            sandbox::check_for_strangers()?;
        } else if began_earlier && logged == Some(None) && !flags.sandbox && !flags.no_sandbox {
            output::note(
                "this tournament began with no sandbox, and carries on so; --sandbox confines it",
            );
            return Ok(());
        }
        sandbox::use_by_default(flags, has_programs(plan));
        Ok(())
    }

    /// What no player may read.
    fn secrets(&self, out: &Path) -> Vec<Secret> {
        let mut secrets = vec![("the tournament's logs", out.into())];
        secrets.extend(self.roster.clone().map(|roster| ("the roster", roster)));
        secrets.extend(self.bots.clone().map(|download| ("the submissions", download)));
        secrets.extend(sandbox::settings_files(&self.game));
        secrets
    }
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
    if args.table.sandbox.resolve().is_ok_and(|sandbox| sandbox.is_some())
        && players.any(|(&outside, one)| outside && one.forfeits.total() > 0)
    {
        sandbox::advise();
    }
    notes::advise(&runner, &standings, out);
    // Ctrl-C is the usual end of a tournament that stays, unless it cuts a game short.
    let is_cut_short = signals::interrupted() && (!args.stay || runner.has_stopped_a_table);
    Ok(if is_cut_short { signals::INTERRUPTED.into() } else { ExitCode::SUCCESS })
}
