//! How many games a student plays, and what decides the marks.

use super::{GRADE, class, columns, grade, logs, starter_that};
use crate::support::Folder;

/// The starter scores about a half against `random`.
fn task(seed: u32, need: f64) -> String {
    format!(
        "seed = '{seed}'\nmove-time = 0\n[[opponent]]\nplayer = 'random'\nneed = {need}\nmarks = 10"
    )
}

fn games(folder: &Folder, student: &str) -> usize {
    let own = logs(folder).into_iter().filter(|log| log.contains(&format!("-{student}.")));
    own.map(|log| folder.games(&log).len()).sum()
}

#[test]
fn a_bot_at_the_share_that_is_needed_passes_with_any_seed_and_one_well_below_fails() {
    for seed in 0..4 {
        let both = task(seed, 0.5) + "\n[[opponent]]\nplayer = 'random'\nneed = 0.65\nmarks = 5";
        let folder = class(&both, &["even.py"]);
        grade(&folder).says("20 games to play, and more until each result is clear");
        assert_eq!(columns(&folder, &["marks"]), ["10"], "{seed}");
        assert!((30..=300).contains(&games(&folder, "even")));
    }
}

#[test]
fn only_a_close_result_plays_on_and_never_past_the_most_games() {
    let folder = class(&format!("most-games = 60\n{}", task(3, 0.57)), &["close.py"]);
    folder.write("class/clear.py", starter_that("return [9, 9]"));
    let ran = grade(&folder);
    assert_eq!([games(&folder, "clear"), games(&folder, "close")], [30, 60]);
    assert_eq!(columns(&folder, &["status"]), ["ok", "borderline"]);
    assert!(ran.stdout.lines().last().unwrap().starts_with("close: "), "{}", ran.stdout);

    let gauntlet = format!("out/games/{}", folder.names("out/games")[0]);
    let standings = folder.json(&format!("standings {gauntlet}"));
    assert!(standings["complete"] == true && standings["games"] == 90, "{standings}");
    folder.run(&format!("verify {gauntlet}")).exits(0).prints("90 games");
}

#[test]
fn another_need_keeps_the_games_and_gives_the_marks_of_a_new_folder() {
    let folder = class(&task(1, 0.9), &["a.py"]);
    grade(&folder);
    let first = logs(&folder).into_iter().map(|log| (folder.read(&log), log)).collect::<Vec<_>>();
    for need in [0.55, 0.2] {
        folder.write("task.toml", task(1, need));
        grade(&folder);
        folder.run(&GRADE.replace("--out out", &format!("--out {need}"))).exits(0);
        assert_eq!(folder.read("out/grades.csv"), folder.read(&format!("{need}/grades.csv")));
    }
    assert!(logs(&folder).len() > first.len());
    assert!(first.iter().all(|(text, log)| folder.read(log) == *text));
}

#[test]
fn when_no_different_game_can_be_had_the_observed_share_decides() {
    // Both take the first free cell, so the opener wins.
    let first_cell = starter_that("return turn['legal'][0]");
    for (need, cells) in [(0.5, "10|0.5|ok"), (0.52, "0|0.5|borderline")] {
        let folder = class(&task(1, need).replace("'random'", "'house/bot.py'"), &[]);
        folder.write("house/bot.py", &first_cell);
        folder.write("class/a.py", &first_cell);
        grade(&folder);
        assert_eq!(columns(&folder, &["marks", "bot", "status"]), [cells]);
        assert_eq!(games(&folder, "a"), 20);
    }
}

#[test]
fn with_many_seats_every_round_has_an_opening_of_its_own() {
    let folder = class(&format!("size = 7\nseats = 5\nopenings = 4\n{}", task(1, 0.0)), &["a.py"]);
    grade(&folder);
    let all = logs(&folder).into_iter().flat_map(|log| folder.games(&log));
    let opening =
        |game: serde_json::Value| [0, 1, 2, 3].map(|at| game["turns"][at]["move"].to_string());
    assert_eq!(all.map(opening).collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn batches_that_end_when_a_player_cannot_pay_still_lead_to_marks() {
    let stakes = "betting = true\ntokens = 30\nwhen-broke = 'stop'\n";
    for last_key in ["", "\nfloor = 0.2"] {
        let folder = class(&format!("{stakes}{}{last_key}", task(1, 0.2)), &["a.py"]);
        grade(&folder);
        assert!(games(&folder, "a") < 10 * logs(&folder).len());
        assert_eq!(columns(&folder, &["marks"]), ["10"]);
    }
}
