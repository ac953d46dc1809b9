//! A bot that is one function: finding it, playing it, checking it, and taking a remote seat.

use serde_json::Value;

use crate::support::{Folder, root};

/// It prints, as students' bots do.
pub const RANDOM: &str = "import random
def choose_action(game, state):
    print('thinking')
    return random.choice(game.actions(state))
";

pub const HEX: &str = "hex.py --param size=3";

/// A folder with `hex.py`, and [`RANDOM`] as `bot.py`.
pub fn with_hex() -> Folder {
    let folder = Folder::new();
    folder.write("hex.py", hex());
    folder.write("bot.py", RANDOM);
    folder
}

pub fn hex() -> String {
    std::fs::read_to_string(root().join("examples/games/hex.py")).unwrap()
}

/// Runs `referee` with the folder `cache` as the user's cache, and these `NAME=value` variables.
#[cfg(target_os = "linux")]
pub fn run_with_cache(
    folder: &Folder,
    cache: &str,
    variables: &[&str],
    arguments: &str,
) -> crate::support::Ran {
    let mut env = std::process::Command::new("env");
    env.arg(format!("XDG_CACHE_HOME={}", folder.path(cache).display())).args(variables);
    folder.spawn(env.arg(crate::support::REFEREE).args(arguments.split(' '))).finish()
}

#[track_caller]
pub fn assert_no_forfeit(summary: &Value) {
    assert_eq!(summary["games"], summary["planned"], "{summary}");
    assert!(summary["players"].as_array().unwrap().iter().all(|p| p["forfeits"] == 0), "{summary}");
}

#[track_caller]
fn plays(folder: &Folder, rules: &str, bot: &str) {
    let table = "--player random --games 2 --move-time 0 --no-log";
    assert_no_forfeit(&folder.json(&format!("run {rules} --player {bot} {table}")));
}

#[test]
fn it_plays_our_games_and_a_hosted_one_and_the_log_names_only_its_file() {
    let folder = with_hex();
    for rules in ["ttt1 --block best --seed s", "connect4", "othello --size 4", "nim"] {
        plays(&folder, rules, "bot.py");
    }
    let run = format!("run {HEX} --player bot.py --player random --games 4 --seed s --move-time 0");
    assert_no_forfeit(&folder.json(&format!("{run} --log a.jsonl")));
    folder.json(&format!("{run} --log b.jsonl --concurrency 2"));
    assert_eq!(folder.games("a.jsonl"), folder.games("b.jsonl"));
    let player = &folder.log("a.jsonl")[0]["players"][0];
    assert_eq!((&player["name"], &player["spec"]), (&"bot".into(), &"bot:bot.py".into()));
}

#[test]
fn it_is_found_in_a_folder_a_package_and_a_bot_toml() {
    let folder = with_hex();
    let demo = "from mine import choose_action\nif __name__ == '__main__': exit(3)";
    for (name, text) in [
        ("flat/mine.py", RANDOM),
        ("flat/main.py", demo),
        ("flat/hex.py", &hex()),
        ("nested/pkg/__init__.py", ""),
        ("nested/pkg/bot.py", "from .search import choose_action"),
        ("nested/pkg/search.py", RANDOM),
        ("told/a.py", "def choose_action(game, state): exit(3)"),
        ("told/b.py", RANDOM),
        ("told/bot.toml", "run = 'python3 b.py'"),
    ] {
        folder.write(name, text);
    }
    ["flat", "nested", "told"].into_iter().for_each(|bot| plays(&folder, HEX, bot));
    folder.write("star.py", "from bot import *");
    plays(&folder, "nim", "star.py");
}

#[test]
fn a_program_with_such_a_function_still_speaks_for_itself() {
    let folder = with_hex();
    let starter = folder.run("starter python").stdout;
    folder.write("whole.py", starter.replace("choose_move", "choose_action"));
    folder.write("client.py", starter);
    let borrower = "import client\ndef choose_action(turn, rules): return turn['legal'][0]\n\
                    client.choose_move = choose_action\nclient.main()";
    folder.write("borrower.py", borrower);
    for bot in ["whole.py", "borrower.py"] {
        plays(&folder, "ttt1", bot);
        plays(&folder, HEX, bot);
    }
}

#[test]
fn its_author_is_told_what_is_wrong() {
    let folder = with_hex();
    folder.write("method.py", "class Bot:\n    def choose_action(self, game, state): pass");
    let run = format!("run {HEX} --player random --no-log --move-time 0 --player");
    folder.run(&format!("{run} method.py")).exits(1).says("method.py must define choose_action");
    folder.run("check method.py --no-sandbox").exits(1).prints("must define choose_action");

    folder.write("bot.py", "def choose_action(game, state):\n    return 1 / 0");
    let ran = folder.run(&format!("{run} bot.py")).says("bot.py\", line 2, in choose_action");
    assert!(!ran.stderr.contains("pyreferee"), "{ran:?}");
}

#[test]
fn check_takes_a_rules_file_or_an_assignment() {
    let folder = with_hex();
    folder.write("player.py", folder.run("starter python").stdout);
    let assignment = "preset = 'hex.py'\nparam = { size = 3 }\nopenings = 0\n\
                      [[opponent]]\nplayer = 'mcts:level=1'\ngames = 2\nneed = 0\nmarks = 1";
    folder.write("task.toml", assignment);
    let check = |what: &str| folder.run(&format!("check {what} --no-sandbox --move-time 0"));
    check("bot.py").exits(0).prints("8 passed");
    check("hex.py bot.py --param size=3").exits(0).prints("6 passed");
    check("hex.py player.py --param size=3").exits(0).prints("10 passed");
    check("task.toml bot.py").exits(0).prints("pass  2 games against mcts:level=1");
    check("bot.py --param size=3").exits(2).says("--param is for a rules file");
}

#[test]
fn check_sends_the_history_that_a_hello_asks_for() {
    let folder = Folder::new();
    let starter = folder.run("starter python").stdout;
    let starter = starter.replace(r#""protocol": 1,"#, r#""protocol": 1, "history": True,"#);
    folder.write(
        "player.py",
        starter.replace("    move: list", "    turn['history']\n    move: list"),
    );
    folder.run("check player.py --no-sandbox --move-time 0").exits(0).prints("12 passed");
}

#[test]
fn it_takes_a_remote_seat_with_the_same_rules_alone() {
    let folder = with_hex();
    folder.write("other/hex.py", hex() + "# Edited.\n");
    let table = "--player remote --player random --port 0 --games 2 --move-time 0 --no-log --json";
    let referee = folder.start(&format!("serve {HEX} {table}"));
    let agent = format!("agent --connect {} --player bot.py", referee.seat(1).0);
    for (rules, error) in
        [("", "add --rules hex.py"), ("--rules other/hex.py", "is not the hex.py")]
    {
        let ran = folder.run(&format!("{agent} --again {rules}")).exits(1).says(error);
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    }
    folder.run(&format!("{agent} --rules nowhere.py")).exits(2).says("there is no rules file");
    folder.run(&format!("{agent} --rules hex.py")).exits(0).says("match over");
    let summary = referee.finish().exits(0).json();
    assert_no_forfeit(&summary);
    assert_eq!(summary["players"][0]["name"], "bot");
}

#[test]
fn it_joins_a_tournaments_lobby() {
    let folder = with_hex();
    let players = "--player ada=remote --player random --port 0 --games 2 --move-time 0";
    let referee = folder.start(&format!("tournament connect4 {players} --out cup --no-seat-keys"));
    let address = crate::support::eventually("its port", || {
        let seats: Value = serde_json::from_str(&folder.read("cup/seats.json")).ok()?;
        Some(format!("127.0.0.1:{}", seats["seats"][0]["port"]))
    });
    let _agent = folder.start(&format!("agent --connect {address} --player bot.py --again"));
    referee.finish().exits(0);
    let log = format!("cup/logs/{}", folder.names("cup/logs")[0]);
    assert!(!folder.read(&log).contains(r#""out":"#), "{}", folder.read(&log));
}

#[cfg(target_os = "linux")]
#[test]
fn a_tournament_resumes_with_another_cache_and_moved_rules() {
    let folder = with_hex();
    folder.write("class/ada.py", RANDOM);
    folder.write("moved/hex.py", hex());
    folder.write("mine/bot.py", RANDOM);
    let play = |rules: &str, cache: &str| {
        let players = "--bots class --player mine/bot.py --player mcts:level=1 --no-sandbox";
        let table = "--param size=3 --games 2 --openings 0 --move-time 0 --seed s --out cup";
        run_with_cache(&folder, cache, &[], &format!("tournament {rules} {players} {table}"))
            .exits(0);
        assert!(!folder.names(&format!("{cache}/referee/python")).is_empty());
        let logs = folder.names("cup/logs").into_iter();
        logs.map(|name| folder.read(&format!("cup/logs/{name}"))).collect::<Vec<_>>()
    };
    let logs = play("hex.py", "one-cache");
    assert!(logs.len() == 3 && !logs.concat().contains(r#""out":"#), "{logs:?}");
    assert_eq!(play("moved/hex.py", "another-cache"), logs);
}

#[test]
fn a_student_is_told_how_to_see_what_the_bot_prints_and_sees_each_line_once() {
    let folder = Folder::new();
    let bot =
        |line: &str| folder.write("bot.py", format!("def choose_action(game, state): {line}"));
    let run = |flags: &str| folder.run(&format!("run ttt2 --games 3 --move-time 0 {flags}"));
    bot("return game.actions(state)[0]");
    assert_eq!(run("--player bot.py").exits(0).stderr, "");
    bot("print('hm'); return game.actions(state)[0]");
    run("--player bot.py").exits(0).says("(bot) printed something: add --debug");
    assert!(!run("--player bot.py --debug").says("[1] hm").stderr.contains("add --debug"));
    bot("pass");
    assert_eq!(run("--player bot.py").stderr.matches("choose_action returned None").count(), 3);
    run("bot.py").exits(2).says("put --player before it");

    bot("1 / 0");
    folder.write("task.toml", "[[opponent]]\nplayer = 'random'\nneed = 0\nmarks = 1");
    let ran = folder.run("run task.toml --player bot.py --games 1");
    ran.says("File \"bot.py\", line 1").says("`referee debug logs/");
    folder.write("task.toml", "[opponent]\n[opponent]");
    folder.run("run task.toml").exits(2).says("[[opponent]]");
}
