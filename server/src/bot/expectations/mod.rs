//! What an assignment expects: what the machine [`requires`], the teacher's [`added`] files and
//! their [`overlay`] on each submission, and the file that is run.

mod added;
mod overlay;
mod requires;

use std::path::PathBuf;

pub(super) use self::added::Added;
pub(super) use self::overlay::Combined;
use super::builder::Builder;
use crate::settings::BadSetting;

/// What every submission is built with, as given on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Expectations {
    /// A Python package or a program that submissions need, which is checked before any game
    #[arg(long, value_name = "NAME", value_parser = requires::name, help_heading = "Submissions")]
    requires: Vec<String>,
    /// A file or a folder to copy over each submission; give it once for each
    #[arg(long, value_name = "PATH", help_heading = "Submissions")]
    pub(super) add: Vec<PathBuf>,
    /// The source file that starts each submission [default: found among its files]
    #[arg(long, value_name = "FILE", help_heading = "Submissions")]
    pub(super) entry: Option<String>,
}

impl Builder {
    /// Refuses an assignment whose `requires`, `add` or `entry` would fail every student.
    pub fn check_expectations(&self) -> anyhow::Result<()> {
        let added = self.added().map_err(BadSetting::new)?;
        requires::check(&self.expectations.requires, &self.copies)?;
        added.check_sources(&self.copies)
    }

    /// What tells the `add` and the `entry` from any others, unless there are none.
    pub fn variant(&self) -> Result<Option<String>, BadSetting> {
        Ok(self.added().map_err(BadSetting::new)?.variant())
    }
}
