//! `referee run` and `referee serve`, which differ only in who sits where nobody is named.

use std::path::Path;

use player_agent::Kind;

use super::assignment::{self, AssignmentFlags};
use super::play::{OutputFlags, play};
use super::sandbox::settings_files;
use super::{CommandResult, block_on};
use crate::competition::formats::practice::MAX_TABLES;
use crate::competition::match_keeper::avoid_students;
use crate::record::DEFAULT_FOLDER;
use crate::settings::{GameFlags, MatchFlags, whole};

#[derive(Debug, clap::Args)]
#[command(mut_args(assignment::with_heading))]
pub struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    assignment: AssignmentFlags,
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

/// Seats that are not named get the preset's player, or an assignment's first opponent.
pub fn run(mut args: Args) -> CommandResult {
    let named = args.flags.game.player.len();
    let has_opponent = args.assignment.is_given() && named < args.flags.game.seat_count()? as usize;
    args.build_bots(has_opponent.into())?;
    if has_opponent {
        args.seat_first_opponent()?;
    }
    args.play(None)
}

/// Seats that are not named are remote.
pub fn serve(ServeArgs { tables, mut args }: ServeArgs) -> CommandResult {
    args.build_bots(0)?;
    if let Some(tables) = tables {
        return block_on(super::practice::serve(tables, &args.flags, &args.output));
    }
    args.play(Some(Kind::Remote))
}

impl Args {
    /// Builds the players that are named, and so many of an assignment's `opponents`.
    fn build_bots(&mut self, opponents: usize) -> anyhow::Result<()> {
        let MatchFlags { game, table, .. } = &mut self.flags;
        let secrets = self.output.secrets(settings_files(game));
        self.assignment.build(&mut game.player, opponents, &mut table.sandbox, &secrets)
    }

    /// Gives it every seat that is not named, except the first, which is the student's.
    fn seat_first_opponent(&mut self) -> anyhow::Result<()> {
        let (game, opponent) = (&mut self.flags.game, &self.assignment.opponents[0]);
        if game.player.is_empty() {
            game.player.push(game.usual_player());
        }
        let seats = game.seat_count()? as usize;
        game.player.resize(seats, opponent.player.clone());
        game.games = opponent.games.or(game.games);
        Ok(())
    }

    /// `unnamed` sits wherever `--player` names nobody.
    fn play(&self, unnamed: Option<Kind>) -> CommandResult {
        let MatchFlags { game, table, .. } = &self.flags;
        let mut settings = self.flags.settings(unnamed)?;
        if self.assignment.is_given() {
            let game = GameFlags { seats: Some(settings.players.len() as u64), ..game.clone() };
            let setup = assignment::plan(&game, table, &settings.players, None)?.setup;
            settings = table.settings(setup, settings.players, settings.log)?;
            settings.submissions = self.assignment.submissions(&settings.players);
        }
        if table.port.is_none() {
            avoid_students(&mut settings, Path::new(DEFAULT_FOLDER));
        }
        let (options, entry) = Default::default();
        block_on(play(settings, options, entry, &self.output, settings_files(game)))
    }
}
