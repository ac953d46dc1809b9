//! Reasons to doubt a tournament's result, each with what to change.

use games::First;
use games::core::{LayoutFlag, Setup};

use super::account::Outcomes;
use super::totals::{Evidence, Totals};
use crate::common::words::{count, list, thousands};
use crate::competition::plan::{Plan, Version};
use crate::record::tally::percent;

/// A result is put down to the rules when it comes in this share of at least this many games.
const NEARLY_ALL: f64 = 90.0;
const ENOUGH_GAMES: u64 = 20;

/// One warning, in two wordings.
#[derive(Debug, Clone)]
pub struct Warning {
    pub with_flags: String,
    /// For a page, where nothing is set by a flag.
    pub plain: String,
}

impl Warning {
    fn new(with_flags: impl Into<String>, plain: impl Into<String>) -> Warning {
        Warning { with_flags: with_flags.into(), plain: plain.into() }
    }

    /// A `finding`, and then the `advice` if there is any.
    fn advising(finding: String, advice: Option<&Warning>) -> Warning {
        match advice {
            Some(Warning { with_flags, plain }) => {
                Warning::new(format!("{finding}; {with_flags}"), format!("{finding}; {plain}"))
            }
            None => Warning::new(finding.clone(), finding),
        }
    }
}

/// What to change so that the stronger player shows, if anything would help in this game.
fn advice(setup: &Setup) -> Option<Warning> {
    let game = setup.rules.game_type().ok()?;
    if let (Some(LayoutFlag { name, .. }), Some(_)) = (&game.layout, &setup.layout) {
        let with_flags = format!("leave out --{name}, so that they are random");
        return Some(Warning::new(with_flags, format!("let the {name} be random")));
    }
    // The labels are those of the set-up form. The openings are the one setting that is no game's.
    let plain = |(name, value)| match game.parameters.iter().find(|one| one.name == name) {
        Some(parameter) => format!("“{}” at {value}", parameter.label),
        None => count(value, "random opening move"),
    };
    let changes: Vec<String> = setup.recommended_changes().into_iter().map(plain).collect();
    let with_flags = format!("try {}", setup.recommended_flags().join(" "));
    (!changes.is_empty()).then(|| Warning::new(with_flags, format!("try {}", list(&changes))))
}

/// What can be said against a tournament before it is played.
pub(super) fn forewarnings(plan: &Plan) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if plan.players.len() == 2
        && let Some(end) = plan.setup.foregone_result()
    {
        let finding = format!(
            "the rules decide nearly every game between good players ({end}), so a level score \
             says little"
        );
        warnings.push(Warning::advising(finding, advice(&plan.setup).as_ref()));
    }
    warnings.extend(unlike_conditions(plan));
    warnings
}

/// The worst way in which the players do not meet on equal terms, if there is one.
fn unlike_conditions(plan: &Plan) -> Option<Warning> {
    let (first, games, seats) = (plan.setup.first, plan.setup.games, plan.seats());
    let of_games = |problem: String| {
        let plain = format!("{} a pairing {problem}", count(games, "game"));
        Some(Warning::new(format!("--games {games} {problem}"), plain))
    };
    if first != First::Rotate {
        Some(Warning::new(
            format!("with --first {first}, sides are never swapped"),
            format!("seat {first} opens every game, so sides are never swapped"),
        ))
    } else if !games.is_multiple_of(seats as u64) {
        of_games(format!("cannot share the first move evenly among {seats}"))
    } else if plan.version == Version::One && seats > 2 {
        let finding = "this folder draws its seating orders, so they do not come up equally often";
        let fix = Warning::new("a new --out shares them out", "a new tournament shares them out");
        Some(Warning::advising(finding.into(), Some(&fix)))
    } else if !games.is_multiple_of(plan.orders_of_play()) {
        let orders = thousands(plan.orders_of_play());
        of_games(format!(
            "cannot give each order of play as many games; use a multiple of {orders}"
        ))
    } else {
        None
    }
}

/// What the games themselves say against the result.
pub(super) fn afterthoughts(plan: &Plan, totals: &Totals, evidence: &Evidence) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let advice = advice(&plan.setup);
    // Where the settings are sound, what is left is random moves that favour one side.
    let of_starts = advice.clone().or_else(|| {
        let with_flags = "try a --book from `referee book` in place of --openings";
        let may_have_a_book = plan.setup.openings > 0 && plan.setup.rules.hosted().is_none();
        may_have_a_book.then(|| Warning::new(with_flags, "try an opening book"))
    });
    let mut openers = Outcomes::default();
    totals.accounts.iter().for_each(|account| openers += account.as_opener);
    let games = openers.games();
    let endings = [(openers.wins, "won by the opener"), (openers.draws, "drawn")];
    for (share, ending) in endings.map(|(part, ending)| (percent(part, games), ending)) {
        if games >= ENOUGH_GAMES && share >= NEARLY_ALL {
            let finding = format!(
                "{share:.0}% of the games were {ending}: the rules decide them more than the \
                 players do"
            );
            warnings.push(Warning::advising(finding, of_starts.as_ref()));
        }
    }
    let (level, pairs) = (totals.pairs[2], totals.pairs.iter().sum());
    let is_duel = plan.players.len() == 2 && games >= ENOUGH_GAMES;
    if is_duel && warnings.is_empty() && percent(level, pairs) >= NEARLY_ALL {
        let finding = format!(
            "{:.0}% of the pairs of games ended level: the start decides them more than the \
             players do",
            percent(level, pairs)
        );
        warnings.push(Warning::advising(finding, of_starts.as_ref()));
    }
    if is_duel && evidence.games * 2 < games {
        let more_openings = match plan.setup.book {
            Some(_) => {
                Warning::new("`referee book --count` makes a longer book", "try a longer book")
            }
            None => Warning::new("try more --openings", "try more random opening moves"),
        };
        let finding = format!(
            "the players are deterministic, so only {} of the {} count as evidence",
            evidence.games,
            count(games, "game")
        );
        warnings.push(Warning::advising(finding, Some(&advice.unwrap_or(more_openings))));
    }
    let forfeits = totals.accounts.iter().map(|account| account.forfeits.total()).sum();
    if plan.sprt.is_some() && forfeits > 0 {
        let forfeits = count(forfeits, "forfeit");
        let finding = format!("the test counts {forfeits} as losses, so it may measure a bug");
        warnings.push(Warning::advising(finding, None));
    }
    if totals.void_games > 0 {
        let games = count(totals.void_games, "game");
        let finding = format!("nobody scores for {games}, in batches where every seat failed");
        warnings.push(Warning::advising(finding, None));
    }
    warnings
}
