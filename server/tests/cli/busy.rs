//! A launched program is charged for its own time, and not for the machine's.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, REFEREE, Ran, Running, eventually};

/// A bot that runs this `code` on each turn.
fn with_bot(code: &str) -> Folder {
    let folder = Folder::exclusive();
    folder.write("bot/bot.py", include_str!("../programs/tries.py"));
    let work = "def work(seconds):\n end = time.thread_time() + seconds\n while time.thread_time() < end: pass";
    folder.write("bot/tries.json", json!({ "start": [work], "turn": [code] }).to_string());
    folder
}

/// Plays one short game of it on a core that `others` more processes keep busy.
fn on_a_busy_core(folder: &Folder, others: usize, args: &str) -> Ran {
    let core = nix::sched::sched_getcpu().unwrap().to_string();
    let on_the_core =
        |args: &[&str]| folder.spawn(Command::new("taskset").args(["-c", &core]).args(args));
    let _others: Vec<Running> =
        (0..others).map(|_| on_the_core(&["sh", "-c", "while :; do :; done"])).collect();
    let bot = "--player=stdio:dir=bot python3 bot.py --stdio";
    let rest = ["nim", "--piles=1,1,1", bot, "--player=random", "--games=2", "--json"];
    let args: Vec<&str> = [REFEREE].into_iter().chain(args.split(' ')).chain(rest).collect();
    on_the_core(&args).finish()
}

fn forfeits(summary: &Value) -> &Value {
    &summary["players"][0]["forfeits"]
}

/// Other work on the machine may crowd the core further. A game must then be unplayed, and never
/// lost.
fn if_played(ran: Ran) -> Option<Value> {
    if ran.code == Some(0) {
        Some(ran.json())
    } else {
        ran.exits(1).says("kept waiting").code.and(None)
    }
}

#[test]
fn waiting_for_the_core_is_on_no_clock() {
    for clock in ["--move-time=0.3", "--time=0.6"] {
        let play =
            |_| if_played(on_a_busy_core(&with_bot("work(0.21)"), 1, &format!("run {clock}")));
        assert_eq!(forfeits(&(0..10).find_map(play).unwrap()), 0, "{clock}");
    }
}

#[test]
fn a_bot_gains_nothing_by_sleeping_or_by_crowding_itself() {
    let crowd =
        "for n in range(4): os.fork() or (work(0.15), os._exit(0))\nfor n in range(4): os.wait()";
    for code in ["time.sleep(0.5)", "work(0.5)", crowd] {
        let play = |_| if_played(on_a_busy_core(&with_bot(code), 0, "run --move-time=0.3"));
        assert_eq!(forfeits(&(0..10).find_map(play).unwrap()), 2, "{code}");
    }
}

#[test]
fn a_move_that_takes_three_clocks_in_all_leaves_its_game_for_the_next_run() {
    let (folder, cup) = (with_bot("work(0.21)"), "tournament --move-time=0.3 --out=cup");
    on_a_busy_core(&folder, 8, cup).exits(1).says("was kept waiting").says("nobody is scored");
    let report = (0..10).find_map(|_| if_played(on_a_busy_core(&folder, 0, cup))).unwrap();
    assert!(
        report["games"] == 2
            && report["standings"].as_array().unwrap().iter().all(|row| row["forfeits"] == 0)
    );
}

#[test]
fn an_agent_that_is_slow_to_clean_up_still_says_why_its_program_ended() {
    use nix::sys::signal::{Signal, kill};
    let folder = with_bot(
        "open('agent', 'w').write(str(os.getppid())); os.kill(os.getppid(), 19); os._exit(3)",
    );
    let bot = "--player 'stdio:dir=bot python3 bot.py --stdio' --player random";
    let referee = folder.start(&format!("run nim {bot} --games 1 --log m.jsonl"));
    let agent = eventually("its first turn", || folder.read("bot/agent").parse().ok());
    std::thread::sleep(std::time::Duration::from_secs(1));
    let _ = kill(nix::unistd::Pid::from_raw(agent), Signal::SIGCONT);
    referee.finish().exits(0).says("(disconnect): the program exited with status 3");
}

/// Plays the bot in `folder` in namespaces of its own, after this `script`.
fn after_mounting(folder: &Folder, script: &str) -> Ran {
    let cup = "tournament --player 'stdio:dir=bot python3 bot.py --stdio' --player random --out cup --json";
    let mut unshare = Command::new("unshare");
    unshare.args(["--user", "--map-root-user", "--mount", "sh", "-c"]);
    folder.spawn(unshare.arg(format!("{script} \"$0\" {cup}")).arg(REFEREE)).finish()
}

#[test]
#[ignore = "needs user namespaces"]
fn a_game_that_is_lost_to_a_full_disk_is_unplayed() {
    let folder = with_bot(
        "file = open('big', 'wb', 0)\nfor n in range(9): file.write(bytes(1 << 20)) == 1 << 20 or os._exit(1)",
    );
    let small = "mkdir -p small && mount -t tmpfs -o size=4m none small && TMPDIR=$PWD/small";
    after_mounting(&folder, small).exits(1).says("disk was full").says("nobody is scored");
    assert!(!after_mounting(&folder, "").exits(0).stdout.contains("disconnect:"));
}

#[test]
#[ignore = "needs user namespaces"]
fn a_game_that_is_lost_while_the_system_kills_for_memory_is_unplayed() {
    // The count of such kills is the test's own file, which it raises as the bot dies.
    let folder = with_bot("time.sleep(1); os.kill(os.getpid(), 9)");
    folder.write("vmstat", "oom_kill 0\n");
    let raise =
        "(until grep -qs referee-log cup/logs/*; do sleep 0.05; done; echo oom_kill 1 > vmstat) &";
    let ran = after_mounting(&folder, &format!("mount --bind vmstat /proc/vmstat; {raise}"));
    ran.exits(1).says("because memory ran out").says("nobody is scored");
}
