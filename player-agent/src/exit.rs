//! How an agent's process ends: its status, and the cause as its last line on standard error.
//!
//! A launched agent's status tells the referee whose fault the failure was (see
//! [`crate::contract`]), so that no player is scored for what the machine did.

use std::process::ExitCode;

use crate::bridge::Ended;
use crate::contract::{PAST_A_LIMIT, SIGNALLED, SYSTEM_REFUSED};
use crate::resources::Shortage;
use crate::sandbox::Unavailable;

/// Prints why the agent failed, and returns its exit status.
pub(crate) fn failure(error: &anyhow::Error, launched: bool) -> ExitCode {
    let shortage = Shortage::behind(error);
    let cause = match shortage {
        Some(shortage) => format!("{shortage}: {error:#}"),
        None => format!("{error:#}"),
    };
    if !launched {
        say!("error: {cause}");
        return ExitCode::FAILURE;
    }
    // The referee quotes our last line, and a program may have left its own unfinished.
    say!("\n{cause}");
    let ended: Option<&Ended> = error.downcast_ref();
    match ended.and_then(Ended::outside_signal) {
        Some(signal) => ExitCode::from(SIGNALLED + signal),
        None if ended.is_some_and(Ended::is_past_a_limit) => ExitCode::from(PAST_A_LIMIT),
        None if ended.is_some_and(Ended::was_disk_full) => ExitCode::from(SYSTEM_REFUSED),
        None if shortage.is_some() || error.is::<Unavailable>() => ExitCode::from(SYSTEM_REFUSED),
        None => ExitCode::FAILURE,
    }
}
