//! A `stdio:` or `gomocup:` program whose pipes the referee reads and writes itself.
//!
//! No move passes through here. We only start the program, and supervise it.

use std::process::Stdio;

use anyhow::{Result, bail};

use super::ended::Ended;
use super::program::{Program, Wiring};
use crate::link::Link;
use crate::{CommandLine, Kind, lifeline};

/// Runs the program until it exits, with `ends` as its standard input and output.
pub(crate) fn play(
    kind: &Kind,
    command: &CommandLine,
    ends: [Stdio; 2],
    link: &Link,
) -> Result<()> {
    match Program::run(command, &[], Wiring::Given(ends), link)? {
        status if status.success() => Ok(()),
        status if lifeline::has_moved() => bail!(Ended::new(Some(status))),
        status => bail!(Ended::at_start_up(Some(status), kind)),
    }
}
