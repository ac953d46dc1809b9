//! Standings compare like with like.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{check_against_logs, entry, faulty, logs, names, record, rows};
use crate::support::{Folder, field};

#[test]
fn a_gauntlet_is_ranked_by_rating() {
    let folder = Folder::new();
    let field = "--player alphabeta ".repeat(4) + "--seed s";
    let command =
        format!("tournament --gauntlet --player weak=alphabeta:depth=1 {field} --games 20 --out o");
    folder.run(&command).exits(0).prints("Ranked by rating");
    let report = folder.json("standings o");
    check_against_logs(&folder, "o", &report, &[]);
    let (best, last) = (&rows(&report)[0], &rows(&report)[4]);
    assert!(last["name"] == "weak" && last["rank"] == 5 && last["ranked"] == true, "{report}");
    assert!(last["points"].as_f64() > best["points"].as_f64(), "{report}");
}

#[test]
fn each_order_of_three_players_gets_as_many_games_from_the_same_openings() {
    let folder = Folder::new();
    let players = "--player a=random --player b=random --player c=random";
    let flags = "--seats 3 --size 4 --games 42 --openings 2 --seed s --out out";
    assert_eq!(folder.json(&format!("tournament {players} {flags}"))["warnings"], json!([]));
    let mut openings: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for log in logs(&folder, "out") {
        let header = folder.log(&log).swap_remove(0);
        for game in folder.games(&log) {
            let mut order = names(&header);
            order.rotate_left(game["first"].as_u64().unwrap() as usize - 1);
            let opening = format!("{}{}", game["turns"][0]["move"], game["turns"][1]["move"]);
            openings.entry(order.concat()).or_default().push(opening);
        }
    }
    assert_eq!((openings.len(), openings["abc"].len()), (6, 7));
    assert!(openings.values().all(|own| *own == openings["abc"]), "{openings:?}");

    let uneven = folder.run(&format!("tournament {players} --seats 3 --games 9")).exits(0);
    uneven.says("use a multiple of 6");
    assert_eq!(folder.json(&format!("tournament {players} --seats 3"))["games"], 6);
}

#[test]
fn every_pairing_starts_alike_but_has_its_own_coins() {
    let players = "--player random ".repeat(3);
    for (rules, start) in [("ttt4 --openings 1", "/turns/0/move"), ("nim", "/piles")] {
        let folder = Folder::new();
        folder.json(&format!("tournament {rules} {players} --games 20 --seed s --out out"));
        let logs = logs(&folder, "out");
        let starts = |log: &String| {
            let start_of = |game: &Value| game.pointer(start).unwrap().to_string();
            folder.games(log).iter().map(start_of).collect::<String>()
        };
        let starts: Vec<_> = logs.iter().map(starts).collect();
        assert_eq!(starts, [&starts[0], &starts[3]].map(|own| vec![own.clone(); 3]).concat());
        assert_ne!(starts[0], starts[3]);
        let headers: Vec<_> = logs.iter().map(|log| folder.log(log).swap_remove(0)).collect();
        let own_halves = headers.iter().map(|header| &header["seed"].as_str().unwrap()[..32]);
        assert_eq!(own_halves.collect::<BTreeSet<_>>().len(), 6);
        // A pairing's next batch swaps the seats.
        assert!(names(&headers[0]).into_iter().eq(names(&headers[3]).into_iter().rev()));

        // A batch is still an ordinary match, which its seed repeats.
        let again = format!("run {rules} --player random --player random --games 10 --log m");
        folder.json(&format!("{again} --seed {}", headers[0]["seed"]));
        assert_eq!(folder.games("m"), folder.games(&logs[0]));
    }
}

#[test]
fn wins_by_forfeit_are_shown_apart() {
    let folder = Folder::new();
    let players = format!("{} --player alphabeta --player random", faulty("illegal"));
    let command = format!("tournament {players} --games 10 --seed s --out o");
    folder.run(&command).exits(0).prints("By forfeit");
    let report = folder.json("standings o");
    let by_forfeit = |name| &entry(&report, "standings", name)["forfeit_wins"];
    assert_eq!(["alphabeta", "random", "illegal"].map(by_forfeit), [10, 10, 0]);
    assert!(record(&report, "alphabeta")[0] > 10);
    let sheet = folder.read("o/standings.csv");
    assert!(
        sheet.contains(",fault,forfeit_wins,ranked\n") && sheet.contains(",10,true\n"),
        "{sheet}"
    );
}

#[test]
fn games_that_two_bots_finished_stand_when_both_fail_later() {
    let folder = Folder::new();
    let players =
        ["a", "b"].map(|name| faulty("crash-later").replace("crash-later=", &format!("{name}=")));
    let command = format!("tournament {} --games 10 --out out", players.join(" "));
    let report = folder.json(&command);
    // Games 1 and 2 are played out, and the opener crashes in 3 to 8. Both lose the last two.
    let (a, b) = (record(&report, "a"), record(&report, "b"));
    assert_eq!([a[0] + b[0], a[2] + b[2]], [8, 12], "{report}");
    let on_the_board =
        |row: &Value| row["wins"].as_u64().unwrap() - row["forfeit_wins"].as_u64().unwrap();
    assert!(rows(&report).iter().all(|row| on_the_board(row) == 1), "{report}");
    assert_eq!(folder.json("standings out"), report);
}

#[test]
fn one_slip_against_a_dead_bot_costs_one_game() {
    let players = format!("{} --player dead=cmd:no-such-bot", faulty("crash-at-first-turn"));
    let report = Folder::new().json(&format!("tournament {players} --games 10"));
    assert_eq!(record(&report, "crash-at-first-turn"), [9, 0, 1, 1]);
}

#[test]
fn the_report_has_every_winning_line_when_a_seat_sits_out() {
    let folder = Folder::new();
    let players = "--player random ".repeat(3);
    let rules = "--seats 3 --size 4 --when-broke stop --tokens 40 --games 48 --batch 24";
    let report = folder.json(&format!("tournament {players} {rules} --seed b --out out"));
    let page = folder.read("out/report.html");
    let data = &page[page.find("{\"games\":[").unwrap()..];
    let data: Value = serde_json::Deserializer::from_str(data).into_iter().next().unwrap().unwrap();
    let games = field(&data, "games").as_array().unwrap();
    assert_eq!(report["games"], games.len());
    let won: Vec<_> = games.iter().filter(|game| game["reason"] == "line").collect();
    assert!(won.iter().any(|game| game["sat_out"].is_array()));
    assert!(won.iter().all(|game| game["line"].as_array().unwrap().len() >= 3));
}
