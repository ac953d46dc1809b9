//! `cmd:`: a program that connects by itself. We only tell it where, and watch over it.

use std::sync::mpsc::channel;

use anyhow::{Context, Result};

use super::program::{Ended, Program, Wiring};
use crate::CommandLine;
use crate::link::{Link, Lost};

/// Runs the program to its end.
pub(crate) fn play(command: &CommandLine, link: &Link) -> Result<()> {
    if !link.launched {
        // The program may not wait for a referee, so we do. A silent connection takes no seat.
        link.connect()?;
    }
    let (port, key) = (link.address.port.to_string(), link.key.as_deref().unwrap_or_default());
    let fill = [("{host}", link.address.host.as_str()), ("{port}", &port), ("{key}", key)];
    let wiring = if link.launched { Wiring::NoInput } else { Wiring::Terminal };
    let (sender, exits) = channel();
    let _program = Program::start(command, &fill, wiring, link, move |status| {
        let _ = sender.send(status);
    })?;
    let status = exits.recv().context("lost track of the program")?;
    // A lost connection shows only in the program's status, so `--again` outlasts any failure.
    if status.success() { Ok(()) } else { Err(Lost(Ended(Some(status)).to_string()).into()) }
}
