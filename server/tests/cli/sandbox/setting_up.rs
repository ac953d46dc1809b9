//! The sandbox's flags, what it refuses before a match, and what it says when a bot fails.

use serde_json::json;

use super::{CMD, Class, STDIO};
use crate::support::{Folder, eventually};

const READS_A_NOTE: &str = "open('../home/notes.txt').read()";

#[test]
fn its_settings_need_the_flag_and_sound_values() {
    let folder = Folder::new();
    for command in
        ["run", "check random", "agent --connect 1", "tournament --player random --player s1 nim"]
    {
        for (flags, fix) in [
            ("--memory 100", "add --sandbox"),
            ("--allow-read .", "add --sandbox"),
            ("--sandbox --memory 1G", "whole megabytes"),
            ("--sandbox --allow-read nowhere", "correct --allow-read"),
        ] {
            folder.run(&format!("{command} {flags}")).exits(2).says(fix);
        }
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_folder_that_holds_a_secret_or_another_bot_is_refused() {
    let class = Class::new();
    class.folder.write("a/other.py", "");
    class.folder.write("a/class.csv", "name,player\nb,random\n");
    class.folder.write("a/match.toml", "seed = 'secret'");
    std::os::unix::fs::symlink("a", class.folder.path("alias")).unwrap();
    for (words, secret) in [
        ("run --log a/m.jsonl", "the log"),
        ("run --log alias/new/m.jsonl", "the log"),
        ("run --trace a/trace", "the trace"),
        ("run a/match.toml", "the settings file"),
        ("serve --tables 1 --port 0 --log a/logs", "the log"),
        ("run --player 'b=cmd:python3 a/other.py'", "the files of b"),
        ("run --player 'b=cmd:dir=alias python3 other.py'", "the files of b"),
        ("tournament --player random --out a/cup", "the tournament's logs"),
        ("tournament --roster a/class.csv", "the roster"),
    ] {
        let (command, rest) = words.split_once(' ').unwrap();
        let ran = class.run(&format!("{command} --player {CMD} {rest} --sandbox")).exits(2);
        ran.says(&format!("would let a read {secret}, which is in its dir="));
    }
    assert!(!class.folder.path("a/cup").exists() && !class.folder.path("a/trace").exists());
    let ran = class.run(&format!("run --player {CMD} --player {STDIO} --sandbox")).exits(0);
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
    let ran = class.run(&format!("run --player {CMD} --sandbox --allow-read .")).exits(0);
    ran.says("warning: the sandbox lets a read").says("and so the log");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_that_is_a_link_to_another_fails_alone() {
    let class = Class::new();
    std::fs::remove_file(class.folder.path("b/bot.py")).unwrap();
    std::os::unix::fs::symlink("../a/bot.py", class.folder.path("b/bot.py")).unwrap();
    let players = format!("--player {CMD} --player 'b=cmd:dir=b python3 bot.py'");
    let ran = class.run(&format!("tournament {players} --games 2 --sandbox --csv"));
    ran.exits(0).says("Permission denied").prints("1,a,2");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_tournament_that_is_carried_on_keeps_it() {
    let class = Class::new();
    class.folder.write("home/notes.txt", "");
    class.teach("a", json!({"start": [READS_A_NOTE]}));
    let mut words = format!("tournament --out cup --games 2 --debug --player {CMD}");
    let runs =
        [("--sandbox", "refused"), ("", "refused"), ("--no-sandbox", "worked"), ("", "worked")];
    for (number, (flag, outcome)) in runs.into_iter().enumerate() {
        words += &format!(" --player new{number}=random");
        class.run(&format!("{words} {flag}")).exits(0).says(&format!("start 0 {outcome}"));
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_failure_names_the_sandbox_and_how_to_find_out_why() {
    let class = Class::new();
    class.folder.write("home/notes.txt", "");
    let bot = "'cmd:dir=a cat ../home/notes.txt'";
    for command in ["run --player", "tournament --player random --player"] {
        let ran = class.run(&format!("{command} {bot} --sandbox")).says("Permission denied");
        ran.says("status 1, in the sandbox").says("with and without --sandbox");
    }
    let checked = class.run(&format!("check {bot} --sandbox")).exits(1);
    checked.prints("Permission denied").says("--allow-read");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_system_without_landlock_is_refused() {
    // The sandbox forbids Landlock's calls, as some containers do, so it serves as such a system.
    let class = Class::new();
    let inner = "./referee run --no-log --sandbox --player cmd:true";
    let ran = class.run(&format!("run --sandbox --allow-read /proc --player 'cmd:{inner}'"));
    ran.exits(1).says("--sandbox needs Landlock").says("Linux 5.13 or later");
    let mut with_no_room = class.referee(&format!("run --sandbox --player {CMD}"));
    let ran = class.folder.spawn(with_no_room.env("TMPDIR", class.folder.path("nowhere"))).finish();
    ran.exits(1).says("cannot make a scratch folder (TMPDIR says where)");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_settings_file_turns_it_on_and_resume_keeps_it() {
    let class = Class::new();
    class.folder.write("home/notes.txt", "");
    class.teach("a", json!({"start": [READS_A_NOTE, "open('../b/bot.py').read()"]}));
    class
        .folder
        .write("m.toml", "sandbox = true\nmemory = 200\nallow-read = ['home', '/dev/null']");
    let words = format!("m.toml --player {CMD} --games 2 --debug");
    class.play(&format!("{words} --no-sandbox")).0.says("start 1 worked");
    class.play(&words).0.says("start 0 worked").says("start 1 refused");
    let sandbox = json!({"memory": 200, "allow_read": ["home", "/dev/null"]});
    assert_eq!(class.folder.log("m.jsonl")[0]["settings"]["sandbox"], sandbox);
    let unfinished: String = class.folder.read("m.jsonl").split_inclusive('\n').take(2).collect();
    for (flag, notes, rival) in [
        ("", "worked", "refused"),
        ("--sandbox", "refused", "refused"),
        ("--no-sandbox", "worked", "worked"),
    ] {
        class.folder.write("m.jsonl", &unfinished);
        let ran = class.run(&format!("resume m.jsonl --yes --debug {flag}")).exits(0);
        ran.says(&format!("start 0 {notes}")).says(&format!("start 1 {rival}"));
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn an_agent_that_is_started_by_hand_has_it_too() {
    let class = Class::new();
    class.folder.write("home/notes.txt", "");
    class.teach("a", json!({"start": [READS_A_NOTE]}));
    for player in [CMD, STDIO] {
        let referee = class.start("serve --player random --port 0 --no-log");
        let agent = format!("agent --connect {} --player {player} --sandbox", referee.seat(2).0);
        class.run(&agent).exits(0).says("start 0 refused");
        referee.finish().exits(0);
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn nothing_outlives_a_referee_and_an_agent_that_are_killed_together() {
    let class = Class::new();
    let detach = "if os.fork() == 0: os.setsid(); print('child', os.getpid(), flush=True)";
    class.teach("a", json!({"turn": [detach, "time.sleep(1000)"]}));
    let referee = class.start(&format!("run --player {CMD} --no-log --debug --sandbox"));
    referee.wait_until_it_says("child");
    let family = referee.descendants();
    assert_eq!(family.len(), 4, "two agents, the bot and its child");
    referee.signal_with_agents(nix::sys::signal::Signal::SIGKILL);
    for process in family {
        eventually("a process to end", || crate::support::has_ended(process).then_some(()));
    }
}
