//! Playing a class's games that the folder lacks.

use std::path::Path;
use std::sync::Arc;

use protocol::text::printable;

use super::assignment::Assignment;
use super::gauntlet::Gauntlet;
use super::gradescope;
use super::marks::{Grade, StudentBot};
use super::series::Series;
use crate::common::words::count;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::run::runner::{Observer, Runner};
use crate::competition::stats::results::Results;
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::Prepared;
use crate::competition::tournament::scheduler::{Tournament, UNSCORED_ERROR};
use crate::net::IfTaken;
use crate::process::signals;

/// Plays until every result is decided, or Ctrl-C, and gives each of `class` its series.
/// `programs` has the opponents that are programs.
pub async fn play_all(
    assignment: &Assignment,
    mut programs: Programs,
    class: &mut [StudentBot],
    progress: &Arc<dyn Progress>,
) -> anyhow::Result<()> {
    let mut students = Vec::new();
    for StudentBot { submission, handed_in, .. } in &*class {
        let Ok(kind) = &handed_in.program else { continue };
        programs.insert(kind.as_given(), Program { own_files: None, built: Ok(kind.clone()) });
        students.push(Entrant::new(submission.player_name.clone(), kind.as_given()));
    }
    let mut gauntlets: Vec<_> = Gauntlet::all(assignment)?.into_iter().enumerate().collect();
    if assignment.gradescope && gauntlets.len() > 1 {
        // Its time may run out, so a close result must not keep the next opponent from being met.
        let least = Gauntlet::all(assignment)?.into_iter().map(Gauntlet::least_games_only);
        gauntlets.splice(..0, least.enumerate());
    }
    for (index, gauntlet) in gauntlets {
        if students.is_empty() || signals::interrupted() {
            break;
        }
        let listings = gauntlet.listings.clone();
        let mut runner = Runner::new(open(assignment, gauntlet, &programs, &students, progress)?);
        let mut tally = Tally { assignment, class, index, listings, counted: 0 };
        let played = runner.run(&mut tally).await;
        tally.take(&runner.format.results, &runner.format.folder.path);
        played.inspect_err(|_| progress.note(UNSCORED_ERROR.into()))?;
    }
    Ok(())
}

fn open(
    Assignment { table, out, shard, .. }: &Assignment,
    gauntlet: Gauntlet,
    programs: &Programs,
    students: &[Entrant],
    progress: &Arc<dyn Progress>,
) -> anyhow::Result<Tournament> {
    let (mut request, path) = gauntlet.request(students, out);
    request.shard = shard.unwrap_or(Shard::WHOLE);
    let record = ProgramsRecord::read(&path)?;
    let prepared =
        Prepared::with_programs(request, &path, table, programs.clone(), record, &**progress)?;

    let results = &prepared.results;
    let name = printable(&results.schedule.plan.players[0].name);
    let may_play_on = results.unfinished().any(|number| !results.is_due(number));
    let more = if may_play_on { ", and more until each result is clear" } else { "" };
    progress.note(format!("against {name}: {} to play{more}", count(results.games_due(), "game")));
    Tournament::new(prepared, Supervision::Unattended, IfTaken::Fail, Arc::clone(progress))
}

/// Hands each student their part of a gauntlet's results.
struct Tally<'a> {
    assignment: &'a Assignment,
    class: &'a mut [StudentBot],
    /// The gauntlet's index, and the opponents that it is for.
    index: usize,
    listings: Vec<usize>,
    /// The batches that it has handed out.
    counted: u64,
}

impl Tally<'_> {
    fn take(&mut self, results: &Results, folder: &Path) {
        self.counted = results.batches;
        let playing = self.class.iter_mut().filter(|one| one.handed_in.program.is_ok());
        for (bot, series) in playing.zip(Series::all(results, folder, &self.listings)) {
            match bot.series.get_mut(self.index) {
                Some(earlier) => *earlier = series,
                None => bot.series.push(series),
            }
        }
        if self.assignment.gradescope {
            let grade = Grade::of(self.assignment, &self.class[0]);
            // If it cannot be written, the last attempt says so.
            let _ = gradescope::write_so_far(&self.assignment.out, &grade);
        }
    }
}

impl Observer<Tournament> for Tally<'_> {
    fn update(&mut self, Runner { format, .. }: &Runner<Tournament>) {
        if self.assignment.gradescope && format.results.batches != self.counted {
            self.take(&format.results, &format.folder.path);
        }
    }
}
