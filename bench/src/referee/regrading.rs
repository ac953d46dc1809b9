//! Grading a class again when nothing has changed: does the cost grow only with its size?

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::speed::median;
use crate::program::{cpu_of_children, referee, workspace};
use crate::report::{Row, Target, duration};

const SMALL: usize = 100;
const LARGE: usize = 1000;
const RERUNS: usize = 15;

/// Every student loses games, which are reviewed in the first run.
const ASSIGNMENT: &str =
    "seed = 's'\n[[opponent]]\nplayer = 'alphabeta'\ngames = 10\nneed = 0.9\nmarks = 1";

pub fn measure() -> Result<Vec<Row>> {
    let classes = [graded_class(SMALL)?, graded_class(LARGE)?];
    // The classes take turns, since a shared host's speed changes from minute to minute.
    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..RERUNS {
        for (class, seconds) in classes.iter().zip(&mut seconds) {
            seconds.push(cpu_to_grade(class.path(), true)?);
        }
    }
    let [small, large] = seconds.map(median);
    Ok(vec![Row {
        measure: "CPU time of a rerun of 1,000 submissions".into(),
        ours: duration(large),
        baseline: format!("{SMALL} submissions: {}", duration(small)),
        ratio: large / small,
        target: Target::AtMost(12.0),
    }])
}

fn graded_class(students: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let starter = fs::read_to_string(workspace().join("examples/player.py"))?;
    fs::write(folder.path().join("assignment.toml"), ASSIGNMENT)?;
    fs::create_dir(folder.path().join("class"))?;
    for student in 0..students {
        // Equal submissions would be built only once.
        let file = format!("class/student{student}_{student}_{}_player.py", LARGE + student);
        fs::write(folder.path().join(file), format!("{starter}# {student}\n"))?;
    }
    cpu_to_grade(folder.path(), false)?;
    Ok(folder)
}

/// In seconds.
fn cpu_to_grade(folder: &Path, is_rerun: bool) -> Result<f64> {
    let mut grade = referee()?;
    grade.args(["grade", "assignment.toml", "class"]).current_dir(folder);
    let before = cpu_of_children()?;
    let ended = grade.output()?;
    let said = String::from_utf8(ended.stderr)?;
    ensure!(ended.status.success() && said.contains(": 0 games to play") == is_rerun, "{said}");
    Ok((cpu_of_children()? - before).as_secs_f64())
}
