//! Real processes that misbehave, and a referee that is interrupted or killed.
#![cfg(target_os = "linux")]

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, Running, eventually, has_ended};

/// The two ways to launch the player in misbehave.py.
const KINDS: [&str; 2] = ["cmd:python3 bot.py FAULT", "stdio:python3 bot.py FAULT --stdio"];

/// A match between a player with this fault, in seat 1, and `random`.
struct Trial {
    folder: Folder,
    referee: Running,
}

fn start(kind: &str, fault: &str, flags: &str) -> Trial {
    let folder = Folder::new();
    folder.write("bot.py", include_str!("misbehave.py"));
    folder.write("wrapper.sh", "echo $$ >> pids\npython3 bot.py \"$@\"\nsleep 1000\n");
    let players = format!("--player 'bot={}' --player random", kind.replace("FAULT", fault));
    let referee = folder.start(&format!("run {players} --log m.jsonl --move-time 100 {flags}"));
    Trial { folder, referee }
}

impl Trial {
    /// Waits for the end. The referee must have stayed small, and must leave no player behind.
    fn finish(mut self) -> (Ran, Folder) {
        let status = format!("/proc/{}/status", self.referee.child.id());
        let mut peak_kb = 0;
        eventually("the referee to end", || {
            let status = fs::read_to_string(&status).unwrap_or_default();
            let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak_kb = peak.map_or(peak_kb, |kb| kb.trim_end_matches("kB").trim().parse().unwrap());
            self.referee.child.try_wait().unwrap()
        });
        assert!(peak_kb < 50_000, "the referee grew to {peak_kb} kB");
        for pid in self.folder.read("pids").lines() {
            eventually(&format!("process {pid} to end"), || has_ended(pid).then_some(()));
        }
        (self.referee.finish(), self.folder)
    }

    fn wait_until_it_hangs(&self) {
        eventually("the player to hang", || self.folder.path("hanging").exists().then_some(()));
    }
}

/// The turn on which seat 1 went out of game 1.
fn exit(folder: &Folder) -> Value {
    let game = folder.games("m.jsonl").swap_remove(0);
    assert_eq!(game["winner"], 2);
    game["turns"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_crash_loses_one_game_shows_its_last_lines_and_is_restarted() {
    for kind in KINDS {
        let (ran, folder) = start(kind, "crash-once", "--games 2 --move-time 0 --json").finish();
        let summary = ran.exits(0).says("| RuntimeError: the evaluation divided by zero").json();
        assert_eq!(summary["players"][0]["forfeits"], 1);
        assert_eq!(exit(&folder)["out"], "disconnect");
        assert_eq!(folder.read("byes").lines().count(), 1);
    }
}

#[test]
fn an_exit_is_noticed_while_a_child_holds_the_socket_or_pipe() {
    for (kind, fault) in [(KINDS[0], "orphan"), (KINDS[1], "orphan"), (KINDS[0], "kill-agent")] {
        let (ran, folder) = start(kind, fault, "--move-time 0").finish();
        ran.exits(0);
        assert_eq!(exit(&folder)["out"], "disconnect");
    }
}

#[test]
fn a_player_that_never_starts_gives_the_cause_and_no_results() {
    for (kind, fault, cause) in [
        ("cmd:pythn bot.py", "", "pythn"),
        ("stdio:pythn bot.py", "", "pythn"),
        (KINDS[0], "dead-on-arrival", "no module named numpy"),
        (KINDS[1], "dead-on-arrival", "no module named numpy"),
        (KINDS[0], "wrong-protocol", "\"protocol\" is 2"),
        (KINDS[1], "wrong-protocol", "\"protocol\" is 2"),
    ] {
        let (ran, folder) = start(kind, fault, "--games 5").finish();
        let ran = ran.exits(1).says("error: seat 1 (bot)").says(cause);
        assert_eq!(ran.stdout, "");
        assert!(!folder.path("m.jsonl").exists());
    }
    let (ran, _) = start("cmd:sleep 1000", "", "--join-time 3").finish();
    ran.exits(1).says("seat 1 (bot) stayed empty for the join time of 3 s");
}

#[test]
fn a_slow_start_is_not_charged_to_the_first_move() {
    for trial in KINDS.map(|kind| start(kind, "slow-start", "--move-time 4 --json")) {
        assert_eq!(trial.finish().0.exits(0).json()["players"][0]["forfeits"], 0);
    }
}

#[test]
fn a_timeout_loses_one_game_and_is_restarted() {
    for trial in KINDS.map(|kind| start(kind, "hang-once", "--games 2 --move-time 2 --json")) {
        let (ran, folder) = trial.finish();
        assert_eq!(ran.exits(0).json()["players"][0]["forfeits"], 1);
        assert_eq!(exit(&folder)["out"], "timeout");
    }
}

#[test]
fn three_lapses_in_a_row_stop_the_match_but_illegal_moves_do_not() {
    let (ran, _) = start(KINDS[0], "crash", "--games 10 --json").finish();
    let cause = "seat 1 (bot) lost three games in a row, the last to disconnect";
    assert_eq!(ran.exits(1).says(cause).json()["games"], 3);
    for kind in KINDS {
        let (ran, folder) = start(kind, "illegal", "--games 10 --json").finish();
        assert_eq!(ran.exits(0).json()["players"][0]["forfeits"], 10);
        assert!(exit(&folder)["detail"].to_string().contains("[9, 9]"));
    }
}

#[test]
fn two_bots_that_take_turns_to_fail_stop_the_match() {
    for fault in ["hang", "hang-midgame"] {
        let folder = Folder::new();
        folder.write("bot.py", include_str!("misbehave.py"));
        let players = format!("--player 'cmd:python3 bot.py {fault}' ").repeat(2);
        let ran = folder.run(&format!("run {players} --games 20 --move-time 1 --json")).exits(1);
        assert_eq!(ran.says("lost three games in a row").json()["games"], 5, "{fault}");
    }
}

#[test]
fn a_bot_may_save_after_bye_and_is_told_of_when_it_is_killed() {
    for kind in KINDS {
        let (ran, folder) = start(kind, "save-slowly", "--bye-time 100").finish();
        assert_eq!(
            (ran.exits(0).stderr.as_str(), folder.read("saved").as_str()),
            ("", "all of it\n")
        );
        let (ran, _) = start(kind, "save-slowly", "--bye-time 0").finish();
        ran.exits(0).says(") was killed").says("raise --bye-time");
    }
    let trial = start(KINDS[0], "save-slowly", "--pause 1000 --bye-time 100");
    eventually("a move", || trial.referee.stdout().contains("plays").then_some(()));
    trial.referee.signal(Signal::SIGINT);
    let (ran, folder) = trial.finish();
    assert_eq!((ran.code, folder.read("saved").as_str()), (Some(130), "all of it\n"));
}

#[test]
fn an_outside_program_gets_another_seed_at_every_launch() {
    for (fault, flags) in [("crash-once", "--games 8"), ("none", "--games 8 --concurrency 2")] {
        let (_, folder) = start(KINDS[0], fault, flags).finish();
        let log = folder.read("m.jsonl");
        folder.write("m.jsonl", &log[..log.find("{\"game\":7").unwrap()]);
        folder.json("resume m.jsonl --yes");
        let seeds = folder.read("seeds");
        let different: std::collections::BTreeSet<_> = seeds.lines().collect();
        assert_eq!((seeds.lines().count(), different.len()), (3, 3), "{seeds}");
    }
}

#[test]
fn floods_and_drips_leave_the_referee_small_and_its_clock_true() {
    for kind in KINDS {
        for (fault, clock, cause) in [
            ("endless-line", 100, "disconnect"),
            ("flood-blank-lines", 1, "timeout"),
            ("drip", 1, "timeout"),
            ("deaf", 1, "timeout"),
        ] {
            let (ran, folder) = start(kind, fault, &format!("--move-time {clock}")).finish();
            ran.exits(0);
            assert_eq!(exit(&folder)["out"], cause, "{kind} {fault}");
        }
        let (ran, _) = start(kind, "flood-stderr", "--json").finish();
        let ran = ran.exits(0);
        assert_eq!(ran.json()["players"][0]["forfeits"], 0);
        assert_eq!(ran.stderr, "seat 1 (bot) printed something: add --debug to see it\n");
    }
}

#[test]
fn a_player_that_answers_without_ever_reading_is_cut_off() {
    let folder = Folder::new();
    let flags = "--player remote --player random --port 0 --size 20 --games 1000000 --first 1";
    let referee = folder.start(&format!("serve {flags} --join-time 5 --log m.jsonl"));
    let mut wire = referee.join(1);
    let answers: String =
        (1..=20_000).map(|id| format!("{{\"type\":\"yield\",\"id\":{id}}}\n")).collect();
    let _ = std::io::Write::write_all(wire.0.get_mut(), answers.as_bytes());
    Trial { folder, referee }.finish().0.exits(1).says("does not read what the referee sends");
}

#[test]
fn an_interruption_prints_the_score_so_far_and_blames_nobody() {
    for (kind, signal) in KINDS.into_iter().zip([Signal::SIGINT, Signal::SIGTERM]) {
        let trial = start(kind, "hang-later", "--games 10 --move-time 0 --json");
        trial.wait_until_it_hangs();
        trial.referee.signal(signal);
        let (ran, folder) = trial.finish();
        let summary = ran.exits(130).says("referee resume m.jsonl").json();
        assert_eq!(summary["stopped"], "stopped after 2 of 10 games: interrupted");
        assert_eq!(summary["players"][0]["forfeits"], 0);
        assert_eq!(folder.json("replay m.jsonl"), summary);
    }
}

#[test]
fn no_player_outlives_the_referee_however_it_ends() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        for kind in ["cmd:sh wrapper.sh FAULT", "stdio:sh wrapper.sh FAULT --stdio"] {
            let trial = start(kind, "hang", "--move-time 0");
            trial.wait_until_it_hangs();
            let tasks = fs::read_dir(format!("/proc/{}/task", trial.referee.child.id())).unwrap();
            let agents =
                tasks.map(|task| fs::read_to_string(task.unwrap().path().join("children")));
            let agents: String = agents.map(Result::unwrap_or_default).collect();
            trial.referee.signal(signal);
            let (_, folder) = trial.finish();
            assert_eq!(folder.read("pids").lines().count(), 2);
            for pid in agents.split_whitespace() {
                eventually("an agent to end", || has_ended(pid).then_some(()));
            }
        }
    }
}

#[test]
fn no_player_outlives_a_signal_that_reaches_the_referee_and_its_agent_together() {
    for signal in [Signal::SIGHUP, Signal::SIGKILL] {
        for kind in ["cmd:sh wrapper.sh FAULT", "stdio:sh wrapper.sh FAULT --stdio"] {
            let trial = start(kind, "hang", "--move-time 0");
            trial.wait_until_it_hangs();
            trial.referee.signal_with_agents(signal);
            assert_eq!(trial.finish().1.read("pids").lines().count(), 2);
        }
    }
}

#[test]
fn a_detached_child_is_killed_though_its_bot_stops_or_kills_the_agent() {
    for kind in KINDS {
        for fault in ["detach-and-stop-agent", "detach-and-kill-agent"] {
            let (ran, folder) = start(kind, fault, "--move-time 2").finish();
            assert_eq!((ran.code, folder.read("pids").lines().count()), (Some(0), 2), "{fault}");
        }
        let trial = start(kind, "detach-and-stop-agent", "--move-time 0");
        trial.wait_until_it_hangs();
        trial.referee.signal(Signal::SIGKILL);
        assert_eq!(trial.finish().1.read("pids").lines().count(), 2);
    }
}

#[test]
fn a_program_that_closes_its_output_is_not_waited_for() {
    let (ran, _) = start("stdio:sh -c \"exec sleep 1000 >&-\"", "", "--join-time 0").finish();
    ran.exits(1).says("ended before it took its seat: the program closed its output");
}

#[test]
fn an_early_exit_with_0_is_told_as_any_other() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bots")).unwrap();
    folder.write("bots/quits.sh", "exit 0");
    for kind in ["stdio", "gomocup"] {
        let ran = folder.run(&format!("run --size 15 --line 5 --player '{kind}:sh bots/quits.sh'"));
        let advice = format!("if it needs files beside it, use \"{kind}:dir=bots sh quits.sh\"");
        ran.exits(1).says(&format!("the program exited with status 0; {advice}"));
    }
    folder.write("bots/tries.py", include_str!("../programs/tries.py"));
    folder.write("tries.json", json!({"answered": ["os._exit(0)"]}).to_string());
    folder.run("run --log m.jsonl --player 'stdio:python3 bots/tries.py --stdio'").exits(0);
    assert_eq!(exit(&folder)["detail"], "the program exited with status 0");
}

#[test]
fn debug_has_no_clock_shows_output_and_does_not_restart() {
    for kind in KINDS {
        let (ran, _) = start(kind, "chatty", "--debug --move-time 0.000001 --json").finish();
        let summary = ran.exits(0).says("[1] thinking about turn 2").json();
        assert_eq!(summary["players"][0]["forfeits"], 0);
    }
    let (ran, _) = start(KINDS[0], "crash-once", "--debug --games 2").finish();
    ran.exits(1).says("[1] RuntimeError").says("is not restarted");
}

#[test]
fn resume_runs_a_logs_command_only_with_consent() {
    let trial = start(KINDS[0], "hang-later", "--games 4 --move-time 0");
    trial.wait_until_it_hangs();
    trial.folder.run("resume m.jsonl --yes").exits(1).says("in use by another referee");
    trial.referee.signal(Signal::SIGKILL);
    let (_, folder) = trial.finish();
    let killed = folder.read("m.jsonl");
    folder.write("bot.py", include_str!("misbehave.py").replace("sys.argv[1]", "'mended'"));
    folder.run("resume m.jsonl").exits(2).says("cmd:python3 bot.py hang-later").says("--yes");
    folder.run("resume m.jsonl --player cmd:other").exits(2).says("did not play this match");
    assert_eq!((folder.read("m.jsonl"), folder.read("pids").lines().count()), (killed.clone(), 1));
    for consent in [
        "--yes",
        "--player 'cmd:python3 bot.py hang-later'",
        "--player 'cmd:python3 ./bot.py' --player random",
    ] {
        folder.write("m.jsonl", &killed);
        assert_eq!(folder.json(&format!("resume m.jsonl {consent}"))["games"], 4);
    }
}

#[test]
#[ignore = "needs root, iproute2 and netcat, and takes 25 seconds"]
fn a_connection_that_goes_dead_is_noticed_with_no_clock() {
    // In a network of its own, whose only link is cut once the player has its turn.
    let script = r#"
        ip link set lo up
        "$0" serve --player remote --player random --move-time 0 --log m.jsonl 2>said & referee=$!
        until grep -qs listening said; do sleep 0.1; done
        echo '{"type":"hello","protocol":1}' | nc 127.0.0.1 7401 >heard & player=$!
        until grep -qs '"turn"' heard; do sleep 0.1; done
        sleep 1; ip link set lo down
        wait $referee; kill $player"#;
    let folder = Folder::new();
    let mut isolated = std::process::Command::new("unshare");
    folder.spawn(isolated.args(["--net", "sh", "-c", script, crate::support::REFEREE])).finish();
    assert!(exit(&folder)["detail"].to_string().contains("the connection was lost"));
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_break_in_the_network_costs_a_match_only_the_game_in_progress() {
    // In a network of its own, whose only link is down for more than three clocks.
    let script = r#"
        ip link set lo up
        "$0" serve --games 40 --pause 0.01 --move-time 2 --log m.jsonl --json 2>said & referee=$!
        for port in 7401 7402; do "$0" agent --connect $port --player random & done
        until grep -qs '"game":2' m.jsonl; do sleep 0.1; done
        ip link set lo down; sleep 9; ip link set lo up
        wait $referee"#;
    let folder = Folder::new();
    let mut isolated = std::process::Command::new("unshare");
    isolated.args(["--net", "sh", "-c", script, crate::support::REFEREE]);
    let summary = folder.spawn(&mut isolated).finish().exits(0).json();
    let forfeits = [0, 1].map(|seat| summary["players"][seat]["forfeits"].as_u64().unwrap());
    assert_eq!((&summary["games"], forfeits[0] + forfeits[1]), (&json!(40), 1));
}
