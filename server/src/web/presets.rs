//! The games and their presets, as the pages that start something offer them.

use games::core::{CannotStart, GAMES, GameType, Parameter, Picture, Preset, Setup};
use games::{Seat, Seed};
use player_agent::PlayerSpec;
use serde_json::{Value, json};

use super::frame::GameInfo;
use super::named_games::{NamedGame, NamedGames};
use crate::rules::{self, python};
use crate::settings::{Layout, MatchFlags, Settings, presets};

/// The built-in players that a page offers with options.
pub const LEVELS: [&str; 5] =
    ["mcts:level=1", "mcts:level=2", "mcts:level=3", "mcts:level=4", "mcts:level=5"];

/// The `games` and the `presets` to choose from. Those that were `named` come first.
pub fn choices(named: &NamedGames) -> Value {
    let games = named.iter().map(named_card).chain(GAMES.iter().filter_map(|game| card(game)));
    let ours = presets().filter_map(|(game, preset)| built_in_preset(game, preset));
    let presets = named.iter().map(named_preset).chain(ours);
    json!({ "games": games.collect::<Vec<_>>(), "presets": presets.collect::<Vec<_>>() })
}

/// A game's `heading`, a `picture` of it being played, the name of its plainest `preset`, and the
/// `page` to play it on, if it has one of its own.
fn card(game: &GameType) -> Option<Value> {
    let preset = game.presets.first()?;
    let mut setup = settings_of(preset)?.setup;
    let example = game.layout.as_ref().and_then(|flag| flag.example.parse::<Layout>().ok());
    setup.layout = example.map(|layout| layout.0);
    Some(json!({
        "name": game.name,
        "heading": game.caption,
        "preset": preset.name,
        "picture": mid_game(setup).ok()?,
        "page": game.has_own_page.then(|| format!("/{}", game.name)),
    }))
}

fn named_card(NamedGame { name, setup, picture, .. }: &NamedGame) -> Value {
    let heading = setup.rules.hosted().map(|game| game.title());
    json!({ "name": name, "heading": heading, "preset": name, "picture": picture, "page": null })
}

/// A preset, with what a form needs to know of it.
fn built_in_preset(game: &GameType, preset: &Preset) -> Option<Value> {
    let Settings { setup, players, .. } = settings_of(preset)?;
    Some(json!({
        "name": preset.name,
        "game": game.name,
        "games": preset.games,
        "players": players.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "opponents": opponents(&setup),
        "form": form_of(game),
        "look": GameInfo::of(&setup.rules),
        "rules": setup.rules,
    }))
}

fn named_preset(NamedGame { name, setup, .. }: &NamedGame) -> Value {
    let (opponents, seats) = (opponents(setup), setup.rules.seats);
    let mut form = form_of(&games::hosted::GAME);
    form["seats"] = json!([seats]);
    json!({
        "name": name,
        "game": name,
        "games": setup.games,
        "players": vec![opponents.first(); seats.into()],
        "opponents": opponents,
        "form": form,
        "look": GameInfo::of(&setup.rules),
        "rules": setup.rules,
    })
}

/// The built-in players of many games that can play `setup`, the usual one first.
fn opponents(setup: &Setup) -> Vec<&'static str> {
    let (mcts, is_hosted) = ([&["mcts"], &LEVELS[..]].concat(), setup.rules.hosted().is_some());
    let others = ["alphabeta", "random"];
    // `mcts` searches with rules in Python, which a game that was added in Rust may lack.
    let mut kinds = match python::text_of(&format!("games/{}.py", setup.rules.game())) {
        _ if is_hosted => [&mcts[..], &others].concat(),
        Some(_) => [&others, &mcts[..]].concat(),
        None => others.into(),
    };
    let can_play = |player: PlayerSpec| player.kind.check_match(setup, Seat::FIRST).is_ok();
    kinds.retain(|kind| kind.parse().is_ok_and(can_play));
    kinds
}

fn settings_of(preset: &Preset) -> Option<Settings> {
    let mut flags = MatchFlags::default();
    flags.game.preset = Some(preset.name.into());
    flags.settings(None).ok()
}

/// A position some way into a game of random moves. It is the same each time.
pub fn mid_game(mut setup: Setup) -> Result<Picture, CannotStart> {
    setup.seed = Seed::new("picture");
    let mut game = rules::start_game(&setup, 1, setup.ledger())?;
    let mut picture = game.picture();
    let empty_cells = picture.cells.iter().filter(|cell| cell.piece.is_none()).count();
    // A board fills as it is played. A game with a layout has most to show at its start.
    let plies =
        if setup.layout.is_some() { 0 } else { (empty_cells.isqrt() * 2).saturating_sub(1) };
    for ply in 0..plies {
        let action = setup.seed.pick(format_args!("move/{ply}"), &game.legal().to_vec());
        if action.is_none_or(|action| game.play(action).is_err()) || game.ending().is_some() {
            break;
        }
        picture = game.picture();
    }
    Ok(picture)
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
