//! The assignment, the marks that follow from it, and what each student is told.

use serde_json::json;

use super::{EASY, GRADE, class, columns, data_of, grade, logs, problem, starter_that};
use crate::bots::{STDIO_BOT, example};

/// In Nim from this pile, whoever opens wins, and there is no other game.
const HALF: &str = "
preset = 'nim'
piles = [1, 0, 0]
move-time = 0
games = 4
[[opponent]]
player = 'random'
need = 0.5
marks = 0.1
[[opponent]]
player = 'random'
need = 0.51
marks = 5
[[opponent]]
PLAYER = 'name=nimsum'
games = '6'
need = '0'
marks = 0.2
";

#[test]
fn the_marks_are_earned_at_the_share_that_is_needed_and_not_below() {
    let folder = class(&format!("\u{feff}{}", HALF.replace('\n', "\r\n")), &["a.py"]);
    grade(&folder).prints("0.3");
    let cells = ["name", "marks", "random", "random #2", "name #2", "problem", "status", "ran"];
    assert_eq!(columns(&folder, &cells), ["a|0.3|0.5|0.5|0.5||borderline|a.py"]);
    let old_columns = "name,id,late,marks,random,random #2,name #2,problem,";
    assert!(folder.read("out/grades.csv").starts_with(old_columns));
    let page = folder.read("out/feedback/a.html");
    for words in ["0.3 of 5.3", "50% of the points, and 51% was needed. The games only repeated"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_page_has_its_students_errors_and_lost_games_and_nothing_of_another() {
    let assignment = EASY.replace("'random'", "'alphabeta'") + "\n";
    let folder = class(&format!("seed = 'hush-hush'\n{assignment}"), &[]);
    folder.write("class/firstcomer/bot.py", STDIO_BOT);
    folder.write("class/firstcomer/bot.toml", "protocol = 'stdio'");
    folder.write("class/secondcomer.py", starter_that("{}['oops']"));
    grade(&folder);
    assert_eq!(problem(&folder, "firstcomer"), "");
    let crash = problem(&folder, "secondcomer");
    assert!(
        crash.contains("forfeited 4 of 4 games") && crash.contains("KeyError: 'oops'"),
        "{crash}"
    );

    let [first, second] =
        ["firstcomer", "secondcomer"].map(|name| folder.read(&format!("out/feedback/{name}.html")));
    assert!(second.contains("Traceback") && second.contains("in choose_move"));
    assert!(
        !first.contains("secondcomer") && !first.contains("oops") && !second.contains("firstcomer")
    );
    let seeds = logs(&folder).into_iter().map(|log| folder.log(&log)[0]["seed"].clone());
    let halves = seeds
        .flat_map(|seed| seed.as_str().unwrap().split('+').map(String::from).collect::<Vec<_>>());
    for secret in halves.chain(["hush-hush".into(), folder.path("out").display().to_string()]) {
        assert!(!first.contains(&secret) && !second.contains(&secret), "{secret}");
    }
    // 3×3 is a draw, so whoever lost made a mistake that can be proven.
    let games = data_of(&first)["games"].as_array().unwrap().clone();
    assert_eq!(games.len(), 4);
    for game in games {
        let mistakes = game["review"]["mistakes"].as_array().unwrap();
        let [mistake] = &mistakes[..] else { panic!("{mistakes:?}") };
        let facts = json!([mistake["before"], mistake["after"], mistake["proven"], mistake["ply"]]);
        assert_eq!(facts, json!(["draw", "loss", true, game["opens_at"]]));
    }
}

#[test]
fn a_forfeited_game_opens_on_the_forfeit_in_words_for_the_student() {
    let twice = EASY.split_once('\n').unwrap().1;
    let task = format!("seed = 's'\n{EASY}\n{twice}\n{}", twice.replace("'random'", "'alphabeta'"));
    let folder = class(&task, &[]);
    folder.write("class/a.py", starter_that("assert ''.join(turn['board']).count('.') > 7"));
    let stale = example("player.py").replace(r#""id": message["id"]"#, r#""id": 7777"#);
    folder.write("class/b.py", stale);
    grade(&folder);
    // An opponent that is listed twice is met once.
    assert!(problem(&folder, "a").contains("forfeited 8 of 8 games"), "{}", problem(&folder, "a"));
    let page = folder.read("out/feedback/a.html");
    assert!(page.contains("Your bot forfeited 8 of 8 games"));
    let games = data_of(&page)["games"].as_array().unwrap().clone();
    let numbers: Vec<_> =
        games.iter().map(|game| json!([game["players"], game["number"]])).collect();
    assert!(games.len() > 4 && (1..games.len()).all(|at| !numbers[..at].contains(&numbers[at])));
    for game in games {
        let ply = game["opens_at"].as_u64().unwrap() as usize;
        assert_eq!(game["turns"][ply]["out"], "disconnect");
    }
    let page = folder.read("out/feedback/b.html");
    assert!(
        page.contains("no turn has had ") && page.contains("; expected a move or a yield with ")
    );
}

#[test]
fn a_floor_makes_the_marks_slide_over_a_fixed_count() {
    let opponent = |floor, need| {
        format!("[[opponent]]\nplayer = 'random'\nfloor = {floor}\nneed = {need}\nmarks = 10\n")
    };
    let board = HALF.split_once("[[").unwrap().0;
    for (floor, need, marks) in
        [(0.2, 0.6, "7.5"), (0.5, 0.6, "0"), (0.0, 0.5, "10"), (0.4, 0.7, "3.33")]
    {
        let folder = class(&format!("{board}{}", opponent(floor, need)), &["a.py"]);
        grade(&folder).says("random: 4 games to play\n");
        assert_eq!(columns(&folder, &["marks", "status"]), [format!("{marks}|ok")]);
    }
}

#[test]
fn a_late_submissions_marks_are_multiplied() {
    let names = ["ann_11_501_player.py", "bob_LATE_12_502_player.py"];
    let folder = class(&format!("late = 0.8\n{EASY}"), &names);
    grade(&folder);
    assert_eq!(columns(&folder, &["name", "marks"]), ["ann|10", "bob|8"]);
    assert!(folder.read("out/feedback/bob-12.html").contains("multiplied by 0.8"));
}

#[test]
fn two_bots_that_make_the_same_moves_name_each_other() {
    let folder = class(&format!("seed = 's'\n{EASY}"), &["ann.py"]);
    folder.write("class/bob.py", example("player.py").replace("choose_move", "pick"));
    folder.write("class/cat.py", starter_that("return turn['legal'][0]"));
    // Neither of these ever moves.
    folder.write("class/dan.py", starter_that("1 / 0"));
    folder.write("class/eve.py", starter_that("2 / 0"));
    grade(&folder).prints("ann: made the same moves as bob");
    assert_eq!(columns(&folder, &["same_as"]), ["bob", "ann", "", "", ""]);
    assert!(!folder.read("out/feedback/ann.html").contains("bob"));
}

#[test]
fn one_file_or_one_folder_is_graded_as_in_its_class_and_never_replaces_that() {
    let folder = class(&format!("seed = 's'\n{EASY}"), &["ann/player.py", "bob.py"]);
    grade(&folder);
    let (share, book) = (columns(&folder, &["random"]).remove(0), folder.read("out/grades.csv"));
    for one in ["class/ann/player.py", "class/ann --one"] {
        folder.run(&GRADE.replace("class", one)).exits(2).says("holds the grades of a class");
        folder.run(&format!("grade task.toml {one} --no-sandbox")).exits(0);
        assert!(folder.read("grades/grades.csv").contains(&format!("submission,,,10,{share},")));
    }
    assert_eq!(folder.read("out/grades.csv"), book);
}

#[test]
fn a_wrong_assignment_is_refused_before_anything_is_written() {
    let folder = class("", &["a.py"]);
    for (from, to, words) in [
        ("need = 0", "need = 90", "need is 90: give a share from 0 to 1"),
        ("need = 0", "", "this opponent has no need"),
        ("marks", "mark", "did you mean marks?"),
        ("games = 4", "games = 2.5", "give a whole number"),
        ("games = 4", "most_games = 19", "20 games against random are the least"),
        ("games = 4", "floor = 0.5", "give a share below its need"),
        ("games = 4", "floor = 0\nmost-games = 99", "leave out most-games"),
        ("move-time = 0", "late = 80", "a number from 0 to 1"),
        ("games = 4", "seed = 'x'", "a match's settings go above the first"),
        ("'random'", "'remote'", "an opponent is launched"),
        ("'random'", "'alphabeta:level=9'", "give a level from 1 to 8"),
        ("'random'", "'nimsum'", "plays only Nim"),
        ("[[opponent]]", "[[opponents]]", "did you mean opponent?"),
        ("move-time = 0", "player = ['random']", "put each under an [[opponent]]"),
        ("move-time = 0", "size = 99", "--size"),
        (EASY, "preset = 'nim'", "has no opponent"),
    ] {
        folder.write("task.toml", EASY.replace(from, to));
        folder.run(GRADE).exits(2).says(words);
    }
    folder.write("task.toml", EASY);
    folder.run("grade connect4 class").exits(2).says("is no file");
    folder.run("grade task.toml class --out class/out").exits(2).says("among the submissions");
    assert!(!folder.path("out").exists());
    folder.write("out/grades.csv", "mine");
    folder.run(GRADE).exits(2).says("is not overwritten");
    assert_eq!(folder.read("out/grades.csv"), "mine");
}

#[test]
fn the_command_on_the_page_shows_the_same_failure() {
    let folder = class(&EASY.replace("move-time = 0", "preset = 'connect4'"), &[]);
    folder.write("class/crash/my bot.py", starter_that("assert len(turn['board']) == 3"));
    folder.write("class/slow/player.py", starter_that("time.sleep(5)"));
    folder.run(&format!("{GRADE} --time 1 --seed hush")).exits(0);
    for (name, failure) in [("crash", "AssertionError"), ("slow", "--time 1")] {
        let page = folder.read(&format!("out/feedback/{name}.html"));
        let command = page.split_once("<code>referee ").unwrap().1.split_once('<').unwrap().0;
        folder.write(&format!("class/{name}/task.toml"), folder.read("task.toml"));
        assert!(!command.contains("hush"));
        let mut check = std::process::Command::new(crate::support::REFEREE);
        let ran = check.args(command.split(' ')).current_dir(folder.path(&format!("class/{name}")));
        let ran = ran.output().unwrap();
        let printed = String::from_utf8_lossy(&ran.stdout);
        assert!(ran.status.code() == Some(1) && printed.contains(failure), "{command}: {printed}");
    }
}
