//! `referee serve --tables`.

use serde_json::json;

use crate::support::{Folder, Wire, eventually};

#[test]
fn thirty_tables_open_again_after_every_match_and_never_stop_on_forfeits() {
    let folder = Folder::new();
    let referee = folder.start("serve --tables 30 --games 5 --port 0 --seat-keys --log practice");
    eventually("the tables", || referee.stderr().contains("30 tables open").then_some(()));
    let printed = referee.stderr();
    let join = |table: u8| {
        let line = printed.lines().find(|line| line.ends_with(&format!("(table {table})")));
        let words: Vec<_> = line.unwrap().split(' ').collect();
        let mut wire = Wire::connect(words[4]);
        wire.send(json!({"type": "hello", "protocol": 1, "name": "Ann", "key": words[6]}));
        wire
    };

    // A table that waits for its player holds up no other.
    let mut thinking = join(1);
    thinking.until("turn");
    let [first, second] = [30, 30].map(|table| join(table).play_on().pop().unwrap());
    assert!(
        first["summary"]["games"] == 5
            && first["seed"].as_str().unwrap() != second["seed"].as_str().unwrap(),
        "{first}"
    );

    // Four games in a row are lost by leaving, where a plain match would stop at three.
    for _ in 0..4 {
        let mut quitter = join(2);
        quitter.until("turn");
        quitter.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        while !quitter.receive().is_null() {}
    }
    let summary = &join(2).play_on().pop().unwrap()["summary"];
    assert!(summary["games"] == 5 && summary["players"][0]["forfeits"] == 4, "{summary}");
    eventually("a result", || referee.stdout().contains("table 2: Ann won 0").then_some(()));
    assert_eq!(std::fs::read_dir(folder.path("practice")).unwrap().count(), 4);
}

#[test]
fn a_table_has_one_remote_seat() {
    let command = "serve --tables 2 --player remote --player remote";
    Folder::new().run(command).exits(2).says("one remote seat");
}
