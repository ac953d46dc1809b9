//! `referee starter python --game GAME`, and the tutorial's search.

use crate::function_bots::{HEX, assert_no_forfeit, with_hex};
use crate::support::{Folder, root};

#[test]
fn it_describes_its_game_and_plays_by_the_command_that_it_suggests() {
    for (game, words) in [
        ("line", "Mark empty cells"),
        ("Connect4", "\nstate.board "),
        ("othello", "Trap lines"),
        ("nim", "state.piles"),
        (HEX, "The players are X and O"),
    ] {
        let folder = with_hex();
        let ran = folder.run(&format!("starter python --game {game} --out mine.py")).exits(0);
        let source = folder.read("mine.py");
        assert!(source.contains(words) && source.lines().count() < 40, "{source}");
        let run = ran.stderr.trim().split_once("with: referee ").unwrap().1;
        assert!(source.contains(run), "{run} is not in {source}");
        assert_no_forfeit(&folder.json(&format!("{run} --games 2 --move-time 0")));
    }
    let folder = Folder::new();
    folder.run("starter python --game conect4").exits(2).says("did you mean connect4?");
    folder.run("starter java --game nim").exits(2).says("only a bot in python");
}

#[test]
fn the_manuals_minimax_is_twenty_lines_and_plays_every_game() {
    let page = std::fs::read_to_string(root().join("docs/first-bot.md")).unwrap();
    let minimax = page.split("```").find_map(|block| block.strip_prefix("python")).unwrap();
    assert!(minimax.trim().lines().count() <= 20);
    let folder = with_hex();
    for (rules, depth, expected) in [
        ("--openings 0 --player alphabeta", 6, "draws"),
        ("connect4 --player random", 3, "wins"),
        ("othello --size 4 --player random", 6, "wins"),
        ("nim --piles 1,2,4 --player random", 7, "wins"),
        ("hex.py --param size=3 --player random", 5, "wins"),
    ] {
        folder.write("bot.py", minimax.replace("DEPTH = 2", &format!("DEPTH = {depth}")));
        let table = "--player bot.py --games 4 --first 1 --seed s --move-time 0 --no-log";
        let summary = folder.json(&format!("run {rules} {table}"));
        let ours = &summary["players"][1];
        assert!(ours["forfeits"] == 0 && ours[expected].as_u64() >= Some(3), "{rules}: {summary}");
    }
}
