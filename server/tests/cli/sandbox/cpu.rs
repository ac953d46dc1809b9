//! A bot has its table's core on its turn, and cannot take it from its opponent.

use serde_json::{Value, json};

use super::{CMD, Class, STDIO, forfeit};
use crate::support::Folder;

const HONEST: &str = "'b=cmd:dir=b python3 bot.py'";

const WORKERS: &str = "for _ in range(16):\n if os.fork() == 0:\n  while True: pass";

/// Makes a timer that sends SIGCONT to this process. A signal that is ignored would end it.
const TIMER: &str = "
signal.signal(signal.SIGCONT, lambda *_: None)
libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
libc.timer_create(1, (ctypes.c_int * 16)(0, 0, signal.SIGCONT, 0), ctypes.byref(timer))";

/// Sets that timer to go off in 0.1 s, and then every 5 ms. The bot does so on each turn, since a
/// stop discards a SIGCONT that is still pending, and the timer that sent it never repeats.
const SET_TIMER: &str =
    "libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 5000000, 0, 100000000), None)";

/// A class in which `b` thinks for the given CPU time on each turn, and `a` may crowd the core.
fn with_thinker(seconds: f64) -> Class {
    let class = Class::in_folder(Folder::exclusive());
    let think =
        format!("until = time.process_time() + {seconds}\nwhile time.process_time() < until: pass");
    class.teach("b", json!({"turn": [think]}));
    class
}

fn winners(games: &[Value]) -> Vec<&Value> {
    games.iter().map(|game| &game["winner"]).collect()
}

#[test]
#[ignore = "needs Linux 6.12"]
fn an_honest_bot_scores_the_same_against_16_busy_workers() {
    // With a seventeenth of the core it would need 3.4 s for a move, which is over three times its limit.
    let class = with_thinker(0.2);
    let args =
        |rival: &str| format!("--player {rival} --player {HONEST} --games 2 --move-time 0.8");
    let play = |rival: &str| class.play(&format!("{} --sandbox", args(rival))).1;
    let quiet = play(CMD);
    assert_eq!(winners(&quiet), [1, 2]);
    class.teach("a", json!({"turn": [format!("if turn['id'] == 1: exec({WORKERS:?})")]}));
    for rival in [CMD, STDIO] {
        let busy = play(rival);
        assert_eq!((winners(&busy), forfeit(&busy).as_str()), (winners(&quiet), ""));
    }
    class.run(&format!("run {} --pin --no-log", args(CMD))).exits(1).says("was kept waiting");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn only_a_bot_that_works_between_its_turns_is_stopped() {
    let class = with_thinker(0.1);
    let args = format!("--player {CMD} --player {HONEST} --sandbox --debug");
    let note_a_stop = "signal.signal(signal.SIGCONT, lambda *_: os.write(2, b'continued\\n'))";
    class.teach("a", json!({"start": [note_a_stop]}));
    assert!(!class.play(&args).0.stderr.contains("continued"));
    class.teach("a", json!({"start": [note_a_stop, WORKERS]}));
    class.play(&args).0.says("[1] continued").says("[1] referee: it was working between its turns");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn the_timeout_of_a_bot_that_is_stopped_says_so() {
    let class = with_thinker(0.1);
    class.teach("a", json!({"answered": ["while True: pass"]}));
    let args = format!("--player {CMD} --player {HONEST} --move-time 2");
    let cause = |flag: &str| forfeit(&class.play(&format!("{args} {flag}")).1);
    let said = ["--sandbox", ""].map(|flag| cause(flag).contains("stops it between its turns"));
    assert_eq!(said, [true, false]);
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_that_wakes_itself_forfeits() {
    let class = with_thinker(0.3);
    let spin = "threading.Thread(target=exec, args=['while True: pass', {}]).start()";
    class.teach("a", json!({"start": [TIMER, spin], "turn": [SET_TIMER]}));
    for rival in [CMD, STDIO] {
        // Waking is excused for a second after the machine stalls, which is as long as one game.
        let args = format!("--player {rival} --player {HONEST} --sandbox --games 3");
        let cause = forfeit(&class.play(&args).1);
        assert!(
            cause.starts_with("seat 1: \"the program kept running between its turns"),
            "{cause}"
        );
    }
    assert_eq!(forfeit(&class.play(&format!("--player {CMD} --player {HONEST} --pin")).1), "");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_stays_on_its_tables_core() {
    let class = Class::new();
    let tries =
        ["print('cores:', len(os.sched_getaffinity(0)))", "os.sched_setaffinity(0, range(64))"];
    class.teach("a", json!({"start": tries}));
    let run = |flag: &str| class.play(&format!("--player {CMD} --debug {flag}")).0;
    run("--sandbox").says("cores: 1\n").says("start 1 refused");
    run("--pin").says("start 1 worked");
}
