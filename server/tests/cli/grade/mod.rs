//! `referee grade`. Only `sandboxed` needs the sandbox, or any language but Python.

mod downloads;
mod marks;
mod running;
mod sandboxed;

use std::collections::BTreeMap;

use crate::bots::example;
use crate::support::{Folder, Ran};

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

#[track_caller]
fn grade(folder: &Folder) -> Ran {
    folder.run(GRADE).exits(0)
}
