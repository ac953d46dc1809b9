//! `referee check`: putting one player through the protocol, and telling its author what to fix.
//!
//! The checker plays real games by the real rules, but it is a referee of its own. The real one
//! forgives mistakes and sends tidy packets; this one stops at the first mistake, and is as
//! awkward as the protocol allows in exactly one way at a time.

mod fault;
mod peer;
mod play;
mod session;
mod trials;

use std::time::Duration;

use games::{Move, Rules, Setup};
use player_agent::PlayerSpec;
use tokio::net::TcpListener;

pub use fault::Fault;
use session::Session;
pub use trials::setup_for;
use trials::{Step, TRIALS, Trial};

/// Who is checked, and how.
pub struct Examination {
    pub player: PlayerSpec,
    /// The game with two seats and no options. Each trial adds its own.
    pub rules: Rules,
    pub move_time: Option<Duration>,
    pub join_time: Option<Duration>,
    /// Where a `remote` player joins. Any other is launched.
    pub remote: Option<TcpListener>,
    pub key: Option<String>,
}

/// How one trial went.
pub enum Grade {
    Pass,
    Fail(Box<Fault>),
    /// It was not tried, for this reason.
    Skip(String),
}

/// Runs every trial, giving `report` the name and the grade of each.
///
/// Trials with the same rules and seat share a match. One that fails ends its match, so that
/// the next starts afresh and is not failed for the same mistake.
pub async fn examine(exam: &Examination, mut report: impl FnMut(&str, Grade)) {
    let mut session: Option<Session> = None;
    let mut progress = Progress::default();
    for (index, trial) in TRIALS.iter().enumerate() {
        let grade = match (progress.given_up, trial.setup(exam)) {
            (Some(reason), _) => Grade::Skip(reason.into()),
            (None, Err(reason)) => Grade::Skip(reason),
            (None, Ok(setup)) => {
                let later = TRIALS[index..].iter().take_while(|next| next.table == trial.table);
                let setup = Setup { games: later.map(Trial::games).sum::<u64>().max(1), ..setup };
                match attempt(exam, trial, setup, &mut session, &mut progress).await {
                    Ok(()) => Grade::Pass,
                    Err(fault) => Grade::Fail(fault),
                }
            }
        };
        report(trial.name, grade);
        if TRIALS.get(index + 1).is_none_or(|next| next.table != trial.table)
            && let Some(finished) = session.take()
        {
            // How a player takes `bye` has a trial of its own.
            let _ = finished.part().await;
        }
    }
}

/// What the trials so far have shown.
#[derive(Default)]
struct Progress {
    has_joined: bool,
    /// The turns that it has answered, and those that it has let time out.
    answers: u64,
    silences: u64,
    /// Its latest move on an empty board: the cell that a block is surest to be in the way of.
    favourite: Option<Move>,
    /// Why further trials would only fail slowly.
    given_up: Option<&'static str>,
}

async fn attempt(
    exam: &Examination,
    trial: &Trial,
    setup: Setup,
    kept: &mut Option<Session>,
    progress: &mut Progress,
) -> Result<(), Box<Fault>> {
    let mut session = match kept.take() {
        Some(session) => session,
        None => {
            let joined = Session::open(exam, setup, trial.table.seat(), progress.has_joined).await;
            progress.has_joined |= joined.is_ok();
            joined.inspect_err(|_| progress.given_up = Some("it did not join"))?
        }
    };
    let played = match trial.step {
        Step::Hello => Ok(()),
        Step::Bye => return session.part().await,
        Step::Play(count, quirk) => play::games(&mut session, count, quirk, progress).await,
    };
    if progress.answers == 0 && progress.silences >= 2 {
        progress.given_up = Some("it answers no turn");
    }
    match played {
        Ok(()) => *kept = Some(session),
        Err(fault) => return Err(session.abandon(fault).await),
    }
    Ok(())
}
