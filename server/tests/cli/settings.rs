//! Flags and settings files: what they mean, and what is refused.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Folder, field, root};

/// The header of the log that `run` writes with these words.
fn header(folder: &Folder, words: &str) -> Value {
    let summary = folder.json(&format!("run {words}"));
    folder.log(summary["log"].as_str().unwrap()).swap_remove(0)
}

#[track_caller]
fn refused(folder: &Folder, words: &str, code: i32, reason: &str) {
    let ran = folder.run(words).exits(code).says(reason);
    assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""), "{ran:?}");
    assert!(!folder.path("logs").exists(), "{words} left a log");
}

#[test]
fn a_setting_that_cannot_work_gets_one_line_and_exit_2() {
    let folder = Folder::new();
    for (words, reason) in [
        ("ttt9", "the presets are ttt1, ttt2"),
        ("missing.toml", "cannot read missing.toml"),
        ("--size 2", "from 3 to 20"),
        ("--size 300", "from 3 to 20"),
        ("--size big", "use a whole number from 3 to 20"),
        ("--rows 5", "--rows is for Connect Four alone: use the preset connect4"),
        ("connect4 --size 8", "Connect Four takes --rows, --cols, --line"),
        ("connect4 --rows 2", "from 3 to 20"),
        ("connect4 --line 8", "--line 8 does not fit on 6 rows of 7 columns: use at most 7"),
        ("connect4 --line 6 --seats 9", "nobody gets the 6 discs that a line takes"),
        ("connect4 --openings 42", "leaves nothing to play"),
        ("connect4 --player gomocup:engine", "cannot play Connect Four"),
        ("--line 4", "--line 4 does not fit"),
        ("--pause -1", "not negative"),
        ("--pause nan", "not negative"),
        ("--move-time inf", "at most a billion"),
        ("--games 0", "from 1 to"),
        ("--seats 10", "from 2 to 9"),
        (&"--player random ".repeat(10), "at most 9 seats"),
        ("--seats 2 --player random --player random --player random", "3 players are named"),
        ("--first 3", "names no seat"),
        ("--player s1", "Nim"),
        ("--player alfabeta", "alphabeta"),
        ("--piles 3,4,5", "for Nim alone"),
        ("nim --piles 0,0,0", "not all 0"),
        ("nim --block best", "blocking does not apply to Nim"),
        ("nim --ante 1", "betting does not apply to Nim"),
        ("nim --seats 3", "two players"),
        ("--ante 91", "above the 90 tokens"),
        ("--tokens 9007199254740991", "out of range"),
        ("--ante 9000000000 --tokens 9000000000 --when-broke credit --games 9000000", "credit"),
        ("ttt5 --concurrency 2", "each game depends on the last"),
        ("--port 65535", "no room"),
        ("--bind nowhere", "IP address"),
        ("--gaems 3", "--games"),
    ] {
        refused(&folder, &format!("run {words}"), 2, reason);
    }
}

#[test]
fn a_port_in_use_or_an_unwritable_log_stops_the_run_before_it_starts() {
    let folder = Folder::new();
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port();
    refused(&folder, &format!("serve --port {port}"), 1, &format!("port {port} is already in use"));
    refused(&folder, "run --log nowhere/m.jsonl", 1, "make its folder first");
    folder.write("mine", "precious");
    refused(&folder, "run --log mine", 1, "never overwritten");
    refused(&folder, "run --trace mine", 1, "is not a trace");
    assert_eq!(folder.read("mine"), "precious");
}

#[test]
fn a_wrong_file_is_named_with_the_key_or_the_line() {
    let folder = Folder::new();
    for (text, reason) in [
        ("game = 'nim'", "a game is chosen with preset"),
        ("gmaes = 3", "m.toml: \"gmaes\" is not a setting; did you mean games?"),
        ("\nsize = 2", "m.toml: invalid value '2' for '--size"),
        ("size = 3\ngames = ", "m.toml: line 2 is not valid TOML"),
        ("betting = 1", "must be true or false"),
        ("move-time = 1\nmove_time = 2", "set twice"),
        ("[size]\nx = 1", "cannot hold this table"),
        ("log = true", "cannot hold this boolean"),
        ("seed = ['a', 'b']", "cannot hold this array"),
        ("preset = 'ttt9'", "the presets are"),
        (&"#".repeat(2 << 20), "limit of 1 MiB"),
    ] {
        folder.write("m.toml", text);
        refused(&folder, "run m.toml", 2, reason);
    }
}

#[test]
fn a_command_without_its_quotes_is_given_back_with_them() {
    let folder = Folder::new();
    folder.write("bot.py", "import json");
    folder.write("m.toml", "games = 2");
    // What is between the brackets is typed with no quotes.
    for line in [
        "run --player [cmd:python3 bot.py]",
        "run --player [cmd:python3 missing.py] --games 2",
        "run ttt2 --player [cmd:python3 bot.py]",
        "run --player [cmd:python3 bot.py] ttt2 -v",
        "run --player [cmd:python3 bot.py] m.toml",
        "run ttt2 --player [cmd:python3 bot.py m.toml]",
        "run --player [me=cmd:java -jar bot.jar --depth 3] --player [stdio:node bot.js] --json",
        "run [--player=cmd:python3 bot.py]",
        "run --player [prolog:port=5000 swipl ttt.pl]",
        "serve --player [cmd:python3 bot.py] --port 0",
        "tournament --player random --player [cmd:python3 bot.py] --out cup",
        "resume m.jsonl --player [cmd:python3 bot.py]",
        "resume --player [cmd:python3 bot.py] m.jsonl",
        "check [cmd:python3 bot.py] --nim",
        "agent --player [stdio:python3 -u bot.py] --connect 127.0.0.1:1",
    ] {
        let corrected = format!("so it needs quotes: referee {}\n", line.replace(['[', ']'], "\""));
        refused(&folder, &line.replace(['[', ']'], ""), 2, &corrected);
    }
    let spaced = r#"referee run --player "cmd:python3 'my bot.py'""#;
    refused(&folder, "run --player cmd:python3 'my bot.py'", 2, spaced);
    refused(&folder, "run --player cmd:./bot --quiet", 2, "--quiet is no flag of the referee");
}

#[test]
fn another_mistake_after_a_one_word_command_keeps_its_own_message() {
    let folder = Folder::new();
    folder.write("settings", "games = 2");
    for (words, reason) in [
        ("ttt9", "the presets are"),
        ("--gaems 3", "a similar argument exists: '--games'"),
        ("ttt2 --gaems 3", "a similar argument exists: '--games'"),
        ("ttt2 --size 2", "from 3 to 20"),
        ("settings -v --size 2", "from 3 to 20"),
        ("missing.toml", "cannot read missing.toml"),
        ("cmd:./other", "is not a preset"),
    ] {
        refused(&folder, &format!("run --player cmd:./bot {words}"), 2, reason);
    }
}

#[test]
fn another_kind_of_file_is_named_for_what_it_is() {
    let folder = Folder::new();
    let log = include_str!("../samples/log-v1-line.jsonl");
    for (name, text, reason) in [
        ("m.jsonl", log, "is a match log, not a settings file: use `referee replay m.jsonl`"),
        ("long.txt", &log.repeat(1000), "long.txt is a match log"),
        ("c.csv", "Period 3", "use `referee tournament --roster c.csv`"),
        ("class.txt", "Name;Player\nAda;remote", "class.txt is a roster"),
        ("bot.py", "import json", "if it is a player, name it after the game"),
        ("bot", "#!/bin/sh\nexec java Bot", "bot is not a TOML file of settings"),
        ("settings", "size = 3\ngames = ", "settings: line 2 is not valid TOML"),
    ] {
        folder.write(name, text);
        for command in ["run", "tournament"] {
            refused(&folder, &format!("{command} {name}"), 2, reason);
        }
    }
}

#[test]
fn the_first_format_of_settings_file_reads_however_it_is_saved() {
    let folder = Folder::new();
    let text =
        std::fs::read_to_string(root().join("server/tests/samples/settings-v1.toml")).unwrap();
    folder.write("m.toml", &text);
    let clean = header(&folder, "m.toml");
    let betting = json!({"tokens": 500, "ante": 5, "move_cost": 2, "on_draw": "carry", "when_broke": "credit"});
    let rules = json!({"game": "line", "seats": 3, "size": 5, "line": 4, "block": "winning", "betting": betting});
    assert_eq!((&clean["rules"], &clean["first"], &clean["games"]), (&rules, &json!(2), &json!(3)));
    assert_eq!(clean["players"][0], json!({"seat": 1, "name": "Zoë", "spec": "random"}));
    assert_eq!(clean["settings"]["move_time"], 2.5);

    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace("games", "GAMES"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    for saved in [windows.into_bytes(), utf16, latin1] {
        folder.write("M.TOML", saved);
        assert_eq!(header(&folder, "M.TOML"), clean);
    }
}

#[test]
fn flags_override_a_file_which_overrides_its_preset() {
    let folder = Folder::new();
    folder.write("m.toml", "preset='TTT5'\ngames=2\nante=3\nplayer=['a=random','b=random']");
    let from_file = header(&folder, "m.toml");
    assert_eq!(from_file["rules"]["size"], 4);
    assert_eq!(from_file["rules"]["betting"]["ante"], 3);
    let flagged = header(&folder, "--size 3 m.toml --no-betting --player c=random");
    assert_eq!((field(&flagged["rules"], "betting"), &flagged["games"]), (&Value::Null, &json!(2)));
    assert_eq!(flagged["players"][0]["name"], "c");
    assert_eq!(flagged["players"][1]["name"], "alphabeta");

    folder.write("m.toml", "preset='ttt5'\ngames=1\nbetting=false\nlog=false");
    assert_eq!(folder.json("run m.toml")["log"], Value::Null);
    assert_eq!(header(&folder, "m.toml --ante 4 --log m.jsonl")["rules"]["betting"]["ante"], 4);

    folder.write("m.toml", "preset='nim'\npiles=[1,0,2]\nplayer=['nimsum']");
    assert_eq!(header(&folder, "m.toml")["piles"], json!([1, 0, 2]));
}
