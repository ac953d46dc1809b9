//! The environment variables that a sandboxed program sees.

use std::path::Path;
use std::process::Command;

use super::runtime;
use crate::sandbox::Sandbox;

/// Besides these, `REFEREE_*` and `LC_*` are kept. Without the last, pyenv would start another
/// Python than it does outside.
const KEPT: [&str; 4] = ["PATH", "LANG", "LANGUAGE", "PYENV_VERSION"];

/// Gives `process` an environment that holds nothing private.
pub fn replace(process: &mut Command, sandbox: &Sandbox, scratch: &Path) {
    let is_kept = |name: &str| {
        KEPT.contains(&name) || name.starts_with("REFEREE_") || name.starts_with("LC_")
    };
    process.env_clear();
    process.envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)));
    // Packages from `pip install --user` are found from the home folder, which it does not have.
    process.envs(runtime::python_user_base().map(|base| ("PYTHONUSERBASE", base)));
    process.envs(["REFEREE_SCRATCH", "TMPDIR", "HOME"].map(|name| (name, scratch)));
    let mut java = format!("-XX:-UsePerfData -Djava.io.tmpdir=\"{}\"", scratch.display());
    if let Some((memory, heap)) = sandbox.memory.zip(sandbox.heap()) {
        process.env("REFEREE_MEMORY_MB", memory.to_string());
        // These two size their heaps from the machine, and would let garbage pile up past the
        // limit.
        java = format!("-Xmx{heap}m {java}");
        process.env("NODE_OPTIONS", format!("--max-old-space-size={heap}"));
    }
    process.env("JAVA_TOOL_OPTIONS", java);
}
