//! Grading from start to end: building the programs, playing the games and writing the grades.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use player_agent::PlayerSpec;

use super::assignment::Assignment;
use super::gauntlet::Gauntlet;
use super::marks::{Grade, StudentBot};
use super::reviews::Reviews;
use super::{Feedback, folder, gradescope, play, publish};
use crate::bot::builder::Builder;
use crate::bot::submissions::Class;
use crate::common::output_files::BOTS;
use crate::common::words::count;
use crate::competition::build::{self, in_parallel};
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::{check_sandbox, require_sandbox};
use crate::process::signals;
use crate::settings::BadSetting;

/// How grades are shown to people.
pub struct Views {
    /// It is called before any file is written, so that a full disk loses no grade.
    pub table: fn(&Assignment, &[Grade<'_>]),
    /// It is called last, for the rows that need the teacher.
    pub to_do: fn(&Assignment, &[Grade<'_>]),
    pub page: fn(&Feedback<'_>) -> String,
}

/// Grades `assignment`. Only the games that its folder lacks are played.
pub async fn grade(
    mut assignment: Assignment,
    progress: Arc<dyn Progress>,
    views: Views,
) -> anyhow::Result<ExitCode> {
    assignment.table.sandbox.sandbox = !assignment.table.sandbox.no_sandbox;
    assignment.check()?;
    let sandbox = assignment.table.sandbox.resolve().map_err(BadSetting::new)?;
    let draft = assignment.draft(&*progress)?;
    let class = assignment.read_class(draft.as_ref(), &*progress)?;
    publish::check(&assignment, &class)?;
    if sandbox.is_some() {
        require_sandbox()?;
    }
    claim_folder(&mut assignment)?;

    let began = Instant::now();
    let builder =
        Builder::new(Some(assignment.out.join(BOTS)), sandbox.as_ref(), &assignment.build);
    builder.check_expectations()?;
    let secrets = assignment.secrets();
    let opponents = assignment.opponents.iter_mut().map(|one| &mut one.player).collect();
    let programs = build::opponents(opponents, &builder, sandbox.as_ref(), &secrets, &*progress)?;
    let mut class = build_class(&assignment, class, &builder, &*progress)?;
    let students = class.iter().filter_map(|StudentBot { submission, handed_in, .. }| {
        let name = Some(submission.player_name.clone());
        Some(PlayerSpec::new(name, handed_in.program.clone().ok()?))
    });
    let players: Vec<_> = assignment.players().into_iter().chain(students).collect();
    let rules = Gauntlet::all(&assignment)?[0].rules().clone();
    check_sandbox(sandbox.as_ref(), &rules, &players, &secrets, &*progress)?;
    let building = began.elapsed();

    // From here on Ctrl-C must not end the process at once, so that the logs are closed.
    signals::on_interrupt(|| {})?;
    play::play_all(&assignment, programs, &mut class, &progress).await?;
    if signals::interrupted() {
        progress.note("no grade is written yet: run the same command again to resume".into());
        return Ok(signals::INTERRUPTED.into());
    }
    if assignment.shard.is_some_and(|shard| shard != Shard::WHOLE) {
        progress.note("when every shard is done, run the same command with no --shard".into());
        return Ok(ExitCode::SUCCESS);
    }
    let playing = began.elapsed() - building;

    let mut grades = Grade::all(&assignment, &class);
    let published = write_grades(&assignment, &mut grades, &views, &*progress);
    let [building, playing, feedback] =
        [building, playing, began.elapsed() - building - playing].map(|time| time.as_secs_f64());
    progress.note(format!(
        "building took {building:.1} s, playing {playing:.1} s and the feedback {feedback:.1} s"
    ));
    (views.to_do)(&assignment, &grades);
    published?;
    let is_complete = grades.iter().all(|grade| grade.marks().is_some());
    Ok(if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Makes the output folder, and gives `assignment` the seed and the defaults that it began with.
fn claim_folder(assignment: &mut Assignment) -> anyhow::Result<()> {
    let (out, seed) = (&assignment.out, assignment.game.seed.as_deref());
    let stored = folder::claim(out, seed, !assignment.is_for_one())?;
    assignment.game.seed = Some(stored.seed.reveal().into());
    if stored.has_old_defaults() {
        assignment.build.allow_binaries = true;
        assignment.game.openings.get_or_insert(0);
    }
    let limits = assignment.opponents.iter().map(|opponent| opponent.most_games);
    let asks_for_test = limits.chain([assignment.most_games]).any(|limit| limit.is_some());
    assignment.keeps_fixed_counts = stored.has_fixed_counts() && !asks_for_test;
    Ok(())
}

fn build_class(
    assignment: &Assignment,
    Class { submissions, .. }: Class,
    builder: &Builder,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<StudentBot>> {
    progress.note(format!("building {}", count(submissions.len() as u64, "submission")));
    let gauntlets = Gauntlet::all(assignment)?;
    let built = in_parallel(&submissions, assignment.table.concurrency, |submission| {
        let mut handed_in = builder.build_handed_in(submission);
        // A program that cannot play this game must not stop the others.
        handed_in.program = handed_in.program.and_then(|kind| {
            gauntlets.iter().try_for_each(|gauntlet| gauntlet.admits(&kind)).map(|()| kind)
        });
        handed_in
    })?;
    let bot = |(submission, handed_in)| StudentBot { submission, handed_in, series: vec![] };
    Ok(submissions.into_iter().zip(built).map(bot).collect())
}

fn write_grades(
    assignment: &Assignment,
    grades: &mut [Grade<'_>],
    views: &Views,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let (gauntlets, reviews) = (Gauntlet::all(assignment)?, Reviews::in_folder(&assignment.out));
    let page_of = |grade: &Grade<'_>| {
        // The reviews take a while, and the marks do not wait for them.
        if assignment.gradescope {
            gradescope::write_final(&assignment.out, grade, &[])?;
        }
        let lost = grade.series.iter().map(|series| series.lost_games(&reviews));
        let lost = lost.collect::<anyhow::Result<Vec<_>>>()?;
        if assignment.gradescope {
            gradescope::write_final(&assignment.out, grade, &lost)?;
        }
        let (rules, command) = (gauntlets[0].rules(), assignment.check_command(grade));
        Ok((views.page)(&Feedback { rules, grade, lost, command }))
    };
    let show = |grades: &[Grade<'_>]| (views.table)(assignment, grades);
    publish::write_all(assignment, grades, show, page_of, progress)
}
