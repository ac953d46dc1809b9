//! The tools that build for other systems: maturin, zig, and a Rust that has those targets.
//!
//! zig is the linker and the C compiler for every target. It brings each system's C library, so no
//! SDK is needed. The tools are kept in the user's cache, where every checkout finds them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::programs::{PYTHON, find, output};

/// Later versions of zig have not been tried, and its flags change from one to the next.
const PYTHON_PACKAGES: [&str; 2] = ["maturin==1.17.3", "ziglang==0.15.2"];

pub const LINUX: &str = "x86_64-unknown-linux-gnu";
pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
const MACOS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

/// Any of these can install from conda-forge.
const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

pub struct CrossTools {
    /// The Python environment with maturin and zig.
    venv: PathBuf,
    /// The folder of conda-forge's Rust, if rustup cannot add the targets.
    conda_rust: Option<PathBuf>,
}

impl CrossTools {
    /// Finds them, and installs those that are missing.
    pub fn get() -> Result<CrossTools> {
        let cache =
            dirs::cache_dir().context("there is no cache folder for the tools; set HOME")?;
        let folder = cache.join("referee/wheel-tools");
        let (venv, rust) = (folder.join("python"), folder.join("rust"));
        install_once(&venv, &PYTHON_PACKAGES.join(" "), || install_maturin_and_zig(&venv))?;

        let packages = conda_packages();
        if !is_installed(&rust, &packages.join(" ")) {
            let mut rustup = Command::new("rustup");
            let Err(refusal) = output(rustup.args(["target", "add", LINUX, WINDOWS]).args(MACOS))
            else {
                return Ok(CrossTools { venv, conda_rust: None });
            };
            install_once(&rust, &packages.join(" "), || install_from_conda(&rust, &packages))
                .with_context(|| format!("rustup cannot add the targets ({refusal:#})\nthen"))?;
        }
        Ok(CrossTools { venv, conda_rust: Some(rust) })
    }

    /// `maturin build` for `target`.
    pub fn maturin_build(&self, target: &str) -> Result<Command> {
        let mut maturin = Command::new(self.venv.join("bin/maturin"));
        maturin.args(["build", "--zig", "--target", target]);
        let mut first = vec![self.venv.join("bin")];
        if let Some(rust) = &self.conda_rust {
            first.push(rust.join("bin"));
            maturin.env("CARGO", rust.join("bin/cargo")).env("RUSTC", rust.join("bin/rustc"));
            // This allows -Z flags. It is set for every target, since a change in it would make
            // cargo build the macros again.
            maturin.env("RUSTC_BOOTSTRAP", "1");
            if target == WINDOWS {
                // conda-forge has no standard library for this target, only its source.
                maturin.arg("-Zbuild-std=std,panic_unwind");
            }
        }
        maturin.env("PATH", path_with(first)?);
        Ok(maturin)
    }
}

/// `PATH`, with these folders `first`.
fn path_with(first: Vec<PathBuf>) -> Result<OsString> {
    let usual = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(first.into_iter().chain(env::split_paths(&usual)))?)
}

/// Has `install` fill `folder` with `packages`, unless it has. An interrupted one starts again.
fn install_once(folder: &Path, packages: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    if is_installed(folder, packages) {
        return Ok(());
    }
    eprintln!("installing {packages} in {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot clear {}", folder.display()))?;
    }
    install()?;
    Ok(fs::write(folder.join("installed.txt"), packages)?)
}

fn is_installed(folder: &Path, packages: &str) -> bool {
    fs::read_to_string(folder.join("installed.txt")).is_ok_and(|found| found == packages)
}

fn install_maturin_and_zig(venv: &Path) -> Result<()> {
    let [python] = find([PYTHON])?;
    output(Command::new(python).args(["-m", "venv"]).arg(venv))
        .context("Python cannot make a venv; on Debian, run `sudo apt install python3-venv`")?;
    output(Command::new(venv.join("bin/pip")).arg("install").args(PYTHON_PACKAGES)).map(drop)
}

fn conda_packages() -> Vec<String> {
    let rust = [format!("rust>={}", env!("CARGO_PKG_RUST_VERSION")), "rust-src".into()];
    rust.into_iter().chain(MACOS.map(|target| format!("rust-std-{target}"))).collect()
}

fn install_from_conda(folder: &Path, packages: &[String]) -> Result<()> {
    let client = CONDA_CLIENTS.iter().find_map(|name| which::which(name).ok()).context(
        "Rust for other systems is missing: install rustup (https://rustup.rs), or else \
         micromamba, mamba or conda",
    )?;
    let mut create = Command::new(client);
    create.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
    output(create.arg(folder).args(packages)).map(drop)
}
