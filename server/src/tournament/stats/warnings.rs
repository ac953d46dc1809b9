//! Reasons to doubt a tournament's result, each with what to change.

use games::First;
use games::core::Setup;

use super::account::Outcomes;
use super::totals::Totals;
use crate::common::words::{count, thousands};
use crate::record::tally::percent;
use crate::tournament::plan::{Plan, Version};

/// A result is put down to the rules when it comes in this share of at least this many games.
const NEARLY_ALL: f64 = 90.0;
const ENOUGH_GAMES: u64 = 20;

/// Suggests what to change so that the stronger player shows, if anything would help in this game.
fn advice(setup: &Setup) -> String {
    if setup.piles.is_some() {
        return "; leave out --piles, so that they are drawn".into();
    }
    let flags = setup.telling_flags();
    if flags.is_empty() { String::new() } else { format!("; try {}", flags.join(" ")) }
}

/// What can be said against a tournament before it is played.
pub(super) fn forewarnings(plan: &Plan) -> Vec<String> {
    let (setup, mut warnings) = (&plan.setup, Vec::new());
    if plan.players.len() == 2
        && let Some(end) = setup.foregone_result()
    {
        let advice = advice(setup);
        warnings.push(format!(
            "the rules decide nearly every game between good players ({end}), so a level score \
             says little{advice}"
        ));
    }
    if setup.first != First::Rotate {
        warnings.push(format!("with --first {}, sides are never swapped", setup.first));
    } else if !setup.games.is_multiple_of(plan.seats() as u64) {
        let (games, seats) = (setup.games, plan.seats());
        warnings.push(format!("--games {games} cannot share the first move evenly among {seats}"));
    } else if plan.version == Version::One && plan.seats() > 2 {
        warnings.push(
            "this folder draws its seating orders, so they do not come up equally often; a new \
             --out shares them out"
                .into(),
        );
    } else if !setup.games.is_multiple_of(plan.orders_of_play()) {
        warnings.push(format!(
            "--games {} cannot give each order of play as many games; use a multiple of {}",
            setup.games,
            thousands(plan.orders_of_play())
        ));
    }
    warnings
}

/// What the games themselves say against the result.
pub(super) fn afterthoughts(plan: &Plan, totals: &Totals) -> Vec<String> {
    let mut warnings = Vec::new();
    let advice = advice(&plan.setup);
    let mut openers = Outcomes::default();
    totals.accounts.iter().for_each(|account| openers += account.as_opener);
    let games = openers.games();
    let endings = [(openers.wins, "won by the opener"), (openers.draws, "drawn")];
    for (share, ending) in endings.map(|(part, ending)| (percent(part, games), ending)) {
        if games >= ENOUGH_GAMES && share >= NEARLY_ALL {
            warnings.push(format!(
                "{share:.0}% of the games were {ending}: the rules decide them more than the \
                 players do{advice}"
            ));
        }
    }
    let (level, pairs) = (totals.pairs[2], totals.pairs.iter().sum());
    let is_duel = plan.players.len() == 2 && games >= ENOUGH_GAMES;
    if is_duel && warnings.is_empty() && percent(level, pairs) >= NEARLY_ALL {
        warnings.push(format!(
            "{:.0}% of the pairs of games ended level: the start decides them more than the \
             players do{advice}",
            percent(level, pairs)
        ));
    }
    let different = totals.distinct.count();
    if is_duel && different * 2 < games {
        let fix = if advice.is_empty() { "; try more --openings" } else { &advice };
        warnings.push(format!(
            "only {different} of the {} were different, so the error bars are too narrow{fix}",
            count(games, "game")
        ));
    }
    let forfeits = totals.accounts.iter().map(|account| account.forfeits.total()).sum();
    if plan.sprt.is_some() && forfeits > 0 {
        let forfeits = count(forfeits, "forfeit");
        warnings.push(format!("the test counts {forfeits} as losses, so it may measure a bug"));
    }
    if totals.void_games > 0 {
        let games = count(totals.void_games, "game");
        warnings.push(format!("nobody scores for {games}, in batches where every seat failed"));
    }
    warnings
}
