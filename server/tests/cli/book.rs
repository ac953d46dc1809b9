//! `--book` and `referee book`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, root};

const DICE: &str = "--player a=random --player b=random --seed s";

/// The moves that the referee made in `game`.
fn opening(game: &Value) -> Value {
    let turns = &game["turns"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize];
    turns.iter().map(|turn| turn["move"].clone()).collect()
}

/// The opening of each round of a match of `settings` from a book with this `text`.
fn openings_from(settings: &str, text: impl AsRef<[u8]>, rounds: usize) -> Value {
    let folder = Folder::new();
    folder.write("book", text);
    folder.json(&format!("run {settings} {DICE} --games {} --book book --log log", 2 * rounds));
    fs::remove_file(folder.path("book")).unwrap();
    folder.run("verify log").exits(0);
    let games = folder.games("log");
    let of_round = |pair: &[Value]| {
        assert_eq!([&pair[0]["first"], &pair[1]["first"]], [1, 2]);
        assert_eq!(opening(&pair[0]), opening(&pair[1]));
        opening(&pair[0])
    };
    games.chunks(2).map(of_round).collect()
}

#[test]
fn each_round_takes_the_next_line_with_the_sides_swapped_and_verifies_without_the_file() {
    let (one, two) = (json!([[5, 3], [4, 3]]), json!([[5, 0]]));
    assert_eq!(openings_from("connect4", "44\n1\n", 3), json!([one, two, one]));
    assert_eq!(openings_from("connect4 --cols 12", "12,1", 1), json!([[[5, 11], [5, 0]]]));
    assert_eq!(openings_from("othello", "F5d6", 1), json!([[[4, 5], [5, 3]]]));
    assert_eq!(openings_from("nim --piles 3,4,5", "2,4 0,1", 1), json!([[[2, 4], [0, 1]]]));
    assert_eq!(openings_from("ttt5", "0,0 1,1", 1), json!([[[0, 0], [1, 1]]]));
}

#[test]
fn gomocups_forms_give_the_cells_that_its_managers_do() {
    let cells = json!([[7, 7], [6, 9]]);
    let text = "7,7 6,9\n0,0, 2,-1\n0,0,2,-1,\nh8j7\nH8 J7\n7, 7; 6, 9";
    assert_eq!(openings_from("gomoku", text, 6), json!(vec![cells; 6]));
    assert_eq!(openings_from("gomoku --size 20", "-10,9, 9,-10", 1), json!([[[19, 0], [0, 19]]]));
    // A lone pair is read as the other lines are.
    assert_eq!(openings_from("gomoku", "1,2\n3,4 5,6", 1), json!([[[1, 2]]]));
    assert_eq!(openings_from("gomoku", "1,2\n3,4, 5,6", 1), json!([[[9, 8]]]));
}

#[test]
fn a_book_as_an_editor_saves_it_reads_like_a_clean_one() {
    let clean = openings_from("gomoku", "h8i9\n0,0, 1,0\n", 2);
    let saved = "\u{feff}# ours\r\n\r\n  H8I9\t# the diagonal\r\n \r\n0,0, 1,0";
    assert_eq!(openings_from("gomoku", saved, 2), clean);
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(openings_from("gomoku", wide, 2), clean);
}

#[test]
fn a_bad_book_is_refused_before_any_game_and_a_bad_line_by_its_number() {
    let too_many = "4\n".repeat(10_001);
    for (settings, text, why) in [
        ("gomoku", "7,7\n\n# two\n7,7 7,7", "book: line 4: turn 2: [7,7] is already taken"),
        ("gomoku", "7,7\n0,0, 8,0", "line 2: turn 2: 8,0 is off the board: with commas"),
        ("gomoku", "7,7\n0,0, 1,1, 2", "line 2: turn 3: \"2\" is not a move"),
        ("gomoku", "7,7\n0,0 -1,1", "line 2: turn 2: \"-1,1\" is not a move"),
        ("gomoku", "h8\nh8p1", "line 2: turn 2: p1 is off the board: it runs from a1 to o15"),
        ("gomoku", "h8\n;", "line 2: it holds no move"),
        ("connect4", "4\n1212121", "line 2: turn 7: column 1 wins the game, so there is nothing"),
        ("connect4", "4\n48", "line 2: turn 2: there is no column 8"),
        ("othello", "f5\na1", "line 2: turn 1: a1"),
        ("connect4", "# none\n", "it holds no opening: write one on each line, as columns"),
        ("connect4 --openings 2", "4", "--book and --openings both say how a game starts"),
        ("connect4 --games 30000", &too_many, "would use 10001 openings"),
        ("nim", "0,1", "a book for Nim needs --piles"),
    ] {
        for command in ["run", "tournament --out cup"] {
            let folder = Folder::new();
            folder.write("book", text);
            folder.run(&format!("{command} {settings} {DICE} --book book")).exits(2).says(why);
            assert_eq!(folder.names("."), ["book"]);
        }
    }
    Folder::new().run("run --book lost.txt").exits(2).says("cannot read lost.txt");
}

#[test]
fn a_stored_log_with_a_book_resumes_and_shows_an_edit() {
    let folder = Folder::new();
    let stored = fs::read_to_string(root().join("server/tests/samples/log-v1-book.jsonl")).unwrap();
    folder.write("whole", &stored);
    folder.run("verify whole").exits(0);
    let begun: String = stored.split_inclusive('\n').take(2).collect();
    folder.write("log", &begun);
    folder.run("resume log").exits(0).says("another version of alphabeta");
    let (resumed, whole) = (folder.games("log"), folder.games("whole"));
    assert_eq!(resumed.len(), 4);
    assert!(resumed.iter().map(opening).eq(whole.iter().map(opening)));
    let last = resumed[3]["turns"].as_array().unwrap().last().unwrap();
    assert!(last["ms"].is_number() && last["info"]["nodes"].is_number(), "{last}");
    for (edit, why) in [
        ("5,2 4,2", "the header's book gives the opening move [5,2]"),
        ("0,0", "opening 1 of the book is illegal"),
    ] {
        folder.write("edited", begun.replacen("5,3 4,3", edit, 1));
        let ran = folder.run("verify edited").exits(1);
        assert!(format!("{}{}", ran.stdout, ran.stderr).contains(why), "{ran:?}");
    }
}

#[test]
fn every_pairing_of_a_tournament_goes_through_the_book_in_order() {
    for (seats, games, pairings, orders) in [(2, 10, 3, 1), (3, 30, 1, 2)] {
        let folder = Folder::new();
        folder.write("book", "1\n2\n3\n4\n5\n6\n7\n");
        let command = format!(
            "tournament connect4 {DICE} --player c=random --seats {seats} --games {games} \
             --batch {} --book book --out cup",
            2 * seats
        );
        folder.json(&command);
        let mut played = [0; 7];
        for log in folder.names("cup/logs") {
            for game in folder.games(&format!("cup/logs/{log}")) {
                played[opening(&game)[0][1].as_u64().unwrap() as usize] += 1;
            }
        }
        let each = seats * pairings * orders;
        assert_eq!(played, [each, each, each, each, each, 0, 0]);
        folder.write("book", "2\n");
        let again = folder.run(&command);
        assert_ne!(again.says("the openings of --book").code, Some(0));
        folder.run("standings cup").exits(0);
    }
}

#[test]
fn a_score_after_an_opening_is_not_played() {
    let folder = Folder::new();
    for (book, lengths) in [
        ("4453 12\n44 -3\n4 1\n", [4, 2, 1]),
        ("4 4 5 3\n4, 4\n4 1\n", [4, 2, 2]),
        ("4,4,5,3 0\n4, 4 2\n1\n", [4, 2, 1]),
    ] {
        folder.write("book", book);
        let _ = std::fs::remove_file(folder.path("m.jsonl"));
        folder.json(&format!("run connect4 {DICE} --games 6 --book book --log m.jsonl"));
        let games = folder.games("m.jsonl");
        assert_eq!(
            [0, 2, 4].map(|game| opening(&games[game]).as_array().unwrap().len()),
            lengths,
            "{book}"
        );
    }
    for (game, line) in [("connect4", "44 53 2"), ("othello", "f5d6 12"), ("gomoku", "7,7 6,9 12")]
    {
        folder.write("book", line);
        folder.run(&format!("run {game} --book book")).exits(2).says("book: line 1");
    }
}

#[test]
fn a_made_book_is_repeatable_and_plays() {
    for (game, moves) in [("gomoku", 6), ("connect4", 8), ("othello", 10)] {
        let folder = Folder::new();
        let make =
            |more| folder.run(&format!("book {game} --count 4 --nodes 1000 {more}")).exits(0);
        let book = make("").stdout;
        assert_eq!(book.lines().count(), 4);
        assert_eq!(make("").stdout, book);
        assert_ne!(make("--seed other").stdout, book);
        let openings = openings_from(game, book, 4);
        assert!(
            openings.as_array().unwrap().iter().all(|one| one.as_array().unwrap().len() == moves)
        );
    }
}

#[test]
fn on_a_solved_board_the_book_is_every_draw_once_under_symmetry() {
    let folder = Folder::new();
    // Of the 12 different starts of tic-tac-toe with two marks, 7 are won for the opener.
    let made =
        folder.run("book line --plies 2").exits(1).says("found 5 balanced openings of 2 moves");
    let kind = |cell: &str| cell.matches('1').count();
    let mut kinds = BTreeSet::new();
    for line in made.stdout.lines() {
        assert_eq!(folder.json(&format!("solve --moves '{line}'"))["value"], "draw", "{line}");
        let (first, second) = line.split_once(' ').unwrap();
        kinds.insert((kind(first), kind(second)));
    }
    // Each is a corner (0), an edge (1) or the centre (2). An edge has a near and a far reply.
    assert_eq!(kinds, [(0, 2), (1, 0), (1, 1), (1, 2), (2, 0)].into());
    let racks = folder.run("book connect4 --rows 4 --cols 4 --plies 1").exits(1).stdout;
    let mut from_the_edge: Vec<u8> = racks.lines().map(|c| c.parse().unwrap()).collect();
    from_the_edge.iter_mut().for_each(|column| *column = (*column).min(5 - *column));
    from_the_edge.sort();
    assert_eq!(from_the_edge, [1, 2]);
}

#[test]
fn what_has_no_book_says_why() {
    for (words, why) in [
        ("nim", "Nim needs no book"),
        ("ttt7", "a book is for 2"),
        ("gomoko", "did you mean gomoku?"),
        ("connect4 --plies 42", "--plies 42 leaves nothing to play"),
        ("othello --size 5", "--size 5 is odd"),
    ] {
        Folder::new().run(&format!("book {words}")).exits(2).says(why);
    }
}
