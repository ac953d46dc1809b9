//! `referee run` and `referee serve`, which differ only in who sits where nobody is named.

use player_agent::Kind;

use super::play::{OutputFlags, play};
use super::{Outcome, block_on};
use crate::session::Options;
use crate::settings::MatchFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// Seats that are not named get the preset's player.
pub fn run(args: Args) -> Outcome {
    block_on(play(args.flags.settings(None)?, Options::default(), &args.output))
}

/// Seats that are not named are remote.
pub fn serve(args: Args) -> Outcome {
    block_on(play(args.flags.settings(Some(Kind::Remote))?, Options::default(), &args.output))
}
