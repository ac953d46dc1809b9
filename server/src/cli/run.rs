//! `referee run` and `referee serve`, which differ only in who sits where nobody is named.

use player_agent::Kind;

use super::play::{OutputFlags, play};
use super::sandbox::settings_files;
use super::{CommandResult, block_on};
use crate::competition::formats::practice::MAX_TABLES;
use crate::referee::session::SessionOptions;
use crate::settings::{MatchFlags, whole};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct ServeArgs {
    /// For practice: keep N tables open, each a remote seat against a built-in player
    #[arg(long, value_name = "N", value_parser = whole::<1, MAX_TABLES>)]
    tables: Option<u64>,
    #[command(flatten)]
    args: Args,
}

/// Seats that are not named get the preset's player.
pub fn run(mut args: Args) -> CommandResult {
    args.build_bots()?;
    args.play(None)
}

/// Seats that are not named are remote.
pub fn serve(ServeArgs { tables, mut args }: ServeArgs) -> CommandResult {
    args.build_bots()?;
    if let Some(tables) = tables {
        return block_on(super::practice::serve(tables, &args.flags, &args.output));
    }
    args.play(Some(Kind::Remote))
}

impl Args {
    fn build_bots(&mut self) -> anyhow::Result<()> {
        let secrets = self.output.secrets(settings_files(&self.flags.game));
        super::bots::build(&mut self.flags.game.player, &self.flags.table.sandbox, &secrets)
    }

    /// `unnamed` sits wherever `--player` names nobody.
    fn play(&self, unnamed: Option<Kind>) -> CommandResult {
        let (settings, files) = (self.flags.settings(unnamed)?, settings_files(&self.flags.game));
        block_on(play(settings, SessionOptions::default(), &self.output, files))
    }
}
