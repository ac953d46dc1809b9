//! `cargo fit GAME`: fits the weights of a game's search again.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use games::search::fitting::{FITS, Plan};

use crate::programs::root;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = PossibleValuesParser::new(FITS.iter().map(|fit| fit.name)))]
    game: String,
    /// What all that is random follows from
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play this share of the usual games: less for a quick trial, or more for better weights
    #[arg(long, default_value_t = 1.0)]
    share: f64,
}

/// Writes the weights over the old ones, and gives their file.
pub fn write(Args { game, seed, share }: &Args) -> Result<PathBuf> {
    ensure!(!cfg!(debug_assertions), "a debug build would take hours: use `cargo fit {game}`");
    ensure!(*share > 0.0 && *share <= 10.0, "--share {share}: give more than 0, and at most 10");
    let fit = FITS.iter().find(|fit| fit.name == game).context("there is no such game")?;
    let started = Instant::now();
    let report = |line| eprintln!("{:5} s  {line}", started.elapsed().as_secs());
    let weights = (fit.run)(&Plan { seed: *seed, share: *share, report: &report });
    let file = root().join(fit.path);
    fs::write(&file, weights).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}
