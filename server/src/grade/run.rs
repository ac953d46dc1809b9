//! Grading from start to end: building the programs, playing the games and writing the grades.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;

use super::assignment::Assignment;
use super::folder::{self, Gauntlet};
use super::marks::{Grade, PlayedGauntlet};
use super::opponent::Opponent;
use super::publish::{self, FeedbackPage};
use crate::bot::BotError;
use crate::bot::builder::Builder;
use crate::bot::own_files::Surroundings;
use crate::bot::submissions::{Class, Submission};
use crate::common::output_files::BOTS;
use crate::common::words::count;
use crate::competition::build::{self, in_parallel};
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::run::runner::Runner;
use crate::competition::secrets::{check_sandbox, require_sandbox};
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::Prepared;
use crate::competition::tournament::scheduler::{Tournament, UNSCORED_ERROR};
use crate::net::IfTaken;
use crate::process::signals;
use crate::settings::BadSetting;

/// A submission, and its program or the reason that it has none.
type Built = (Submission, Result<Kind, BotError>);

/// Grades `assignment`. Only the games that its folder lacks are played.
///
/// `show_grades` is called before any file is written, so that a full disk loses no grade.
pub async fn grade(
    mut assignment: Assignment,
    progress: Arc<dyn Progress>,
    show_grades: fn(&[Opponent], &[Grade<'_>]),
    feedback_page: FeedbackPage,
) -> anyhow::Result<ExitCode> {
    assignment.table.sandbox.sandbox = !assignment.table.sandbox.no_sandbox;
    assignment.check()?;
    let sandbox = assignment.table.sandbox.resolve().map_err(BadSetting::new)?;
    let class = assignment.read_class(&*progress)?;
    if sandbox.is_some() {
        require_sandbox()?;
    }
    let stored = folder::claim(&assignment.out, assignment.game.seed.as_deref())?;
    assignment.game.seed = Some(stored.seed.reveal().into());
    if stored.has_old_defaults() {
        assignment.build.allow_binaries = true;
        assignment.game.openings.get_or_insert(0);
    }

    let began = Instant::now();
    let builder =
        Builder::new(Some(assignment.out.join(BOTS)), sandbox.as_ref(), &assignment.build);
    let mut programs = build_opponents(&mut assignment, &builder, sandbox.as_ref(), &*progress)?;
    let built = build_class(&assignment, class, &builder, &*progress)?;
    let (mut players, mut students) = (assignment.players(), Vec::new());
    for (Submission { player_name: name, .. }, kind) in &built {
        let Ok(kind) = kind else { continue };
        programs.insert(kind.as_given(), Program { own_files: None, built: Ok(kind.clone()) });
        students.push(Entrant::new(name.clone(), kind.as_given()));
        players.push(PlayerSpec { name: Some(name.clone()), kind: kind.clone() });
    }
    check_sandbox(sandbox.as_ref(), &players, &assignment.secrets(), &*progress)?;
    let building = began.elapsed();

    // From here on Ctrl-C must not end the process at once, so that the logs are closed.
    signals::on_interrupt(|| {})?;
    let mut gauntlets = Vec::new();
    for opponent in assignment.opponents.iter().filter(|_| !students.is_empty()) {
        gauntlets.push(play(&assignment, opponent, &programs, &students, &progress).await?);
        if signals::interrupted() {
            progress.note("no grade is written yet: run the same command again to resume".into());
            return Ok(signals::INTERRUPTED.into());
        }
    }
    if assignment.shard.is_some_and(|shard| shard != Shard::WHOLE) {
        progress.note("when every shard is done, run the same command with no --shard".into());
        return Ok(ExitCode::SUCCESS);
    }
    let playing = began.elapsed() - building;

    let grades: Vec<Grade<'_>> = built
        .iter()
        .map(|(one, program)| Grade::of(one, program, &assignment.opponents, &gauntlets))
        .collect();
    show_grades(&assignment.opponents, &grades);
    let published = publish::write_all(&assignment, &grades, feedback_page, &*progress);
    let [building, playing, feedback] =
        [building, playing, began.elapsed() - building - playing].map(|time| time.as_secs_f64());
    progress.note(format!(
        "building took {building:.1} s, playing {playing:.1} s and the feedback {feedback:.1} s"
    ));
    published.map(|()| ExitCode::SUCCESS)
}

/// Gives each opponent that is a program a snapshot to play from.
fn build_opponents(
    assignment: &mut Assignment,
    builder: &Builder,
    sandbox: Option<&Sandbox>,
    progress: &dyn Progress,
) -> anyhow::Result<Programs> {
    // They are the teacher's own programs, so their files are found as for any of the user's own.
    let sandbox = sandbox.map(|sandbox| Sandbox { by_default: true, ..sandbox.clone() });
    let surroundings =
        Surroundings::new(&assignment.players(), &assignment.secrets(), sandbox.as_ref());
    let mut programs = Programs::new();
    let players = assignment.opponents.iter_mut().map(|opponent| &mut opponent.player);
    for player in players.filter(|player| player.kind.is_outside()) {
        let program = build::snapshot(builder, player, &surroundings)?;
        let failed = |error| build::report_failure(&build::label(&player.kind), &error, progress);
        let built = program.built.clone().map_err(failed)?;
        programs.insert(player.kind.to_string(), program);
        player.kind = built;
    }
    Ok(programs)
}

fn build_class(
    assignment: &Assignment,
    Class { submissions, .. }: Class,
    builder: &Builder,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Built>> {
    progress.note(format!("building {}", count(submissions.len() as u64, "submission")));
    let built = in_parallel(&submissions, assignment.table.concurrency, |one| one.build(builder))?;
    // A program that cannot play this game must not stop the others.
    let gauntlets = assignment.gauntlets()?;
    let check = |kind: Kind| gauntlets.iter().try_for_each(|one| one.admits(&kind)).map(|()| kind);
    Ok(submissions.into_iter().zip(built.into_iter().map(|kind| kind.and_then(check))).collect())
}

/// Plays the games against `opponent` that the folder lacks.
async fn play(
    assignment: &Assignment,
    opponent: &Opponent,
    programs: &Programs,
    students: &[Entrant],
    progress: &Arc<dyn Progress>,
) -> anyhow::Result<PlayedGauntlet> {
    let Assignment { game, table, out, shard, .. } = assignment;
    let (mut request, path) = Gauntlet::new(game, table, opponent)?.request(students, out);
    request.shard = shard.unwrap_or(Shard::WHOLE);
    let record = ProgramsRecord::read(&path)?;
    let prepared =
        Prepared::with_programs(request, &path, table, programs.clone(), record, &**progress)?;

    let results = &prepared.results;
    let left: u64 = results.unfinished().map(|number| results.games_left_in(number)).sum();
    let name = printable(&opponent.name());
    progress.note(format!("against {name}: {} to play", count(left, "game")));
    let progress = Arc::clone(progress);
    let mut runner =
        Runner::new(Tournament::new(prepared, Supervision::Unattended, IfTaken::Fail, progress)?);
    let played = runner.run(&mut ()).await;
    let Tournament { folder, results, progress, .. } = runner.format;
    played.inspect_err(|_| progress.note(UNSCORED_ERROR.into()))?;
    Ok(PlayedGauntlet { folder: folder.path, results })
}
