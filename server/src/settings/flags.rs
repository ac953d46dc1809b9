//! The flags of a match, as they are typed. A TOML file takes the same names.

use std::any::TypeId;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args, Command};
use games::core::GameTime;
use games::hosted::HostedGame;
use games::{BlockPolicy, First, OnDraw, WhenBroke};
use player_agent::sandbox::SandboxFlags;
use player_agent::{Kind, PlayerSpec};

use super::values::{address, amount, seconds, seed, whole};
use super::{LayoutArg, LinkFlag, ParameterFlags, preset_names};
use crate::rules::Param;

/// All that `run` and `serve` take to describe a match.
#[derive(Debug, Clone, Default, Args)]
pub struct MatchFlags {
    #[command(flatten)]
    pub game: GameFlags,
    #[command(flatten)]
    pub table: TableFlags,
    /// Write the log to this new file [default: a new file under logs/]
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    pub log: Option<PathBuf>,
    /// Write no log
    #[arg(long, overrides_with = "log", help_heading = "Output")]
    pub no_log: bool,
}

/// What is played, and by whom.
#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "The game")]
pub struct GameFlags {
    #[arg(value_name = "PRESET or FILE.toml", help = presets_help())]
    pub base: Option<String>,
    /// The preset under a file's settings: its `preset` key.
    #[arg(long, hide = true)]
    pub preset: Option<String>,
    #[arg(long, value_name = "PLAYER", help = players_help())]
    pub player: Vec<PlayerSpec>,
    /// The number of players, 2 to 9
    #[arg(long, value_name = "X", value_parser = whole::<2, 9>)]
    pub seats: Option<u64>,
    #[command(flatten)]
    pub parameters: ParameterFlags,
    #[command(flatten)]
    pub layout: LayoutArg,
    /// For a game in Python: one of its parameters, such as size=7
    #[arg(long, value_name = "NAME=VALUE")]
    pub param: Vec<Param>,
    /// For a game in Python: it is a draw after this many moves [default: 1000]
    #[arg(long, value_name = "N", value_parser = whole::<1, { HostedGame::MOST_MOVES as u64 }>)]
    pub max_moves: Option<u64>,
    /// The number of games, 1 to a billion
    #[arg(long, value_name = "M", value_parser = whole::<1, 1_000_000_000>)]
    pub games: Option<u64>,
    /// Who opens each game: rotate, or a seat [default: rotate]
    #[arg(long, value_name = "WHO")]
    pub first: Option<First>,
    /// Start each round of games from the same N random moves
    #[arg(long, value_name = "N", value_parser = whole::<0, 399>)]
    pub openings: Option<u64>,
    /// Start each round of games from the next line of this file; `referee book` makes one
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Seconds that each player has for a game, and that each move adds, such as 60+0.5
    #[arg(long, value_name = "S[+S]")]
    pub time: Option<GameTime>,
    /// What the referee blocks on heads: off, best or winning
    #[arg(long, value_name = "POLICY")]
    pub block: Option<BlockPolicy>,
    /// The source of every random choice [default: a random seed]
    #[arg(long, value_name = "TEXT", value_parser = seed)]
    pub seed: Option<String>,
    /// Play for tokens
    #[arg(long, help_heading = "Betting")]
    pub betting: bool,
    /// Play without tokens
    #[arg(long, help_heading = "Betting",
        overrides_with_all = ["betting", "tokens", "ante", "move_cost", "on_draw", "when_broke"])]
    pub no_betting: bool,
    /// What each player starts with [default: 10 for each cell to fill]
    #[arg(long, value_name = "T", help_heading = "Betting", value_parser = amount)]
    pub tokens: Option<u64>,
    /// What each player pays for a game [default: 10]
    #[arg(long, value_name = "T", help_heading = "Betting", value_parser = amount)]
    pub ante: Option<u64>,
    /// What a player pays for a move [default: 1]
    #[arg(long, value_name = "T", help_heading = "Betting", value_parser = amount)]
    pub move_cost: Option<u64>,
    /// The pot after a draw: refund, carry or house [default: refund]
    #[arg(long, value_name = "RULE", help_heading = "Betting")]
    pub on_draw: Option<OnDraw>,
    /// A player who cannot pay: stop or credit [default: stop]
    #[arg(long, value_name = "RULE", help_heading = "Betting")]
    pub when_broke: Option<WhenBroke>,
}

/// How a match is run: clocks, ports and processes.
#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "The table")]
pub struct TableFlags {
    /// Seconds after each move, never charged to a clock [default: 0]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub pause: Option<Duration>,
    /// Seconds for a move; 0 is no limit [default: 10, but no limit with --time]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub move_time: Option<Duration>,
    /// Seconds to take a seat; 0 is no limit [default: 30, but no limit for a remote player's
    /// first join]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub join_time: Option<Duration>,
    /// Seconds that a launched program may take to end after the match; 0 is none [default: 5]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub bye_time: Option<Duration>,
    /// Mistakes that are allowed on one turn [default: 2]
    #[arg(long, value_name = "R", value_parser = whole::<0, 1_000_000>)]
    pub retries: Option<u64>,
    /// The address for remote seats; 0.0.0.0 opens them to the network [default: 127.0.0.1]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub bind: Option<IpAddr>,
    /// Seat 1's port; the others follow it. 0 takes free ports [default: 7401 if a seat is
    /// remote, else 0]
    #[arg(long, value_name = "P", value_parser = whole::<0, 65535>)]
    pub port: Option<u64>,
    /// Give every seat a secret key [default: on unless --bind is loopback]
    #[arg(long)]
    pub seat_keys: bool,
    /// Let anyone take a remote seat
    #[arg(long, overrides_with = "seat_keys")]
    pub no_seat_keys: bool,
    /// Degrade a seat's connection, or with no SEAT every seat's, as in 2:delay=0.05,split=3.
    /// The parts: delay and jitter, in seconds each way; split, the most bytes in one write; rate,
    /// in bytes a second; or just off. The time lost is on the player's clock
    #[arg(long, value_name = "[SEAT:]PARTS")]
    pub link: Vec<LinkFlag>,
    /// For working on a bot: no clocks, no restarts, and its output shown live
    #[arg(long)]
    pub debug: bool,
    /// Keep each move's info in the log, and how long the move took
    #[arg(long)]
    pub log_info: bool,
    /// Tables playing at once, each with its own players [default: 1]
    #[arg(long, value_name = "J", value_parser = whole::<1, 256>)]
    pub concurrency: Option<u64>,
    /// Pin outside programs to their table's core too, as built-in players are (Linux)
    #[arg(long)]
    pub pin: bool,
    /// Pin nothing to a core
    #[arg(long, overrides_with = "pin")]
    pub no_pin: bool,
    #[command(flatten)]
    pub sandbox: SandboxFlags,
}

fn presets_help() -> String {
    let names = preset_names();
    let others = "a rules file such as hex.py, openspiel:NAME, or a file of settings";
    format!("{} (the default), {}, {others}", names[0], names[1..].join(", "))
}

fn players_help() -> String {
    format!("[name=]kind, once for each seat in order. Kinds: {}", player_kinds("human, remote"))
}

/// The kinds of player, for the help: ours, then `others`, then outside programs.
pub fn player_kinds(others: &str) -> String {
    let programs = "bot:PATH or just a path, cmd:COMMAND, stdio:COMMAND, gomocup:COMMAND, gtp:COMMAND, \
         prolog:COMMAND";
    format!("{}, {others}, {programs}", Kind::built_in_names().join(", "))
}

/// Whether `arg` is one of the flags `T`.
pub fn is_among<T: Args>(arg: &Arg) -> bool {
    T::augment_args(Command::new("flags")).get_arguments().any(|one| one.get_id() == arg.get_id())
}

/// Whether the values of `arg` are of the type `T`.
pub fn holds<T: 'static>(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<T>()
}

/// A clap error and its tips on one line, without the usage text.
pub fn one_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let is_boilerplate = |line: &str| line.starts_with("Usage:") || line.starts_with("For more");
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let lines = lines.take_while(|line| !is_boilerplate(line)).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.filter(|line| !line.starts_with("tip: to pass")).collect();
    lines.join(" ").replace(" tip: ", "; ")
}
