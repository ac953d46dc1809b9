//! What a tournament does with no flags: its seed, its openings, and what it takes as evidence.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{entry, faulty, logs};
use crate::bots::example;
use crate::support::Folder;

const RANDOM_PAIR: &str = "--player a=random --player b=random";

fn plan(folder: &Folder, out: &str) -> Value {
    serde_json::from_str(&folder.read(&format!("{out}/tournament.json"))).unwrap()
}

#[test]
fn the_seed_is_random_and_kept_and_shards_in_one_folder_share_it() {
    let folder = Folder::new();
    let run = |more: &str| folder.start(&format!("tournament {RANDOM_PAIR} --games 40 {more}"));
    run("--out one").finish().exits(0);
    let seed = plan(&folder, "one")["seed"].clone();
    run("--out one").finish().exits(0).says("nothing was played");
    for shard in [1, 2, 3].map(|shard| run(&format!("--shard {shard}/3 --out two"))) {
        shard.finish().exits(0);
    }
    assert_eq!(folder.json("standings two")["games"], 40);
    assert!(plan(&folder, "one")["seed"] == seed && plan(&folder, "two")["seed"] != seed);
    run("--shard 1/3 --out three").finish().exits(0).says("need one secret --seed");
    folder.run("standings two three").exits(1).says("--seed");

    folder.write("empty.toml", "seed = ''");
    for flags in ["run empty.toml", "run --seed=", "book gomoku --seed="] {
        folder.run(flags).exits(2).says("an empty seed is no secret");
    }
}

#[test]
fn games_start_from_varied_openings_unless_told_otherwise() {
    for (rules, different) in [
        ("connect4", 5),
        ("othello", 5),
        ("gomoku", 5),
        ("--size 15 --line 5", 5),
        // Few openings stay level there. These seeds draw none, and one.
        ("othello --size 6 --seed s61", 5),
        ("othello --size 6 --seed s2", 5),
        ("connect4 --openings 0", 1),
        ("ttt2", 1),
    ] {
        let folder = Folder::new();
        let cup = format!("tournament --seed s {rules} {RANDOM_PAIR} --games 10 --out cup");
        folder.run(&cup).exits(0);
        let opening = |game: &Value| {
            let turns = &game["turns"].as_array().unwrap()
                [..game["opening"].as_u64().unwrap_or(0) as usize];
            turns.iter().map(|turn| turn["move"].to_string()).collect::<String>()
        };
        let games = folder.games(&logs(&folder, "cup")[0]);
        assert_eq!(BTreeSet::from_iter(games.iter().map(opening)).len(), different, "{rules}");
        folder.run(&cup).exits(0).says("nothing was played");
    }
}

#[test]
fn every_book_of_ours_can_be_played() {
    let folder = Folder::new();
    for preset in games::core::GAMES.iter().flat_map(|game| game.presets) {
        let Some(book) = preset.book else { continue };
        folder.write("book", book);
        folder.run(&format!("run {} {RANDOM_PAIR} --book book --no-log", preset.name)).exits(0);
        assert!(book.lines().count() >= 400);
    }
}

#[test]
fn games_that_deterministic_bots_repeat_narrow_nothing_and_decide_nothing() {
    let folder = Folder::new();
    let seeded = example("player.py").replace(r#"random.seed(message.get("seed"))"#, "pass");
    let seeded = seeded.replacen("def main(", "random.seed(1)\ndef main(", 1);
    folder.write("seeded/player.py", seeded);
    let first_moves = format!("{} {}", faulty("one"), faulty("other"));
    let duel = |flags: &str| folder.json(&format!("tournament {flags} --seed s"));

    let [few, many] = [2, 60].map(|games| duel(&format!("{first_moves} --games {games}")));
    assert_eq!(many["duel"]["independent_games"], 2);
    for interval in ["score_interval", "elo_interval"] {
        assert_eq!(many["duel"][interval], few["duel"][interval]);
    }
    let error = |report: &Value| entry(report, "standings", "one")["elo_error"].as_f64();
    assert!(error(&many) >= error(&few));

    // Three openings, each of which comes up again and again.
    folder.write("book", "0,0\n1,1\n0,1");
    let test = duel(&format!("{first_moves} --book book --sprt 0,200"));
    assert_eq!(
        json!([
            test["sprt"]["verdict"],
            test["sprt"]["is_repeating"],
            test["duel"]["independent_games"]
        ]),
        json!([null, true, 6])
    );

    // Its games differ, but each launch plays the same ones.
    let report = duel(&format!("--player seeded {} --games 80 --batch 10", faulty("one")));
    assert!(report["duel"]["independent_games"].as_u64().unwrap() <= 20, "{report}");
}

#[test]
fn every_game_of_bots_that_play_at_random_counts_even_if_few_are_different() {
    let command = format!("tournament nim --piles 1,1,2 {RANDOM_PAIR} --games 400 --seed s");
    let report = Folder::new().json(&command);
    assert!(report["duel"]["different_games"].as_u64().unwrap() < 40);
    assert_eq!(report["duel"]["independent_games"], 400);
}

#[cfg(unix)]
#[test]
fn no_other_user_can_read_a_file_that_holds_a_seed() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    for more in ["", "--player c=random"] {
        folder.run(&format!("tournament {RANDOM_PAIR} {more} --out cup")).exits(0);
        for file in logs(&folder, "cup").into_iter().chain(["cup/tournament.json".into()]) {
            assert_eq!(folder.path(&file).metadata().unwrap().permissions().mode() & 0o77, 0);
        }
    }
}
