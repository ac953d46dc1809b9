//! Giving out the grades: at the terminal, in the gradebook, and to each student.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use protocol::text::printable;

use super::Args;
use crate::cli::bots::side_by_side;
use crate::common::words::{columns, count};
use crate::competition::store::stored::{self, Readers};
use crate::grade::lost::LostGame;
use crate::grade::marks::{Grade, Score};
use crate::grade::{gradebook, gradescope};
use crate::terminal::output;
use crate::web;

pub fn all(args: &Args, grades: &[Grade<'_>]) -> anyhow::Result<()> {
    print(args, grades);
    let book = args.out.join(gradebook::FILE);
    // A spreadsheet may be holding it open, which is no reason to lose the pages.
    let written = stored::replace(&book, &gradebook::csv(&args.opponent, grades), Readers::Anyone);
    let (folder, names) = (args.out.join(gradebook::FEEDBACK), gradebook::page_names(grades));
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    remove_other_pages(&folder, &names);
    let rules = args.gauntlets()?[0].rules().clone();
    let pages: Vec<_> = grades.iter().zip(&names).collect();
    let outcomes = side_by_side(&pages, args.table.concurrency, |&(grade, name)| {
        let lost: Vec<Vec<LostGame>> =
            grade.scores.iter().map(Score::lost_games).collect::<Result<_, _>>()?;
        if args.gradescope && grade.is_graded {
            let results = gradescope::results(grade, &lost);
            stored::replace(&args.out.join(gradescope::FILE), &results, Readers::Anyone)?;
        }
        stored::replace(&folder.join(name), &web::feedback(&rules, grade, &lost), Readers::Anyone)
    })?;
    outcomes.into_iter().chain([written]).collect::<anyhow::Result<()>>()?;
    let (book, folder) = (book.display(), folder.display());
    output::note(format!("the grades are in {book}, and each student's page is in {folder}"));
    let ungraded = grades.iter().filter(|grade| !grade.is_graded).count() as u64;
    if ungraded > 0 {
        let some = count(ungraded, "submission");
        bail!(
            "this machine could not run {some} fairly, as is said above; fix that, and run this again"
        );
    }
    Ok(())
}

/// The gradebook as a table, with the problems under it, since they are long.
fn print(args: &Args, grades: &[Grade<'_>]) {
    let headings = gradebook::headings(&args.opponent);
    let mut shown = vec!["Name", "Marks"];
    shown.extend(headings[4..headings.len() - 1].iter().map(String::as_str));
    let row = |grade: &Grade<'_>| {
        let late = if grade.submission.student.is_late == Some(true) { ", late" } else { "" };
        let marks = grade.marks().map_or("-".into(), |marks| marks.to_string());
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        let shares = grade.scores.iter().map(|score| score.share().map_or("-".into(), percent));
        [grade.submission.player_name.clone() + late, marks].into_iter().chain(shares).collect()
    };
    output::print(&columns(&shown, 0, grades.iter().map(row).collect()));
    let problem = |grade: &Grade<'_>| {
        let line = format!("{}: {}", grade.submission.player_name, grade.problem.as_ref()?);
        Some(printable(&line) + "\n")
    };
    let problems: String = grades.iter().filter_map(problem).collect();
    if !problems.is_empty() {
        output::print(&format!("\n{problems}"));
    }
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
