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
            let is_on_by_default =
                command.starts_with("check") || command.starts_with("tournament");
            let code = if is_on_by_default && fix == "add --sandbox" { 0 } else { 2 };
            let ran = folder.run(&format!("{command} {flags}")).exits(code);
            assert!(code == 0 || ran.stderr.contains(fix), "{ran:?}");
        }
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_secret_or_another_bot_in_its_folder_is_left_out() {
    let class = Class::new();
    class.folder.write("a/other.py", include_str!("../../../../examples/player.py"));
    class.folder.write("a/class.csv", "name,player\nb,random\n");
    class.folder.write("a/match.toml", "seed = 'secret'");
    std::os::unix::fs::symlink("a", class.folder.path("alias")).unwrap();
    for (words, secret) in [
        ("run --log a/m.jsonl", "m.jsonl"),
        ("run", "m.jsonl"),
        ("run --trace alias/trace", "trace"),
        ("run a/match.toml", "match.toml"),
        ("run --player 'b=cmd:python3 a/other.py'", "other.py"),
        ("run --player 'b=cmd:dir=alias python3 other.py'", "other.py"),
        ("tournament --player random --out a/cup", "cup/tournament.json"),
        ("tournament --player random", "cup/tournament.json"),
        ("tournament --roster a/class.csv", "class.csv"),
    ] {
        let whole = class.folder.path("a").join(secret);
        class.teach(
            "a",
            json!({"start": [format!("open({secret:?})"), format!("open({whole:?})")]}),
        );
        let (command, rest) = words.split_once(' ').unwrap_or((words, ""));
        let ran = class.run(&format!("{command} --player {CMD} {rest} --sandbox --debug")).exits(0);
        ran.says("start 0 refused").says("start 1 refused");
        assert!(whole.exists(), "{words}");
    }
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
    ran.exits(0).says("can't open file").prints("1,a,2");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_tournament_that_is_carried_on_keeps_it() {
    let class = Class::new();
    class.folder.write("home/notes.txt", "");
    let reads_a_note = format!("open({:?})", class.folder.path("home/notes.txt"));
    class.teach("a", json!({"start": [reads_a_note]}));
    let mut words = format!("tournament --out cup --games 2 --debug --player {CMD}");
    let runs =
        [("--sandbox", "refused"), ("", "refused"), ("--no-sandbox", "worked"), ("", "refused")];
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
        let ran = class.run(&format!("{command} {bot} --sandbox")).says("notes.txt: ");
        ran.says("status 1, in the sandbox").says("with and without --no-sandbox");
    }
    let checked = class.run(&format!("check {bot} --sandbox")).exits(1);
    checked.prints("notes.txt: ").says("--allow-read");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn with_no_landlock_only_the_user_s_own_programs_run() {
    let class = Class::new();
    class.folder.write("class/ann.py", "");
    class.folder.write("task.toml", "[[opponent]]\nplayer = 'random'\nneed = 0\nmarks = 1");
    let run = |words: &str| class.run_on_landlock(0, words);
    run(&format!("run --sandbox --player {CMD}"))
        .exits(1)
        .says("needs Landlock")
        .says("Linux 5.13");
    run("tournament --player random --bots class").exits(1).says("--no-sandbox");
    run("class-copy task.toml --out handout").exits(0);
    for others in ["task.toml class", "task.toml class/ann.py", "handout/task.toml class"] {
        run(&format!("grade {others}")).exits(1).says("--no-sandbox");
    }
    run("grade handout/task.toml handout/bot.py").exits(0).says("unconfined").prints("ok");
    for words in
        [format!("tournament --player random --player {CMD}"), format!("check --nim {CMD}")]
    {
        run(&words).exits(0).says("your programs run unconfined");
    }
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
