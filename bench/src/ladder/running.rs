//! The real `referee ladder`, and the requests that a class makes of it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::program::referee;

/// How long anything is waited for.
const PATIENCE: Duration = Duration::from_secs(600);

/// A ladder that is killed when this is dropped.
pub struct Running {
    child: Child,
    pub host: String,
    pub out: PathBuf,
    /// Each student's key, in the order of the roster.
    pub keys: Vec<String>,
    agent: ureq::Agent,
}

/// A folder whose `class.csv` names so many `students`.
pub fn class_of(students: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let names = (1..=students).map(|number| format!("Student {number}\n"));
    fs::write(folder.path().join("class.csv"), String::from_iter(names))?;
    Ok(folder)
}

/// A function bot that takes so many `seconds` over a random move. Each `number` is another bot.
pub fn bot(number: usize, seconds: f64) -> String {
    format!(
        "# Bot {number}\nimport random, time\n\ndef choose_action(game, state):\n    \
         time.sleep({seconds})\n    return random.choice(game.actions(state))\n"
    )
}

/// Polls until `check` gives something.
pub fn wait_for<T>(
    what: &str,
    period: Duration,
    mut check: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let began = Instant::now();
    loop {
        if let Some(found) = check()? {
            return Ok(found);
        }
        ensure!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(period);
    }
}

impl Running {
    /// Starts the ladder of Connect Four for the class in `folder`, or has it carry on.
    pub fn start(folder: &Path) -> Result<Running> {
        let mut ladder = referee()?;
        ladder.args("ladder connect4 --roster class.csv --http 127.0.0.1:0".split(' '));
        let mut child = ladder.current_dir(folder).stderr(Stdio::piped()).spawn()?;
        let mut lines =
            BufReader::new(child.stderr.take().context("no pipe")?).lines().map_while(Result::ok);
        let announcement = lines
            .find(|line| line.contains("http://") || line.starts_with("error"))
            .unwrap_or_default();
        // Its later notes must not fill the pipe.
        std::thread::spawn(move || lines.for_each(drop));
        let host = announcement.split('/').nth(2).unwrap_or_default().to_owned();
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let mut running =
            Running { child, host, out: folder.join("ladder"), keys: Vec::new(), agent };
        let students =
            fs::read_to_string(running.out.join("students.csv")).context(announcement)?;
        running.keys = students
            .lines()
            .skip(1)
            .filter_map(|row| row.split(',').nth(1))
            .map(String::from)
            .collect();
        Ok(running)
    }

    /// The text at `path`, as the `student` at this place in the roster gets it.
    pub fn text(&self, path: &str, student: usize) -> Result<String> {
        let request = self.agent.get(format!("http://{}{path}", self.host));
        Ok(request
            .header("authorization", format!("Bearer {}", self.keys[student]))
            .call()?
            .body_mut()
            .read_to_string()?)
    }

    pub fn get(&self, path: &str, student: usize) -> Result<Value> {
        Ok(serde_json::from_str(&self.text(path, student)?)?)
    }

    /// Returns the new version's number.
    pub fn upload(&self, student: usize, source: &str) -> Result<u64> {
        let request =
            self.agent.post(format!("http://{}/api/ladder/versions?file=bot.py", self.host));
        let mut answer = request
            .header("authorization", format!("Bearer {}", self.keys[student]))
            .send(source)?;
        let receipt: Value = serde_json::from_str(&answer.body_mut().read_to_string()?)?;
        receipt["version"].as_u64().context("no version")
    }

    pub fn wait_for_trial(&self, student: usize, version: u64) -> Result<()> {
        wait_for("a trial", Duration::from_millis(20), || {
            let shown = self.get(&format!("/api/ladder/versions/{version}"), student)?;
            ensure!(shown["state"] != "failed", "a trial has failed: {shown}");
            Ok((shown["state"] == "working").then_some(()))
        })
    }

    /// The number of the latest match that is over.
    pub fn latest_match(&self) -> Result<u64> {
        Ok(self.get("/api/ladder", 0)?["recent"][0]["match"].as_u64().unwrap_or(0))
    }

    /// The first line of the log of match `id`. It is written once every seat is taken.
    pub fn header(&self, id: u64) -> Option<String> {
        let log = fs::read_to_string(self.out.join(format!("logs/{:03}/{id:06}.jsonl", id / 1000)))
            .ok()?;
        log.split_once('\n').map(|(header, _)| header.into())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
