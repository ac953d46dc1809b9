//! A mistake in the rules is never a player's loss.

use serde_json::json;

use super::{RANDOM, folder_with_games};
use crate::support::{Folder, Ran};

/// Plays up to where `fault` strikes. No game may be scored.
fn meet(folder: &Folder, fault: &str) -> Ran {
    let game = format!("race.py --param fault={fault} --param at=40 --param goal=50");
    let referee = folder.start(&format!("serve {game} --port 0 --log {fault}.jsonl"));
    let mut seats = [referee.join(1), referee.join(2)];
    for ply in 0..if fault == "stuck" { 20 } else { 21 } {
        let turn = seats[ply % 2].until("turn");
        seats[ply % 2].send(json!({"type": "move", "id": turn["id"], "move": 2}));
    }
    let bye = seats[0].until("bye");
    assert_eq!(bye["summary"]["games"], 0);
    assert!(!bye.to_string().contains("race.py"), "a player is told the teacher's path: {bye}");
    let ran =
        referee.finish().exits(1).says("the game's rules failed").says("after the moves [2,2,");
    let log = folder.log(&format!("{fault}.jsonl"));
    assert_eq!((log.len(), &log[1]["cause"]), (2, &json!("referee_failed")));
    ran
}

#[test]
fn rules_that_raise_die_or_offer_nothing_leave_the_game_unplayed() {
    let folder = folder_with_games();
    let file = format!("File \"{}\"", folder.path("race.py").display());
    let ran = meet(&folder, "raise").says(&file).says("ValueError: two is too many");
    assert!(!ran.stderr.contains("pyreferee"), "{}", ran.stderr);
    meet(&folder, "die").says("their process ended");
    meet(&folder, "stuck").says("not terminal");
}

#[test]
fn rules_that_hang_are_stopped_and_the_place_is_named() {
    meet(&folder_with_games(), "hang").says("they hang").says("in go_wrong");
}

#[test]
fn a_search_that_meets_a_fault_in_the_rules_does_not_forfeit() {
    let folder = folder_with_games();
    let looks_ahead = "def choose_action(game, state):\n    game.result(state, 2)\n    return 1\n";
    folder.write("bot.py", looks_ahead);
    let game = "race.py --param fault=raise --param at=0";
    for (player, log) in [("bot.py", "bot.jsonl"), ("alphabeta:depth=1", "ours.jsonl")] {
        let command = format!("run {game} --player {player} --player bot.py --log {log}");
        folder.run(&command).exits(1).says("the game's rules failed").says("two is too many");
        assert!(folder.games(log).is_empty());
    }
    // With sound rules, a bot that breaks them has only itself to blame.
    folder.write("bot.py", "def choose_action(game, state):\n    return game.result(None, 1)\n");
    let summary = folder.json("run race.py --player bot.py --player random --no-log");
    assert_eq!(summary["players"][0]["forfeits"], 1);
}

#[test]
fn check_game_passes_the_examples_and_names_a_slip() {
    let folder = folder_with_games();
    for game in ["hex.py --param size=4", "ataxx.py", "kalah.py", "pig.py"] {
        folder.run(&format!("check-game {game} --games 3")).exits(0);
    }
    folder
        .run("check-game race.py --param fault=stuck --param at=3")
        .exits(1)
        .prints("not terminal");
    folder.run("check-game ttt1").exits(2).says("is not a game in Python");
}

#[cfg(target_os = "linux")]
#[test]
fn the_host_ends_with_a_referee_that_is_killed_and_the_match_resumes() {
    use nix::sys::signal::Signal;

    use crate::support::{eventually, has_ended};

    let folder = folder_with_games();
    let game = format!("pig.py --param goal=10 {RANDOM} --games 20 --seed again");
    let referee = folder.start(&format!("run {game} --pause 0.05 --log cut.jsonl"));
    eventually("a game", || folder.read("cut.jsonl").contains("\"turns\"").then_some(()));
    let family = referee.descendants();
    assert_eq!(family.len(), 3, "two players and a host");
    referee.signal(Signal::SIGKILL);
    referee.finish();
    eventually("all to end", || family.iter().all(has_ended).then_some(()));

    folder.run("resume cut.jsonl --yes").exits(2).says("add --rules pig.py");
    folder.run("resume cut.jsonl --rules hex.py").exits(2);
    folder.json("resume cut.jsonl --rules pig.py --pause 0");
    folder.json(&format!("run {game} --log whole.jsonl"));
    assert_eq!(folder.games("cut.jsonl"), folder.games("whole.jsonl"));
}
