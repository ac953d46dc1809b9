//! The time that a program has after `bye`, and what an agent's exit status tells the referee.

use std::fs;
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::stage::{Agent, BRIDGES, PLAYER_AGENT, Port, eventually, line_rules, seated};

/// Reads its input to the end, and then saves for as long as the test likes.
const SAVER: &str = r#"
echo "$1"
cat > /dev/null
: > saving
until [ -e go ]; do echo still saving; sleep 0.02; done
: > saved
"#;

/// Seats [`SAVER`] under each bridge that tells its program of the end, and says `bye`.
fn after_bye(flags: &[&str], check: impl Fn(Agent, &std::path::Path)) {
    for (bridge, greeting) in [("stdio", r#"{"type":"hello"}"#), ("gomocup", "OK")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("saver.sh"), SAVER).unwrap();
        let player = format!("{bridge}:dir={:?} sh saver.sh '{greeting}'", folder.path());
        let port = Port::open(0);
        let agent = Agent::start(port.number(), &player, flags);
        let mut seat = port.accept();
        seat.welcome(line_rules(15, 5));
        assert_eq!(seat.receive()["type"], "hello");
        seat.bye();
        check(agent, folder.path());
    }
}

#[test]
fn a_program_is_left_to_save_after_bye() {
    // A launched agent leaves the limit to the referee, whatever its own flag says.
    for flags in [&["--launched", "--bye-time", "0"][..], &["--bye-time", "600"]] {
        after_bye(flags, |mut agent, folder| {
            eventually("the save to begin", || folder.join("saving").exists().then_some(()));
            // Longer than any of the bridge's own waits.
            std::thread::sleep(std::time::Duration::from_millis(1200));
            fs::write(folder.join("go"), "").unwrap();
            let finished = agent.finish();
            assert_eq!(finished.code, Some(0), "{}", finished.stderr);
            assert!(folder.join("saved").exists() && !finished.stderr.contains("killed"));
        });
    }
}

#[test]
fn a_program_that_outstays_the_bye_time_is_killed_and_that_is_said() {
    for seconds in ["0", "0.1"] {
        after_bye(&["--bye-time", seconds], |mut agent, _| {
            let finished = agent.finish();
            let said = format!("killed the program {seconds} s after bye: raise --bye-time");
            assert!(finished.cause().starts_with(&said), "{}", finished.stderr);
            assert_eq!(finished.code, Some(0));
        });
    }
}

#[test]
fn a_launched_agents_status_tells_a_signal_from_outside_from_a_crash() {
    let port = Port::open(0);
    for bridge in BRIDGES {
        for (script, code, cause) in [
            ("kill -TERM $$", 143, "SIGTERM"),
            ("kill -KILL $$", 137, "SIGKILL"),
            ("exit 129", 129, "status 129"),
            ("exit 130", 130, "status 130"),
            ("kill -SEGV $$", 1, "SIGSEGV"),
            ("exit 139", 1, "status 139"),
            ("exit 71", 1, "status 71"),
        ] {
            let (port, player) = (Port::open(0), format!("{bridge}sh -c '{script}'"));
            let mut agent = Agent::start(port.number(), &player, &["--launched"]);
            let mut seat = (bridge == "gomocup:").then(|| port.accept());
            if let Some(seat) = &mut seat {
                seat.welcome(line_rules(15, 5));
            }
            let finished = agent.finish();
            assert_eq!(finished.code, Some(code), "{player}: {}", finished.stderr);
            assert!(finished.cause().contains(cause), "{player}: {}", finished.stderr);
        }
    }
    Agent::start(port.number(), "stdio:sh -c 'kill -TERM $$'", &[]).fails_with("SIGTERM");
}

#[test]
fn a_launched_built_in_player_reports_a_signal_too() {
    let (mut agent, _seat) = seated("random", &["--launched"], line_rules(3, 3));
    kill(Pid::from_raw(agent.0.id() as i32), Signal::SIGTERM).unwrap();
    let finished = agent.finish();
    assert_eq!(finished.code, Some(143));
    assert_eq!(finished.cause(), "the player was ended from outside, by SIGTERM");
}

#[test]
fn too_few_open_files_is_the_systems_refusal_at_every_step() {
    for bridge in BRIDGES {
        let player = format!("{bridge}false");
        let run_with = |files: u32| {
            let mut command = Command::new("sh");
            command.args(["-c", &format!("ulimit -n {files}; exec \"$0\" \"$@\""), PLAYER_AGENT]);
            let port = Port::open(0);
            Agent::start_with(command, port.number(), &player, &["--launched"]).finish()
        };
        // With fewer than 4, the system cannot even load the agent.
        let mut refusals = 0;
        for finished in (4..64).map(run_with) {
            if finished.cause().ends_with("the program exited with status 1") {
                break;
            }
            assert_eq!(finished.code, Some(71), "{player}: {}", finished.stderr);
            assert!(finished.cause().contains("ulimit -n"), "{player}: {}", finished.stderr);
            refusals += 1;
        }
        assert!((1..60).contains(&refusals), "{player}");
    }
}

#[test]
fn a_refused_thread_is_the_systems_refusal() {
    for (flags, code) in [(&["--launched"][..], 71), (&[], 1)] {
        let (port, mut command) = (Port::open(0), Command::new(PLAYER_AGENT));
        // No system has room for such a stack, and unlike `ulimit -u` this holds for root too.
        command.env("RUST_MIN_STACK", (1_u64 << 60).to_string());
        let finished = Agent::start_with(command, port.number(), "stdio:cat", flags).finish();
        assert_eq!(finished.code, Some(code), "{}", finished.stderr);
        assert!(finished.cause().contains("the system has no"), "{}", finished.stderr);
    }
}
