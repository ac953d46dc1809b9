//! Games whose rules are in Python: a teacher's rules file, or one of OpenSpiel's games.
//!
//! Only a person at the command line can have such code run: [`load`] it, and it is one of the
//! games of this process. A log, a stored tournament or a page can only describe a game, and gets
//! its rules if their hash is among those [`loaded`].
//!
//! Each table has a [`host`] of its own ([`table_host`]), the Python process that runs the rules.
//! A [`state`] puts that behind the trait that every game is played through.

mod fit;
mod host;
mod params;
pub mod python;
mod searches;
pub mod starter;
mod state;
mod table_host;
mod watchdog;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use games::Ledger;
use games::core::{CannotStart, Game, GameState, Rules, Setup};
use games::hosted::{CellShape, HostedGame, OPENSPIEL};
use player_agent::Unfit;
use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::fit::check_moves;
use self::host::Host;
pub use self::params::Param;
pub use self::searches::{assess, probe, probe_suspicion};
use self::state::HostedState;
use crate::common::lock;

/// Every game that has been named to this process.
static LOADED: Mutex<Vec<Arc<LoadedRules>>> = Mutex::new(Vec::new());

/// Rules that can be run.
#[derive(Debug)]
pub struct LoadedRules {
    /// As the person named them: a path, or `openspiel:NAME`.
    pub argument: String,
    /// The parameters that were given with that.
    pub given: Map<String, Value>,
    /// With the usual `max_moves`.
    pub game: HostedGame,
    /// What a Python process loads: the rules file in `snapshot`, or `openspiel:NAME`.
    pub source: String,
    /// A copy of the rules' files, so that an edit does not change a match that is being played.
    pub snapshot: Option<PathBuf>,
    /// The path of each of those files, by its name in the snapshot.
    pub files: BTreeMap<String, PathBuf>,
    /// A hash of the initial state.
    start: String,
    /// See [`check_moves`]. It is found out once, since that takes a Python process.
    fit_for_gtp: OnceLock<Result<(), Unfit>>,
}

/// Rules that cannot be used. The text names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

/// A host's answer to `load`.
#[derive(Deserialize)]
struct Description {
    name: String,
    hash: String,
    params: Map<String, Value>,
    labels: Vec<String>,
    about: Option<String>,
    shape: Option<CellShape>,
    spaced: bool,
    start: String,
    main: Option<String>,
    files: BTreeMap<String, PathBuf>,
}

/// Whether the `argument` in a preset's place names a hosted game.
pub fn is_named_by(argument: &str) -> bool {
    is_openspiel(argument) || argument.trim().to_lowercase().ends_with(".py")
}

/// Whether `argument` names one of OpenSpiel's games, and so is no path.
pub fn is_openspiel(argument: &str) -> bool {
    argument.trim().to_lowercase().starts_with(OPENSPIEL)
}

/// `argument` as a host takes it. A file must exist.
pub fn source_of(argument: &str) -> Result<String, LoadError> {
    let argument = argument.trim();
    if is_openspiel(argument) {
        return Ok(format!("{OPENSPIEL}{}", argument[OPENSPIEL.len()..].trim()));
    }
    match std::path::absolute(argument).ok().filter(|path| path.is_file()) {
        Some(path) => Ok(path.display().to_string()),
        None => Err(LoadError(format!("there is no rules file {argument:?}: correct its path"))),
    }
}

/// Runs the rules that `argument` names with these `params`, to learn which game they are.
pub fn load(argument: &str, params: &Map<String, Value>) -> Result<Arc<LoadedRules>, LoadError> {
    let is_same = |one: &&Arc<LoadedRules>| one.argument == argument && one.given == *params;
    if let Some(known) = lock(&LOADED).iter().find(is_same) {
        return Ok(Arc::clone(known));
    }
    let source = source_of(argument)?;
    let failed = |problem| LoadError(format!("cannot load {argument}: {problem}"));
    let described = Host::start().and_then(|mut host| host.load::<Description>(&source, params));
    let Description { name, hash, params: all, labels, about, shape, spaced, start, main, files } =
        described.map_err(|failure| failed(failure.report(None)))?;
    let snapshot = main.is_some().then(|| snapshot(&files)).transpose().map_err(failed)?;
    let source = match snapshot.as_ref().zip(main.as_ref()) {
        Some((folder, main)) => folder.join(main).display().to_string(),
        None => name.clone(),
    };
    let (file, max_moves) = (main, HostedGame::USUAL_MAX_MOVES);
    let game =
        HostedGame { name, file, hash, params: all, max_moves, labels, about, shape, spaced };
    let (argument, given) = (argument.into(), params.clone());
    let fit_for_gtp = OnceLock::new();
    let rules = Arc::new(LoadedRules {
        argument,
        given,
        game,
        source,
        snapshot,
        files,
        start,
        fit_for_gtp,
    });
    lock(&LOADED).push(Arc::clone(&rules));
    Ok(rules)
}

fn snapshot(files: &BTreeMap<String, PathBuf>) -> Result<PathBuf, String> {
    let read = |(name, path): (&String, &PathBuf)| {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        Ok((name.clone(), std::fs::read(path).map_err(unreadable)?))
    };
    let files = files.iter().map(read).collect::<Result<_, String>>()?;
    python::unpack("rules", &files).map_err(|error| error.to_string())
}

/// Loads `argument` as the game of some stored `rules`, and checks that it is that game.
pub fn load_as(argument: &str, rules: &Rules) -> Result<Arc<LoadedRules>, LoadError> {
    let Some(wanted) = rules.hosted() else {
        return Err(LoadError(format!("the game is built in ({rules}), so leave out --rules")));
    };
    let loaded = load(argument, &wanted.params)?;
    if loaded.game.hash != wanted.hash {
        return Err(LoadError(format!(
            "{argument} is not the game that was played, {wanted}: its hash differs, so it, or a \
             file that it imports, is another or has been edited; give the rules as they were then"
        )));
    }
    Ok(loaded)
}

/// As [`load_as`], for a command that cannot do without a hosted game's rules. `argument` is the
/// value of its `--rules`. A built-in game needs none.
pub fn require(
    argument: Option<&str>,
    rules: &Rules,
) -> Result<Option<Arc<LoadedRules>>, LoadError> {
    match (argument, rules.hosted()) {
        (Some(argument), _) => load_as(argument, rules).map(Some),
        (None, None) => Ok(None),
        (None, Some(game)) => Err(LoadError(format!(
            "this needs the rules of {game}, which are run only if you name them: add --rules {}",
            protocol::text::printable(game.argument())
        ))),
    }
}

/// Every game that has been named to this process, in that order.
pub fn all_loaded() -> Vec<Arc<LoadedRules>> {
    lock(&LOADED).clone()
}

/// The code behind `rules`, if they are those of a hosted game that has been named.
pub fn loaded(rules: &Rules) -> Option<Arc<LoadedRules>> {
    let hash = &rules.hosted()?.hash;
    lock(&LOADED).iter().find(|one| one.game.hash == *hash).cloned()
}

impl LoadedRules {
    /// The state before a game starts.
    pub fn empty_state(self: &Arc<Self>) -> Arc<dyn GameState> {
        Arc::new(HostedState::empty(Arc::clone(self)))
    }
}

/// Begins a live game, whoever has its rules. See [`Game::start`].
pub fn start_game(setup: &Setup, number: u64, ledger: Option<Ledger>) -> Result<Game, CannotStart> {
    let empty = loaded(&setup.rules).map(|rules| rules.empty_state());
    Game::start_from(empty, setup, number, ledger)
}
