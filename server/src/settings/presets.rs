//! Finding a named set of defaults among those of every game.

use games::core::{GAMES, GameType, Preset};

use super::BadSetting;
use crate::common::words::{list, suggestion};
use crate::rules;

/// Every preset, with its game. The first is the default.
pub fn presets() -> impl Iterator<Item = (&'static GameType, &'static Preset)> {
    GAMES.iter().flat_map(|&game| game.presets.iter().map(move |preset| (game, preset)))
}

/// Every preset's name.
pub fn preset_names() -> Vec<&'static str> {
    presets().map(|(_, preset)| preset.name).collect()
}

/// The preset of this name, in any letter case; the default for `None`.
pub fn find_preset(name: Option<&str>) -> Result<(&'static GameType, &'static Preset), BadSetting> {
    let is_it = |preset: &Preset| name.is_none_or(|n| preset.name.eq_ignore_ascii_case(n.trim()));
    presets().find(|(_, preset)| is_it(preset)).ok_or_else(|| {
        let (name, names) = (name.unwrap_or_default(), preset_names().join(", "));
        let own = "a game of your own is FILE.py or openspiel:NAME";
        BadSetting(format!("{name:?} is not a preset; the presets are {names}; {own}"))
    })
}

/// For a command that needs our own search: refuses a `word` that names a hosted game.
pub fn refuse_hosted(word: &str) -> Result<(), BadSetting> {
    match rules::is_named_by(word) {
        true => Err(BadSetting::new("this is for the built-in games alone: name one of those")),
        false => Ok(()),
    }
}

/// As [`find_preset`], where a game's name stands for its first preset.
pub fn find_game_or_preset(word: &str) -> Result<(&'static GameType, &'static Preset), BadSetting> {
    refuse_hosted(word)?;
    let named = GameType::named(&word.trim().to_lowercase()).map(|game| (game, &game.presets[0]));
    named.or_else(|| find_preset(Some(word)).ok()).ok_or_else(|| {
        let games: Vec<&str> = GAMES.iter().map(|game| game.name).collect();
        let close = suggestion(word, games.iter().copied().chain(preset_names()));
        BadSetting(format!("the games are {}{close}", list(&games)))
    })
}
