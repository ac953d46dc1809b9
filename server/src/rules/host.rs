//! The Python process that runs a game's rules. It answers one line of JSON with another.
//!
//! `python/pyreferee/hosting/` is the other end. What the rules print goes to our standard error.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use protocol::text::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::watchdog::Watchdog;
use super::{LoadedRules, python};
use crate::common::orphans;

/// A host ends itself when its rules hang. These seconds are for one that cannot.
const PATIENCE: u32 = 30;
const PATIENCE_TO_LOAD: u32 = 90;

/// A running host. Dropping it ends the process.
pub(super) struct Host {
    watchdog: Watchdog,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

/// Why a host gave no answer that can be used. It should not be asked again.
#[derive(Debug)]
pub(super) struct HostFailure {
    /// A sentence, and then any traceback.
    text: String,
    /// We were stopped meanwhile, as by Ctrl-Z, so the host may have taken that for a hang.
    pub was_paused: bool,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl HostFailure {
    pub fn new(text: impl ToString) -> HostFailure {
        HostFailure { text: text.to_string(), was_paused: false }
    }

    /// Prints any traceback for the teacher, and gives the one line that players may see too.
    ///
    /// If the host ran the snapshot of some `rules`, the files are named as their author knows them.
    pub fn report(&self, rules: Option<&LoadedRules>) -> String {
        let mut text = self.text.clone();
        if let Some(LoadedRules { snapshot: Some(folder), files, .. }) = rules {
            for (name, original) in files {
                let copy = folder.join(name);
                text = text.replace(&*copy.to_string_lossy(), &original.to_string_lossy());
            }
        }
        let (sentence, details) = text.trim().split_once('\n').unwrap_or((text.trim(), ""));
        let details: String = details.lines().map(|line| printable(line) + "\n").collect();
        let _ = io::stderr().write_all(details.as_bytes());
        printable(sentence.trim_end_matches([':', '.']))
    }
}

impl Host {
    pub fn start() -> Result<Host, HostFailure> {
        let mut command = python::command("host").map_err(HostFailure::new)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        // In a group of its own it does not get the terminal's Ctrl-C, even while it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, orphans::OWN_GROUP);
        let not_started = |error| HostFailure::new(python::describe_not_started(&error));
        let mut process = orphans::spawn_helper(&mut command).map_err(not_started)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (requests, answers) = pipes.expect("both were piped");
        let watchdog = Watchdog::over(process).map_err(not_started)?;
        Ok(Host { watchdog, requests, answers: BufReader::new(answers) })
    }

    /// Has it load the rules at `source`, and gives their description.
    pub fn load<T: DeserializeOwned>(
        &mut self,
        source: &str,
        params: &Map<String, Value>,
    ) -> Result<T, HostFailure> {
        self.ask_within(&json!({"op": "load", "rules": source, "params": params}), PATIENCE_TO_LOAD)
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T, HostFailure> {
        self.ask_within(request, PATIENCE)
    }

    fn ask_within<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        patience: u32,
    ) -> Result<T, HostFailure> {
        let mut line = Vec::new();
        protocol::encode(request, &mut line);
        let began = Instant::now();
        self.watchdog.allow(patience);
        // If it has ended, the end of its answers says so.
        let _ = self.requests.write_all(&line);
        line.clear();
        let _ = self.answers.read_until(b'\n', &mut line);
        if line.starts_with(b"{") && line.ends_with(b"\n") {
            self.watchdog.rest();
            return read(&line);
        }
        // A host whose rules hang says where they are, as it ends.
        let _ = io::copy(&mut self.answers, &mut line);
        let counted = self.watchdog.rest();
        let sentence = match self.watchdog.end() {
            _ if !line.is_empty() || counted >= patience => {
                "they hang: look for a loop that never ends".into()
            }
            Ok(status) => format!("their process ended ({status})"),
            Err(error) => format!("their process was lost: {error}"),
        };
        let was_paused = began.elapsed().as_secs() > u64::from(counted) + 3;
        Err(HostFailure {
            text: format!("{sentence}\n{}", String::from_utf8_lossy(&line)),
            was_paused,
        })
    }
}

fn read<T: DeserializeOwned>(line: &[u8]) -> Result<T, HostFailure> {
    let unreadable = |error| HostFailure::new(format!("their answer cannot be read: {error}"));
    if line.starts_with(br#"{"error""#) {
        let Refusal { error } = serde_json::from_slice(line).map_err(unreadable)?;
        return Err(HostFailure::new(error));
    }
    serde_json::from_slice(line).map_err(unreadable)
}
