//! `cmd:`: a program that connects by itself. We only tell it the address, and supervise it.

use std::net::ToSocketAddrs;

use anyhow::Result;

use super::ended::{Ended, folder_advice};
use super::program::{Program, Wiring};
use crate::link::Link;
use crate::{CommandLine, Kind};

/// Runs the program until it exits.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    if !link.launched {
        // The program may not wait for a referee, so we do. A silent connection takes no seat.
        link.connect()?;
    }
    let (port, key) = (link.address.port.to_string(), link.key.as_deref().unwrap_or_default());
    let placeholders = [("{host}", link.address.host.as_str()), ("{port}", &port), ("{key}", key)];
    let has_terminal = !link.launched && link.sandbox.is_none();
    let seat = (link.address.host.as_str(), link.address.port).to_socket_addrs();
    let seat = seat.into_iter().flatten().collect();
    let wiring = if has_terminal { Wiring::Terminal } else { Wiring::NoInput(seat) };
    let status = Program::run(command, &placeholders, wiring, link)?;
    if status.success() {
        return Ok(());
    }
    let ended = Ended::new(Some(status));
    // We cannot see whether it ever made a move, so the advice is only printed. It is kept out of
    // the error, which goes into the log.
    if let Some(advice) = folder_advice(kind).filter(|_| ended.is_unexplained()) {
        say!("\n{advice}");
    }
    Err(ended.into())
}
