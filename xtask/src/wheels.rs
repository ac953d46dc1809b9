//! Building the wheels, which install `referee` on a laptop that has Python and no Rust.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::cross_tools::{self, CrossTools};
use crate::programs::root;

/// A system that has a wheel.
#[derive(Clone, Copy, ValueEnum)]
pub enum System {
    Linux,
    Windows,
    Macos,
}

impl System {
    fn target(self) -> &'static str {
        match self {
            System::Linux => cross_tools::LINUX,
            System::Windows => cross_tools::WINDOWS,
            // One file holds a program for each processor, so a student need not know which it has.
            System::Macos => "universal2-apple-darwin",
        }
    }

    /// What only its wheels have in their names.
    fn tag(self) -> &'static str {
        match self {
            System::Linux => "linux",
            System::Windows => "-win_",
            System::Macos => "-macosx_",
        }
    }
}

/// Builds the wheel of each of `systems`, or else of all, and returns the folder that holds them.
pub fn build(systems: &[System]) -> Result<PathBuf> {
    ensure!(
        cfg!(target_os = "linux"),
        "the wheels are built on Linux; for this machine alone, run `cargo install --path server`"
    );
    let tools = CrossTools::get()?;
    let folder = root().join("target/wheels");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for &system in if systems.is_empty() { System::value_variants() } else { systems } {
        // A site would offer the wheel of an earlier version too.
        for entry in fs::read_dir(&folder)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".whl") && name.contains(system.tag()) {
                fs::remove_file(entry.path())?;
            }
        }
        let mut maturin = tools.maturin_build(system.target())?;
        maturin.args(["--release", "--target-dir", "target/wheel-build", "--out"]).arg(&folder);
        let status = maturin.current_dir(root()).status().context("cannot run maturin")?;
        ensure!(status.success(), "the wheel for {} was not built: see above", system.target());
    }
    Ok(folder)
}
