//! Writing the gradebook, its import, and each student's page of feedback.

use std::fs;

use anyhow::{Context, anyhow, bail};
use protocol::text::printable;

use super::assignment::Assignment;
use super::feedback_folder::{self, FeedbackFolder, Page};
use super::folder::StoredGrading;
use super::gradebook::history::History;
use super::gradebook::{Filled, Gradebook};
use super::import::{Candidate, Import};
use super::marks::Grade;
use super::subject::Subject;
use crate::bot::submissions::Class;
use crate::common::output_files::{FEEDBACK, GRADEBOOK, IMPORT};
use crate::common::words::list;
use crate::competition::build::in_parallel;
use crate::competition::progress::Progress;
use crate::competition::store::stored::{self, Readers, Stored};
use crate::settings::BadSetting;

/// Refuses, before any game is played, what would stop the grades of `class` from being written.
pub fn check(assignment: &Assignment, class: &Class) -> anyhow::Result<()> {
    let Assignment { out, opponents, .. } = assignment;
    let candidates = class.submissions.iter().map(|one| Candidate::handed_in(one, None));
    let import = Import::of(assignment, &candidates.collect::<Vec<_>>())?;
    // In any other folder, a gradebook is not ours to read.
    if !out.join(StoredGrading::FILE).exists() {
        return Ok(());
    }
    let history = History::open(out)?;
    let has_typed_marks = Gradebook::read(out, opponents, &history)?.has_typed_marks();
    let now = Subject::of(assignment, import.as_ref(), history.subject())?;
    if let Some(earlier) = history.subject().filter(|_| has_typed_marks)
        && let Some(other) = earlier.other_than(&now, import.as_ref())
    {
        bail!(BadSetting(format!(
            "what you typed under override or late in {} is for {other}, and would count here \
             too: give each assignment its own --out, or clear those cells",
            out.join(GRADEBOOK).display()
        )));
    }
    Ok(())
}

/// Writes every file that it can. `page_of` makes a student's page.
///
/// The teacher's overrides are put in `grades` first. `show_grades` is then called before any file
/// is written, so that a full disk loses no grade.
pub fn write_all(
    assignment: &Assignment,
    grades: &mut [Grade<'_>],
    show_grades: impl FnOnce(&[Grade<'_>]),
    page_of: impl Fn(&Grade<'_>) -> anyhow::Result<String> + Sync,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let Assignment { out, opponents, .. } = assignment;
    // Names come from students and from files, so they may hold control characters.
    let tell = |line: &str| progress.note(printable(line));
    let mut history = History::open(out)?;
    // The teacher may have typed while the games were played.
    let gradebook = match Gradebook::read(out, opponents, &history) {
        Ok(gradebook) => gradebook.fill(grades),
        Err(problem) => {
            replace_import(assignment, None, &mut history, tell)?;
            return Err(anyhow!("{problem:#}; the games are kept, so then run this again"));
        }
    };
    show_grades(grades);
    gradebook.notes().iter().for_each(|line| tell(line));

    // The import is first, so that a kill leaves none that is older than the gradebook. A
    // spreadsheet may be holding either file open, which is no reason to lose the others.
    let imported = write_import(assignment, grades, &gradebook, &mut history, tell);
    let written = gradebook.write(&mut history);
    let pages = write_pages(assignment, grades, page_of, &history, tell);
    written.and(imported).and(pages)?;
    let [book, folder] = [GRADEBOOK, FEEDBACK].map(|name| out.join(name).display().to_string());
    tell(&match &feedback_folder::page_names(grades)[..] {
        [page] if assignment.is_for_one() => {
            format!(
                "the feedback, with any lost games, is {}",
                out.join(FEEDBACK).join(page).display()
            )
        }
        _ => format!("the grades are in {book}, and each student's page is in {folder}"),
    });
    Ok(())
}

fn write_import(
    assignment: &Assignment,
    grades: &[Grade<'_>],
    gradebook: &Filled,
    history: &mut History,
    tell: impl Fn(&str),
) -> anyhow::Result<()> {
    let handed_in = grades.iter().map(|one| Candidate::handed_in(one.submission, one.marks()));
    let added = gradebook.extra_marks().map(|one| Candidate::added(one.name, one.id, one.marks));
    let import = Import::of(assignment, &handed_in.chain(added).collect::<Vec<_>>());
    let made = import.as_ref().ok().and_then(Option::as_ref);
    history.set_subject(Subject::of(assignment, made, history.subject())?)?;
    replace_import(assignment, made, history, tell)?;
    import?;
    Ok(())
}

/// Writes `import`. With none, takes away an earlier run's, which would look current.
fn replace_import(
    assignment: &Assignment,
    import: Option<&Import>,
    history: &mut History,
    tell: impl Fn(&str),
) -> anyhow::Result<()> {
    let path = assignment.out.join(IMPORT);
    let old = fs::read(&path).ok();
    if let Some(Import { text, notes, .. }) = import {
        history.set_has_written_import(true)?;
        if old.as_deref() != Some(text.as_bytes()) {
            old.map(|_| history.keep_copy(&path)).transpose()?;
            stored::replace(&path, text, Readers::Anyone)?;
        }
        notes.iter().for_each(|line| tell(line));
    } else if old.is_some() && history.has_written_import() {
        let copy = history.keep_copy(&path)?;
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        history.set_has_written_import(false)?;
        let copy = copy.display();
        tell(&format!("an earlier run's {IMPORT} is moved to {copy}; --gradebook makes a new one"));
    }
    Ok(())
}

fn write_pages(
    assignment: &Assignment,
    grades: &[Grade<'_>],
    page_of: impl Fn(&Grade<'_>) -> anyhow::Result<String> + Sync,
    history: &History,
    tell: impl Fn(&str),
) -> anyhow::Result<()> {
    let folder = FeedbackFolder::make(&assignment.out, history)?;
    let names = feedback_folder::page_names(grades);
    let removed = folder.remove_others(&names);
    let pages: Vec<_> = grades.iter().zip(&names).collect();
    let outcomes = in_parallel(&pages, assignment.table.concurrency, |&(grade, name)| {
        folder.write(name, &page_of(grade)?)
    })?;
    let is_outdated = |&at: &usize| matches!(outcomes[at], Ok(Page::Outdated));
    let outdated: Vec<_> = (0..names.len()).filter(is_outdated).map(|at| &names[at]).collect();
    if !outdated.is_empty() {
        tell(&format!(
            "in {}, you have edited {}, which is kept and may show old marks; to get a new page, \
             rename yours and run this again",
            folder.path.display(),
            list(&outdated)
        ));
    }
    outcomes.into_iter().try_for_each(|outcome| outcome.map(drop)).and(removed)
}
