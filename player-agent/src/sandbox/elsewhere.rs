//! Systems other than Linux have no sandbox, and say so.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Breach, Exposure, Sandbox};
use crate::{CommandLine, PlayerSpec};

/// Why this system cannot confine a program.
#[derive(Debug, thiserror::Error)]
#[error("the sandbox needs Linux")]
pub struct Unavailable;

impl Unavailable {
    pub(crate) fn behind(_: &io::Error) -> Option<Unavailable> {
        None
    }
}

/// Always fails.
pub fn check_system() -> Result<(), Unavailable> {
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
        _: Vec<SocketAddr>,
    ) -> Result<(Confinement, ()), Unavailable> {
        Err(Unavailable)
    }

    pub fn folder(&self) -> Option<&Path> {
        match *self {}
    }

    pub fn apply_to(&mut self, _: &mut Command) {
        match *self {}
    }

    pub fn lacks_private_folders(&self) -> Option<String> {
        match *self {}
    }

    pub fn for_build(_: &Sandbox, _: &CommandLine, _: &Path) -> Result<Confinement, Unavailable> {
        Err(Unavailable)
    }

    pub fn watch(self, _: u32) -> io::Result<fn() -> Option<Breach>> {
        match self {}
    }
}
