//! How a game describes itself. Flags, help, the set-up form, `check` and `solve` follow from it.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::{GAMES, GameState, Position, Reason, Rules};
use crate::{Move, RulesError};

/// One of the games that the referee knows.
#[derive(Debug)]
pub struct GameType {
    /// The `game` of its rules.
    pub name: &'static str,
    /// What it is called in a sentence.
    pub title: &'static str,
    /// What it is called under its picture, on the home page.
    pub caption: &'static str,
    /// The numbers in its rules. Each is a flag.
    pub parameters: &'static [Parameter],
    /// The flag that says how the pieces are set out, in a game where that is otherwise random.
    pub layout: Option<LayoutFlag>,
    /// Named settings. There must be at least one.
    pub presets: &'static [Preset],
    /// How many can play.
    pub seats: RangeInclusive<u8>,
    /// Whether the coin can block a move. The game must have a [`Position`], for the search.
    pub takes_blocking: bool,
    /// Whether it can be played for tokens.
    pub takes_betting: bool,
    /// Whether `alphabeta` plays it with our search, and so changes with [`crate::search::VERSION`].
    pub uses_search: bool,
    /// Whether each seat has a mark of its own. If not, a seat is known by its number.
    pub has_marks: bool,
    /// Whether the site has a page for this game alone, at `/NAME`.
    pub has_own_page: bool,
    /// Each way in which its rules end a game, with the words that follow "wins" or "a draw".
    pub endings: &'static [(Reason, &'static str)],
    /// What a person types for a move, in a word or two for the prompt.
    pub move_prompt: &'static str,
    /// The same for an error message, after the word "type".
    pub move_form: &'static str,
    /// How a sequence of moves is written, with an example.
    pub notation: &'static str,
    /// Built-in players of this game alone.
    pub schemes: &'static [Scheme],
    /// How long a built-in player waits before it answers a person, so that its move is seen.
    pub reply_delay: Duration,
    /// The values of its parameters and of `openings` under which skill decides most games.
    pub recommended_settings: &'static [(&'static str, RangeInclusive<u64>)],
    /// Makes the game for the parameters in some rules, or says what is wrong with them.
    pub variant: fn(&Rules) -> Result<Variant, RulesError>,
}

/// A game with a value for each of its parameters.
#[derive(Debug)]
pub struct Variant {
    /// The game and its parameters in a few words, such as `3×3, 3 in a line`.
    pub heading: String,
    /// The most moves that a game can have.
    pub longest_game: u32,
    /// The number by which the Smart Game Format knows it, if it does.
    pub sgf_number: Option<u8>,
    /// Whether its programs read a point in that format as `d3`, and not as Go's `dc`.
    pub sgf_names_squares: bool,
    /// The state before a game starts.
    pub empty: Arc<dyn GameState>,
}

impl Variant {
    /// A variant that SGF does not know.
    pub fn new(heading: String, longest_game: u32, empty: impl GameState) -> Variant {
        Variant {
            heading,
            longest_game,
            sgf_number: None,
            sgf_names_squares: false,
            empty: Arc::new(empty),
        }
    }
}

impl GameType {
    /// A game for two, with marks and betting. Complete it with `GameType { …, ..GameType::new(…) }`.
    pub const fn new(
        name: &'static str,
        title: &'static str,
        variant: fn(&Rules) -> Result<Variant, RulesError>,
    ) -> GameType {
        GameType {
            name,
            title,
            caption: title,
            parameters: &[],
            layout: None,
            presets: &[],
            seats: 2..=2,
            takes_blocking: false,
            takes_betting: true,
            uses_search: true,
            has_marks: true,
            has_own_page: false,
            endings: &[],
            move_prompt: "move",
            move_form: "one of the legal moves",
            notation: "moves with spaces between them",
            schemes: &[],
            reply_delay: Duration::ZERO,
            recommended_settings: &[],
            variant,
        }
    }

    /// The game with this name.
    pub fn named(name: &str) -> Option<&'static GameType> {
        GAMES.iter().copied().find(|game| game.name == name)
    }

    /// The flags that are this game's own.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        let layout = self.layout.as_ref().map(|flag| flag.name);
        self.parameters.iter().map(|parameter| parameter.name).chain(layout)
    }

    /// Whether `flag` is one of this game's own.
    pub fn takes_flag(&self, flag: &str) -> bool {
        self.flags().any(|own| own == flag)
    }

    /// Refuses a `layout` that this game cannot start from.
    pub(super) fn check_layout(&self, layout: &[u8]) -> Result<(), RulesError> {
        let Some(flag) = &self.layout else {
            return LayoutFlag::all().try_for_each(|(_, flag)| self.check_flag(flag.name));
        };
        RulesError::unless((flag.accepts)(layout), || {
            format!("--{} {layout:?} cannot start a game: {}", flag.name, flag.fix())
        })
    }

    /// Refuses `flag` unless it is one of this game's, and says whose it is.
    pub fn check_flag(&self, flag: &str) -> Result<(), RulesError> {
        RulesError::unless(self.takes_flag(flag), || {
            let owners = GAMES.iter().filter(|game| game.takes_flag(flag));
            let (titles, presets): (Vec<_>, Vec<_>) =
                owners.map(|game| (game.title, game.presets[0].name)).unzip();
            let (titles, presets) = (titles.join(" and "), presets.join(" or "));
            let own: Vec<String> = self.flags().map(|own| format!("--{own}")).collect();
            // A user who named a game with a board most likely wants to change that board.
            let fix = if self.name != GAMES[0].name && !self.parameters.is_empty() {
                format!("{} takes {}", self.title, own.join(", "))
            } else {
                format!("use the preset {presets}")
            };
            format!("--{flag} is for {titles} alone: {fix}")
        })
    }
}

/// A whole number in a game's rules.
#[derive(Debug)]
pub struct Parameter {
    /// Its flag, and its field in `rules`.
    pub name: &'static str,
    /// What stands for its value in the help.
    pub value_name: &'static str,
    /// What it is and what it may be, for the help and the schema.
    pub help: &'static str,
    /// What a form calls it.
    pub label: &'static str,
    /// The values that it can ever have.
    pub range: RangeInclusive<u8>,
    /// Its value unless a preset or a flag gives another.
    pub default: u8,
    /// The values that a form offers as buttons.
    pub choices: &'static [u8],
}

/// A flag that takes a list of small numbers, which say how every game's pieces are set out.
#[derive(Debug)]
pub struct LayoutFlag {
    /// Its name on the command line.
    pub name: &'static str,
    /// What `accepts` asks for, in words.
    pub rule: &'static str,
    /// A value that it accepts.
    pub example: &'static str,
    /// Whether a game can start from these.
    pub accepts: fn(&[u8]) -> bool,
}

impl LayoutFlag {
    /// Every game's layout flag, each with its game.
    pub fn all() -> impl Iterator<Item = (&'static GameType, &'static LayoutFlag)> {
        GAMES.iter().filter_map(|&game| Some((game, game.layout.as_ref()?)))
    }

    /// The end of the error message for a value that is not accepted.
    pub fn fix(&self) -> String {
        format!("give {}, such as {}", self.rule, self.example)
    }
}

/// Defaults for a match, which any flag overrides.
#[derive(Debug)]
pub struct Preset {
    /// What `referee run` takes.
    pub name: &'static str,
    /// The parameters that do not have their defaults.
    pub parameters: &'static [(&'static str, u64)],
    /// The number of games.
    pub games: u64,
    /// The number of players.
    pub seats: u8,
    /// Whether the coin blocks a best move.
    pub blocking: bool,
    /// Whether it is played for tokens.
    pub betting: bool,
    /// The players of the first seats, as `--player` takes them. The rest are `alphabeta`.
    pub players: &'static [&'static str],
    /// The openings of a tournament that is given none. They stay the same when the search changes.
    pub book: Option<&'static str>,
}

impl Preset {
    /// `games` games between two `alphabeta` players, with no blocking and no betting.
    pub const fn new(
        name: &'static str,
        parameters: &'static [(&'static str, u64)],
        games: u64,
    ) -> Preset {
        Preset {
            name,
            parameters,
            games,
            seats: 2,
            blocking: false,
            betting: false,
            players: &[],
            book: None,
        }
    }
}

/// A built-in player that follows a fixed recipe for one game.
#[derive(Debug)]
pub struct Scheme {
    /// What `--player` takes.
    pub name: &'static str,
    /// Its move; `None` only if there is none to make.
    pub choose: fn(&dyn Position) -> Option<Move>,
}

impl Scheme {
    /// Every game's schemes, each with its game.
    pub fn all() -> impl Iterator<Item = (&'static GameType, &'static Scheme)> {
        GAMES.iter().flat_map(|&game| game.schemes.iter().map(move |scheme| (game, scheme)))
    }
}
