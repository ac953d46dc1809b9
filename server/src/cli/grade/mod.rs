//! `referee grade`: a class's submissions against an assignment's opponents.

mod publish;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};

use super::{CommandResult, block_on, bots, sandbox};
use crate::bot::BotError;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::submissions::{Class, Submission};
use crate::common::words::{count, thousands};
use crate::grade::folder::{self, Gauntlet};
use crate::grade::marks::{Grade, PlayedGauntlet};
use crate::grade::opponent::Opponent;
use crate::process::{cores, signals};
use crate::settings::{BadSetting, GameFlags, TableFlags, file};
use crate::terminal::{Notes, ProgressBar, output};
use crate::tournament::plan::roster::{Entrant, MAX_STUDENTS};
use crate::tournament::plan::shard::Shard;
use crate::tournament::run::lobby::Lobby;
use crate::tournament::run::runner::Runner;
use crate::tournament::run::settings::{BuiltBots, RunSettings};
use crate::tournament::store::folder::{BOTS, Folder};

/// Flags of a match that have no meaning here.
const UNUSED: [&str; 7] = ["player", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug"];

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("base", |arg| arg.value_name("ASSIGNMENT.toml").required(true).index(1).help(
        "The settings of a match, and an [[opponent]] for each with player, games, need and marks")),
    mut_arg("games", |arg| arg.help("The games against an opponent that gives none [default: 20]")),
    mut_arg("seed", |arg| arg.help("Where all chance comes from [default: random, and kept in DIR]")),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds to start; 0 is no limit [default: 30]")),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
    mut_arg("sandbox", |arg| arg.help("Confine each build and each program (Linux) [default]")),
)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// A folder or a zip with an entry for each student, such as Canvas's or Moodle's download
    #[arg(index = 2)]
    submissions: PathBuf,
    /// The folder for grades.csv, the feedback and the games. Run again for new submissions
    #[arg(long, value_name = "DIR", default_value = "grades", help_heading = "Output")]
    out: PathBuf,
    /// SUBMISSIONS is one student's; write DIR/results.json for Gradescope
    #[arg(long, conflicts_with = "shard", help_heading = "Output")]
    gradescope: bool,
    /// Play only share I of N; a run with no --shard then writes the grades
    #[arg(long, value_name = "I/N", help_heading = "The table")]
    shard: Option<Shard>,
    /// The assignment's `[[opponent]]` tables.
    #[arg(long, hide = true)]
    opponent: Vec<Opponent>,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    build: BuildFlags,
}

/// A submission, and what came of it.
type Built = (Submission, Result<Kind, BotError>);

pub fn run(mut args: Args) -> CommandResult {
    args.table.sandbox.sandbox = !args.table.sandbox.no_sandbox;
    args.check()?;
    let sandbox = args.table.sandbox.resolve().map_err(BadSetting::new)?;
    let class = args.class()?;
    if sandbox.is_some() {
        sandbox::check_default()?;
    }
    if args.gradescope && args.game.seed.is_none() {
        output::note("warning: students meet the same games only if the assignment has a seed");
    }
    args.game.seed = Some(folder::claim(&args.out, args.game.seed.as_deref())?.reveal().into());

    let began = Instant::now();
    let built = args.build_all(class, sandbox.as_ref())?;
    args.check_sandbox(&built, sandbox.as_ref())?;
    let building = began.elapsed();
    block_on(async {
        signals::on_interrupt(|| {})?;
        let mut gauntlets = Vec::new();
        for opponent in args.opponent.iter().filter(|_| built.iter().any(|one| one.1.is_ok())) {
            gauntlets.push(args.play(opponent, &built).await?);
            if signals::interrupted() {
                output::note("no grade is written yet: run the same command again to carry on");
                return Ok(signals::INTERRUPTED.into());
            }
        }
        if args.shard.is_some_and(|shard| shard != Shard::WHOLE) {
            output::note("when every shard is done, run the same command with no --shard");
            return Ok(ExitCode::SUCCESS);
        }
        let playing = began.elapsed() - building;
        let grades: Vec<Grade<'_>> = built
            .iter()
            .map(|(one, kind)| Grade::of(one, kind, &args.opponent, &gauntlets))
            .collect();
        let published = publish::all(&args, &grades);
        let [building, playing, feedback] =
            [building, playing, began.elapsed() - building - playing].map(|one| one.as_secs_f64());
        output::note(format!(
            "building took {building:.1} s, playing {playing:.1} s and the feedback {feedback:.1} s"
        ));
        published.map(|()| ExitCode::SUCCESS)
    })
}

impl Args {
    /// Refuses an assignment that cannot work, before anything is written.
    fn check(&self) -> Result<(), BadSetting> {
        let assignment = self.game.base.as_deref().unwrap_or_default();
        let problem = if !file::is_file_name(assignment) {
            format!("{assignment:?} is no file: name the assignment's, then the submissions")
        } else if self.opponent.is_empty() {
            format!("{assignment} has no opponent: add an [[opponent]] with player, need and marks")
        } else if !self.game.player.is_empty() {
            "an assignment's players are its opponents: put each under an [[opponent]]".into()
        } else if !self.table.link.is_empty() || self.table.debug {
            "--link and --debug would decide marks: try them with `referee run`".into()
        } else if is_within(&self.out, &self.submissions) {
            "--out is among the submissions, and would be taken for one: choose another".into()
        } else {
            return self.gauntlets().map(drop);
        };
        Err(BadSetting(problem))
    }

    fn gauntlets(&self) -> Result<Vec<Gauntlet>, BadSetting> {
        self.opponent.iter().map(|one| Gauntlet::new(&self.game, &self.table, one)).collect()
    }

    fn class(&self) -> Result<Class, BadSetting> {
        if self.gradescope {
            return Class::of_one(&self.submissions);
        }
        let class = Class::open(&self.submissions)?;
        bots::note_strays(&class);
        if class.submissions.len() > MAX_STUDENTS {
            let (found, most) = (class.submissions.len() as u64, thousands(MAX_STUDENTS as u64));
            return Err(BadSetting(format!(
                "{} are past the limit of {most}: grade them in parts, with one --seed",
                count(found, "submission")
            )));
        }
        Ok(class)
    }

    /// Builds the opponents that are bots, and then the class.
    fn build_all(&mut self, class: Class, sandbox: Option<&Sandbox>) -> anyhow::Result<Vec<Built>> {
        let builder = Builder::new(Some(self.out.join(BOTS)), sandbox, &self.build);
        for Opponent { player, .. } in &mut self.opponent {
            if let Kind::Bot(path) = &player.kind {
                player.kind = bots::build_or_fail(&builder, path)?;
            }
        }
        let submissions = class.submissions;
        output::note(format!("building {}", count(submissions.len() as u64, "submission")));
        let build = |one: &Submission| one.build(&builder);
        let kinds = bots::side_by_side(&submissions, self.table.concurrency, build)?;
        // One that cannot play this game must not stop the others.
        let gauntlets = self.gauntlets()?;
        let fit =
            |kind: Kind| gauntlets.iter().try_for_each(|one| one.admits(&kind)).map(|()| kind);
        Ok(submissions.into_iter().zip(kinds.into_iter().map(|kind| kind.and_then(fit))).collect())
    }

    fn check_sandbox(&self, built: &[Built], sandbox: Option<&Sandbox>) -> anyhow::Result<()> {
        let students = built.iter().filter_map(|(submission, kind)| {
            let name = Some(submission.player_name.clone());
            Some(PlayerSpec { name, kind: kind.clone().ok()? })
        });
        let opponents = self.opponent.iter().map(|opponent| opponent.player.clone());
        let mut secrets = vec![("the grades", self.out.clone())];
        secrets.extend(sandbox::of_a_class(&self.submissions));
        secrets.extend(sandbox::settings_file(&self.game));
        sandbox::check(sandbox, &opponents.chain(students).collect::<Vec<_>>(), &secrets)
    }

    /// Plays the games against `opponent` that the folder lacks.
    async fn play(&self, opponent: &Opponent, built: &[Built]) -> anyhow::Result<PlayedGauntlet> {
        let students = built.iter().filter_map(|(one, kind)| Some((one, kind.as_ref().ok()?)));
        let kinds = students.clone().map(|(_, kind)| kind).chain([&opponent.player.kind]);
        let bots: BuiltBots = kinds
            .filter_map(|kind| Some((kind.origin()?.path.clone(), Ok(kind.clone()))))
            .collect();
        let entrants = students
            .map(|(one, kind)| Entrant { name: one.player_name.clone(), player: kind.as_given() });
        let gauntlet = Gauntlet::new(&self.game, &self.table, opponent)?;
        let (schedule, out) = gauntlet.schedule(entrants, &self.out)?;
        let settings = RunSettings::new(out.clone(), self.table.clone(), &schedule, bots)?;
        let (folder, results) = Folder::open(&out, schedule, self.shard.unwrap_or(Shard::WHOLE))?;

        let name = protocol::text::printable(&opponent.name());
        let left: u64 = results.unfinished().map(|number| results.games_left_in(number)).sum();
        output::note(format!("against {name}: {} to play", count(left, "game")));
        let tables = settings.tables(&results)?;
        if let Some(warning) = cores::crowding(tables.launching) {
            output::note(format!("warning: {warning}"));
        }
        let lobby = Lobby::closed(&results.schedule.plan);
        let progress = Arc::new(ProgressBar::new(&results, Notes::None));
        let mut runner = Runner::new((folder, results), lobby, settings, tables, progress);
        if let Err(error) = runner.run(|_| {}).await {
            output::note("nobody is scored for this error: run the same command again to carry on");
            return Err(error);
        }
        let Runner { results, .. } = runner;
        let hosts = results.totals().accounts[..results.schedule.plan.hosts()].to_vec();
        if let Some(fault) = hosts.iter().find_map(|account| account.fault.as_ref()) {
            let (what, out) = (protocol::text::printable(&fault.what), out.display());
            output::note(format!(
                "warning: {name} itself forfeited games ({what}), which students got as wins; to \
                 play them anew, delete {out}"
            ));
        }
        Ok(PlayedGauntlet { folder: out, results })
    }
}

/// Whether `path`, which need not exist yet, is `folder` or is in it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|above| above.canonicalize().ok());
    real.zip(folder.canonicalize().ok()).is_some_and(|(path, folder)| path.starts_with(folder))
}
