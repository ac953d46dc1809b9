//! The hosted games that `referee gui` was started with.
//!
//! A page chooses among these, by a name that holds no path. It cannot change which file is run, or
//! its parameters: both come from here, and were loaded before the first request.

use std::sync::Arc;

use games::core::{Picture, Rules, Setup};

use super::presets;
use crate::settings::{BadSetting, GameFlags};

/// A rules file or an OpenSpiel game, as the person at the command line named it.
pub struct NamedGame {
    /// What pages call it: the file's name, or `openspiel:NAME(…)`.
    pub name: String,
    /// Only `base`, `param` and `max_moves` are set.
    flags: GameFlags,
    pub setup: Setup,
    pub picture: Picture,
}

#[derive(Clone, Default)]
pub struct NamedGames(Arc<[NamedGame]>);

impl NamedGame {
    fn load(flags: GameFlags) -> Result<NamedGame, BadSetting> {
        let setup = flags.setup(flags.usual_seats()?)?;
        let argument = flags.name().unwrap_or_default().trim();
        let file = setup.rules.hosted().and_then(|game| game.file.clone());
        // The host that plays these moves ends with its thread.
        let picture = std::thread::scope(|scope| {
            scope.spawn(|| presets::mid_game(setup.clone())).join().expect("it does not panic")
        });
        let picture =
            picture.map_err(|why| BadSetting(format!("cannot play {argument}: {why}")))?;
        Ok(NamedGame { name: file.unwrap_or_else(|| argument.into()), flags, setup, picture })
    }

    /// Makes `flags` name this game, in place of any other.
    pub fn put_in(&self, flags: &mut GameFlags) {
        let GameFlags { base, preset, param, max_moves, .. } = self.flags.clone();
        (flags.base, flags.preset, flags.param, flags.max_moves) = (base, preset, param, max_moves);
    }

    /// The flags that follow its name in a command.
    pub fn arguments(&self) -> Vec<String> {
        let params = self.flags.param.iter().map(|param| format!("--param={param}"));
        params.chain(self.flags.max_moves.map(|most| format!("--max-moves={most}"))).collect()
    }
}

impl NamedGames {
    /// Runs the rules that each of `all` names. This waits for Python.
    pub fn load(all: Vec<GameFlags>) -> Result<NamedGames, BadSetting> {
        let mut games: Vec<NamedGame> = Vec::new();
        for flags in all {
            let game = NamedGame::load(flags)?;
            if games.iter().any(|other| other.name == game.name) {
                let problem = format!("two of the games are called {}", game.name);
                return Err(BadSetting(format!("{problem}: rename one, or leave it out")));
            }
            games.push(game);
        }
        Ok(NamedGames(games.into()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &NamedGame> {
        self.0.iter()
    }

    pub fn find(&self, name: &str) -> Option<&NamedGame> {
        self.iter().find(|game| game.name == name)
    }

    /// Refuses stored `rules` of a hosted game that is not one of these. The hash is not enough:
    /// a file can claim any, and players in Python run the rules with the parameters beside it.
    pub fn check_includes(&self, rules: &Rules) -> Result<(), BadSetting> {
        let Some(wanted) = rules.hosted() else { return Ok(()) };
        let mut named = self.iter().filter_map(|game| game.setup.rules.hosted());
        if named.any(|game| (&game.hash, &game.params) == (&wanted.hash, &wanted.params)) {
            return Ok(());
        }
        Err(BadSetting(format!(
            "its game is {wanted}, which is run only if you name it: start `referee gui {}` with \
             those parameters, and with the rules as they were then",
            protocol::text::printable(wanted.argument())
        )))
    }
}
