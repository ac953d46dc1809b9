//! Printing standings, for `tournament` and `standings` alike.

use crate::competition::stats::standings::Standings;
use crate::competition::stats::{sheet, text::text};
use crate::terminal::output;

/// The form in which standings are printed.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FormFlags {
    /// Print only the standings, as one JSON object
    #[arg(long)]
    json: bool,
    /// Print only the standings, as CSV
    #[arg(long, overrides_with = "json")]
    csv: bool,
}

impl FormFlags {
    pub fn print(&self, standings: &Standings) {
        match self {
            FormFlags { json: true, .. } => output::print_json(standings),
            FormFlags { csv: true, .. } => output::print(&sheet::standings(standings)),
            _ => output::print(&text(standings)),
        }
    }
}
