//! `run`, `serve`, `tournament` and `check` with an assignment.

use crate::bots::example;
use crate::support::Folder;

const TASK: &str = "preset = 'connect4'\nmove-time = 20\nretries = 0\nseed = 'the-teachers-own'\n\
                    out = 'marks'\ngradescope = false\n\
                    [[opponent]]\nplayer = 'first=random'\ngames = 4\nneed = 0\nmarks = 1\n\
                    [[opponent]]\nplayer = 'alphabeta:level=1'\ngames = 2\nneed = 0\nmarks = 1\n";

/// A bot that does `mischief` on each turn, and then plays the first legal move.
fn bot(mischief: &str) -> String {
    format!(
        "import json, os, socket\n\
         wire = socket.create_connection((os.environ['REFEREE_HOST'], int(os.environ['REFEREE_PORT']))).makefile('rw')\n\
         def send(**message): print(json.dumps(message), file=wire, flush=True)\n\
         send(type='hello', protocol=1)\n\
         for turn in map(json.loads, wire):\n    \
             if turn['type'] == 'bye': break\n    \
             if turn['type'] != 'turn': continue\n    \
             move = turn['legal'][0]\n    \
             {mischief}\n    \
             send(type='move', id=turn['id'], move=move)\n"
    )
}

fn task() -> Folder {
    let folder = Folder::new();
    folder.write("task.toml", TASK);
    folder.write("player.py", example("player.py"));
    folder
}

#[test]
fn run_plays_the_first_opponent_under_the_assignments_rules_but_not_its_seed() {
    let folder = task();
    let ran = folder.run("run task.toml --player me=player.py --log m.jsonl --json").exits(0);
    let log = folder.log("m.jsonl");
    assert_eq!([&log[0]["players"][0]["name"], &log[0]["players"][1]["name"]], ["me", "first"]);
    assert_eq!(
        (&log[0]["settings"]["move_time"], &log[0]["settings"]["retries"]),
        (&20.0.into(), &0.into())
    );
    let games = folder.games("m.jsonl");
    assert!(games.len() == 4 && games.iter().all(|game| game["opening"].as_u64() > Some(0)));
    assert!(!(ran.stdout + &ran.stderr + &folder.read("m.jsonl")).contains("the-teachers-own"));

    let summary = folder.json("run task.toml --player random --player other=random --games 6");
    assert_eq!((&summary["games"], &summary["players"][1]["name"]), (&6.into(), &"other".into()));
    assert_eq!(folder.json("run task.toml --player random --games 2")["games"], 2);
}

#[test]
fn a_submission_resumes_with_the_teachers_files_and_an_opponent_without() {
    let folder = task();
    let task = TASK.replace("first=random", "model/player.py");
    folder.write("task.toml", format!("add = ['harness.py']\nentry = 'harness.py'\n{task}"));
    folder.write("model/player.py", bot("pass"));
    folder.write("harness.py", bot("import agent; move = agent.choose(turn)"));
    folder.write("mine/agent.py", "def choose(turn): return turn['legal'][-1]");
    folder.json("run task.toml --player mine --log m.jsonl");
    let (log, games) = (folder.read("m.jsonl"), folder.games("m.jsonl"));
    let cut = || folder.write("m.jsonl", log.split_inclusive('\n').take(2).collect::<String>());

    cut();
    assert_eq!(folder.json("resume m.jsonl --yes")["players"][0]["forfeits"], 0);
    assert_eq!(folder.games("m.jsonl"), games);

    cut();
    let trusting_players = "resume m.jsonl --player mine --player model/player.py";
    folder.run(trusting_players).exits(2).says("harness.py\" to a player");
    folder.write("moved/harness.py", folder.read("harness.py"));
    std::fs::remove_file(folder.path("harness.py")).unwrap();
    folder.run("resume m.jsonl --yes").exits(2).says("cannot add");
    folder.json(&format!("{trusting_players} --add moved/harness.py"));
    assert_eq!(folder.games("m.jsonl"), games);
}

#[test]
fn tournament_and_serve_pass_over_what_only_grading_uses() {
    let folder = task();
    folder.write("class/ann.py", example("player.py"));
    folder.run("tournament task.toml --bots class --player random --games 2").exits(0);
    assert!(!folder.path("marks").exists());
    let stored = folder.read(&format!("logs/{}/tournament.json", folder.names("logs")[0]));
    assert!(stored.contains("connect4") && !stored.contains("the-teachers-own"), "{stored}");

    let serving = folder.start("serve task.toml --player random --games 1 --port 0");
    let messages = serving.join(2).play_on();
    assert_eq!(messages[0]["move_time_ms"], 20_000);
    assert!(!serde_json::json!(messages).to_string().contains("the-teachers-own"));
    serving.finish().exits(0);
}

#[test]
fn a_mistake_in_an_assignment_is_refused_by_every_command() {
    let folder = task();
    for command in
        ["run task.toml", "serve task.toml", "tournament task.toml", "check task.toml random"]
    {
        for (from, to, reason) in [
            ("gradescope", "gradescop", "did you mean gradescope?"),
            ("need", "nead", "did you mean need?"),
            ("false", "3", "must be true or false"),
        ] {
            folder.write("task.toml", TASK.replace(from, to));
            folder.run(command).exits(2).says(reason);
        }
    }
    folder.write("task.toml", TASK);
    folder.write("match.toml", "games = 2");
    for (command, reason) in [
        ("check", "name the player"),
        ("check task.toml", "name the player after it"),
        ("check match.toml player.py", "is no assignment"),
        ("check player.py player.py", "player.py has no game"),
        ("check task.toml player.py --nim", "the assignment decides the game"),
        ("check player.py --time 5", "--time is for an assignment"),
        ("run --allow-binaries", "--allow-binaries is for an assignment"),
    ] {
        folder.run(command).exits(2).says(reason);
    }
}

#[test]
fn check_finds_a_crash_that_comes_only_late_in_a_game() {
    let folder = task();
    // The trials' games against random moves are over sooner than this.
    folder.write("task.toml", TASK.replace("retries = 0", "openings = 24"));
    folder.write("player.py", bot("assert turn['ply'] < 24, 'late'"));
    let ran = folder.run("check task.toml player.py").exits(1).prints("pass  several games");
    let ran = ran.prints("fail  4 games against first: it forfeited game");
    ran.prints("File \"player.py\", line").prints("printed: AssertionError: late");
}

#[test]
fn check_uses_the_assignments_clock_unless_a_flag_gives_another() {
    let folder = task();
    folder.write("task.toml", TASK.replace("move-time = 20", "time = 30"));
    let slow = "assert turn['clock_ms']; import time; time.sleep(9 * (turn['time_ms'] <= 2000))";
    folder.write("player.py", bot(slow));
    let ran = folder.run("check task.toml player.py --games 2").exits(0);
    ran.prints("pass  2 games against first")
        .prints("skip  betting: the assignment has no such rule");
    let ran = folder.run("check task.toml --move-time 1 player.py").exits(1);
    ran.prints("no answer came within 1 s").prints("fail  4 games against first");
}

#[test]
fn a_source_file_brings_what_it_uses_and_never_the_assignment() {
    let folder = task();
    let uses =
        "import helper\n    assert not {'task', 'main'} & {n.split('.')[0] for n in os.listdir()}";
    folder.write("player.py", bot(uses));
    folder.write("helper.py", "open('./data/weights.txt').close()");
    folder.write("data/weights.txt", "1");
    folder.write("main.py", "print('an earlier attempt')");
    let summary = folder.run("run task.toml --player player.py --json").exits(0);
    assert_eq!(summary.says("it uses data and helper.py").json()["players"][0]["forfeits"], 0);

    std::fs::remove_file(folder.path("main.py")).unwrap();
    folder.run("check task.toml .").exits(0).prints("pass  2 games against alphabeta");
}

#[cfg(target_os = "linux")]
#[test]
fn check_fails_each_example_that_grading_fails() {
    // The slow bot can time out only if it is given a core.
    let folder = Folder::exclusive();
    let example = crate::support::root().join("examples/assignment");
    let check = |name: &str| {
        folder.run(&format!(
            "check '{0}/assignment.toml' '{0}/submissions/{name}'",
            example.display()
        ))
    };
    check("good").exits(0).prints("pass  20 games against random");
    check("crashing")
        .exits(1)
        .prints("printed: IndexError")
        .prints("fail  20 games against random");
    check("too-slow").exits(1).prints("fail  20 games against random: it forfeited game 1");
    check("too-hungry").exits(1).prints("the memory limit of 256 MB");
    check("not-compiling").exits(1).says("the build");
}
