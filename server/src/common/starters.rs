//! The starter players of examples/, built in so that one installed file can hand them out.

/// A whole player in one file, with one function to fill in.
#[derive(Debug)]
pub struct Starter {
    /// The name that `referee starter` takes.
    pub language: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// What to save it as.
    pub file: &'static str,
    /// The command that runs it. `HOST PORT [KEY] [--again]` may follow.
    pub command: &'static str,
    /// The file's text.
    pub source: &'static str,
}

macro_rules! example {
    ($($path:literal),+) => {
        include_str!(concat!("../../", env!("STARTERS"), "/", $($path),+))
    };
}

macro_rules! starter {
    ($language:literal, $aliases:expr, $file:literal, $command:literal) => {
        Starter {
            language: $language,
            aliases: &$aliases,
            file: $file,
            command: $command,
            source: example!($file),
        }
    };
}

/// Every starter.
pub static STARTERS: [Starter; 6] = [
    starter!("python", ["py", "python3"], "player.py", "python3 player.py"),
    starter!("java", [], "Player.java", "java Player.java"),
    starter!("javascript", ["js", "node"], "player.mjs", "node player.mjs"),
    starter!("prolog", ["pl", "swipl", "swi-prolog"], "player.pl", "swipl player.pl"),
    starter!("c++", ["cpp", "cxx"], "player.cpp", "c++ -O2 -o player player.cpp && ./player"),
    starter!("rust", ["rs"], "player.rs", "cargo run -q --"),
];

/// The starter for a language, named in any letter case.
pub fn find(language: &str) -> Option<&'static Starter> {
    let language = language.trim().to_ascii_lowercase();
    STARTERS
        .iter()
        .find(|starter| starter.language == language || starter.aliases.contains(&&*language))
}

/// The rules in Python, by the name of their game.
const RULES: [(&str, &str); 4] = [
    ("line", example!("rules/line.py")),
    ("connect4", example!("rules/connect4.py")),
    ("othello", example!("rules/othello.py")),
    ("nim", example!("rules/nim.py")),
];

/// The Python starter with the rules of `game` in it, if those have been written.
pub fn python_with_rules(game: &str) -> Option<String> {
    let rules = RULES.iter().find(|(name, _)| *name == game)?.1;
    let (head, rest) = STARTERS[0].source.split_once("from typing import Any")?;
    let (name, rest) = rest.split_once("def choose_move")?;
    let (_, network) = rest.split_once("def connect")?;
    let head = head.replacen(
        "import contextlib",
        "from __future__ import annotations\n\nimport contextlib",
        1,
    );
    let rules = rules.split_once("from typing import Any, NamedTuple")?.1.trim();
    let name = name.trim_end();
    Some(format!(
        "{head}from typing import Any, NamedTuple{name}\n\n{rules}\n\n\n{CHOOSE_MOVE}\n\ndef connect{network}"
    ))
}

/// This replaces the plain starter's `choose_move`, to show how the rules are used.
const CHOOSE_MOVE: &str = r#"def choose_move(turn: dict[str, Any], rules: dict[str, Any]) -> Move:
    """Returns one of the legal moves. As given, it wins at once if it can, or plays at random.

    With blocking, turn["legal"] lacks one of the position's moves.
    """
    if rules["game"] != GAME:  # The rules above are no use in another game.
        row, col = random.choice(turn["legal"])
        return row, col
    position = position_of(turn, rules)
    legal = [move for move in moves(position) if list(move) in turn["legal"]]
    winning = [move for move in legal if winner(play(position, move)) == position.seat]
    return random.choice(winning or legal)
"#;
