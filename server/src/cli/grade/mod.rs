//! `referee grade`: a class's submissions against an assignment's opponents.

mod publish;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};

use super::tournament::{OPENINGS_HELP, notes};
use super::{CommandResult, block_on, bots, sandbox};
use crate::bot::BotError;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::submissions::{Class, Submission};
use crate::common::words::{count, thousands};
use crate::competition::plan::roster::{Entrant, MAX_STUDENTS};
use crate::competition::plan::shard::Shard;
use crate::competition::run::lobby::Lobby;
use crate::competition::run::runner::Runner;
use crate::competition::run::settings::RunSettings;
use crate::competition::store::folder::{BOTS, Folder};
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::grade::folder::{self, Gauntlet};
use crate::grade::marks::{Grade, PlayedGauntlet};
use crate::grade::opponent::Opponent;
use crate::process::signals;
use crate::settings::{BadSetting, GameFlags, TableFlags, file};
use crate::terminal::{Notes, ProgressBar, output};

/// Flags of a match that have no meaning here.
const UNUSED: [&str; 7] = ["player", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug"];

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("base", |arg| arg.value_name("ASSIGNMENT.toml").required(true).index(1).help(
        "The settings of a match, and an [[opponent]] for each with player, games, need and marks")),
    mut_arg("games", |arg| arg.help("The games against an opponent that gives none [default: 20]")),
    mut_arg("seed", |arg| arg.help("Where all chance comes from [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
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
        sandbox::check_for_strangers()?;
    }
    let grading = folder::claim(&args.out, args.game.seed.as_deref())?;
    args.game.seed = Some(grading.seed.reveal().into());
    if grading.began_earlier() {
        args.build.allow_binaries = true;
        args.game.openings = args.game.openings.or(Some(0));
    }

    let began = Instant::now();
    let builder = Builder::new(Some(args.out.join(BOTS)), sandbox.as_ref(), &args.build);
    let opponents = args.build_opponents(&builder, sandbox.as_ref())?;
    let built = args.build_class(class, &builder)?;
    args.check_sandbox(&built, sandbox.as_ref())?;
    let building = began.elapsed();
    block_on(async {
        signals::on_interrupt(|| {})?;
        let mut gauntlets = Vec::new();
        for opponent in args.opponent.iter().filter(|_| built.iter().any(|one| one.1.is_ok())) {
            gauntlets.push(args.play(opponent, opponents.clone(), &built).await?);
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

    /// Gives each opponent that is a program a snapshot to play from.
    fn build_opponents(
        &mut self,
        builder: &Builder,
        sandbox: Option<&Sandbox>,
    ) -> anyhow::Result<Programs> {
        let secrets = self.secrets();
        // They are the teacher's own, whatever holds them while they play.
        let own = sandbox.map(|sandbox| Sandbox { by_default: true, ..sandbox.clone() });
        let players = self.opponent.iter().map(|opponent| &opponent.player);
        let surroundings = bots::surroundings(players, &secrets, own.as_ref());
        let mut programs = Programs::new();
        for Opponent { player, .. } in
            self.opponent.iter_mut().filter(|one| one.player.kind.is_outside())
        {
            let (given, program) =
                (player.kind.to_string(), bots::snapshot(builder, player, &surroundings)?);
            let built = program.built.clone();
            player.kind =
                built.map_err(|error| bots::failure(&bots::called(&player.kind), &error))?;
            programs.insert(given, program);
        }
        Ok(programs)
    }

    fn build_class(&self, class: Class, builder: &Builder) -> anyhow::Result<Vec<Built>> {
        let submissions = class.submissions;
        output::note(format!("building {}", count(submissions.len() as u64, "submission")));
        let build = |one: &Submission| one.build(builder);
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
        sandbox::check(sandbox, &opponents.chain(students).collect::<Vec<_>>(), &self.secrets())
    }

    /// What no player may read.
    fn secrets(&self) -> Vec<sandbox::Secret> {
        let folders =
            [("the grades", self.out.clone()), ("the submissions", self.submissions.clone())];
        folders.into_iter().chain(sandbox::settings_files(&self.game)).collect()
    }

    /// Plays the games against `opponent` that the folder lacks. It may be one of `programs`.
    async fn play(
        &self,
        opponent: &Opponent,
        mut programs: Programs,
        built: &[Built],
    ) -> anyhow::Result<PlayedGauntlet> {
        let students = built.iter().filter_map(|(one, kind)| Some((one, kind.as_ref().ok()?)));
        for (_, kind) in students.clone() {
            programs.insert(kind.as_given(), Program { own_files: None, built: Ok(kind.clone()) });
        }
        let entrants =
            students.map(|(one, kind)| Entrant::new(one.player_name.clone(), kind.as_given()));
        let mut request =
            Gauntlet::new(&self.game, &self.table, opponent)?.request(entrants, &self.out);
        let out = request.folder()?;
        let mut record = ProgramsRecord::read(&out)?;
        let changes = record.identify(&out, &mut request.plan.players, &programs)?;
        let (schedule, out) = request.schedule()?;
        let settings = RunSettings::new(out.clone(), self.table.clone(), &schedule, programs)?;
        let (shard, sandbox) = (self.shard.unwrap_or(Shard::WHOLE), self.table.sandbox.resolve()?);
        let (folder, results) = Folder::open(&out, schedule, shard, sandbox.as_ref())?;
        record.write(&out)?;
        notes::note_changes(&folder, &changes);

        let name = protocol::text::printable(&opponent.name());
        let left: u64 = results.unfinished().map(|number| results.games_left_in(number)).sum();
        output::note(format!("against {name}: {} to play", count(left, "game")));
        let tables = settings.tables(&results)?;
        let lobby = Lobby::closed(&results.schedule.plan);
        let progress = Arc::new(ProgressBar::new(&results, Notes::None));
        let mut runner = Runner::new((folder, results), lobby, settings, tables, progress);
        if let Err(error) = runner.run(|_| {}).await {
            output::note("nobody is scored for this error: run the same command again to carry on");
            return Err(error);
        }
        Ok(PlayedGauntlet { folder: out, results: runner.results })
    }
}

/// Whether `path`, which need not exist yet, is `folder` or is in it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|above| above.canonicalize().ok());
    real.zip(folder.canonicalize().ok()).is_some_and(|(path, folder)| path.starts_with(folder))
}
