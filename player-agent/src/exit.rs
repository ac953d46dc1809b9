//! How an agent's process ends: its status, and the cause as its last line on stderr.
//!
//! A launched agent's status tells the referee whose fault the end was, as [`crate::contract`]
//! lays down, so that no player is scored for what the machine did.

use std::process::ExitCode;

use crate::bridge::Ended;
use crate::contract::{SIGNALLED, SYSTEM_REFUSED};
use crate::resources::Shortage;

/// Says why the agent failed, and gives its status.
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
    let signal = error.downcast_ref().and_then(Ended::outside_signal);
    match (signal, shortage) {
        (Some(signal), _) => ExitCode::from(SIGNALLED + signal),
        (None, Some(_)) => ExitCode::from(SYSTEM_REFUSED),
        (None, None) => ExitCode::FAILURE,
    }
}
