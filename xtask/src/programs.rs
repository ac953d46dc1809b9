//! Finding and running the programs that a chore needs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait_timeout::ChildExt;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

/// Runs `command`, and returns its standard output. The error includes its standard error.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    check_status(&name, output.status, &output.stderr)?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Runs `command`, and says whether it ended within `limit`. If it did not, it has been killed.
pub fn ends_within(command: &mut Command, limit: Duration) -> Result<bool> {
    let name = command.get_program().to_string_lossy().into_owned();
    // A pipe that nobody reads while we wait could fill, and stop the program.
    let stderr = tempfile::NamedTempFile::new()?;
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.reopen()?);
    let mut child = command.spawn().with_context(|| format!("cannot run {name}"))?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Ok(false);
    };
    check_status(&name, status, &fs::read(stderr.path())?)?;
    Ok(true)
}

fn check_status(name: &str, status: ExitStatus, stderr: &[u8]) -> Result<()> {
    ensure!(
        status.success(),
        "{name} failed ({status}): {}",
        String::from_utf8_lossy(stderr).trim()
    );
    Ok(())
}

/// Builds the release `referee`, and returns its path.
pub fn referee() -> Result<PathBuf> {
    eprintln!("building referee");
    let mut cargo = Command::new(env!("CARGO"));
    // `cargo run` set these for us. The build script of `ring` watches them, so with them everything
    // above that crate would be built again each time.
    let is_about_us =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    cargo
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| !is_about_us(&name.to_string_lossy())));
    cargo.args(["build", "--release", "--bin", "referee", "--message-format=json"]);
    let messages = output(cargo.current_dir(root()))?;
    let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let built = messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    built.context("cargo built no referee")
}

/// A program from outside the checkout.
pub struct Need {
    /// The environment variable that can give its path.
    variable: &'static str,
    /// What it may be called, its usual name first.
    names: &'static [&'static str],
}

pub const GIT: Need = Need { variable: "GIT", names: &["git"] };
pub const PANDOC: Need = Need { variable: "PANDOC", names: &["pandoc"] };
pub const PYTHON: Need = Need { variable: "PYTHON", names: &["python3"] };
pub const CHROMIUM: Need = Need {
    variable: "CHROMIUM",
    names: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
};

/// The path of each program. The error names all that are missing, and how to get them.
pub fn find<const N: usize>(needs: [Need; N]) -> Result<[PathBuf; N]> {
    let mut missing = Vec::new();
    let paths = needs.map(|Need { variable, names }| {
        let found = match std::env::var_os(variable) {
            Some(given) => which::which(given).ok(),
            None => names.iter().find_map(|name| which::which(name).ok()),
        };
        found.unwrap_or_else(|| {
            let name = names[0];
            missing.push(format!(
                "{name} is missing: install it (`sudo apt install {name}` on Debian, \
                 `brew install {name}` on macOS), or set {variable} to its path"
            ));
            PathBuf::new()
        })
    });
    ensure!(missing.is_empty(), "{}", missing.join("\n"));
    Ok(paths)
}
