//! The command line of `player-agent` and `referee agent`, and the loop over matches.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use games::Seed;

use crate::bridge::Ended;
use crate::contract::{BYE_TIME, SYSTEM_REFUSED};
use crate::human::Human;
use crate::link::{Address, Link};
use crate::sandbox::{self, Sandbox, SandboxFlags};
use crate::spec::seconds;
use crate::spec::start::Start;
use crate::{Kind, PlayerSpec, PythonPaths, bridge, built_in, exit, lifeline};

/// The wait before joining again after a lost connection, so that a refusal is not a busy loop.
const REJOIN_PAUSE: Duration = Duration::from_millis(500);

/// Which seat to join, and who plays it.
#[derive(Debug, Clone, clap::Args)]
pub struct AgentArgs {
    /// The seat's address, as the referee prints it
    #[arg(long, value_name = "HOST:PORT")]
    connect: Address,

    #[arg(long, default_value = "alphabeta", help = player_help())]
    player: PlayerSpec,

    #[command(flatten)]
    #[doc(hidden)]
    pub python: PythonPaths,

    /// What to call the player
    #[arg(long, value_parser = |name: &str| protocol::text::checked_name(name).map(|_| name.to_owned()))]
    name: Option<String>,

    /// The seat's key, when it has one
    #[arg(long, env = "REFEREE_KEY", hide_env_values = true)]
    key: Option<String>,

    /// Join again after each match or lost connection, until interrupted
    #[arg(long)]
    again: bool,

    /// How long to keep trying while no referee is listening; with --again, for ever
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    wait: Duration,

    /// Makes a built-in player's choices repeatable [default: random]
    #[arg(long, value_name = "TEXT", env = "REFEREE_PLAYER_SEED", hide_env_values = true)]
    seed: Option<String>,

    /// How long a built-in player waits before each answer
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    delay: Duration,

    #[arg(long, value_name = "SECONDS", value_parser = seconds, help = bye_time_help())]
    bye_time: Option<Duration>,

    #[command(flatten)]
    sandbox: SandboxFlags,

    /// The referee started this process, and closes its standard input to end it
    #[arg(long, hide = true)]
    launched: bool,

    /// The referee talks to the program itself, through pipes that are passed on our standard input
    #[cfg(target_os = "linux")]
    #[arg(long, hide = true, requires = "launched")]
    piped: bool,

    /// The program's folder is a snapshot of this one
    #[arg(long, hide = true)]
    snapshot_of: Option<PathBuf>,

    #[command(flatten)]
    start: Start,

    /// The referee shares this terminal and draws the boards
    #[arg(long, hide = true)]
    no_board: bool,

    /// Do not print the score after a match
    #[arg(long, hide = true)]
    no_score: bool,
}

impl AgentArgs {
    /// The player and its sandbox, for `referee agent` to build, unless a referee has.
    #[doc(hidden)]
    pub fn player_to_build(&mut self) -> Option<(&mut PlayerSpec, &SandboxFlags)> {
        (!self.launched).then_some((&mut self.player, &self.sandbox))
    }
}

fn player_help() -> String {
    let built_in = Kind::built_in_names().join(", ").replacen(',', "[:OPTIONS],", 1);
    let programs = "a bot's path, or a program after cmd:, stdio:, gomocup:, gtp: or prolog:";
    format!("Who plays: {built_in}, human, {programs}")
}

fn bye_time_help() -> String {
    format!(
        "How long a stdio:, gomocup: or gtp: program may take to end after the match; 0 kills it \
         at once [default: {}]",
        BYE_TIME.as_secs_f64()
    )
}

/// Plays until the match is over. On failure, the last line on standard error is the cause.
///
/// This takes over the process: it may end it, and it adopts and kills the processes that a player
/// starts.
pub fn run(mut args: AgentArgs) -> ExitCode {
    if args.snapshot_of.is_some() || args.start != Start::default() {
        args.player.kind.note_origin(args.snapshot_of.take(), args.start.clone());
    }
    if args.player.kind == Kind::Remote {
        say!("error: remote is a seat that waits for a player: use --player alphabeta, or another");
        return ExitCode::from(2);
    }
    if let Kind::Bot(_) = args.player.kind {
        say!("error: this program builds no bot: use `referee agent`, or cmd: and a command");
        return ExitCode::from(2);
    }
    let sandbox = match args.sandbox.resolve() {
        Ok(sandbox) => sandbox.filter(|_| args.player.kind.is_outside()),
        Err(error) => {
            say!("error: {error}");
            return ExitCode::from(if args.launched { SYSTEM_REFUSED } else { 2 });
        }
    };
    if let Err(error) = hand_over_to_python(&mut args) {
        say!("error: {error}");
        return ExitCode::from(2);
    }
    let explains_itself = args.python.python_folder.is_some() && !args.launched;
    match play(&args, sandbox) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error)
            if explains_itself && error.downcast_ref().is_some_and(Ended::is_plain_failure) =>
        {
            ExitCode::FAILURE
        }
        Err(error) => exit::failure(&error, args.launched),
    }
}

/// Replaces a player that `python/` runs with the program that plays for it.
fn hand_over_to_python(args: &mut AgentArgs) -> Result<()> {
    let PlayerSpec { name, kind, .. } = &mut args.player;
    if args.python.python_folder.is_none() {
        let is_missed = kind.python_role(args.python.rules.is_some()).is_some();
        anyhow::ensure!(!is_missed, "this program has no {kind} in Python: use `referee agent`");
        return Ok(());
    }
    kind.check_hosted()?;
    if !args.launched {
        name.get_or_insert_with(|| kind.label());
    }
    *kind = kind.in_python(&args.python);
    Ok(())
}

fn play(args: &AgentArgs, sandbox: Option<Sandbox>) -> Result<()> {
    let kind = &args.player.kind;
    #[cfg(target_os = "linux")]
    let pipes = args.piped.then(lifeline::receive_pipes).transpose()?;
    if args.launched {
        lifeline::watch()?;
    }
    #[cfg(unix)]
    let _signals = (args.launched || kind.is_outside())
        .then(|| crate::signals::SignalWatch::start(args.launched))
        .transpose()?;
    // A referee has checked this already.
    if sandbox.is_some() && !args.launched {
        sandbox::check_system()?;
        // Only `referee agent` can tell a program's own files from what lies beside them.
        if kind.folder().is_none() && !kind.files().is_empty() {
            anyhow::bail!(
                "the sandbox needs the program's folder: give it as dir=, or use `referee agent`"
            );
        }
    }
    let link = Link {
        address: args.connect.clone(),
        name: args.name.clone().or_else(|| args.player.name.clone()),
        key: args.key.clone().filter(|key| !key.is_empty()),
        seed: args.seed.clone().map_or_else(random_seed, Seed::new),
        connect_timeout: (!args.again).then_some(args.wait),
        launched: args.launched,
        prints_score: !args.launched && !args.no_score,
        bye_time: args.bye_time.unwrap_or(BYE_TIME),
        sandbox,
        launches: Cell::new(0),
    };
    #[cfg(target_os = "linux")]
    if let Some((ends, command)) = pipes.zip(kind.command()) {
        return bridge::piped::play(kind, command, ends.map(Into::into), &link);
    }
    let mut human = None;
    loop {
        let result = match kind {
            Kind::Human => human.get_or_insert_with(|| Human::new(!args.no_board)).play(&link),
            Kind::Cmd(command) => bridge::cmd::play(kind, command, &link),
            Kind::Stdio(command) => bridge::stdio::play(kind, command, &link),
            Kind::Gomocup(command) => bridge::gomocup::play(kind, command, &link),
            Kind::Gtp(command) => bridge::gtp::play(kind, command, &link),
            Kind::Prolog { port, command } => bridge::prolog::play(kind, *port, command, &link),
            _ => built_in::play(kind, &link, args.delay),
        };
        match result {
            // We cannot tell whether such a program played at all, so a pause prevents a busy loop.
            Ok(()) if args.again && kind.connects_itself() => std::thread::sleep(REJOIN_PAUSE),
            Ok(()) if args.again => {}
            Err(error) if args.again && may_play_again(kind, &link, &error) => {
                say!("{error:#}; joining again");
                std::thread::sleep(REJOIN_PAUSE);
            }
            _ => return result,
        }
    }
}

fn may_play_again(kind: &Kind, link: &Link, error: &anyhow::Error) -> bool {
    // When a program connects by itself, a lost connection shows only in its exit status.
    link.may_rejoin_after(error) || (kind.connects_itself() && error.is::<Ended>())
}

fn random_seed() -> Seed {
    Seed::new(format!("{:016x}", RandomState::new().hash_one(std::process::id())))
}
