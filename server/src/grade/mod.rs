//! Grading a class: every submission plays the same games against an assignment's opponents.
//!
//! [`run`] grades an [`assignment`] from start to end. The games against each [`opponent`] are a
//! [`gauntlet`]: an ordinary tournament in the grading format, within the output [`folder`]. So
//! they use every core, resume and shard as any other does, and their logs are the only record.
//!
//! A student's [`series`] of games there gives a [`score`], and the scores give the [`marks`],
//! unless a [`problem`] puts those in doubt. They are written as a [`gradebook`], for
//! [`gradescope`], and with the [`lost`] games as [`Feedback`].

pub mod assignment;
pub mod class_copy;
mod feedback_folder;
pub mod folder;
mod gauntlet;
pub mod gradebook;
pub mod gradescope;
pub mod import;
pub mod lost;
pub mod marks;
pub mod opponent;
mod play;
mod problem;
mod publish;
mod reviews;
pub mod run;
pub mod score;
mod series;
mod spreadsheet;
mod subject;

use games::core::Rules;

/// All that one student's page is made from.
pub struct Feedback<'a> {
    pub rules: &'a Rules,
    pub grade: &'a marks::Grade<'a>,
    /// The lost games of each of the grade's series.
    pub lost: Vec<Vec<lost::LostGame>>,
    /// The command that tries the bot as it was graded.
    pub command: String,
}
