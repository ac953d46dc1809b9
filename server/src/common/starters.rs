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

macro_rules! starter {
    ($language:literal, $aliases:expr, $file:literal, $command:literal) => {
        Starter {
            language: $language,
            aliases: &$aliases,
            file: $file,
            command: $command,
            source: include_str!(concat!("../../", env!("STARTERS"), "/", $file)),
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
