//! Writing the gradebook, and each student's page of feedback.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use games::core::Rules;

use super::assignment::Assignment;
use super::lost::LostGame;
use super::marks::{Grade, Score};
use super::{gradebook, gradescope};
use crate::common::output_files::{FEEDBACK, GRADEBOOK, GRADESCOPE};
use crate::common::words::count;
use crate::competition::build::in_parallel;
use crate::competition::progress::Progress;
use crate::competition::store::stored::{self, Readers};

/// Makes a student's page from its grade, and its lost games against each opponent.
pub type FeedbackPage = fn(&Rules, &Grade<'_>, &[Vec<LostGame>]) -> String;

/// Writes every file that it can. It is an error if any submission is left with no marks.
pub fn write_all(
    assignment: &Assignment,
    grades: &[Grade<'_>],
    feedback_page: FeedbackPage,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let Assignment { out, opponents, .. } = assignment;
    let book = out.join(GRADEBOOK);
    // A spreadsheet may be holding it open, which is no reason to lose the pages.
    let written = stored::replace(&book, &gradebook::csv(opponents, grades), Readers::Anyone);
    let (folder, names) = (out.join(FEEDBACK), gradebook::page_names(grades));
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    remove_other_pages(&folder, &names);
    let rules = assignment.gauntlets()?[0].rules().clone();
    let pages: Vec<_> = grades.iter().zip(&names).collect();
    let outcomes = in_parallel(&pages, assignment.table.concurrency, |&(grade, name)| {
        let lost: Vec<Vec<LostGame>> =
            grade.scores.iter().map(Score::lost_games).collect::<Result<_, _>>()?;
        if assignment.gradescope && grade.is_graded {
            let results = gradescope::results(grade, &lost);
            stored::replace(&out.join(GRADESCOPE), &results, Readers::Anyone)?;
        }
        stored::replace(&folder.join(name), &feedback_page(&rules, grade, &lost), Readers::Anyone)
    })?;
    outcomes.into_iter().chain([written]).collect::<anyhow::Result<()>>()?;
    let (book, folder) = (book.display(), folder.display());
    progress.note(format!("the grades are in {book}, and each student's page is in {folder}"));
    let ungraded = grades.iter().filter(|grade| !grade.is_graded).count() as u64;
    if ungraded > 0 {
        let some = count(ungraded, "submission");
        bail!(
            "this machine could not run {some} fairly, as shown above; fix that, and run this again"
        );
    }
    Ok(())
}

/// Removes the pages of students who are no longer among the submissions.
fn remove_other_pages(folder: &Path, names: &[String]) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".html") && !names.contains(&name) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
