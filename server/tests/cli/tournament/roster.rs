//! Running a tournament again with other players, or with a bot that has changed.

use std::collections::BTreeMap;

use super::{TRIO, check_against_logs, logs, record};
use crate::support::Folder;

/// Each log's text, by its name.
fn contents(folder: &Folder) -> BTreeMap<String, String> {
    logs(folder, "out").into_iter().map(|log| (log.clone(), folder.read(&log))).collect()
}

#[test]
fn a_latecomer_catches_up_and_no_other_batch_changes() {
    let (folder, flags) = (Folder::new(), "--games 101 --out out --json");
    folder.run(&format!("tournament {TRIO} {flags}")).exits(0);
    let before = contents(&folder);
    let ran = folder.run(&format!("tournament --player late=random {TRIO} {flags}")).exits(0);
    let report =
        ran.says("new in this tournament: late").says("carrying on after 303 games").json();
    assert_eq!(report["games"], 606);
    check_against_logs(&folder, "out", &report, &[]);
    let mut after = contents(&folder);
    after.retain(|log, _| !log.contains("late"));
    assert_eq!(after, before);
}

#[test]
fn a_replaced_player_plays_again_and_its_old_logs_are_kept_until_it_is_back() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --games 4 --out out"));
    let (first, before) = (folder.json(&command), contents(&folder));
    let replaced = command.replace("dice=random", "dice=alphabeta");
    folder.run(&replaced).exits(0).says("carrying on after 4 games").says("moved 2 logs");
    let report = folder.json("standings out");
    assert!(report["games"] == 12 && record(&report, "dice")[2] == 0, "{report}");
    assert_eq!(
        folder.run(&format!("{command} --json")).exits(0).says("nothing was played").json(),
        first
    );
    assert_eq!(contents(&folder), before);

    let strangers = "tournament --player x=random --player y=random --games 4 --out out";
    folder.run(strangers).exits(2).says("holds a different tournament").says("player 1");
}

#[test]
fn the_roster_cannot_change_under_a_running_shard() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --games 20 --out out"));
    let _first = folder.start(&format!("{command} --shard 1/2 --pause 1000"));
    crate::support::eventually("a log", || logs(&folder, "out").pop());
    let plan = folder.read("out/tournament.json");
    folder
        .run(&format!("{command} --player random --shard 2/2"))
        .exits(1)
        .says("in use by another");
    assert_eq!(folder.read("out/tournament.json"), plan);
}

#[test]
fn a_latecomer_takes_no_port_or_key_of_another_student() {
    let (folder, flags) = (Folder::new(), "--seat-keys --port 0 --join-time 0.1 --out out");
    let seats = |players: &str| {
        folder.run(&format!("tournament {players} --player random {flags}")).exits(0);
        folder.read("out/seats.csv").lines().skip(1).map(String::from).collect::<Vec<_>>()
    };
    let (before, after) =
        (seats("--player a=remote"), seats("--player b=remote --player a=remote"));
    assert!(after[0].starts_with("b,") && after[1..] == before, "{after:?}");
    assert_eq!(seats("--player b=remote"), after[..1]);
    assert_eq!(seats("--player a=remote"), before);
}

#[test]
fn a_folder_s_latecomers_join_the_roster_unless_it_names_them() {
    let folder = Folder::new();
    let sample = crate::support::root().join("server/tests/samples/latecomers-v1.json");
    let text = std::fs::read_to_string(sample).unwrap();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/latecomers.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let players = "--player random --player zoë=random --port 0 --join-time 3";
    let report = folder.json(&format!("tournament {players} --out out"));
    assert_eq!(super::rows(&report).len(), 3);
    assert_eq!(super::entry(&report, "standings", "Di")["unplayed"], 4);
}

#[test]
fn a_remote_player_who_was_removed_on_the_page_is_left_out_of_the_roster() {
    let folder = Folder::new();
    let sample = crate::support::root().join("server/tests/samples/latecomers-v2.json");
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/latecomers.json", std::fs::read(sample).unwrap());
    let players = "--player random --player Typo=remote --player Di=random --port 0";
    assert_eq!(super::rows(&folder.json(&format!("tournament {players} --out out"))).len(), 2);
}
