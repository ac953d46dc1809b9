//! The Python process that runs a game's rules. It answers one line of JSON with another.
//!
//! `python/pyreferee/hosting/` is the other end. What the rules print goes to our standard error.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use protocol::text::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{LoadedRules, python};
use crate::common::orphans;

/// A host ends itself when its rules hang. These are for one that cannot, and are counted in
/// [`TICK`]s.
const PATIENCE: u32 = 30;
const PATIENCE_TO_LOAD: u32 = 90;
const TICK: Duration = Duration::from_secs(1);

/// A running host. Dropping it ends the process.
pub(super) struct Host {
    process: Child,
    requests: ChildStdin,
    lines: Receiver<Vec<u8>>,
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
        let not_started = |error| HostFailure::new(python::describe_not_started(&error));
        let mut process = orphans::spawn_helper(&mut command).map_err(not_started)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (requests, answers) = pipes.expect("both were piped");
        let (sender, lines) = channel();
        let host = Host { process, requests, lines };
        // A pipe has no read with a time limit on every system, but a channel does.
        let read = move || {
            let mut lines = BufReader::new(answers).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        };
        std::thread::Builder::new().name("rules".into()).spawn(read).map_err(not_started)?;
        Ok(host)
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
        // If it has ended, the end of its answers says so.
        let _ = self.requests.write_all(&line);
        let (mut last_words, mut was_paused) = (Vec::new(), false);
        let mut ticks = 0;
        let sentence = loop {
            let since = Instant::now();
            let received = self.lines.recv_timeout(TICK);
            was_paused |= since.elapsed() > 3 * TICK;
            match received {
                Ok(line) if line.starts_with(b"{") && last_words.is_empty() => return read(&line),
                Ok(line) => last_words.push(String::from_utf8_lossy(&line).into_owned()),
                Err(RecvTimeoutError::Timeout) if ticks < patience => ticks += 1,
                Err(RecvTimeoutError::Disconnected) if last_words.is_empty() => {
                    break self.describe_end();
                }
                Err(_) => break "they hang: look for a loop that never ends".into(),
            }
        };
        Err(HostFailure { text: [vec![sentence], last_words].concat().join("\n"), was_paused })
    }

    fn describe_end(&mut self) -> String {
        // Its status is already set if it is ending, and otherwise it must not be waited for.
        let _ = self.process.kill();
        let status =
            self.process.wait().map_or_else(|error| error.to_string(), |it| it.to_string());
        format!("their process ended ({status})")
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

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        orphans::forget(self.process.id());
    }
}
