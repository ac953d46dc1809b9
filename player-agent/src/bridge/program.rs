//! An outside program: starting it, and how long it is given to end.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::SocketAddr;
use std::path::{self, Path};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::ended::ProgramExit;
use crate::link::Link;
use crate::resources::{Shortage, has_less_room, spawn_thread};
use crate::sandbox::{Confinement, Unavailable};
use crate::spec::is_path;
use crate::{CommandLine, PythonPaths, family};

/// Once a program has exited or closed its output, how long to wait for it to do the other.
pub(super) const SETTLE: Duration = Duration::from_millis(300);

/// A disk with less room than this is full.
const FULL_DISK: u64 = 64 << 10;

/// How long a program may take to end by itself before it is killed.
#[derive(Clone, Copy)]
pub(super) enum Grace {
    /// It has nothing to finish.
    None,
    /// This long. The text names the occasion, for the message if it is killed.
    Fixed(Duration, &'static str),
    /// Until the referee closes the lifeline.
    Unlimited,
}

impl Grace {
    pub fn after_bye(link: &Link) -> Grace {
        let occasion = "after bye: raise --bye-time if it needs longer";
        if link.launched { Grace::Unlimited } else { Grace::Fixed(link.bye_time, occasion) }
    }

    pub fn limit(self) -> Duration {
        match self {
            Grace::None => Duration::ZERO,
            Grace::Fixed(limit, _) => limit,
            Grace::Unlimited => Duration::MAX,
        }
    }

    /// Reports that the program was killed when this ran out, since it may have been writing a
    /// file.
    pub fn report_kill(self) {
        if let Grace::Fixed(limit, occasion) = self {
            say!("killed the program {} s {occasion}", limit.as_secs_f64());
        }
    }
}

/// What a program's standard input and output are connected to. It inherits our standard error.
pub(super) enum Wiring {
    /// The bridge talks over them.
    Pipes,
    /// The referee talks over them, and has given us these ends of its pipes.
    #[cfg(target_os = "linux")]
    Given([Stdio; 2]),
    /// It talks over a socket to one of these addresses, prints to our stderr, and has no input.
    NoInput(Vec<SocketAddr>),
    /// It talks over a socket, and has our terminal, as a debugger needs.
    Terminal,
}

/// A running program. Dropping it kills the program and all that it started.
pub(super) struct Program {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
}

impl Program {
    /// Starts `command` with its `placeholders` filled in. `on_exit` is called when it exits.
    pub fn start(
        command: &CommandLine,
        placeholders: &[(&str, &str)],
        wiring: Wiring,
        link: &Link,
        on_exit: impl FnOnce(ProgramExit) + Send + 'static,
    ) -> Result<Program> {
        let mut argv = command.argv().iter().map(|arg| {
            placeholders.iter().fold(arg.clone(), |arg, (name, value)| arg.replace(name, value))
        });
        let name = argv.next().unwrap_or_default();
        check_folder(command)?;
        let seat = if let Wiring::NoInput(seat) = &wiring { seat.clone() } else { Vec::new() };
        let confine = |sandbox| Confinement::prepare(sandbox, command, seat);
        let (mut confinement, scratch) = link.sandbox.as_ref().map(confine).transpose()?.unzip();
        let own_folder = command.dir().map(|dir| command.working_folder_in(dir));
        let folder = confinement.as_ref().and_then(Confinement::folder).or(own_folder.as_deref());
        let writable = [std::env::temp_dir(), folder.unwrap_or(".".as_ref()).into()];
        let mut process = process_for(&name, folder)?;
        if let Some(confinement) = &mut confinement {
            confinement.apply_to(&mut process);
        }
        set_up_python(&mut process, command, confinement.is_some())?;
        let advice = confinement.as_ref().and_then(Confinement::lacks_private_folders);
        process
            .args(argv)
            .env("REFEREE_HOST", &link.address.host)
            .env("REFEREE_PORT", link.address.port.to_string())
            .env("REFEREE_KEY", link.key.as_deref().unwrap_or_default())
            .env("REFEREE_PLAYER_SEED", link.seed_for_next_launch().reveal());
        // A program that is started by hand at a terminal may open that terminal, as a debugger
        // does.
        let shares_terminal = matches!(wiring, Wiring::Terminal)
            || (cfg!(target_os = "linux") && io::stderr().is_terminal() && link.sandbox.is_none());
        match wiring {
            #[cfg(target_os = "linux")]
            Wiring::Given([stdin, stdout]) => process.stdin(stdin).stdout(stdout),
            Wiring::Pipes => process.stdin(Stdio::piped()).stdout(Stdio::piped()),
            // A single pipe keeps its output in order, with our error message last. Python would
            // buffer the output, and a kill would then lose it.
            Wiring::NoInput(_) => {
                process.stdin(Stdio::null()).stdout(io::stderr()).env("PYTHONUNBUFFERED", "1")
            }
            Wiring::Terminal => &mut process,
        };
        let mut child = family::spawn(process, shares_terminal, scratch)
            .map_err(|error| cannot_start(&name, command, link, error))?;
        let program = Program { stdin: child.stdin.take(), stdout: child.stdout.take() };
        let final_check =
            confinement.map(|confinement| confinement.watch(child.id())).transpose()?;
        // Waiting on the process, not on its output, notices an exit while a child holds the pipe.
        spawn_thread(move || {
            let (status, is_sandboxed) = (child.wait().ok()?, final_check.is_some());
            if let Some(advice) = advice.filter(|_| status.code().is_some_and(|code| code != 0)) {
                say!("\n{advice}");
            }
            // This is checked now, before its scratch folder is removed.
            let was_disk_full = writable.iter().any(|folder| has_less_room(folder, FULL_DISK));
            let breach = final_check.and_then(|get| get());
            on_exit(ProgramExit { status, is_sandboxed, breach, was_disk_full });
            Some(())
        })?;
        Ok(program)
    }

    /// As [`Program::start`], and waits for it to exit.
    pub fn run(
        command: &CommandLine,
        placeholders: &[(&str, &str)],
        wiring: Wiring,
        link: &Link,
    ) -> Result<ProgramExit> {
        let (sender, exits) = channel();
        let _program = Program::start(command, placeholders, wiring, link, move |status| {
            let _ = sender.send(status);
        })?;
        exits.recv().context("lost track of the program")
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        family::kill();
    }
}

/// The process that runs the `debug` command of `python/` on the function bot `command`.
pub fn debugger_for(command: &CommandLine, paths: &PythonPaths) -> Result<Command> {
    let command = command.with_function_called_by("debug", paths);
    let folder = command.dir().map(|dir| command.working_folder_in(dir));
    let mut process = process_for(&command.argv()[0], folder.as_deref())?;
    set_up_python(process.args(&command.argv()[1..]), &command, false)?;
    Ok(process)
}

fn set_up_python(process: &mut Command, command: &CommandLine, is_confined: bool) -> Result<()> {
    if !command.python_path().is_empty() {
        let inherited = std::env::var_os("PYTHONPATH").filter(|_| !is_confined);
        let inherited = inherited.iter().flat_map(std::env::split_paths);
        let folders = command.python_path().iter().map(Into::into).chain(inherited);
        process.env("PYTHONPATH", std::env::join_paths(folders)?);
    }
    if command.python().is_some() {
        // The order of a set then stays the same from run to run, and with it the order of moves.
        process.env("PYTHONHASHSEED", "0");
    }
    Ok(())
}

fn check_folder(command: &CommandLine) -> Result<()> {
    if let Some(dir) = command.dir().filter(|dir| !dir.is_dir()) {
        let here = std::env::current_dir().unwrap_or_default();
        let within = dir.is_relative().then(|| format!(" in {}", here.display()));
        bail!("there is no folder {dir:?}{}: correct dir=", within.unwrap_or_default());
    }
    Ok(())
}

/// The process that runs `name` in `folder`, or else in ours.
fn process_for(name: &str, folder: Option<&Path>) -> Result<Command> {
    let Some(folder) = folder else { return Ok(Command::new(name)) };
    // Systems differ on which folder a relative program is found in, ours or its own.
    let program = if is_path(name) { path::absolute(folder.join(name))? } else { name.into() };
    let mut process = Command::new(program);
    process.current_dir(folder);
    Ok(process)
}

fn cannot_start(name: &str, command: &CommandLine, link: &Link, error: io::Error) -> anyhow::Error {
    if Shortage::of(&error).is_some() {
        return anyhow::Error::new(error).context(format!("cannot start {name:?}"));
    }
    if let Some(ours) = Unavailable::behind(&error) {
        return ours.into();
    }
    if let Some(hint) = command.hint_to_quote() {
        return anyhow!("cannot start {name:?}: {hint}");
    }
    let is_file = command.resolve(name).is_file();
    let why = match error.kind() {
        ErrorKind::NotFound if is_file && !is_path(name) => {
            format!("not found on PATH; write ./{name}, or put its interpreter first")
        }
        ErrorKind::NotFound if is_file => {
            "its interpreter was not found; check its #! line, which must not end in CRLF".into()
        }
        ErrorKind::NotFound => match command.dir().filter(|_| is_path(name)) {
            Some(dir) => format!("not found in {dir:?}; after dir=, a path starts from there"),
            None => "not found; check the spelling, or give its full path".into(),
        },
        ErrorKind::PermissionDenied if link.sandbox.is_some() => {
            "permission denied in the sandbox; make it executable (chmod +x), and give --allow-read \
             for an interpreter or a link's target that is elsewhere"
                .into()
        }
        ErrorKind::PermissionDenied => {
            "permission denied; make it executable (chmod +x), or put its interpreter first".into()
        }
        _ => format!("{error}; if it is a script, put its interpreter first"),
    };
    anyhow!("cannot start {name:?}: {why}")
}
