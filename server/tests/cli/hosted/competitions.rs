//! Tournaments, shards and the class's copy.

use std::process::Command;

use super::folder_with_games;
use crate::support::REFEREE;

const CUP: &str = "tournament hex.py --param size=4 --games 4 --seed cup \
                   --player a=random --player b=random --player c=mcts:playouts=20";

#[test]
fn shards_give_the_whole_and_are_ranked_with_no_python() {
    let folder = folder_with_games();
    let whole = folder.json(&format!("{CUP} --out whole"));
    for shard in 1..=2 {
        folder.json(&format!("{CUP} --shard {shard}/2 --out shard-{shard}"));
    }
    let mut merge = Command::new(REFEREE);
    merge.args(["standings", "shard-1", "shard-2", "--json"]).env("PATH", "");
    let merged = folder.spawn(&mut merge).finish().exits(0).json();
    let points = |standings: &serde_json::Value| {
        let players = standings["standings"].as_array().unwrap().iter();
        players
            .map(|one| (one["name"].to_string(), one["points"].as_f64().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(points(&merged), points(&whole));
    folder.run("verify whole --rules hex.py").exits(0).prints("12 games").prints("every move");
    folder.run("verify whole --rules kalah.py").exits(1);
}

#[test]
fn an_edited_rules_file_is_another_game() {
    let folder = folder_with_games();
    folder.json(&format!("{CUP} --out cup"));
    folder.json(CUP);
    folder.write("hex.py", folder.read("hex.py").replace("1 if player ==", "1 if player !="));
    folder.run(&format!("{CUP} --out cup")).exits(2).says("the rules have been edited");
    folder.json(CUP);
    assert_eq!(folder.names("logs").len(), 2);
}

#[test]
fn the_class_gets_the_rules_with_their_imports_and_nothing_else() {
    let folder = folder_with_games();
    folder.write("games/own.py", "from lib.race import Race\ngame = Race()\n");
    folder.write("games/lib/race.py", folder.read("race.py"));
    folder.write("games/solution.py", "def choose_action(game, state):\n    return 1\n");
    let opponent = "[[opponent]]\nplayer = 'games/solution.py'\nneed = 0.5\nmarks = 1";
    folder.write("task.toml", format!("preset = 'games/own.py'\nseed = 'top secret'\n{opponent}"));
    folder.run("class-copy task.toml --out handout").exits(0);
    assert_eq!(folder.names("handout"), ["bot.py", "lib", "own.py", "task.toml"]);
    folder.json("run handout/task.toml --player random --games 2 --log m.jsonl");
    assert_eq!(folder.log("m.jsonl")[0]["players"][1]["spec"], "mcts:level=3");
    folder.run("verify m.jsonl --rules games/own.py").exits(0);
}

#[test]
fn rules_that_would_give_an_opponent_away_are_refused() {
    let folder = folder_with_games();
    folder.write("own.py", folder.read("race.py") + "\ndef demo():\n    import solution\n");
    folder.write("solution.py", "def choose_action(game, state):\n    return 1\n");
    folder.write("class/ada.py", "from solution import choose_action");
    let opponent = "[[opponent]]\nplayer = 'solution.py'\nneed = 0.5\nmarks = 1";
    folder.write("task.toml", format!("preset = 'own.py'\n{opponent}"));
    for command in ["grade task.toml class", "class-copy task.toml --out handout"] {
        folder.run(command).exits(2).says("every student would get the code of the opponent");
    }
}
