//! The deadline, and what follows it.

use serde_json::{Value, json};

use super::{BROKEN, FIRST_MOVE, Ladder, QUICK, bot, class, each};

const PAST: &str = "2020-01-01 12:00[Europe/Paris]";

fn final_standings(ladder: &Ladder, students: usize) -> Value {
    let has_all = |board: &Value| {
        board["final"]["standings"].as_array().is_some_and(|rows| rows.len() == students)
    };
    ladder.until(|board| board["final"]["state"] == "over" && has_all(board))["final"]["standings"]
        .take()
}

#[test]
fn at_the_deadline_the_chosen_versions_are_handed_over_and_play_a_round_robin() {
    let folder = class("Ann Lee, Bo/Chen, Cy, Di");
    let words = format!("{QUICK} --games 4 --deadline '2099-03-01 17:00[Asia/Tokyo]'");
    let ladder = Ladder::start(&folder, &words);
    assert_eq!(
        ladder.board()["about"]["deadline"]["words"],
        "Sunday 1 March 2099, 17:00 (Asia/Tokyo)"
    );
    folder.run("tournament ttt2 --bots ladder/final").exits(2).says("writes it at its deadline");
    ladder.enter("Ann Lee", FIRST_MOVE);
    ladder.enter("Ann Lee", &bot("second"));
    ladder.choose("Ann Lee", 1).json();
    ladder.enter("Bo/Chen", &bot("b"));
    ladder.try_file("Bo/Chen", "bot.py", BROKEN);
    // It is still being tried when uploads close.
    ladder.upload("Cy", "bot.py", format!("import time\ntime.sleep(1)\n{FIRST_MOVE}")).json();
    ladder.move_deadline(PAST);
    ladder
        .upload("Di", "bot.py", bot("d"))
        .is_refused(403, "the deadline was Wednesday 1 January 2020, 12:00 (Europe/Paris)");
    ladder.choose("Ann Lee", 2).is_refused(403, "closed");

    let standings = final_standings(&ladder, 3);
    assert_eq!(
        standings
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["points"].as_f64().unwrap())
            .sum::<f64>(),
        12.0
    );
    assert_eq!(folder.names("ladder/final"), ["Ann Lee", "Bo-Chen", "Cy"]);
    assert_eq!(folder.read("ladder/final/Ann Lee/bot.py"), FIRST_MOVE);
    assert_eq!(folder.read("ladder/final/Bo-Chen/bot.py"), bot("b"));
    assert_eq!(ladder.as_teacher("/api/report", None).json()["report"]["games"], 12);
    drop(ladder);

    // The same flag again does not undo the move.
    let ladder = Ladder::start(&folder, &words);
    assert_eq!(final_standings(&ladder, 3), standings);
    folder.run("verify ladder").exits(0).prints("final-round: verified 12 games");
    assert_eq!(folder.json("tournament ttt2 --bots ladder/final --games 2 --out cup")["games"], 6);
    folder.write(
        "a.toml",
        "preset = 'ttt2'\n[[opponent]]\nplayer = 'random'\ngames = 2\nneed = 0\nmarks = 5",
    );
    folder.run("grade a.toml ladder/final").exits(0).prints("Ann Lee");

    ladder.control(json!({ "action": "remove", "student": ladder.student("Cy")["id"] }));
    assert!(!each(&final_standings(&ladder, 2), "name").to_string().contains("Cy"));
    ladder.move_deadline("2099-01-01");
    ladder.enter("Di", &bot("d"));
    assert!(ladder.board()["final"].is_null() && !folder.path("ladder/final").exists());
    ladder.move_deadline(PAST);
    final_standings(&ladder, 3);
    assert_eq!(folder.names("ladder/final"), ["Ann Lee", "Bo-Chen", "Di"]);
}

#[test]
fn the_deadline_comes_by_itself_even_with_nobody_there() {
    let folder = class("Ann");
    let soon = jiff::Timestamp::now() + std::time::Duration::from_secs(2);
    let ladder = Ladder::start(&folder, &format!("{QUICK} --deadline {soon}"));
    let board = ladder.until(|board| board["final"]["state"] == "over");
    assert_eq!(
        (&board["about"]["closed"], &board["final"]["standings"]),
        (&json!(true), &json!([]))
    );
    let action = json!({ "action": "move_deadline", "deadline": "friday" });
    ladder.as_teacher("/api/ladder/control", Some(action)).is_refused(400, "such as");
}

#[test]
fn shards_take_over_the_final_from_a_ladder_that_stays_up() {
    let folder = class("Ann, Bo, Cy");
    let words = format!("{QUICK} --games 10");
    let ladder = Ladder::start(&folder, &words);
    let slow = "import time\ntime.sleep(1)\n";
    for name in ["Ann", "Bo", "Cy"] {
        ladder.upload(name, "bot.py", slow.to_owned() + &bot(name)).json();
    }
    folder.run(&format!("ladder {words} --shard 1/2")).exits(2).says("until its deadline");
    ladder.move_deadline(PAST);
    ladder.until(|board| board["final"]["planned"] == 30);
    let shards = [1, 2].map(|shard| folder.start(&format!("ladder {words} --shard {shard}/2")));
    for shard in shards {
        shard.finish().exits(0).says("this shard is done");
    }
    assert_eq!(
        each(&final_standings(&ladder, 3), "points")
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_f64)
            .sum::<f64>(),
        30.0
    );
    folder.run("verify ladder").exits(0).prints("final-round: verified 30 games");
}
