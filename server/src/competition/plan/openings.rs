//! The openings of a tournament that was given none.
//!
//! From the empty board, two deterministic bots play the same two games for ever.

use std::collections::HashSet;

use games::core::{Book, Preset, Rules, Setup};
use games::search::book::{BookMaker, Candidate};
use rayon::prelude::*;

use crate::settings::BadSetting;

/// On a board that no preset has a book for, one is made as the tournament begins, so it must take
/// only seconds.
const MADE_OPENINGS: u64 = 200;
const MADE_NODES: u64 = 1000;
const MADE_PATIENCE: u64 = 1000;

/// The search that judges an opening plays two seats. More get this many random moves each.
const RANDOM_MOVES_EACH: usize = 2;

/// Nor does that search play a hosted game, which may be short, so it gets fewer.
const HOSTED_MOVES_EACH: usize = 1;

/// So many random openings are made, and then judged side by side.
const AT_ONCE: u64 = 50;

/// Whether this is a game that has a book, which may also be asked for by its rules.
pub(super) fn are_usual(preset: &Preset, setup: &Setup) -> bool {
    preset.book.is_some()
        || setup.rules.hosted().is_some()
        || matches!(setup.recommended_changes()[..], [("openings", _)])
}

/// Gives `setup` openings that follow from its seed. A board too small for any stays empty.
pub fn add(setup: &mut Setup) -> Result<(), BadSetting> {
    let (rounds, seats) = (setup.round(setup.games), usize::from(setup.rules.seats));
    let is_hosted = setup.rules.hosted().is_some();
    if seats > 2 || is_hosted {
        let mut varied = setup.clone();
        varied.openings = if is_hosted { HOSTED_MOVES_EACH } else { RANDOM_MOVES_EACH } * seats;
        if varied.validate().is_ok() {
            *setup = varied;
        }
        return Ok(());
    }
    let seed = setup.seed.derive("book");
    let lines: Vec<String> = match book_for(&setup.rules) {
        Some(text) => {
            let mut lines: Vec<String> = text.lines().map(String::from).collect();
            lines.sort_by_cached_key(|line| seed.random_below(line, u64::MAX));
            lines
        }
        None => {
            let board = Setup::new(setup.rules.clone(), 1, seed);
            let Ok(maker) = BookMaker::new(&board, None, MADE_NODES) else { return Ok(()) };
            let balanced = balanced_openings(&maker, MADE_PATIENCE);
            let next_best = openings(&maker, MADE_PATIENCE, BookMaker::starts_balanced);
            let mut seen = HashSet::new();
            let different = balanced.chain(next_best).filter(|line| seen.insert(line.clone()));
            different.take(rounds.min(MADE_OPENINGS) as usize).collect()
        }
    };
    if !lines.is_empty() {
        let book = Book::read(setup, &lines.join("\n")).map_err(BadSetting::new)?;
        setup.book = Some(book.part(0, rounds));
    }
    Ok(())
}

/// The book of the preset that has this board, if there is one.
fn book_for(rules: &Rules) -> Option<&'static str> {
    let game = rules.game_type().ok()?;
    let has_this_board = |preset: &&Preset| {
        let theirs = Rules::new(game, preset.parameters);
        game.parameters.iter().all(|one| rules.parameter(one.name) == theirs.parameter(one.name))
    };
    game.presets.iter().filter(has_this_board).find_map(|preset| preset.book)
}

/// Each new opening that `maker` finds balanced, in the game's notation, until `patience` tries in a
/// row bring none.
pub fn balanced_openings(maker: &BookMaker, patience: u64) -> impl Iterator<Item = String> {
    openings(maker, patience, BookMaker::is_balanced)
}

/// The same for those that pass any `test`.
fn openings(
    maker: &BookMaker,
    patience: u64,
    test: fn(&BookMaker, &Candidate) -> bool,
) -> impl Iterator<Item = String> {
    let (mut seen, mut tried, mut tried_at_last_find) = (HashSet::new(), 0, 0);
    let next_few = move || {
        if tried - tried_at_last_find >= patience {
            return None;
        }
        let candidates = (tried..tried + AT_ONCE).filter_map(|number| maker.random_opening(number));
        let new: Vec<_> = candidates.filter(|one| seen.insert(one.key.clone())).collect();
        let balanced: Vec<_> =
            new.par_iter().filter(|one| test(maker, one)).map(|one| one.text.clone()).collect();
        tried += AT_ONCE;
        if !balanced.is_empty() {
            tried_at_last_find = tried;
        }
        Some(balanced)
    };
    std::iter::from_fn(next_few).flatten()
}
