//! `referee tournament`: many players, with standings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use player_agent::{Kind, PlayerSpec};

use super::form::FormFlags;
use super::play::{announce_end_of_site, announce_site, announce_student_page};
use super::sandbox::{self, Secret};
use super::{CommandResult, block_on, course};
use crate::bot::builder::BuildFlags;
use crate::bot::submissions::{DownloadFlags, Submission};
use crate::common::output_files::REPORT;
use crate::common::words::count;
use crate::competition::formats::sprt;
use crate::competition::plan::request::Request;
use crate::competition::plan::shard::Shard;
use crate::competition::plan::{Plan, roster};
use crate::competition::run::runner::Runner;
use crate::competition::secrets::require_sandbox;
use crate::competition::stats::results::Results;
use crate::competition::stats::sprt::Bounds;
use crate::competition::stats::standings::Standings;
use crate::competition::store::logs;
use crate::competition::store::stored::Stored;
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::{Draft, Prepared, check_playable, read_submissions};
use crate::competition::tournament::scheduler::{Tournament, UNSCORED_ERROR};
use crate::net::IfTaken;
use crate::process::signals;
use crate::settings::{BadSetting, GameFlags, TableFlags, player_kinds, whole};
use crate::terminal::{ProgressBar, output};
use crate::web::{self, Classroom, HttpAddress, LiveTournament, Site, WheelFolder, publish};

pub const OPENINGS_HELP: &str = "Start each round of games from the same N random moves; 0 is the \
    empty board [default: level openings, in a game that has a book]";

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("player", |arg| arg.help(
        format!("[name=]kind, once for each player. Kinds: {}", player_kinds("remote")))),
    mut_arg("seats", |arg| arg.help("The players at one table, 2 to 9")),
    mut_arg("games", |arg| arg.help("The games of each pairing; with --sprt, the most to play")),
    mut_arg("seed", |arg| arg.help("The random seed [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
    mut_arg("sandbox", |arg| arg.help(sandbox::STRICT_HELP)),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds to take a seat; 0 is no limit [default: 30]")),
    mut_arg("port", |arg| arg.help(
        "Player i, if remote and new, gets port P+i-1. 0 takes free ports [default: 7401]")),
    mut_arg("link", |arg| arg.hide(true)),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
)]
pub struct Args {
    /// A CSV file with the columns `name` and `player`; or of remote players, a list of names or
    /// an export from Canvas or Moodle
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    /// More players: a folder or a zip with an entry for each student
    #[arg(long, value_name = "SUBMISSIONS")]
    bots: Option<PathBuf>,
    #[command(flatten)]
    download: DownloadFlags,
    /// The folder for logs, standings and the report. Run again to resume [default: under logs/]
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
    /// Play only shard I of N; `referee standings` merges them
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
    /// With --http, offer students the wheels in this folder, from which they install referee
    #[arg(long, value_name = "DIR", requires = "http")]
    wheels: Option<WheelFolder>,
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
    // A bot that fails often usually fails in the same way each time.
    let faults_shown = if args.table.debug { u64::MAX } else { 2 };
    let progress = Arc::new(ProgressBar::new(faults_shown));
    let submissions = args
        .bots
        .as_deref()
        .map(|download| read_submissions(download, &args.download, &args.build, &*progress));
    let submissions = submissions.transpose()?.unwrap_or_default();
    let request = args.request(&submissions)?;
    let out = args.out.clone().map_or_else(|| request.default_folder(), Ok)?;
    check_playable(&request, &out, &args.table)?;
    args.choose_sandbox(&out, request.plan.has_programs())?;
    let (table, build, secrets) = (&args.table, &args.build, &args.secrets(&out));
    let draft = Draft { request, table, build, submissions: &submissions, secrets };
    let mut prepared = draft.prepare(&out, &*progress)?;
    // Somebody who tries out remote players on their own machine has no class to remember.
    let is_class = table.has_keys() || table.bind.is_some_and(|bind| !bind.is_loopback());
    if is_class && (args.http.is_some() || prepared.results.schedule.plan.has_remote()) {
        prepared.course = course::folder()?;
    }
    print_introduction(&prepared.results);
    block_on(play(&args, prepared, progress))
}

impl Args {
    /// The tournament that the flags describe.
    fn request(&self, submissions: &[(String, Submission)]) -> anyhow::Result<Request> {
        if !self.table.link.is_empty() {
            let problem = "--link would decide games, and seats change from batch to batch: leave \
                           it out, and try it with `referee serve`";
            return Err(BadSetting::new(problem).into());
        }
        let bots = submissions.iter().map(|(path, submission)| {
            PlayerSpec::new(Some(submission.player_name.clone()), Kind::Bot(path.clone()))
        });
        let given: Vec<_> = self.game.player.iter().cloned().chain(bots).collect();
        let players = roster::gather(&given, self.roster.as_deref())?;
        let games = self.game.games.or(self.sprt.map(|_| sprt::MAX_GAMES));
        let game = GameFlags { games, ..self.game.clone() };
        let mut request = Request::new(&game, &self.table, players)?;
        (request.plan.gauntlet, request.plan.sprt) = (self.gauntlet, self.sprt);
        request.plan.batch = self.batch.unwrap_or(0);
        request.shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(request)
    }

    /// Fills in the sandbox flags that were not given. A stored tournament resumes as it began.
    fn choose_sandbox(&mut self, out: &Path, has_programs: bool) -> anyhow::Result<()> {
        let predates_sandbox = Plan::load(out)?.is_some_and(|stored| stored.predates_sandbox());
        self.build.allow_binaries |= predates_sandbox;
        let logged = logs::latest_header(out).map(|header| header.settings.sandbox);
        let began_unconfined = predates_sandbox && logged == Some(None);
        // One forgotten flag must not let a bot read the results of the earlier runs.
        let flags = &mut self.table.sandbox;
        *flags = flags.clone().or_logged(logged.flatten().as_ref());
        if self.bots.is_some() && !flags.no_sandbox {
            require_sandbox()?;
        } else if began_unconfined && !flags.sandbox && !flags.no_sandbox {
            output::note(
                "this tournament began with no sandbox, and resumes with none; --sandbox confines it",
            );
            return Ok(());
        }
        sandbox::use_by_default(flags, has_programs);
        Ok(flags.resolve().map(drop).map_err(BadSetting::new)?)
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

async fn play(args: &Args, prepared: Prepared, progress: Arc<ProgressBar>) -> CommandResult {
    let is_over = prepared.results.is_complete() && !args.stay;
    if is_over && args.http.is_some() {
        output::note("no pages are served; with --stay they show a tournament that is over");
    }
    let site = args.http.as_ref().filter(|_| !is_over).map(Site::open).transpose()?;
    let supervision = match site {
        Some(_) if args.stay => Supervision::StaysOpen,
        Some(_) => Supervision::StartedByTeacher,
        None => Supervision::Unattended,
    };
    let mut runner = Runner::new(Tournament::new(prepared, supervision, IfTaken::Fail, progress)?);
    runner.stop_on_interrupt()?;
    let played = match site {
        Some(site) => play_with_pages(&mut runner, site.offering(args.wheels.clone())).await,
        None => runner.run(&mut ()).await,
    };

    let Tournament { results, folder, .. } = &runner.format;
    let standings = Standings::of(results);
    let published = match standings.shard {
        None => publish(&folder.path, &standings, results),
        Some(_) => Ok(()),
    };
    played.inspect_err(|_| output::note(UNSCORED_ERROR))?;
    args.form.print(&standings);
    for warning in &standings.warnings[results.forewarnings.len()..] {
        output::note(format!("warning: {warning}"));
    }
    published?;
    print_advice(&runner.format, &standings);
    // Ctrl-C is the usual end of a tournament that stays, unless it cuts a game short.
    let is_cut_short = signals::interrupted() && (!args.stay || runner.has_stopped_a_match);
    Ok(if is_cut_short { signals::INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

async fn play_with_pages(runner: &mut Runner<Tournament>, site: Site) -> anyhow::Result<()> {
    let classroom = Classroom::new(site.access());
    let (live, tournament) = (LiveTournament::new(&classroom, runner, None), &runner.format);
    announce_site(site.access());
    if tournament.results.schedule.plan.has_remote() {
        announce_student_page(site.access());
    }
    announce_end_of_site(tournament.stays_open());
    if tournament.is_in_lobby {
        output::note("waiting in the lobby: start the round from the page");
    }
    let _serving = site.serve(web::one_class(&classroom));
    live.play(runner).await
}

/// Says what to beware of, and where this run begins.
fn print_introduction(results: &Results) {
    for warning in &results.forewarnings {
        output::note(format!("warning: {}", warning.with_flags));
    }
    match (results.totals().games, results.is_complete()) {
        (0, _) => {}
        (_, true) if results.shard != Shard::WHOLE => {
            output::note("nothing was played: this shard is already over");
        }
        (_, true) => output::note(
            "nothing was played: this tournament is over; to play it again, choose another --out",
        ),
        (games, false) => output::note(format!("carrying on after {}", count(games, "game"))),
    }
}

/// Says what went wrong, what is left to do, and where the results are.
fn print_advice(tournament: &Tournament, standings: &Standings) {
    let Tournament { results, players, settings, folder, .. } = tournament;
    let totals = results.totals();
    let mut accounts = settings.players.iter().zip(&totals.accounts);
    if settings.flags.sandbox.resolve().is_ok_and(|sandbox| sandbox.is_some())
        && accounts.any(|(player, its)| player.kind.is_outside() && its.forfeits.total() > 0)
    {
        sandbox::advise();
    }
    let with_games_left: BTreeSet<_> =
        results.unfinished().flat_map(|number| results.schedule.pairing_of(number)).collect();
    for (player, remote) in players.lobby.each().filter(|_| !signals::interrupted()) {
        let name = &remote.name;
        match with_games_left.contains(&player) {
            true if players.is_suspended(player) => {
                output::note(format!("{name} kept timing out, so its other games are skipped"));
            }
            true if players.is_absent(remote) => {
                output::note(format!("{name} is absent, so its games are skipped"));
            }
            _ => {}
        }
    }
    if !standings.complete {
        let left = count(standings.planned - standings.games, "game");
        output::note(format!("{left} left: run the same command again to resume"));
    }
    output::note(match &standings.shard {
        None => format!("the report is {}", folder.path.join(REPORT).display()),
        Some(_) => "when every shard is done, merge their folders with `referee standings`".into(),
    });
}
