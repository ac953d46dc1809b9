//! What is to be graded, and how.

use std::path::{Path, PathBuf};

use player_agent::PlayerSpec;

use super::folder::Gauntlet;
use super::opponent::Opponent;
use crate::bot::builder::BuildFlags;
use crate::bot::submissions::Class;
use crate::common::words::{count, thousands};
use crate::competition::build::report_skipped_entries;
use crate::competition::formats::grading::MAX_STUDENTS;
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::{Secret, settings_files};
use crate::settings::{BadSetting, GameFlags, TableFlags, file};

#[derive(Debug, clap::Args)]
pub struct Assignment {
    #[command(flatten)]
    pub game: GameFlags,
    /// A folder or a zip with an entry for each student, such as Canvas's or Moodle's download
    #[arg(index = 2)]
    pub submissions: PathBuf,
    /// The folder for grades.csv, the feedback and the games. Run again for new submissions
    #[arg(long, value_name = "DIR", default_value = "grades", help_heading = "Output")]
    pub out: PathBuf,
    /// SUBMISSIONS is one student's; write DIR/results.json for Gradescope
    #[arg(long, conflicts_with = "shard", help_heading = "Output")]
    pub gradescope: bool,
    /// Play only shard I of N; a run with no --shard then writes the grades
    #[arg(long, value_name = "I/N", help_heading = "The table")]
    pub shard: Option<Shard>,
    /// The assignment's `[[opponent]]` tables.
    #[arg(id = "opponent", long = "opponent", hide = true)]
    pub opponents: Vec<Opponent>,
    #[command(flatten)]
    pub table: TableFlags,
    #[command(flatten)]
    pub build: BuildFlags,
}

impl Assignment {
    /// The player of each opponent.
    pub(super) fn players(&self) -> Vec<PlayerSpec> {
        self.opponents.iter().map(|opponent| opponent.player.clone()).collect()
    }

    /// What no player may read.
    pub(super) fn secrets(&self) -> Vec<Secret> {
        let own = [("the grades", self.out.clone()), ("the submissions", self.submissions.clone())];
        own.into_iter().chain(settings_files(&self.game)).collect()
    }

    /// Refuses an assignment that cannot work.
    pub(super) fn check(&self) -> Result<(), BadSetting> {
        let assignment = self.game.base.as_deref().unwrap_or_default();
        let problem = if !file::is_file_name(assignment) {
            format!("{assignment:?} is no file: name the assignment's file, then the submissions")
        } else if self.opponents.is_empty() {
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

    /// One for each opponent.
    pub(super) fn gauntlets(&self) -> Result<Vec<Gauntlet>, BadSetting> {
        self.opponents.iter().map(|one| Gauntlet::new(&self.game, &self.table, one)).collect()
    }

    pub(super) fn read_class(&self, progress: &dyn Progress) -> Result<Class, BadSetting> {
        if self.gradescope {
            return Class::of_one(&self.submissions);
        }
        let class = Class::open(&self.submissions)?;
        report_skipped_entries(&class, progress);
        if class.submissions.len() > MAX_STUDENTS {
            let (found, most) = (class.submissions.len() as u64, thousands(MAX_STUDENTS as u64));
            return Err(BadSetting(format!(
                "{} are past the limit of {most}: grade them in parts, with one --seed",
                count(found, "submission")
            )));
        }
        Ok(class)
    }
}

/// Whether `path`, which need not exist yet, is `folder` or is in it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|above| above.canonicalize().ok());
    real.zip(folder.canonicalize().ok()).is_some_and(|(path, folder)| path.starts_with(folder))
}
