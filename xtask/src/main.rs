//! Chores for a checkout, run as `cargo xtask CHORE`. None of this is in the `referee` program.

mod presets;
mod programs;

use anyhow::Result;
use clap::Parser;

/// Chores for a checkout
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Play the sample logs in logs/ again
    Samples,
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Samples => presets::refresh_samples(),
    }
}
