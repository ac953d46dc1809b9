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

/// Only one line of play, which is neither the first nor a short one, meets the fault.
const NARROW: &str = "
class Narrow:
    initial = ()
    def to_move(self, state): return len(state) % 2
    def actions(self, state): return list(range(9))
    def terminal_test(self, state): return len(state) == 30
    def utility(self, state, player): return 0
    def result(self, state, move):
        assert state[-9:] != (5,) * 9, 'nine fives'
        return (*state, move)
";

#[test]
fn a_fault_that_only_a_students_search_reaches_costs_no_mark() {
    let folder = Folder::new();
    folder.write("narrow.py", NARROW);
    let bot = |step: &str| {
        format!(
            "def choose_action(game, state):\n    for _ in range(12):\n        state = {step}\n"
        )
    };
    folder.write("fair.py", bot("game.result(state, 5)"));
    let run = "run narrow.py --player fair.py --player random --log m.jsonl";
    folder.run(run).exits(1).says("the game's rules failed").says("nine fives");
    assert!(folder.games("m.jsonl").is_empty());

    // The way to a state that the bot made itself is not known, so the referee cannot try it.
    folder.write("class/copies.py", bot("game.result(tuple(list(state)), 5)"));
    folder.write("class/wrong.py", bot("game.result(None, 5)"));
    let opponent = "[[opponent]]\nplayer = 'random'\nneed = 0.4\nfloor = 0.2\nmarks = 1";
    folder.write("task.toml", format!("preset = 'narrow.py'\ngames = 2\n{opponent}"));
    folder.run("grade task.toml class --no-sandbox").exits(1);
    let grades = folder.read("grades/grades.csv");
    let row = |name| grades.lines().find(|row| row.starts_with(name)).unwrap();
    assert!(row("copies").contains(",look,") && row("wrong").contains(",ok,"), "{grades}");
}

#[test]
fn rules_with_a_memory_or_a_random_start_are_found_out() {
    let folder = Folder::new();
    let tiring = NARROW
        .replace("== 30", "== 30 or len(CALLS) > 200")
        .replace("assert state[-9:] != (5,) * 9, 'nine fives'", "CALLS.append(move)");
    folder.write("tiring.py", format!("CALLS = []\n{tiring}"));
    let searches = "def choose_action(game, state):\n    return max(game.result(state, 1)[-1] for _ in range(300))";
    folder.write("bot.py", searches);
    let run = "run tiring.py --player bot.py --player random --log m.jsonl";
    folder.run(run).exits(1).says("the game's rules failed");
    assert!(folder.games("m.jsonl").is_empty());

    let random_start =
        NARROW.replace("initial = ()", "initial = (__import__('os').urandom(9).hex(),)");
    folder.write("start.py", random_start);
    folder.run(&format!("run start.py {RANDOM}")).exits(1).says("`initial` differs between runs");
}

#[test]
fn moves_that_are_shuffled_are_no_fault() {
    let folder = Folder::new();
    folder.write(
        "mixed.py",
        NARROW.replace("list(range(9))", "__import__('random').sample([1, 2], 2)"),
    );
    folder.run("check-game mixed.py --games 3").exits(0);
    folder.json(&format!("run mixed.py {RANDOM} --games 2 --openings 6 --log m.jsonl"));
    folder.run("verify m.jsonl --rules mixed.py").exits(0);
}
