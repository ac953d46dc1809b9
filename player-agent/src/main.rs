//! `player-agent`: joins one seat of a referee and plays.

use std::process::ExitCode;

use clap::Parser;

/// Join a referee's seat with a built-in player, a person or another program
#[derive(Parser)]
#[command(name = "player-agent", version)]
struct Cli {
    #[command(flatten)]
    agent: player_agent::AgentArgs,
}

fn main() -> ExitCode {
    player_agent::run(Cli::parse().agent)
}
