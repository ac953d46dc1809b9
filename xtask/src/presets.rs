//! A run of each preset: its settings file, its log and its text.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::programs::{self, output, root};

/// Each preset, and the games in its short sample.
pub const PRESETS: [(&str, u32); 13] = [
    ("ttt1", 1),
    ("ttt2", 4),
    ("ttt4x4", 1),
    ("tttNxN", 1),
    ("ttt3", 1),
    ("ttt3M", 4),
    ("ttt4", 4),
    ("ttt5", 4),
    ("ttt7", 3),
    ("gomoku", 1),
    ("nim", 2),
    ("connect4", 1),
    ("othello", 1),
];

/// The settings file that plays `preset` with nobody at the keyboard.
pub fn settings(preset: &str) -> String {
    let mut text = format!("# Play it with: referee run {preset}.toml\npreset = \"{preset}\"\n");
    if preset == "nim" {
        text += "# Without this line, you play against s1.\nplayer = [\"alphabeta\", \"s1\"]\n";
    }
    if preset == "gomoku" {
        text += "# Without this line, two equal players may take minutes to fill the board.\n\
                 player = [\"alphabeta\", \"alphabeta:level=6\"]\n";
    }
    text
}

/// Plays `settings`, and leaves `PRESET.jsonl` and `PRESET-out.txt` in `base`/`folder`.
///
/// The text names the log by its path from `base`.
pub fn play(
    referee: &Path,
    settings: &Path,
    base: &Path,
    folder: &str,
    preset: &str,
) -> Result<()> {
    let log = format!("{folder}/{preset}.jsonl");
    let referee = || {
        let mut command = Command::new(referee);
        command.current_dir(base).env("NO_COLOR", "1");
        command
    };
    output(referee().arg("run").arg(settings).args(["--log", &log]))?;
    output(referee().args(["verify", &log]))?;
    let text = output(referee().args(["replay", &log]))?;
    Ok(fs::write(base.join(folder).join(format!("{preset}-out.txt")), text)?)
}

/// Replaces the samples in logs/, leaving any other log there alone.
pub fn refresh_samples() -> Result<()> {
    let referee = programs::referee()?;
    let scratch = tempfile::tempdir()?;
    let (file, fresh) = (scratch.path().join("sample.toml"), scratch.path().join("logs"));
    fs::create_dir(&fresh)?;
    for (preset, games) in PRESETS {
        fs::write(&file, format!("{}games = {games}\nseed = \"{preset}\"\n", settings(preset)))?;
        play(&referee, &file, scratch.path(), "logs", preset)?;
    }
    fs::create_dir_all(root().join("logs"))?;
    for sample in fs::read_dir(fresh)? {
        let sample = sample?;
        fs::copy(sample.path(), root().join("logs").join(sample.file_name()))?;
    }
    Ok(())
}
