//! Whole matches through the `gtp:` bridge. The test engine keeps a board of its own, and refuses a
//! move that is illegal there, so a match with no forfeit shows that the two boards agreed.

use serde_json::{Value, json};

use crate::bots::example;
use crate::hosted::openspiel;
use crate::support::Folder;

const OTHELLO: &str = "run othello --size 4 --seed s --log log --player random";

/// Where Debian puts them. .ci/players installs both.
const RHINO: &str = "'gtp:/usr/games/gtp-rhino --level=1'";
const GNU_GO: &str =
    "'gtp:/usr/games/gnugo --mode gtp --level 1 --seed 1 --chinese-rules --capture-all-dead'";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("engine.py", include_str!("../programs/gtp_engine.py"));
    for game in ["hex", "ataxx", "pig"] {
        folder.write(&format!("{game}.py"), example(&format!("games/{game}.py")));
    }
    folder
}

fn engine(habits: &str) -> String {
    format!("--player 'gtp:python3 engine.py {habits}'")
}

/// The commands that the engine got, of those that start with `word`.
fn told(folder: &Folder, word: &str) -> Vec<String> {
    let all = folder.read("engine.txt");
    all.lines().filter(|line| line.starts_with(word)).map(String::from).collect()
}

fn reasons(folder: &Folder) -> Vec<Value> {
    folder.games("log").iter().map(|game| game["reason"].clone()).collect()
}

fn turns(folder: &Folder) -> Vec<Value> {
    folder.games("log").iter().flat_map(|game| game["turns"].as_array().unwrap().clone()).collect()
}

#[test]
fn an_engine_plays_othello_as_either_colour_through_openings_and_passes() {
    for habits in ["", "own-passes crlf banner no-clock"] {
        let folder = folder();
        folder.json(&format!("{OTHELLO} {} --games 30 --openings 2 --retries 0", engine(habits)));
        assert_eq!(reasons(&folder), vec!["count"; 30], "{habits}");
        for command in ["play black pass", "play white pass", "genmove black", "genmove white"] {
            assert!(!told(&folder, command).is_empty(), "{command}");
        }
        assert_eq!([told(&folder, "protocol").len(), told(&folder, "quit").len()], [1, 1]);
    }
}

#[test]
fn an_engine_plays_a_rules_file_by_the_names_of_its_moves() {
    // The swap is one move in four on the small board, and only the large one has a column I.
    for (size, games, command) in [(2, 30, "play white swap"), (9, 4, "play black i")] {
        let folder = folder();
        let flags = format!("--param size={size} --games {games} --seed s --retries 0 --log log");
        folder.json(&format!("run hex.py {flags} {} --player random", engine("hex")));
        assert_eq!(reasons(&folder), vec!["utility"; games]);
        assert_eq!(told(&folder, "boardsize")[0], format!("boardsize {size}"));
        assert!(!told(&folder, command).is_empty(), "{command}");
        assert_eq!(turns(&folder)[0]["move"], json!([0, 0]));
    }
}

#[test]
fn an_engine_is_told_its_time_in_whole_seconds_less_the_margin() {
    for (flags, margin, expected) in [
        ("--move-time 300", "", &["time_settings 0 299 1", "time_left black 299 1"][..]),
        ("--move-time 300", "margin=999", &["time_settings 0 1 1", "time_left black 1 1"]),
        ("--time 600+5", "margin=1.5", &["time_settings 598 0 0", "time_left black 598 0"]),
        ("--time 610 --move-time 300", "", &["time_settings 0 299 1", "time_left black 30 1"]),
        ("--move-time 0", "", &[]),
    ] {
        let folder = folder();
        let engine = format!("--player 'gtp:{margin} python3 engine.py resigns'");
        folder.json(&format!("{OTHELLO} {engine} --first 2 {flags}"));
        let mut told = told(&folder, "time_");
        told.dedup();
        assert_eq!(told, expected, "{flags}");
    }
}

#[test]
fn an_engines_failures_are_told_apart() {
    for (habit, reason, detail) in [
        ("resigns", "yield", "null"),
        ("illegal", "illegal", "[0,0] turns no disc over"),
        ("refuses", "illegal", "the engine refused `play black "),
        ("dies", "disconnect", "exited with status 3"),
    ] {
        let folder = folder();
        folder.json(&format!("run othello --log log --player random {}", engine(habit)));
        assert_eq!(reasons(&folder), [reason]);
        let found = turns(&folder).last().unwrap()["detail"].to_string();
        assert!(found.contains(detail), "{found}");
    }
}

#[test]
fn after_an_illegal_move_an_engine_gets_the_game_again() {
    let folder = folder();
    folder.json(&format!("run othello --log log --player random {}", engine("illegal-once")));
    assert_eq!(reasons(&folder), ["count"]);
    let plays = told(&folder, "play");
    assert_eq!(plays[0], plays[1]);
}

#[test]
fn an_agent_replaces_an_engine_that_is_still_thinking_when_its_game_ends() {
    let folder = folder();
    let referee = folder
        .start("serve othello --size 4 --games 2 --move-time 3 --port 0 --log log --player random");
    let agent = format!("agent --connect {} {}", referee.seat(2).0, engine("silent-once"));
    folder.run(&agent).exits(0);
    referee.finish().exits(0);
    assert_eq!(reasons(&folder), ["timeout", "count"]);
}

#[test]
fn an_engine_joins_a_tournaments_lobby_and_is_a_bot_by_its_manifest() {
    let folder = folder();
    folder.write("bot/engine.py", folder.read("engine.py"));
    folder.write("bot/bot.toml", "run = 'python3 engine.py'\nprotocol = 'gtp'");
    let flags = "--size 4 --games 2 --port 0 --no-sandbox --json --out out";
    let referee = folder.start(&format!("tournament othello {flags} --player bot --player remote"));
    folder.run(&format!("agent --connect {} {}", referee.seat(2).0, engine(""))).exits(0);
    for row in referee.finish().exits(0).json()["standings"].as_array().unwrap() {
        assert_eq!([&row["games"], &row["forfeits"]], [2, 0], "{row}");
    }
}

#[test]
fn check_tries_an_engine_in_othello() {
    let folder = folder();
    folder
        .run("check 'gtp:python3 engine.py' --size 4 --no-sandbox --move-time 60")
        .exits(0)
        .prints(" 0 failed");
}

#[test]
fn what_an_engine_cannot_play_stops_the_run_before_a_game() {
    for (rules, habit, status, error) in [
        ("gomoku", "", 2, "cannot play the line game: use othello"),
        ("othello --block best", "", 2, "use --block off"),
        ("ataxx.py", "", 2, "cannot be told of the move a1-b1"),
        ("pig.py", "", 2, "cannot be told of dice"),
        ("othello --size 6", "only-8", 1, "refused `boardsize 6` (unacceptable size)"),
        ("othello", "old", 1, "speaks version 1"),
    ] {
        let command = format!("run {rules} --no-log --player random {}", engine(habit));
        folder().run(&command).exits(status).says(error);
    }
}

#[test]
#[ignore = "needs gtp-rhino and OpenSpiel, which .ci/players installs"]
fn rhino_plays_our_othello_in_the_sandbox_and_openspiels() {
    let flags =
        format!("--player random --player {RHINO} --games 10 --seed s --retries 0 --log log");
    let (ours, theirs) = (folder(), folder());
    ours.json(&format!("run othello {flags} --openings 4 --sandbox"));
    assert_eq!(reasons(&ours), vec!["count"; 10]);
    let has_pass = |game: &Value| {
        game["turns"].as_array().unwrap().windows(2).any(|two| two[0]["seat"] == two[1]["seat"])
    };
    assert!(ours.games("log").iter().any(has_pass));
    openspiel::run(&theirs, &format!("run openspiel:othello {flags}")).exits(0);
    assert_eq!(reasons(&theirs), vec!["utility"; 10]);
    assert!(turns(&theirs).iter().any(|turn| turn["shown"]["name"] == "pass"));
}

#[test]
#[ignore = "needs GNU Go and OpenSpiel, which .ci/players installs"]
fn gnu_go_plays_openspiels_go() {
    let folder = folder();
    let players = format!("--player random --player {GNU_GO} --seed s --retries 0 --move-time 0");
    let command =
        format!("run 'openspiel:go(board_size=5,komi=2.5)' {players} --games 2 --log log");
    openspiel::run(&folder, &command).exits(0);
    assert!(folder.games("log").iter().all(|game| game["winner"] == 2));
    assert_eq!(reasons(&folder), ["utility"; 2]);

    // The ninth column is J. It would refuse a move in a column I.
    let folder = self::folder();
    let flags = "--openings 40 --max-moves 44 --log log";
    openspiel::run(&folder, &format!("run 'openspiel:go(board_size=9)' {players} {flags}"))
        .exits(0);
    assert_eq!(reasons(&folder), ["max_moves"]);
    assert!(turns(&folder).iter().any(|turn| turn["shown"]["name"].to_string().contains(" j")));
}
