//! What is to be graded, and how.

use std::path::{Path, PathBuf};

use player_agent::PlayerSpec;

use super::gauntlet::Gauntlet;
use super::gradescope;
use super::import::{self, ImportFlags};
use super::marks::Grade;
use super::opponent::{Opponent, paths_of};
use super::series::Series;
use crate::bot::builder::BuildFlags;
use crate::bot::file_names::is_source;
use crate::bot::own_files::{DraftSubmission, Surroundings};
use crate::bot::submissions::{Class, DownloadFlags};
use crate::common::output_files::GRADEBOOK;
use crate::common::words::{count, thousands};
use crate::competition::build::report_download;
use crate::competition::formats::grading::MAX_STUDENTS;
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::{Secret, settings_files};
use crate::rules;
use crate::settings::{BadSetting, GameFlags, TableFlags, file, whole};

/// The games that a student is told to check, after a failure that came in only some of theirs.
const RARE_FAILURE_GAMES: u64 = 300;

#[derive(Debug, clap::Args)]
pub struct Assignment {
    #[command(flatten)]
    pub game: GameFlags,
    /// A folder or a zip with an entry for each student, such as Canvas's or Moodle's download; or
    /// one bot's source file
    #[arg(index = 2)]
    pub submissions: PathBuf,
    /// SUBMISSIONS is one student's folder or zip
    #[arg(long)]
    pub one: bool,
    #[command(flatten)]
    pub download: DownloadFlags,
    /// The folder for grades.csv, the feedback and the games. Run again for new submissions
    #[arg(long, value_name = "DIR", default_value = "grades", help_heading = "Output")]
    pub out: PathBuf,
    /// SUBMISSIONS is one student's; write DIR/results.json for Gradescope
    #[arg(long, conflicts_with = "shard", help_heading = "Output")]
    pub gradescope: bool,
    #[command(flatten)]
    pub import: ImportFlags,
    /// Play only shard I of N; a run with no --shard then writes the grades
    #[arg(long, value_name = "I/N", help_heading = "The table")]
    pub shard: Option<Shard>,
    /// The most games against an opponent, for a close result [default: 10 × its games, and at
    /// least 300]
    #[arg(long, value_name = "M", value_parser = whole::<1, 1_000_000_000>, help_heading = "Marks")]
    pub most_games: Option<u64>,
    /// Multiply a late submission's marks by this, from 0 to 1 [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = factor, help_heading = "Marks")]
    pub late: Option<f64>,
    /// Set in the file that `referee class-copy` writes.
    #[arg(long, hide = true)]
    class_copy: bool,
    /// The flags with which the command line has changed the file's conditions, ready for a shell.
    #[arg(skip)]
    pub changed_conditions: Vec<String>,
    /// Whether its folder is from before results were tested, and so keeps its count of games.
    #[arg(skip)]
    pub(super) keeps_fixed_counts: bool,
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
        let export = self.import.gradebook.clone().map(|path| ("the course's gradebook", path));
        own.into_iter().chain(export).chain(settings_files(&self.game)).collect()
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
        } else if !self.one && is_within(&self.out, &self.submissions) {
            "--out is among the submissions, and would be taken for part of them: choose another folder".into()
        } else {
            let loaded = rules::loaded(Gauntlet::all(self)?[0].rules());
            let check = |one: &Opponent| match &loaded {
                Some(rules) => one.check_apart_from(rules, &paths_of(&one.player)),
                None => Ok(()),
            };
            return self.opponents.iter().try_for_each(check);
        };
        Err(BadSetting(problem))
    }

    /// Whether SUBMISSIONS is one student's, and not a class's.
    pub fn is_for_one(&self) -> bool {
        self.one || self.gradescope
    }

    /// Whether a student is predicting the mark of their own bot.
    pub fn is_prediction(&self) -> bool {
        self.class_copy && self.one && !self.gradescope
    }

    /// The command with which the student of `grade` can try their bot under the same conditions.
    pub(super) fn check_command(&self, grade: &Grade<'_>) -> String {
        let file = Path::new(self.game.base.as_deref().unwrap_or_default()).file_name();
        // A file at the top brings what it uses. Any other bot is checked as its whole folder.
        let is_own_file = |entry: &&str| {
            is_source(entry) && !entry.contains(['/', ' ']) && self.build.entry().is_none()
        };
        let bot = grade.entry.as_deref().filter(is_own_file).unwrap_or(".");
        let mut command = "referee check".to_owned();
        for path in [&file.unwrap_or_default().to_string_lossy(), bot] {
            let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
            command += &format!(" {}", shlex::try_quote(&path).unwrap_or_default());
        }
        command.extend(self.changed_conditions.iter().map(|flag| format!(" {flag}")));
        command.extend(
            self.table.move_time.map(|time| format!(" --move-time {}", time.as_secs_f64())),
        );
        let is_rare = |Series { account, .. }: &Series| {
            let forfeits = account.forfeits.total();
            forfeits > 0 && forfeits * 2 < account.all.games()
        };
        command.extend(
            grade.series.iter().any(is_rare).then(|| format!(" --games {RARE_FAILURE_GAMES}")),
        );
        command
    }

    /// For a student's own run: what they would hand in, picked out of the folder that they work in.
    pub(super) fn draft(
        &self,
        progress: &dyn Progress,
    ) -> Result<Option<DraftSubmission>, BadSetting> {
        if !self.one || self.gradescope {
            return Ok(None);
        }
        let mut secrets = self.secrets();
        secrets.retain(|(_, path)| *path != self.submissions);
        let surroundings = Surroundings::new(&self.players(), &secrets, None);
        let draft =
            DraftSubmission::of(&self.submissions, &surroundings).map_err(BadSetting::new)?;
        draft.note().into_iter().for_each(|note| progress.note(note));
        Ok(Some(draft))
    }

    pub(super) fn read_class(
        &self,
        draft: Option<&DraftSubmission>,
        progress: &dyn Progress,
    ) -> Result<Class, BadSetting> {
        if let Some(draft) = draft {
            return Class::of_one(&draft.path);
        }
        if self.gradescope {
            let mut class = Class::of_one(&self.submissions)?;
            class.submissions[0].student.is_late = gradescope::is_late(&self.submissions);
            return Ok(class);
        }
        let mut class = Class::open(&self.submissions, &self.download, self.build.entry())?;
        report_download(&class, progress);
        if class.submissions.len() > MAX_STUDENTS {
            let (found, most) = (class.submissions.len() as u64, thousands(MAX_STUDENTS as u64));
            return Err(BadSetting(format!(
                "{} are past the limit of {most}: grade them in parts, with one --seed",
                count(found, "submission")
            )));
        }
        if self.late.is_some_and(|factor| factor < 1.0) {
            import::find_who_was_late(self, &mut class)?;
            if class.submissions.iter().all(|one| one.student.is_late.is_none()) {
                progress.note(format!(
                    "warning: this download does not say who was late: type yes under `late` in \
                     {GRADEBOOK} for each who was, and run this again"
                ));
            }
        }
        Ok(class)
    }
}

fn factor(text: &str) -> Result<f64, BadSetting> {
    let factor = text.trim().parse().ok().filter(|factor| (0.0..=1.0).contains(factor));
    factor.ok_or_else(|| BadSetting::new("give a number from 0 to 1: 0.8 takes off a fifth"))
}

/// Whether `path`, which need not exist yet, is `folder` or is in it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|above| above.canonicalize().ok());
    real.zip(folder.canonicalize().ok()).is_some_and(|(path, folder)| path.starts_with(folder))
}
