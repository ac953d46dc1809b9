//! The sandbox's flags, which every command that launches a program takes.

use std::path::PathBuf;

use super::{AllowedPath, Sandbox};

/// The sandbox's flags, as given on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct SandboxFlags {
    /// Confine each outside program to its own files and its seat, with limits (Linux)
    #[arg(long, help_heading = "The sandbox")]
    pub sandbox: bool,
    /// Run outside programs unconfined, whatever a settings file or a resumed log says
    #[arg(long, overrides_with_all = ["sandbox", "memory", "allow_read"], help_heading = "The sandbox")]
    pub no_sandbox: bool,
    /// Megabytes for all of a sandboxed program's processes [default: 1024]
    #[arg(long, value_name = "MB", value_parser = megabytes, help_heading = "The sandbox")]
    pub memory: Option<u64>,
    /// A folder or file that every sandboxed program may also read; give it once for each
    #[arg(long, value_name = "PATH", help_heading = "The sandbox")]
    pub allow_read: Vec<AllowedPath>,
    /// Confine each outside program, but leave it its cores, and its memory unless that is limited
    #[arg(long = "sandbox-by-default", hide = true)]
    pub by_default: bool,
}

/// Flags of the sandbox that cannot work.
#[derive(Debug, thiserror::Error)]
pub enum BadSandbox {
    /// This flag was given without `--sandbox`.
    #[error("{0} is a setting of the sandbox: add --sandbox, or leave it out")]
    NotOn(&'static str),
    /// The limit on memory is not a number, or out of range.
    #[error("give whole megabytes from 16 to 16777216, such as 512")]
    Memory,
    /// A path for `--allow-read` does not exist.
    #[error("cannot find {0:?} ({1}): correct --allow-read")]
    Missing(PathBuf, std::io::Error),
    /// A path for `--allow-read` is not UTF-8, so a log could not store it.
    #[error("the path {0:?} is not UTF-8: rename it, or give --allow-read a link to it")]
    NotText(PathBuf),
}

/// Parses a memory limit.
pub fn megabytes(text: &str) -> Result<u64, BadSandbox> {
    text.trim().parse().ok().filter(|mb| (16..=1 << 24).contains(mb)).ok_or(BadSandbox::Memory)
}

impl SandboxFlags {
    /// The sandbox that the flags ask for, if any.
    pub fn resolve(&self) -> Result<Option<Sandbox>, BadSandbox> {
        match (self.sandbox || self.by_default, self.memory, self.allow_read.as_slice()) {
            _ if self.no_sandbox => return Ok(None),
            (false, Some(_), _) => return Err(BadSandbox::NotOn("--memory")),
            (false, _, [_, ..]) => return Err(BadSandbox::NotOn("--allow-read")),
            (false, ..) => return Ok(None),
            (true, ..) => {}
        }
        for AllowedPath { found: path, .. } in &self.allow_read {
            path.to_str().ok_or_else(|| BadSandbox::NotText(path.clone()))?;
            path.metadata().map_err(|error| BadSandbox::Missing(path.clone(), error))?;
        }
        let sandbox =
            Sandbox { memory: self.memory, allow_read: self.allow_read.clone(), by_default: true };
        Ok(Some(if self.sandbox { sandbox.with_limits() } else { sandbox }))
    }

    /// These flags, with a log's sandbox settings for any that were not given.
    ///
    /// A log can come from anyone, so it does not widen a sandbox that the user asked for.
    pub fn or_logged(self, logged: Option<&Sandbox>) -> SandboxFlags {
        match logged.filter(|_| !self.sandbox && !self.no_sandbox) {
            Some(logged) => SandboxFlags {
                sandbox: !logged.by_default,
                by_default: logged.by_default,
                memory: self.memory.or(logged.memory),
                allow_read: (logged.allow_read.iter())
                    .filter(|path| !self.allow_read.contains(path))
                    .chain(&self.allow_read)
                    .cloned()
                    .collect(),
                ..self
            },
            None => self,
        }
    }
}

impl Sandbox {
    /// The flags that give an agent this sandbox.
    pub fn flags(&self) -> Vec<String> {
        let allowed =
            self.allow_read.iter().map(|path| format!("--allow-read={}", path.found.display()));
        let switch = if self.by_default { "--sandbox-by-default" } else { "--sandbox" };
        let memory = self.memory.map(|memory| format!("--memory={memory}"));
        [switch.into()].into_iter().chain(memory).chain(allowed).collect()
    }
}
