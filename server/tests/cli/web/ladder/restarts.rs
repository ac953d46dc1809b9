//! A ladder that is stopped, killed, damaged or given another roster.

use std::fs;

use serde_json::json;

use super::{FIRST_MOVE, Ladder, QUICK, bot, class, each, row_of};
use crate::support::{Folder, eventually, has_ended, root};

#[test]
fn what_was_acknowledged_survives_each_kill() {
    let folder = class("Ann, Bo");
    let mut ladder = Ladder::start(&folder, QUICK);
    let (key, control) = (ladder.cell("Ann", "key"), ladder.site.authority());
    ladder.enter("Bo", &bot("b"));
    for version in 1..=3 {
        let games = row_of(&ladder.board(), "Bo")["games"].as_u64();
        let players = ladder.site.referee.descendants();
        assert_eq!(
            ladder.upload("Ann", "bot.py", bot(&version.to_string())).json()["version"],
            version
        );
        drop(ladder);
        eventually("its players to end", || players.iter().all(has_ended).then_some(()));
        ladder = Ladder::start(&folder, QUICK);
        assert!(row_of(&ladder.board(), "Bo")["games"].as_u64() >= games);
        assert_eq!(ladder.tried("Ann", version)["plays"], true);
        ladder.until_played(2, 2);
    }
    assert_eq!((ladder.cell("Ann", "key"), ladder.site.authority()), (key, control));
    folder
        .run(&format!("ladder {QUICK} --http 127.0.0.1:0"))
        .exits(1)
        .says("in use by another referee");
    ladder.stop().exits(0).says("the same command carries on");
    // A backup may have only the database's own file.
    fs::remove_file(folder.path("ladder/ladder.sqlite-wal")).unwrap();
    folder.run("verify ladder").exits(0);
}

#[test]
fn a_changed_roster_keeps_each_student_with_their_own_key() {
    let folder = Folder::new();
    let start_with = |rows: &str| {
        folder.write(
            "class.csv",
            format!("\u{feff}First name,Last name,ID number\r\n{}", rows.replace(' ', "\r\n")),
        );
        Ladder::start(&folder, QUICK)
    };
    let ladder = start_with("Ann,Lee,100001 Ann,Lee,100002 bo,chen,100003");
    let keys = ["Ann Lee", "Ann Lee #2", "bo chen"].map(|name| ladder.cell(name, "key"));
    ladder.enter("Ann Lee", FIRST_MOVE);
    drop(ladder);

    let ladder = start_with("Cy,Ode,100004 Bo,Chen,100003 Ann,Lee,100002");
    assert!(ladder.site.referee.stderr().contains("new in the roster: Cy Ode\n"));
    assert_eq!(["Ann Lee #2", "Bo Chen"].map(|name| ladder.cell(name, "key")), keys[1..]);
    ladder.with_key(&keys[0], "/me", None).is_refused(403, "not on this ladder");
    assert_eq!(ladder.board()["standings"], json!([]));
    drop(ladder);

    let ladder = start_with("Ann,Lee,100002 Ann,Lee,100001");
    assert_eq!(ladder.cell("Ann Lee", "key"), keys[0]);
    assert_eq!(each(&ladder.board()["standings"], "name"), json!(["Ann Lee"]));
    drop(ladder);

    // One has married. The other is somebody else, who has been given a number that was in use.
    let ladder = start_with("Ann,Ward,100001 Di,Fox,100002");
    assert_eq!(ladder.cell("Ann Ward", "key"), keys[0]);
    assert_eq!(each(&ladder.board()["standings"], "name"), json!(["Ann Ward"]));
    assert!(!keys.contains(&ladder.cell("Di Fox", "key")));
    drop(ladder);

    let students = folder.read("ladder/students.csv");
    for (roster, why) in
        [("name\n", "names nobody"), ("name,group\nAnn,a\nAnn,b", "repeats the name")]
    {
        folder.write("class.csv", roster);
        folder.run(&format!("ladder {QUICK} --roster class.csv")).exits(2).says(why);
    }
    assert_eq!(folder.read("ladder/students.csv"), students);
}

#[test]
fn ratings_under_other_conditions_are_never_mixed_and_never_lost() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, QUICK);
    ladder.enter("Ann", &bot("a"));
    let games = row_of(&ladder.until_played(1, 10), "Ann")["games"].as_u64();
    drop(ladder);

    // With uploads closed, no game is rated, so the counts stand still.
    let closed = format!("{QUICK} --deadline 2020-01-01 --games 2");
    let ladder = Ladder::start(&folder, &format!("{closed} --move-time 3"));
    assert!(ladder.site.referee.stderr().contains("the clocks have changed"));
    assert_eq!(row_of(&ladder.board(), "Ann")["games"], 0);
    drop(ladder);
    assert!(row_of(&Ladder::start(&folder, &closed).board(), "Ann")["games"].as_u64() >= games);
    folder.run("ladder nim --http 127.0.0.1:0").exits(2).says("holds a ladder of");
}

/// A copy of what the first release with a ladder stored.
fn stored_ladder() -> Folder {
    let (folder, sample) =
        (class("Ann Lee, Bo Chen, Cy Ode"), root().join("server/tests/samples/ladder-v1"));
    for file in
        walkdir::WalkDir::new(&sample).into_iter().flatten().filter(|one| one.path().is_file())
    {
        let name = file.path().strip_prefix(&sample).unwrap().display();
        folder.write(&format!("ladder/{name}"), fs::read(file.path()).unwrap());
    }
    folder
}

#[test]
fn a_ladder_of_version_1_opens_whole() {
    let folder = stored_ladder();
    folder.run("verify ladder").exits(0).prints("final-round: verified");
    let (students, control) =
        (folder.read("ladder/students.csv"), folder.read("ladder/control-link.txt"));
    let ladder = Ladder::start(&folder, "connect4 --games 2");
    assert!(students.contains(&ladder.cell("Ann Lee", "key")));
    assert!(control.contains(&ladder.site.authority().replace("Bearer ", "#control=")));
    let board = ladder.until(|board| board["final"]["state"] == "over");
    assert!(!ladder.site.referee.stderr().contains("changed"), "{}", ladder.site.referee.stderr());
    let expected: serde_json::Value =
        serde_json::from_str(&folder.read("ladder/leaderboard.json")).unwrap();
    for part in ["standings", "house", "recent"] {
        assert_eq!(board[part], expected[part]);
    }
    assert_eq!(board["final"]["standings"], expected["final"]["standings"]);
    assert_eq!(
        each(&ladder.get("Ann Lee", "/me").json()["versions"], "state"),
        json!(["failed", "working"])
    );
}

#[test]
fn ratings_against_an_older_alphabeta_are_set_aside_once_the_ladder_is_open() {
    let folder = stored_ladder();
    let ladder = Ladder::start(&folder, "connect4 --games 2 --deadline 2999-01-01");
    ladder.site.referee.wait_until_it_says("another version of alphabeta");
    ladder.until_played(2, 2);
    ladder.stop().exits(0);
    folder.run("verify ladder").exits(0);

    let store = rusqlite::Connection::open(folder.path("ladder/ladder.sqlite")).unwrap();
    let sql = "SELECT DISTINCT match, conditions FROM seats JOIN players ON players.id = player";
    let mut query = store.prepare(sql).unwrap();
    let matches = query.query_map([], |row| <(i64, i64)>::try_from(row)).unwrap();
    let last_stored = 18;
    for (id, conditions) in matches.map(Result::unwrap) {
        assert_eq!(conditions, if id <= last_stored { 1 } else { 2 }, "match {id}");
    }
}

#[test]
fn verify_finds_where_the_index_and_the_logs_differ() {
    const LOG: &str = "ladder/logs/000/000002.jsonl";
    let run_sql = |folder: &Folder, sql: &str| {
        rusqlite::Connection::open(folder.path("ladder/ladder.sqlite"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    };
    type Damage<'a> = &'a dyn Fn(&Folder);
    let damages: [(Damage<'_>, &str); 6] = [
        (&|folder| fs::remove_file(folder.path(LOG)).unwrap(), "000002.jsonl is missing"),
        (
            &|folder| folder.write("ladder/logs/000/000999.jsonl", folder.read(LOG)),
            "000999.jsonl is not in the index",
        ),
        (
            &|folder| run_sql(folder, "UPDATE seats SET results = 'dd' WHERE match = 2"),
            "000002.jsonl has other results",
        ),
        (
            &|folder| run_sql(folder, "UPDATE pairings SET wins = wins + 1"),
            "are not those of its logs",
        ),
        (&|folder| run_sql(folder, "PRAGMA user_version = 99"), "upgrade it"),
        (&|folder| folder.write("ladder/ladder.sqlite", "no database"), "cannot open"),
    ];
    for (damage, why) in damages {
        let folder = stored_ladder();
        damage(&folder);
        folder.run("verify ladder").exits(1).says(why);
    }
}
