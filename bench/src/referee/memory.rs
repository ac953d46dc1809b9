//! The referee's peak memory at a million games, against that at a tenth as many.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::program::referee;
use crate::report::{Row, Target};

const MOST_MB: f64 = 20.0;

fn peak_mb(folder: &Path, words: &str) -> Result<f64> {
    let mut run = referee()?;
    let mut child = run.args(words.split(' ')).current_dir(folder).stdout(Stdio::null()).spawn()?;
    peak_of(&mut child).with_context(|| format!("referee {words}"))
}

/// Waits for `child`, and gives its peak resident size without its players, as Linux reports it.
pub fn peak_of(child: &mut Child) -> Result<f64> {
    let mut peak_kb = 0.0;
    let status = loop {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak_kb = peak.map_or(Ok(peak_kb), |kb| kb.trim_end_matches("kB").trim().parse())?;
        match child.try_wait()? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    ensure!(status.success(), "it failed");
    ensure!(peak_kb > 0.0, "memory is read from /proc, which only Linux has");
    Ok(peak_kb * 1024.0 / 1e6)
}

pub fn measure() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let mut rows = Vec::new();
    let mut most: f64 = 0.0;
    for (name, words) in
        [("run", "run ttt3M --games N --log N"), ("verify", "verify N"), ("replay", "replay N")]
    {
        let peak = |games| peak_mb(folder.path(), &words.replace('N', games));
        let (few, many) = (peak("100000")?, peak("1000000")?);
        most = most.max(many);
        rows.push(Row {
            measure: format!("Memory of `{name}`, 1,000,000 games"),
            ours: format!("{many:.1} MB"),
            baseline: format!("100,000 games: {few:.1} MB"),
            ratio: many / few,
            target: Target::AtMost(1.1),
        });
    }
    rows.push(Row {
        measure: "The largest of those three".into(),
        ours: format!("{most:.1} MB"),
        baseline: format!("the limit: {MOST_MB} MB"),
        ratio: most / MOST_MB,
        target: Target::AtMost(1.0),
    });
    Ok(rows)
}
