//! The log that a command shows: the one that is named, or else that of the latest match.

use std::path::PathBuf;

use protocol::text::printable;

use crate::record::{DEFAULT_FOLDER, logs_in};
use crate::settings::BadSetting;
use crate::terminal::output;

#[derive(Debug, clap::Args)]
pub struct ChosenLog {
    /// A match's log [default: the latest in logs/]
    log: Option<PathBuf>,
}

impl ChosenLog {
    /// Its path. If none was named, this tells the user which it is.
    pub fn find(&self) -> Result<PathBuf, BadSetting> {
        if let Some(named) = &self.log {
            return Ok(named.clone());
        }
        let Some((latest, _)) = logs_in(DEFAULT_FOLDER.as_ref()).into_iter().next() else {
            let fix = "name one, or first play a match with `referee run`";
            return Err(BadSetting(format!("there is no log in {DEFAULT_FOLDER}/: {fix}")));
        };
        output::note(printable(&format!("the latest log is {}", latest.display())));
        Ok(latest)
    }
}
