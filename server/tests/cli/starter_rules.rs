//! `referee starter python --game GAME`: its rules against the referee's, and a search on them.

use std::process::Command;

use games::core::{GAMES, GameType};

use crate::support::{Folder, root};

fn starter(game: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("starter python --game {game} --out player.py")).exits(0);
    folder
}

#[test]
fn its_rules_are_the_referees_on_every_turn_of_random_games() {
    for (game, rules, has_draws) in [
        ("line", "ttt3", true),
        ("line", "--size 6 --line 4 --seats 3", true),
        ("connect4", "connect4", false),
        ("Connect4", "connect4 --rows 4 --cols 6 --seats 3 --line 4", true),
        ("othello", "othello", false),
        ("othello", "othello --size 4", true),
        ("nim", "nim", false),
    ] {
        let folder = starter(game);
        let seats = if rules.contains("--seats 3") { 3 } else { 2 };
        let players = "--player random ".repeat(seats);
        let table = "--games 100 --seed rules --move-time 0 --no-log --trace wire";
        let summary = folder.json(&format!("run {rules} {players} {table}"));
        let judge = root().join("server/tests/programs/rules_judge.py");
        let judged = folder.spawn(Command::new("python3").arg(judge).arg("wire")).finish();
        let counts = judged.exits(0).json();
        assert_eq!((&counts["turns"], &counts["draws"]), (&summary["moves"], &summary["draws"]));
        assert!(!has_draws || counts["draws"] != 0, "{rules}");
    }
}

#[test]
fn it_passes_the_check_in_every_game_that_it_has() {
    // A new game need not have its rules in Python.
    for game in ["line", "nim", "connect4", "othello"].map(|name| GameType::named(name).unwrap()) {
        let switch =
            if game.name == GAMES[0].name { String::new() } else { format!("--{}", game.name) };
        let check = format!("check player.py {switch} --move-time 60");
        starter(game.presets[0].name).run(&check).exits(0).prints("0 failed");
    }
    starter("connect4").run("check player.py --move-time 60").exits(0).prints("0 failed");
    let folder = Folder::new();
    folder.run("starter python --game conect4").exits(2).says("did you mean connect4?");
    folder.run("starter java --game nim").exits(2).says("only the python starter has rules");
}

#[test]
fn the_manuals_minimax_is_twenty_lines_and_plays_every_game() {
    let page = std::fs::read_to_string(root().join("docs/first-bot.md")).unwrap();
    let minimax = page.split("```").find_map(|block| block.strip_prefix("python")).unwrap();
    assert!(minimax.trim().lines().count() <= 20);
    for (game, rules, depth) in [
        ("line", "--openings 0 --player alphabeta", 9),
        ("connect4", "connect4 --player random", 3),
        ("othello", "othello --size 4 --player random", 6),
        ("nim", "nim --piles 1,2,4 --player random", 7),
    ] {
        let folder = starter(game);
        let source = folder.read("player.py");
        let (head, rest) = source.split_once("def choose_move").unwrap();
        let network = &rest[rest.find("def connect").unwrap()..];
        let minimax = minimax.replace("DEPTH = 4", &format!("DEPTH = {depth}"));
        folder.write("player.py", format!("{head}{minimax}\n{network}"));
        let table = "--player player.py --games 4 --first 1 --seed s --move-time 0 --no-log";
        let summary = folder.json(&format!("run {rules} {table}"));
        let ours = &summary["players"][1];
        let expected = if game == "line" { "draws" } else { "wins" };
        assert!(ours["forfeits"] == 0 && ours[expected].as_u64() >= Some(3), "{game}: {summary}");
        if game == "nim" {
            folder.run(&format!("run {table}")).says("the rules of nim, but the game is line");
        }
    }
}
