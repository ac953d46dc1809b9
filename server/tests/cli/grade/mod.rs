//! `referee grade`. Only `sandboxed` needs the sandbox, or any language but Python.

mod class_copy;
mod downloads;
mod edits;
mod expectations;
mod function_bots;
mod gradescope;
mod import;
mod layouts;
mod marks;
mod running;
mod sandboxed;
mod sequential;
mod status;
mod versions;

use std::collections::BTreeMap;

use crate::bots::example;
use crate::support::{Folder, Ran, root};

/// One opponent, against which any bot that does not forfeit gets the marks.
const EASY: &str =
    "move-time = 0\n[[opponent]]\nplayer = 'random'\ngames = 4\nneed = 0\nmarks = 10";

const GRADE: &str = "grade task.toml class --out out --no-sandbox";

/// A row of `grades.csv`, by its headings.
type Row = BTreeMap<String, String>;

/// A folder with this `assignment`, and the Python starter under each of the `names` in `class`.
fn class(assignment: &str, names: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("task.toml", assignment);
    for name in names {
        folder.write(&format!("class/{name}"), example("player.py"));
    }
    folder
}

/// A copy of the stored `sample`, with its assignment, its class and its grading.
fn copy_of_sample(sample: &str) -> Folder {
    let (folder, stored) = (Folder::new(), root().join("server/tests/samples").join(sample));
    for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            folder.write(entry.path().strip_prefix(&stored).unwrap().to_str().unwrap(), bytes);
        }
    }
    folder
}

fn rows(folder: &Folder) -> Vec<Row> {
    let text = folder.read("out/grades.csv");
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// These columns of each row, with `|` between them.
fn columns(folder: &Folder, headings: &[&str]) -> Vec<String> {
    let cells = |row: Row| headings.iter().map(|one| row[*one].clone()).collect::<Vec<_>>();
    rows(folder).into_iter().map(|row| cells(row).join("|")).collect()
}

#[track_caller]
fn problem(folder: &Folder, name: &str) -> String {
    rows(folder).into_iter().find(|row| row["name"] == name).unwrap()["problem"].clone()
}

/// Every log of the grading, as its path.
fn logs(folder: &Folder) -> Vec<String> {
    let of_opponent = |games: String| {
        let logs = format!("out/games/{games}/logs");
        folder.names(&logs).into_iter().map(move |log| format!("{logs}/{log}"))
    };
    folder.names("out/games").into_iter().flat_map(of_opponent).collect()
}

/// What the script of a student's page is given.
fn data_of(page: &str) -> serde_json::Value {
    let data = page.split_once(r#"id="data">"#).unwrap().1;
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

/// The starter, which first runs this `statement` on each turn.
fn starter_that(statement: &str) -> String {
    example("player.py").replace("    move: list", &format!("    {statement}\n    move: list"))
}

#[track_caller]
fn grade(folder: &Folder) -> Ran {
    folder.run(GRADE).exits(0)
}
