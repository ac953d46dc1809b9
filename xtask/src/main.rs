//! Chores for a checkout, run as `cargo xtask CHORE`. None of this is in the `referee` program.

mod browser;
mod bundle;
mod cross_tools;
mod documents;
mod fit;
mod presets;
mod programs;
mod wheels;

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
    /// Fit a game's weights to its own games, and write them over the old. Run it as `cargo fit`
    Fit(fit::Args),
    /// Play the sample logs in logs/ again
    Samples,
    /// Write the wheels for Linux, Windows and macOS in target/wheels
    Wheels {
        /// Only the wheels for these
        #[arg(value_name = "SYSTEM")]
        systems: Vec<wheels::System>,
    },
}

fn main() -> ExitCode {
    let done = match Chore::parse() {
        Chore::Bundle { template } => {
            bundle::write(template.as_deref()).map(|zip| println!("{}", zip.display()))
        }
        Chore::Fit(args) => fit::write(&args).map(|file| println!("{}", file.display())),
        Chore::Samples => presets::refresh_samples(),
        Chore::Wheels { systems } => {
            wheels::build(&systems).map(|folder| println!("{}", folder.display()))
        }
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
