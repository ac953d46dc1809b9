//! `dir=`: running a program in its own folder, and advising that.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use player_agent::PlayerSpec;
use tempfile::TempDir;

use crate::stage::{Agent, BRIDGES, Finished, PLAYER_AGENT, Port};

/// Holds `my bots/a`, with a script that needs the book beside it, and `shell`, which is `sh`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("my bots/a");
    fs::create_dir_all(&own).unwrap();
    fs::write(own.join("bot.sh"), "cat book.txt >&2; exit 3").unwrap();
    fs::write(own.join("book.txt"), "the book was read\n").unwrap();
    fs::write(folder.path().join("shared.txt"), "").unwrap();
    symlink("/bin/sh", own.join("shell")).unwrap();
    folder
}

fn run_in(folder: &Path, player: &str) -> Finished {
    let (port, mut command) = (Port::open(0), Command::new(PLAYER_AGENT));
    command.current_dir(folder);
    Agent::start_with(command, port.number(), player, &["--launched"]).finish()
}

#[test]
fn a_program_that_fails_in_another_folder_is_advised_a_dir_that_works() {
    let folder = folder();
    let shared = folder.path().canonicalize().unwrap().join("shared.txt");
    for bridge in BRIDGES {
        for (given, moved) in [
            ("sh 'my bots/a/bot.sh' shared.txt", format!("sh bot.sh {}", shared.display())),
            ("'my bots/a/shell' 'my bots/a/bot.sh'", "./shell bot.sh".into()),
            ("dir='my bots' sh a/bot.sh", "sh bot.sh".into()),
        ] {
            let advised = format!("{bridge}dir='my bots/a' {moved}");
            let stderr = run_in(folder.path(), &format!("{bridge}{given}")).stderr;
            assert!(stderr.contains(&format!("use \"{advised}\"")), "{stderr}");
            let stderr = run_in(folder.path(), &advised).stderr;
            assert!(stderr.contains("the book was read") && !stderr.contains("dir="), "{stderr}");
        }
    }
}

#[test]
fn a_missing_folder_is_told_from_a_missing_program() {
    let folder = folder();
    for (command, cause) in [
        ("dir=bots sh bot.sh", "there is no folder \"bots\" in /"),
        ("dir=shared.txt sh bot.sh", "there is no folder \"shared.txt\""),
        ("dir='my bots' 'my bots/a/shell'", "not found in \"my bots\""),
        ("dir='my bots/a' shell", "write ./shell"),
    ] {
        let finished = run_in(folder.path(), &format!("stdio:{command}"));
        assert!(finished.cause().contains(cause), "{}", finished.stderr);
    }
}

#[test]
fn a_players_files_are_those_that_its_words_name() {
    let folder = folder();
    let own = folder.path().join("my bots/a");
    let files = |player: &str| player.parse::<PlayerSpec>().unwrap().kind.files();
    let player = format!("cmd:dir={own:?} sh bot.sh --book book.txt missing .. ''");
    assert_eq!(files(&player), [own.join("bot.sh"), own.join("book.txt")]);
    assert_eq!(files("stdio:cat Cargo.toml"), [Path::new("Cargo.toml")]);
    assert!(files("random").is_empty());
}
