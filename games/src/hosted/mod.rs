//! A game whose rules are not ours: a teacher's rules file, or one of OpenSpiel's games.
//!
//! The referee runs such rules in a Python process, which is called their host. What is here needs
//! no Python: the game's description, what people see of a state, and playing from a log.

mod changes;
mod logged;
mod offer;
mod scene;

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use changes::{Change, Shown};
pub use logged::LoggedState;
pub use offer::{Offer, plain_name};
pub use scene::Scene;

use crate::core::{
    GameState, GameType, MoveText, Picture, PlayerView, Preset, Reason, Rules, RulesFailure,
    StartOptions, Step, Variant,
};
use crate::{Action, RulesError, Seat, SeatSet};

/// The rules ended the game, and the highest utility won.
pub const UTILITY: Reason = Reason::new("utility");

/// The game reached its `max_moves`.
pub const MAX_MOVES: Reason = Reason::new("max_moves");

/// What comes before the name of one of OpenSpiel's games.
pub const OPENSPIEL: &str = "openspiel:";

/// What all hosted games have in common. It is not among [`crate::core::GAMES`].
pub static GAME: GameType = GameType {
    presets: &[Preset { players: &["mcts"; Seat::MAX as usize], ..Preset::new("python", &[], 1) }],
    seats: 2..=Seat::MAX,
    uses_search: false,
    // Whoever opens gets the label that moves first, so no label belongs to a seat.
    has_marks: false,
    endings: &[(UTILITY, "by the rules"), (MAX_MOVES, "at the limit of moves")],
    ..GameType::new("python", "a game in Python", variant)
};

/// All that tells one hosted game from another. These are fields of its `rules`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HostedGame {
    /// The name of its class, or `openspiel:NAME`.
    #[serde(rename = "game")]
    pub name: String,
    /// The name of its rules file, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// SHA-256 of the rules file, its local imports and the parameters, in hex.
    pub hash: String,
    /// Its parameters, with their defaults.
    pub params: Map<String, Value>,
    /// A game is a draw after this many moves.
    pub max_moves: u32,
    /// What the rules call the players.
    pub labels: Vec<String>,
    /// A sentence about it, for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The shape of its cells, if it has a board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<CellShape>,
    /// Whether a row of its board has a space between cells. If not, each character is a cell.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spaced: bool,
}

/// How a hosted game's board is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CellShape {
    /// Squares.
    Squares,
    /// Hexagons, with each row half a cell to the right of the one above.
    Hex,
}

impl HostedGame {
    /// The value of `max_moves`, unless `--max-moves` gives another.
    pub const USUAL_MAX_MOVES: u32 = 1000;

    /// The most that `max_moves` can be.
    pub const MOST_MOVES: u32 = 10_000;

    /// How a person names these rules on a command line.
    pub fn argument(&self) -> &str {
        self.file.as_deref().unwrap_or(&self.name)
    }

    /// Its name for a heading, which need not say where the game is from.
    pub fn title(&self) -> &str {
        self.name.strip_prefix(OPENSPIEL).unwrap_or(&self.name)
    }

    /// The index of the label that a cell with this `text` stands for: the label itself or its
    /// first letter, in either case, if that fits only one.
    fn owner_of(&self, text: &str) -> Option<usize> {
        // Between spaces, a number is a count of something, as in Kalah.
        if self.spaced && text.parse::<f64>().is_ok() {
            return None;
        }
        let only = |fits: &dyn Fn(&str) -> bool| {
            let mut found = (0..self.labels.len()).filter(|&index| fits(&self.labels[index]));
            found.next().filter(|_| found.next().is_none())
        };
        let has_initial = |label: &str| {
            label.get(..1).is_some_and(|initial| initial.eq_ignore_ascii_case(text))
                && text.starts_with(char::is_alphabetic)
        };
        only(&|label| label == text).or_else(|| only(&has_initial))
    }
}

impl fmt::Display for HostedGame {
    /// Its name and parameters, as in `Hex (size=7)`. They may come from anyone's log.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.params.iter().map(|(name, value)| match value {
            Value::String(text) => format!("{name}={text}"),
            other => format!("{name}={other}"),
        });
        let params = params.collect::<Vec<_>>().join(", ");
        let text = match params.is_empty() {
            true => self.name.clone(),
            false => format!("{} ({params})", self.name),
        };
        f.write_str(&text.replace(char::is_control, " "))
    }
}

fn variant(rules: &Rules) -> Result<Variant, RulesError> {
    let game = rules.hosted().ok_or_else(|| RulesError("name a rules file".into()))?;
    let (max_moves, players, seats) = (game.max_moves, game.labels.len(), rules.seats);
    RulesError::unless((1..=HostedGame::MOST_MOVES).contains(&max_moves), || {
        format!("--max-moves {max_moves} is out of range: use 1 to {}", HostedGame::MOST_MOVES)
    })?;
    RulesError::unless(players == usize::from(seats), || {
        format!("{game} is for {players} players, not {seats}: use --seats {players}")
    })?;
    Ok(Variant::new(game.to_string(), max_moves, NotLoaded(Scene::empty(Arc::clone(game)))))
}

/// Stands for rules that are only described. A game starts from their host, or from a log.
#[derive(Debug)]
struct NotLoaded(Scene);

impl NotLoaded {
    fn refuse(&self) -> Result<Step, RulesFailure> {
        let name = self.0.game().argument().escape_debug();
        Err(RulesFailure(format!("they are not loaded: give --rules {name}")))
    }
}

impl GameState for NotLoaded {
    fn start(&self, _: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        self.refuse()
    }

    fn apply(&self, _: &Action, _: Seat, _: SeatSet) -> Result<Step, RulesFailure> {
        self.refuse()
    }

    fn write_view(&self, view: &mut PlayerView) {
        self.0.write_view(view);
    }

    fn picture(&self, _: Option<&Action>, _: Option<Seat>) -> Picture {
        self.0.picture(None)
    }

    fn move_text(&self, action: &Action) -> MoveText {
        MoveText::named(plain_name(action))
    }
}
