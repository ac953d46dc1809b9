//! The real `referee` program, for the sections that measure whole matches.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::NamedTempFile;

/// The top of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// A command for the release build of `referee`, which is brought up to date first.
pub fn referee() -> Result<Command> {
    static BUILT: OnceLock<bool> = OnceLock::new();
    let built = BUILT.get_or_init(|| {
        let mut cargo = Command::new(env!("CARGO"));
        // `cargo run` set these for us. The build script of `ring` watches them, so with them everything
        // above that crate would be built again each time.
        let is_about_us =
            |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        cargo
            .env_clear()
            .envs(env::vars_os().filter(|(name, _)| !is_about_us(&name.to_string_lossy())));
        cargo.args(["build", "--quiet", "--release", "--bin", "referee"]).current_dir(workspace());
        cargo.status().is_ok_and(|status| status.success())
    });
    ensure!(*built, "`cargo build --release` failed");
    let name = format!("referee{}", env::consts::EXE_SUFFIX);
    Ok(Command::new(env::current_exe()?.with_file_name(name)))
}

/// The program of the last release, which is the baseline of some sections.
pub fn release() -> Result<PathBuf> {
    let path = env::var_os("RELEASE").context(
        "set RELEASE to a `referee` that was built with --release from the last release",
    )?;
    Ok(std::path::absolute(path)?)
}

/// The `--player` for one of the last release's built-in players.
pub fn released_player(player: &str) -> Result<String> {
    Ok(format!(
        "--player=release=cmd:'{}' agent --connect {{host}}:{{port}} --player {player}",
        release()?.display()
    ))
}

/// What `referee` prints when it is given these arguments, which must succeed.
pub fn printed<'a>(args: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let mut run = referee()?;
    let output =
        run.args(args).current_dir(workspace()).output().context("cannot start referee")?;
    ensure!(output.status.success(), "{run:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Plays `referee run` with these arguments and no log, and gives its summary.
pub fn summary<'a>(args: impl IntoIterator<Item = &'a str>) -> Result<Value> {
    let args = ["run"].into_iter().chain(args).chain(["--seed", "bench", "--no-log", "--json"]);
    Ok(serde_json::from_str(&printed(args)?)?)
}

/// An opening book in a file, which is removed with this.
pub struct BookFile {
    pub text: String,
    /// The `--book` that names it.
    pub flag: String,
    _file: NamedTempFile,
}

impl BookFile {
    /// What `referee book` makes for so many `games` of `preset`.
    pub fn for_games(preset: &str, games: u64) -> Result<BookFile> {
        BookFile::of(printed(["book", preset, "--count", &(games / 2).to_string()])?)
    }

    /// One of the books that tournaments use by default, by its `path` in the checkout.
    pub fn built_in(path: &str) -> Result<BookFile> {
        BookFile::of(fs::read_to_string(workspace().join(path))?)
    }

    /// How a match of `preset` starts, if this is a book for gomoku. The other games have two
    /// random moves.
    pub fn in_gomoku(&self, preset: &str) -> &str {
        if preset == "gomoku" { &self.flag } else { "--openings=2" }
    }

    pub fn of(text: String) -> Result<BookFile> {
        let file = NamedTempFile::new()?;
        fs::write(&file, &text)?;
        Ok(BookFile { text, flag: format!("--book={}", file.path().display()), _file: file })
    }
}

/// The number at a JSON pointer, such as `/players/0/wins`.
pub fn number(summary: &Value, pointer: &str) -> Result<f64> {
    summary.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("no {pointer}"))
}

/// How many games of a match were lost by a fault rather than on the board.
pub fn forfeits(summary: &Value) -> Result<f64> {
    let players = summary["players"].as_array().context("no players")?;
    players.iter().map(|player| number(player, "/forfeits")).sum()
}

/// The first player's share of the points, with a draw worth half.
pub fn share_of_points(summary: &Value) -> Result<f64> {
    let points = number(summary, "/players/0/wins")? + number(summary, "/draws")? / 2.0;
    Ok(points / number(summary, "/games")?)
}

/// The full path of `$PYTHON`, or else of `python3`, if it has `module` from PyPI's `package`.
pub fn python_with(module: &str, package: &str) -> Result<String> {
    let python = env::var("PYTHON").unwrap_or_else(|_| "python3".into());
    let script = format!("import sys, {module}; print(sys.executable)");
    let output = Command::new(&python).args(["-c", &script]).output().ok();
    let output = output.filter(|output| output.status.success()).with_context(|| {
        format!("{python} cannot import {module}: install {package} in a venv, or set PYTHON")
    })?;
    // The module may have printed something first.
    Ok(String::from_utf8(output.stdout)?.lines().last().unwrap_or_default().into())
}

/// The CPU time of every process that this one has waited for.
#[cfg(target_os = "linux")]
pub fn cpu_of_children() -> Result<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64))
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_of_children() -> Result<Duration> {
    anyhow::bail!("CPU time is read only on Linux")
}
