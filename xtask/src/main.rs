//! Chores for a checkout, run as `cargo xtask CHORE`. None of this is in the `referee` program.

mod browser;
mod bundle;
mod documents;
mod presets;
mod programs;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Chores for a checkout
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Write target/hand-in.zip: a run of each preset, two documents and the source
    Bundle {
        /// A document whose styles, headers and footers the two documents take
        #[arg(long, value_name = "FILE.docx")]
        template: Option<PathBuf>,
    },
    /// Play the sample logs in logs/ again
    Samples,
}

fn main() -> ExitCode {
    let done = match Chore::parse() {
        Chore::Bundle { template } => {
            bundle::write(template.as_deref()).map(|zip| println!("{}", zip.display()))
        }
        Chore::Samples => presets::refresh_samples(),
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
