//! Bots that fail lose their own games, and nobody else's time.

use serde_json::Value;

use super::{check_against_logs, entry, faulty, finish_at_length, logs, record};
use crate::support::{Folder, eventually};

const BROKEN: [&str; 5] = ["hang", "crash", "illegal", "dead-on-arrival", "typo"];

/// Long enough for a sound player on a loaded machine.
const CLOCK: &str = "--move-time 3";

/// The command for `sound` good players and the five broken ones.
fn field(sound: usize, games: u64) -> String {
    let kinds = ["alphabeta", "random", "alphabeta:depth=1"].iter().cycle().take(sound);
    let players = kinds.enumerate().map(|(n, kind)| format!("--player sound{n}={kind}"));
    let players: Vec<_> = BROKEN[..4].iter().map(|fault| faulty(fault)).chain(players).collect();
    format!(
        "tournament {} --player typo=cmd:no-such-bot --games {games} --seed s {CLOCK}",
        players.join(" ")
    )
}

fn check_field(sound: usize, games: u64) -> (Folder, Value) {
    let folder = Folder::new();
    let command = format!("{} --concurrency 2 --out out --json", field(sound, games));
    let report = finish_at_length(folder.start(&command)).exits(0).json();
    check_against_logs(&folder, "out", &report, &BROKEN);
    let each = (sound as u64 + 4) * games;
    let causes =
        ["timeout", "disconnect", "[9,9] is off the board", "took its seat", "no-such-bot"];
    for (name, cause) in BROKEN.into_iter().zip(causes) {
        assert_eq!(record(&report, name), [0, 0, each, each], "{name}");
        let fault = entry(&report, "conduct", name)["fault"].as_str().unwrap();
        assert!(fault.contains(cause), "{name}: {fault}");
    }
    for n in 0..sound {
        let [wins, draws, losses, forfeits] = record(&report, &format!("sound{n}"));
        assert!(wins >= 5 * games && wins + draws + losses == each && forfeits == 0, "{n}");
    }
    // It is excluded at three timeouts. Two tables can add three each to the two before that.
    assert!(entry(&report, "conduct", "hang")["forfeits"]["timeout"].as_u64().unwrap() <= 8);
    (folder, report)
}

#[test]
fn five_broken_bots_forfeit_and_are_flagged() {
    check_field(2, 6);
}

#[test]
#[ignore = "plays 43,500 games"]
fn thirty_players_with_five_broken_finish_with_the_right_standings() {
    let (folder, _) = check_field(25, 100);
    let bytes = folder.read("out/report.html").len();
    assert!((1..1 << 20).contains(&bytes), "{bytes}");
}

#[test]
#[ignore = "waits out a hanging bot in every shard"]
fn broken_bots_score_the_same_in_shards() {
    let (folder, whole) = check_field(3, 4);
    let shard = |n| folder.start(&format!("{} --shard {n}/3 --out shards", field(3, 4)));
    [1, 2, 3].map(shard).into_iter().for_each(|shard| drop(finish_at_length(shard).exits(0)));
    assert_eq!(folder.json("standings shards")["standings"], whole["standings"]);
}

#[test]
fn opening_the_tournament_to_a_network_asks_no_key_of_a_launched_bot() {
    let players = format!("{} --player random", faulty("keyless"));
    let report = Folder::new().json(&format!("tournament {players} --bind 0.0.0.0"));
    assert_eq!(record(&report, "keyless")[3], 0);
}

#[test]
fn timeouts_add_up_over_batches_that_are_too_short_for_three() {
    let players = format!("{} --player random", faulty("hang"));
    let flags = "--games 20 --batch 2 --concurrency 1 --move-time 2";
    let report = Folder::new().json(&format!("tournament {players} {flags}"));
    assert_eq!(record(&report, "hang"), [0, 0, 20, 20]);
    assert_eq!(entry(&report, "conduct", "hang")["forfeits"]["timeout"], 4);
}

#[test]
fn the_others_play_while_a_bot_hangs() {
    let (folder, players) = (Folder::new(), "--player a=random --player b=random");
    let flags = "--games 40 --concurrency 2 --move-time 0 --out out";
    let _referee = folder.start(&format!("tournament {} {players} {flags}", faulty("hang")));
    let is_played = |log: &&String| log.contains("-a-b.") && folder.read(log).contains("closed");
    let played = || logs(&folder, "out").iter().filter(is_played).count();
    eventually("the four batches of a and b", || (played() == 4).then_some(()));
}

#[test]
fn a_bot_that_never_joins_is_waited_for_once() {
    let flags = "--player 'mute=cmd:sleep 1000' --player random --games 8 --batch 2";
    let folder = Folder::new();
    let report = folder.json(&format!("tournament {flags} --concurrency 1 --join-time 5 --out o"));
    assert_eq!(record(&report, "mute"), [0, 0, 8, 8]);
    let is_excluded = |log: &String| folder.read(log).contains("in an earlier batch");
    let excluded: Vec<_> = logs(&folder, "o").iter().map(is_excluded).collect();
    assert_eq!(excluded, [false, true, true, true]);
}

#[test]
fn a_bot_that_fails_now_and_then_plays_every_batch() {
    let folder = Folder::new();
    let players = format!("{} --player alphabeta", faulty("crash-once"));
    let flags = "--games 12 --batch 4 --seed s --out out";
    let report = folder.json(&format!("tournament {players} {flags}"));
    assert_eq!(record(&report, "crash-once")[3], 3);
    assert_eq!(entry(&report, "conduct", "crash-once")["forfeits"]["disconnect"], 3);
    check_against_logs(&folder, "out", &report, &[]);
}

#[test]
fn a_bot_that_always_hangs_in_mid_game_is_excluded_after_nine_timeouts() {
    let folder = Folder::new();
    let players = format!("{} --player alphabeta", faulty("hang-midgame"));
    let flags = "--games 40 --batch 4 --concurrency 3 --move-time 2 --seed s";
    let report = folder.json(&format!("tournament {players} {flags}"));
    assert_eq!(record(&report, "hang-midgame"), [0, 0, 40, 40]);
    // Two more batches may start before the third one ends.
    let timeouts = entry(&report, "conduct", "hang-midgame")["forfeits"]["timeout"].as_u64();
    assert!((9..=15).contains(&timeouts.unwrap()), "{report}");
}
