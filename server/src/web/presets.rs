//! The games and their presets, as the pages that start something offer them.

use games::Seed;
use games::core::{GAMES, Game, GameType, Parameter, Picture, Preset, Setup};
use serde_json::{Value, json};

use super::frame::GameInfo;
use crate::settings::{Layout, MatchFlags, Settings, presets};

/// Every game: its `heading`, a `picture` of it being played, the name of its plainest `preset`,
/// and the `page` to play it on, if it has one of its own.
pub fn games() -> Vec<Value> {
    let games = GAMES.iter().filter_map(|game| {
        let preset = game.presets.first()?;
        let mut setup = settings_of(preset)?.setup;
        let example = game.layout.as_ref().and_then(|flag| flag.example.parse::<Layout>().ok());
        setup.layout = example.map(|layout| layout.0);
        let picture = mid_game(setup)?;
        Some(json!({
            "name": game.name,
            "heading": game.caption,
            "preset": preset.name,
            "picture": picture,
            "page": game.has_own_page.then(|| format!("/{}", game.name)),
        }))
    });
    games.collect()
}

/// Every preset, with what a form needs to know of it.
pub fn all() -> Vec<Value> {
    let presets = presets().filter_map(|(game, preset)| {
        let settings = settings_of(preset)?;
        let players: Vec<_> = settings.players.iter().map(ToString::to_string).collect();
        let rules = settings.setup.rules;
        Some(json!({
            "name": preset.name,
            "game": game.name,
            "games": preset.games,
            "players": players,
            "form": form_of(game),
            "look": GameInfo::of(&rules),
            "rules": rules,
        }))
    });
    presets.collect()
}

fn settings_of(preset: &Preset) -> Option<Settings> {
    let mut flags = MatchFlags::default();
    flags.game.preset = Some(preset.name.into());
    flags.settings(None).ok()
}

/// A position some way into a game of random moves. It is the same each time.
fn mid_game(mut setup: Setup) -> Option<Picture> {
    setup.seed = Seed::new("picture");
    let mut game = Game::start(&setup, 1, setup.ledger()).ok()?;
    let mut picture = game.picture();
    let empty_cells = picture.cells.iter().filter(|cell| cell.piece.is_none()).count();
    // A board fills as it is played. A game with a layout has most to show at its start.
    let plies =
        if setup.layout.is_some() { 0 } else { (empty_cells.isqrt() * 2).saturating_sub(1) };
    for ply in 0..plies {
        let action = setup.seed.pick(format_args!("move/{ply}"), &game.legal().to_vec())?;
        if game.play(action).is_err() || game.ending().is_some() {
            break;
        }
        picture = game.picture();
    }
    Some(picture)
}

/// What the set-up form offers for `game`.
fn form_of(game: &GameType) -> Value {
    let parameters =
        game.parameters.iter().map(|Parameter { name, label, range, choices, .. }| {
            let (min, max) = (range.start(), range.end());
            json!({ "name": name, "label": label, "min": min, "max": max, "choices": choices })
        });
    json!({
        "parameters": parameters.collect::<Vec<_>>(),
        "example_piles": game.layout.as_ref().map(|flag| flag.example),
        "seats": game.seats.clone().collect::<Vec<_>>(),
        "blocking": game.takes_blocking,
        "betting": game.takes_betting,
        "schemes": game.schemes.iter().map(|scheme| scheme.name).collect::<Vec<_>>(),
    })
}
