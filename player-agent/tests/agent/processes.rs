//! Outside programs: how their end is reported, and that none outlives its agent.

use std::io::{BufRead, BufReader};
use std::path::Path;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::stage::{Agent, BRIDGES, Port, eventually};

/// Ignores signals, keeps its pipes, and leaves a grandchild in a session of its own.
const STUBBORN: &str = r#"
trap '' HUP INT TERM PIPE
(setsid sh -c 'echo $$ >> "$0"; exec sleep 600' "$1" &)
sleep 600 & echo $! >> "$1"
echo $$ >> "$1"
until [ -e "$1.crash" ]; do sleep 0.02; done
echo last words >&2
exit 3
"#;

/// Runs [`STUBBORN`] under each bridge, does `end` to it, and checks that nothing is left.
fn nothing_is_left_after(end: impl Fn(&mut Agent, &Path)) {
    for bridge in BRIDGES {
        let folder = tempfile::tempdir().unwrap();
        let (script, list) = (folder.path().join("bot.sh"), folder.path().join("pids"));
        std::fs::write(&script, STUBBORN).unwrap();
        let port = Port::open(0);
        let player = format!("{bridge}dir={:?} sh bot.sh {list:?}", folder.path());
        let mut agent = Agent::start(port.number(), &player, &["--launched"]);
        let pids = eventually("the program to start", || {
            std::fs::read_to_string(&list).ok().filter(|pids| pids.lines().count() == 3)
        });
        end(&mut agent, &list.with_extension("crash"));
        for pid in pids.lines() {
            assert!(!Path::new("/proc").join(pid).exists(), "{bridge} left {pid}");
        }
    }
}

#[test]
fn the_lifeline_takes_every_process() {
    nothing_is_left_after(|agent, _| {
        agent.0.stdin = None;
        assert_eq!(agent.finish().code, Some(0));
    });
}

#[test]
fn a_signal_takes_every_process_and_is_named() {
    for (signal, code) in [(Signal::SIGTERM, 143), (Signal::SIGINT, 130), (Signal::SIGHUP, 129)] {
        nothing_is_left_after(|agent, _| {
            kill(Pid::from_raw(agent.0.id() as i32), signal).unwrap();
            let finished = agent.finish();
            assert_eq!(finished.code, Some(code));
            assert!(finished.cause().ends_with(signal.as_str()), "{}", finished.stderr);
        });
    }
}

#[test]
fn an_exit_is_noticed_while_children_hold_the_pipes() {
    nothing_is_left_after(|agent, crash| {
        std::fs::write(crash, "").unwrap();
        let stderr = agent.finish().stderr;
        assert!(stderr.starts_with("last words\n\n"), "{stderr}");
        assert!(stderr.ends_with("the program exited with status 3\n"), "{stderr}");
    });
}

#[test]
fn a_program_that_cannot_start_gets_the_cause() {
    let port = Port::open(0);
    let fails = |player: &str, words| Agent::start(port.number(), player, &[]).fails_with(words);
    for bridge in BRIDGES {
        fails(&format!("{bridge}pythn bot.py"), "cannot start \"pythn\": not found");
    }
    fails("cmd:./Cargo.toml", "chmod +x");
    fails("cmd:Cargo.toml", "write ./Cargo.toml");
    fails("stdio:sh -c 'kill -SEGV $$'", "killed by signal: 11");
    fails("stdio:sh -c 'exec sleep 600 >&-'", "closed its output");
}

#[test]
fn cmd_is_told_where_to_connect_in_its_words_and_its_environment() {
    let port = Port::open(0);
    let player = "cmd:sh -c 'echo $0 $REFEREE_HOST:$REFEREE_PORT:$REFEREE_KEY \
                  $REFEREE_PLAYER_SEED' {host}:{port}:{key}";
    let finished = Agent::start(port.number(), player, &["--key", "k", "--seed", "s"]).finish();
    let place = format!("127.0.0.1:{}:k", port.number());
    assert_eq!((finished.code, finished.stdout), (Some(0), format!("{place} {place} s\n")));
}

#[test]
fn stdio_adds_the_key_passes_on_the_rest_and_lets_the_program_finish() {
    let port = Port::open(0);
    let player = r#"stdio:sh -c 'echo {\"type\":\"hello\"}; echo [1]; cat >&2; echo done >&2'"#;
    let mut agent = Agent::start(port.number(), player, &["--key", "k", "--launched"]);
    let mut seat = port.accept();
    assert_eq!(
        (seat.receive(), seat.receive()),
        (json!({"type": "hello", "key": "k"}), json!([1]))
    );
    seat.bye();
    let finished = agent.finish();
    assert_eq!(finished.code, Some(0));
    assert!(finished.stderr.contains("bye") && finished.stderr.ends_with("done\n"));
}

#[test]
fn each_launch_of_a_program_has_a_seed_of_its_own() {
    let seeds = || {
        let port = Port::open(0);
        let player = r#"stdio:sh -c 'echo "[\"$REFEREE_PLAYER_SEED\"]"; cat >&2'"#;
        let _agent = Agent::start(port.number(), player, &["--seed", "s", "--again"]);
        [(); 3].map(|()| {
            let mut seat = port.accept();
            let seed = seat.receive()[0].clone();
            seat.bye();
            seed
        })
    };
    let [first, second, third] = seeds();
    assert_eq!(first, "s");
    assert!(first != second && second != third && first != third);
    assert_eq!(seeds(), [first, second, third]);
}

#[test]
fn again_outlasts_the_failure_of_a_program_that_connects_itself() {
    let port = Port::open(0);
    let mut agent = Agent::start(port.number(), "cmd:false", &["--again"]);
    let said = BufReader::new(agent.0.stderr.take().unwrap()).lines().take(2);
    let said: Vec<_> = said.map(Result::unwrap).collect();
    assert_eq!(said, ["the program exited with status 1; joining again"; 2]);
}
