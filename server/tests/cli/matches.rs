//! Whole matches between built-in players.

use serde_json::json;

use crate::support::Folder;

#[test]
fn run_alone_shows_a_game_and_writes_a_log() {
    let folder = Folder::new();
    let ran = folder.run("run").exits(0).prints("Game 1: a draw").prints("Draws: 1 (100.0%)");
    assert!(!ran.stdout.contains('\x1b') && ran.stderr.is_empty(), "{ran:?}");
    let log = ran.stdout.lines().find_map(|line| line.strip_prefix("Log: ")).unwrap();
    assert!(log.starts_with("logs"));
    assert_eq!(folder.games(log)[0]["reason"], json!("full"));
}
