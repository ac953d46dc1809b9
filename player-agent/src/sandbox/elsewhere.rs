//! Systems other than Linux have no sandbox, and say so.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Breach, Exposure, Sandbox};
use crate::{CommandLine, Kind, PlayerSpec};

/// Why this system cannot confine a program.
#[derive(Debug, thiserror::Error)]
#[error(
    "--sandbox needs Linux: run the referee there, or leave it out for programs that you trust"
)]
pub struct Unavailable;

/// Refuses.
pub fn check_system<'a>(_: impl IntoIterator<Item = &'a Kind>) -> Result<(), Unavailable> {
    Err(Unavailable)
}

/// No program is ever confined, so there are none.
pub fn exposures(_: &Sandbox, _: &[PlayerSpec], _: &[(&str, PathBuf)]) -> Vec<Exposure> {
    Vec::new()
}

pub(crate) enum Confinement {}

impl Confinement {
    pub fn prepare(
        _: &Sandbox,
        _: &CommandLine,
        _: Option<u16>,
        _: &mut Command,
    ) -> Result<(Confinement, ()), Unavailable> {
        Err(Unavailable)
    }

    pub fn for_build(
        _: &Sandbox,
        _: &CommandLine,
        _: &Path,
        _: &mut Command,
    ) -> Result<Confinement, Unavailable> {
        Err(Unavailable)
    }

    pub fn watch(self, _: u32) -> io::Result<fn() -> Option<Breach>> {
        match self {}
    }
}
