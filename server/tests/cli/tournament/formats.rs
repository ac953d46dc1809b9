//! Kinds of tournament, and the forms that their standings take.

use serde_json::{Value, json};

use super::{TRIO, check_against_logs, entry, faulty, logs, record, rows};
use crate::support::{Folder, field};

#[test]
fn a_round_robin_ranks_by_points_and_swaps_sides() {
    let folder = Folder::new();
    let report = folder.json(&format!("tournament {TRIO} --games 20 --seed s --out out"));
    check_against_logs(&folder, "out", &report, &[]);
    assert_eq!((&rows(&report)[2]["name"], record(&report, "best")[2]), (&json!("dice"), 0));
    assert!(rows(&report).iter().all(|row| row["games"] == 40), "{report}");
    assert!(rows(&report).iter().all(|row| row.get("unplayed_because") == Some(&Value::Null)));
    for log in logs(&folder, "out") {
        let openers: Vec<_> = folder.games(&log).iter().map(|game| game["first"].clone()).collect();
        assert_eq!(openers, [1, 2].repeat(5));
    }
    let stored: Value = serde_json::from_str(&folder.read("out/standings.json")).unwrap();
    assert_eq!(stored, report);
    assert_eq!(folder.json("standings out"), report);
}

#[test]
fn a_gauntlet_nim_betting_and_three_seats_all_play_their_games() {
    let nim = "nim --player nimsum --player s1 --player random --games 10";
    for (flags, games) in [
        (format!("{TRIO} --gauntlet --games 10"), 20),
        (format!("{TRIO} --player random --seats 3 --size 4 --games 6"), 24),
        (format!("{TRIO} --tokens 20 --block best --games 20"), 60),
        (nim.into(), 30),
    ] {
        let folder = Folder::new();
        let report = folder.json(&format!("tournament {flags} --out out"));
        assert_eq!(report["games"], games, "{flags}");
        check_against_logs(&folder, "out", &report, &[]);
        let tokens: Vec<_> =
            rows(&report).iter().filter_map(|row| row["tokens"].as_f64()).collect();
        let bettors = if flags.contains("--tokens") { 3 } else { 0 };
        assert_eq!((tokens.len(), tokens.iter().sum::<f64>()), (bettors, 0.0), "{flags}");
    }
}

#[test]
fn both_games_of_a_pair_share_an_opening() {
    let folder = Folder::new();
    let players = "--player alphabeta --player alphabeta";
    let flags = "--games 10 --openings 3 --seed s --out out";
    let report = folder.json(&format!("tournament {players} {flags}"));
    let games = folder.games(&logs(&folder, "out")[0]);
    let opening = |game: usize| [0, 1, 2].map(|ply| field(&games[game]["turns"][ply], "move"));
    assert!((0..5).all(|pair| opening(2 * pair) == opening(2 * pair + 1)));
    assert!(opening(0) != opening(2) && games[0]["opening"] == 3);
    assert_eq!(report["duel"]["opponent"], "alphabeta #2");
}

#[test]
fn a_roster_from_a_spreadsheet_gives_a_sheet_and_a_page_in_which_names_stay_text() {
    let folder = Folder::new();
    let roster = "\u{feff}Period 3;;\r\n\r\nID;Player;NAME\r\n1;AlphaBeta;=1+1\r\n;;\r\n\
                  2;random;</script><b>Zoë\r\n";
    folder.write("class.csv", roster);
    folder.write("week.toml", "roster = 'class.csv'\nsize = 5\nline = 4\nout = 'out'");
    let ran =
        folder.run("tournament week.toml --games 4 --seed s").exits(0).prints("Score: 100.0%");
    let (sheet, page) = (folder.read("out/standings.csv"), folder.read("out/report.html"));
    assert!(sheet.starts_with("\u{feff}rank,name,") && sheet.contains("\n1,'=1+1,4,4,4,0,0,0,"));
    assert!(page.contains("Zoë") && !page.contains("<b>Zoë") && !page.contains("/assets/"));
    for text in [&ran.stdout, &sheet, &folder.read("out/standings.json")] {
        assert!(text.contains("Zoë") && !text.contains("inf") && !text.contains("NaN"), "{text}");
    }
    assert_eq!(folder.run("standings out --csv").exits(0).stdout, sheet);
}

#[test]
fn a_test_stops_at_its_verdict_and_reports_each_side() {
    let folder = Folder::new();
    let test = |first, second| {
        let rules = "--size 5 --line 4 --openings 2 --sprt -10,100 --seed s";
        folder.json(&format!("tournament {rules} --player {first} --player {second}"))
    };
    let (strong, weak) = ("alphabeta:depth=2", "random");
    let (gain, loss) = (test(strong, weak), test(weak, strong));
    assert_eq!([&gain["sprt"]["verdict"], &loss["sprt"]["verdict"]], ["H1", "H0"]);
    let (games, duel) = (gain["games"].as_u64().unwrap(), &gain["duel"]);
    assert!(games <= 100 && gain["complete"] == true && gain["warnings"] == json!([]), "{gain}");
    let wins = |side: &str| duel[side]["wins"].as_u64().unwrap();
    assert_eq!(wins("as_opener") + wins("as_second"), record(&gain, strong)[0]);
    assert!(duel["score_interval"][0].as_f64().unwrap() < duel["score"].as_f64().unwrap());
    assert_eq!(duel["different_games"], games);
    assert!(entry(&gain, "conduct", strong)["ms_per_move"].as_f64() > Some(0.0));
}

#[test]
fn a_test_whose_output_goes_to_a_file_says_where_it_stands_after_each_batch() {
    let players = "--player alphabeta:depth=2 --player random --concurrency 1 --seed s";
    let command = format!("tournament --size 5 --line 4 --openings 2 --sprt 0,30 {players} --json");
    let ran = Folder::new().run(&command).exits(0);
    let (report, lines) = (ran.json(), ran.stderr.lines().filter(|line| line.contains("LLR")));
    let lines: Vec<_> = lines.collect();
    let games = report["games"].as_u64().unwrap();
    assert!(games > 20 && lines.len() as u64 == games / 20, "{}", ran.stderr);
    assert!(lines[0].starts_with("20 games: +"), "{}", lines[0]);
    let figure = |pointer| report.pointer(pointer).unwrap().as_f64().unwrap();
    for part in [
        format!("score {:.1}%", figure("/duel/score")),
        format!("Elo +{} (", figure("/duel/elo").round()),
        format!("LLR {:.2} of ±2.94", figure("/sprt/llr")),
    ] {
        assert!(lines[lines.len() - 1].contains(&part), "{part} is not in {lines:?}");
    }
}

#[test]
fn rules_that_decide_the_games_are_warned_of() {
    let folder = Folder::new();
    // Neither name is a fault, so both always play their first legal move.
    let players = format!("{} {}", faulty("one"), faulty("other"));
    folder
        .run(&format!("tournament {players} --size 4 --sprt 0,5 --games 20"))
        .exits(0)
        .prints("no verdict within the games allowed")
        .says("the rules decide nearly every game")
        .says("100% of the games were won by the opener")
        .says("only 2 of the 20 games count as evidence");
}

#[test]
fn a_warning_and_its_advice_fit_the_game_and_the_settings() {
    let folder = Folder::new();
    let warnings = |flags: &str| {
        let players = "--player alphabeta:nodes=2000 --player alphabeta:nodes=2001";
        let standings = folder.json(&format!("tournament {flags} {players} --games 20 --seed s"));
        let plain = field(&standings, "plain_warnings");
        let lengths = [plain, &standings["warnings"]].map(|list| list.as_array().unwrap().len());
        assert!(lengths[0] == lengths[1] && !plain.to_string().contains("--"), "{plain}");
        standings["warnings"].to_string()
    };
    for (flags, said, unsaid) in [
        ("ttt2", "(3×3 is a draw), so a level score says little; try --size 9 --line 5", "piles"),
        ("ttt3M", "", "is a draw"),
        ("ttt2 --openings 4", "; try --size 9 --line 5\"", "is a draw"),
        ("nim", "the rules decide them", "--"),
        ("nim --piles 3,4,5", "leave out --piles", "board"),
        (
            "connect4 --rows 4 --cols 4 --openings 0",
            "easy draw), so a level score says little; try --rows 6",
            "--size",
        ),
        ("connect4 --line 7 --openings 4", "; try --line 4\"", "--rows"),
        ("connect4 --openings 0", "; try --openings 4", "--rows"),
    ] {
        let warnings = warnings(flags);
        assert!(warnings.contains(said) && !warnings.contains(unsaid), "{flags}: {warnings}");
    }
}

#[test]
fn an_absence_is_explained_even_when_no_game_was_played() {
    let folder = Folder::new();
    let players = "--player Ann=remote --player random";
    let ran = folder.run(&format!("tournament {players} --port 0 --join-time 0.1 --out out"));
    let ran = ran.exits(0).prints("Games  Unplayed").prints("\nAnn: Never connected.\n");
    let ran = ran.prints("\nrandom: Could not play Ann, who was away.\n");
    assert_eq!(folder.run("standings out").exits(0).stdout, ran.stdout);
    let report = folder.json("standings out");
    let row = entry(&report, "standings", "Ann");
    assert!(row["unplayed"] == 2 && row["unplayed_cause"] == "never_connected", "{row}");
}

#[test]
fn a_player_that_leaves_is_told_from_one_that_never_came() {
    let folder = Folder::new();
    let players = "--player Ann=remote --player Bo=remote --player random --games 4";
    let referee =
        folder.start(&format!("tournament {players} --port 0 --join-time 3 --out out --json"));
    referee.join(1).until("turn");
    let report = referee.finish().exits(0).json();
    let because = |name| &entry(&report, "standings", name)["unplayed_because"];
    assert_eq!(
        ["Ann", "Bo", "random"].map(because),
        ["Left before the end.", "Never connected.", "Could not play Ann and Bo, who were away."]
    );
    assert_eq!(folder.json("standings out"), report);
}

#[test]
fn bad_settings_are_refused_before_anything_is_written() {
    let folder = Folder::new();
    folder.write("Team 2/bot", "");
    folder.write("twice.csv", "name,player\nAnn,random\nBo,random\nANN,random\n");
    for (flags, complaint) in [
        ("--player random", "takes 2 to 400 players, not 1"),
        ("--roster twice.csv", "row 4 repeats the name \"ANN\" from row 2"),
        ("--roster none.csv", "cannot read none.csv"),
        ("--player random --player human", "enter it as remote"),
        ("--player random --player s1", "plays only Nim"),
        ("--player random --player prolog:x --games 1", "x is a prolog: client, and cannot change"),
        ("--player random --player prolog:x --player random --first 1", "or last if it answers"),
        (&format!("{TRIO} --seed ' '"), "an empty seed is no secret"),
        ("--player random --player 'cmd:./Team 2/bot'", "put it in quotes: './Team 2/bot'"),
        (&format!("{TRIO} --sprt 0,5"), "name exactly two"),
        (&format!("{TRIO} --sprt 5,0"), "the lower first"),
        (&format!("{TRIO} --shard 0/4"), "I from 1 to N"),
        (&format!("{TRIO} --games 1000000000 --batch 2"), "--batch 2 makes over"),
    ] {
        folder.run(&format!("tournament {flags} --out out")).exits(2).says(complaint);
        assert!(!folder.path("out").exists(), "{flags}");
    }
}
