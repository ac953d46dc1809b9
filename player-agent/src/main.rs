//! The `player-agent` program.

fn main() {}
