//! Searches that a host makes for the referee, inside its own process.

use std::cell::Cell;

use games::core::{Game, GameState, RulesFailure};
use games::search::review::Opinion;
use games::search::{Outlook, Value};
use games::{Action, Cause};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::state::HostedState;
use super::table_host::{self, Question};

thread_local! {
    static HAS_PROBED: Cell<bool> = const { Cell::new(false) };
}

/// Looks for a fault in the rules around `state`, where a player has just gone out by `cause`.
///
/// A player in Python searches with the same rules, in its own process. If they raise or hang
/// there, it fails through no fault of its own. Only the host is believed about that.
pub fn probe(state: &dyn GameState, cause: Cause) -> Result<(), RulesFailure> {
    let Some(state) = HostedState::of(state).filter(|_| cause.is_forfeit()) else { return Ok(()) };
    // Rules that lead a player to illegal moves do so everywhere, so one look a table is enough.
    if HAS_PROBED.replace(true) && cause == Cause::Illegal {
        return Ok(());
    }
    look_around(state, Vec::new())
}

/// The same where a player has given up, and says that the rules fail after the `suspected` moves.
pub fn probe_suspicion(state: &dyn GameState, suspected: Vec<Action>) -> Result<(), RulesFailure> {
    HostedState::of(state).map_or(Ok(()), |state| look_around(state, suspected))
}

fn look_around(state: &HostedState, suspected: Vec<Action>) -> Result<(), RulesFailure> {
    state.ask::<IgnoredAny>(Question::Probe { suspected })?;
    // Rules with a memory of their own are changed by a search, as they were in the player's process.
    table_host::rewind();
    state.check_again()?;
    table_host::dismiss();
    state.check_again()
}

/// A host's answer to [`Question::Assess`].
#[derive(Deserialize)]
struct Assessment {
    best: usize,
    before: Standing,
    after: Standing,
}

#[derive(Deserialize)]
struct Standing {
    share: f64,
    proven: bool,
}

/// What so many `playouts` make of this turn of a hosted `game`, on which `played` was played.
pub fn assess(
    game: &Game,
    played: Option<&Action>,
    playouts: u64,
) -> Result<Opinion, RulesFailure> {
    let failure = |problem: &str| RulesFailure(problem.into());
    let state = HostedState::of(&**game.state()).ok_or_else(|| failure("they are not loaded"))?;
    let played = played.and_then(|action| state.offer.index_of(action));
    let question = Question::Assess { played, playouts, moves_left: game.moves_left() };
    let Assessment { best, before, after } = state.ask(question).map_err(|why| game.locate(why))?;
    let best = state.offer.legal.get(best).ok_or_else(|| failure("their moves have changed"))?;
    // With more players, one can help another, so nothing is certain.
    let can_prove = game.setup().rules.seats == 2;
    let outlook = |Standing { share, proven }| match share {
        _ if !(proven && can_prove) => Outlook::Estimate(share),
        0.0 => Outlook::Proven(Value::Loss),
        1.0 => Outlook::Proven(Value::Win),
        _ => Outlook::Proven(Value::Draw),
    };
    Ok(Opinion { best: best.clone(), before: outlook(before), after: outlook(after) })
}
