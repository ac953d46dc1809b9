//! Nobody is scored for what the machine did: its limits, its signals, its pauses and its load.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::support::{Folder, REFEREE, Ran, eventually};

const RANDOM_TRIO: &str = "tournament --player random --player random --player random --out out";

/// Runs `referee` with a hard limit on its open files.
fn with_files(folder: &Folder, files: u32, args: &str) -> Ran {
    let script = format!("ulimit -n {files}; exec \"$0\" {args}");
    folder.spawn(Command::new("sh").args(["-c", &script, REFEREE])).finish()
}

fn forfeits(report: &Value) -> u64 {
    let players = report.get("standings").unwrap_or(&report["players"]).as_array().unwrap();
    players.iter().map(|player| player["forfeits"].as_u64().unwrap()).sum()
}

/// A folder with misbehave.py in it, as `bot.py`.
fn with_bot() -> Folder {
    let folder = Folder::new();
    folder.write("bot.py", include_str!("misbehave.py"));
    folder
}

fn signal_all(players: &[Pid], signal: Signal) {
    for &player in players {
        let _ = kill(player, signal);
    }
}

#[test]
fn a_run_with_too_few_files_is_refused_and_either_fix_works() {
    let tournament = format!("{RANDOM_TRIO} --games 20");
    for command in [&tournament, "run --player random --player random --games 60"] {
        let (folder, command) = (Folder::new(), format!("{command} --json --concurrency"));
        let refused = with_files(&folder, 46, &format!("{command} 3")).exits(1);
        let refused = refused.says("the system allows 46").says("use --concurrency 1");
        let needed = refused.stderr.split_once("`ulimit -n ").unwrap().1.split_once('`').unwrap().0;
        for (folder, files, tables) in
            [(folder, needed.parse().unwrap(), 3), (Folder::new(), 46, 1)]
        {
            let report = with_files(&folder, files, &format!("{command} {tables}")).exits(0).json();
            assert!(report["games"] == 60 && forfeits(&report) == 0, "{report}");
        }
    }
    let report = with_files(&Folder::new(), 46, &format!("{RANDOM_TRIO} --json")).exits(0).json();
    assert!(report["games"] == 6 && forfeits(&report) == 0, "{report}");
    let refused = with_files(&Folder::new(), 100, "serve --tables 30 --port 0").exits(1);
    assert!(!refused.says("or use --tables 4").stderr.contains("--concurrency"));
}

#[test]
fn a_shortage_in_mid_run_leaves_games_unplayed_until_the_next() {
    let (folder, command) = (Folder::new(), format!("{RANDOM_TRIO} --games 20 --json"));
    for files in [8, 14, 18, 22, 26] {
        let _ = fs::remove_dir_all(folder.path("out"));
        let referee =
            folder.start(&format!("{command} --concurrency 1 --pause 0.01 --join-time 5"));
        eventually("a player", || referee.descendants().pop());
        let limit = ["--pid", &referee.child.id().to_string(), &format!("--nofile={files}")];
        assert!(Command::new("prlimit").args(limit).status().unwrap().success());
        referee
            .finish()
            .exits(1)
            .says("Too many open files")
            .says("ulimit -n")
            .says("nobody is scored");
        let report = folder.run(&command).exits(0).json();
        assert!(report["games"] == 60 && forfeits(&report) == 0, "{files}: {report}");
    }
}

#[test]
#[ignore = "needs root, to be another user"]
fn a_bot_that_dies_near_the_limit_on_processes_is_not_scored() {
    let folder = Folder::new();
    fs::copy(REFEREE, folder.path("referee")).unwrap();
    fs::set_permissions(folder.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    folder.write(
        "forks.sh",
        "for n in $(seq 60); do sleep 100 & done; ./referee agent --connect $REFEREE_PORT",
    );
    let with_processes = |limit: u32| {
        let mut command = Command::new("prlimit");
        command.arg(format!("--nproc={limit}"));
        command.args("setpriv --reuid 54321 --regid 54321 --clear-groups ./referee".split(' '));
        command.args(["tournament", "--player=random", "--player=cmd:sh forks.sh", "--json"]);
        command.arg("--no-sandbox");
        folder.spawn(&mut command).finish()
    };
    // It may be the bot that is refused a process first, or its agent.
    let refused = with_processes(40).exits(1).says("nobody is scored");
    let fixes = ["raise `ulimit -u` above 40", "run fewer, or raise ulimit -u or -v"];
    assert!(fixes.iter().any(|fix| refused.stderr.contains(fix)), "{}", refused.stderr);
    let report = with_processes(400).exits(0).json();
    assert!(report["games"] == 2 && forfeits(&report) == 0, "{report}");
}

#[test]
fn a_signal_that_reaches_the_players_first_costs_them_nothing() {
    let players = "--player 'cmd:python3 bot.py none' --player 'stdio:python3 bot.py none --stdio'";
    for (command, more) in [("run", ""), ("tournament", "--player random --concurrency 3")] {
        for signal in [Signal::SIGTERM, Signal::SIGINT] {
            let folder = with_bot();
            let referee =
                folder.start(&format!("{command} {players} {more} --games 1000000 --json"));
            let is_python = |id: &Pid| {
                fs::read_to_string(format!("/proc/{id}/comm"))
                    .is_ok_and(|name| name.starts_with("python"))
            };
            eventually("both bots", || referee.descendants().into_iter().filter(is_python).nth(1));
            std::thread::sleep(Duration::from_millis(500));
            let mut job = referee.descendants();
            job.reverse();
            signal_all(&job, signal);
            std::thread::sleep(Duration::from_millis(50));
            referee.signal(signal);
            assert_eq!(forfeits(&referee.finish().exits(130).json()), 0, "{command} {signal}");
        }
    }
}

#[test]
fn time_in_which_the_whole_job_stood_still_is_on_no_clock() {
    let folder = with_bot();
    let args = "--player 'cmd:python3 bot.py wait-for-go' --player random --move-time 4";
    let referee = folder.start(&format!("run {args} --log m.jsonl --json"));
    eventually("its turn", || folder.path("hanging").exists().then_some(()));
    let players = referee.descendants();
    signal_all(&players, Signal::SIGSTOP);
    referee.signal(Signal::SIGSTOP);
    std::thread::sleep(Duration::from_secs(5));
    referee.signal(Signal::SIGCONT);
    std::thread::sleep(Duration::from_millis(100));
    folder.write("go", "");
    signal_all(&players, Signal::SIGCONT);
    assert_eq!(forfeits(&referee.finish().exits(0).json()), 0);
    assert!(folder.log("m.jsonl")[1]["ms"][0].as_f64().unwrap() < 4000.0);
}

#[test]
fn a_timeout_says_how_much_cpu_time_the_bot_had() {
    let cpu_seconds = |fault: &str| {
        let bot = format!("'cmd:python3 bot.py {fault}'");
        let ran =
            with_bot().run(&format!("run --player {bot} --player random --move-time 2")).exits(0);
        let (_, rest) = ran.stderr.split_once("within 2 s; it had ").unwrap();
        rest.split_once(" s of CPU time").unwrap().0.parse::<f64>().unwrap()
    };
    assert!(cpu_seconds("hang") < cpu_seconds("spin"));
}

#[test]
fn a_referee_that_is_killed_while_it_waits_leaves_no_log() {
    let (folder, command) = (Folder::new(), "serve --port 0 --log e.jsonl");
    for signal in [Signal::SIGHUP, Signal::SIGKILL] {
        let referee = folder.start(command);
        referee.seat(2);
        referee.signal(signal);
        referee.finish();
        assert!(!folder.path("e.jsonl").exists());
    }
    // An earlier release left an empty one, and `resume` says to run the match again.
    folder.write("e.jsonl", "");
    assert_eq!(folder.json("run --log e.jsonl")["games"], 1);
    folder.run("run --log e.jsonl").exits(1).says("never overwritten");
}

#[test]
fn a_log_that_is_being_written_is_locked_only_past_its_end() {
    let folder = Folder::new();
    let _referee = folder.start("run --games 5 --pause 1000 --log m.jsonl");
    eventually("the header", || folder.read("m.jsonl").ends_with('\n').then_some(()));
    folder.run("resume m.jsonl").exits(1).says("in use by another referee");
    // Where locks are mandatory, as on SMB, a locked byte cannot be read.
    let inode = std::os::unix::fs::MetadataExt::ino(&folder.path("m.jsonl").metadata().unwrap());
    let first_locked = eventually("the lock", || {
        procfs::locks().unwrap().into_iter().find(|lock| lock.inode == inode)
    });
    assert!(first_locked.offset_first > 1 << 29);
}
