//! The assignment, the marks that follow from it, and what each student is told.

use serde_json::{Value, json};

use super::{EASY, GRADE, class, columns, grade, logs, problem};
use crate::bots::{STDIO_BOT, example};

/// In Nim from these piles, whoever opens wins.
const HALF: &str = "
preset = 'nim'
piles = [1, 1, 1]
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

fn data_of(page: &str) -> Value {
    let data = page.split_once(r#"id="data">"#).unwrap().1;
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_marks_are_earned_at_the_share_that_is_needed_and_not_below() {
    let folder = class(&format!("\u{feff}{}", HALF.replace('\n', "\r\n")), &["a.py"]);
    grade(&folder).prints("0.3");
    let book = "name,id,late,marks,random,random #2,name #2,problem\na,,,0.3,0.5,0.5,0.5,\n";
    assert_eq!(folder.read("out/grades.csv"), book);
    let page = folder.read("out/feedback/a.html");
    for words in ["0.3 of 5.3", "Won 2, drew 0 and lost 2: 50% of the points, and 51% was needed."]
    {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_page_has_its_students_errors_and_lost_games_and_nothing_of_another() {
    let assignment = EASY.replace("'random'", "'alphabeta'") + "\n";
    let folder = class(&format!("seed = 'hush-hush'\n{assignment}"), &[]);
    folder.write("class/firstcomer/bot.py", STDIO_BOT);
    folder.write("class/firstcomer/bot.toml", "protocol = 'stdio'");
    let crashing = example("player.py").replace("    move: list", "    {}['oops']\n    move: list");
    folder.write("class/secondcomer.py", crashing);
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
fn a_bot_that_prints_its_messages_is_told_what_it_lacks() {
    let folder = class(EASY, &[]);
    folder.write("class/a.py", STDIO_BOT);
    grade(&folder);
    assert!(problem(&folder, "a").ends_with(r#"needs protocol = "stdio" in a bot.toml"#));
}

#[test]
fn a_tool_that_the_machine_lacks_costs_nobody_marks() {
    let folder = class(EASY, &["a.py"]);
    folder.write("class/b/bot.toml", "run = 'no-such-runtime b.rb'");
    folder.write("class/c/bot.toml", "run = 'python3 c.py'\nprotocol = 'gomocup'");
    folder.run(GRADE).exits(1).says("this machine could not run 1 submission");
    assert_eq!(columns(&folder, &["name", "marks"]), ["a|10", "b|", "c|0"]);
    assert!(problem(&folder, "b").contains("it needs no-such-runtime"));
    assert!(problem(&folder, "c").contains("plays five in a line"));
    assert!(folder.read("out/feedback/b.html").contains("Not graded yet"));
}

#[test]
fn gradescope_gets_the_marks_and_the_reasons_of_one_submission() {
    let tough = "[[opponent]]\nplayer = 'alphabeta'\ngames = 2\nneed = 1\nmarks = 5";
    let folder = class(&format!("{EASY}\n{tough}"), &[]);
    folder.write("class/bot.py", STDIO_BOT);
    folder.write("class/bot.toml", "protocol = 'stdio'");
    let results = || {
        folder.run(&format!("{GRADE} --gradescope --seed s")).exits(0);
        serde_json::from_str::<Value>(&folder.read("out/results.json")).unwrap()
    };
    let good = results();
    let test =
        |at: usize| ["name", "score", "max_score", "status"].map(|key| &good["tests"][at][key]);
    assert_eq!(good["score"], 10.0);
    assert_eq!(json!(test(0)), json!(["Against random", 10.0, 10.0, "passed"]));
    assert_eq!(json!(test(1)), json!(["Against alphabeta", 0.0, 5.0, "failed"]));
    assert!(good["tests"][1]["output"].as_str().unwrap().contains("turns a draw into a loss"));
    folder.write("class/bot.toml", "run = 3");
    let bad = results();
    assert_eq!(bad["score"], 0.0);
    assert!(bad["output"].as_str().unwrap().contains("bot.toml is wrong"));
}

#[test]
fn a_wrong_assignment_is_refused_before_anything_is_written() {
    let folder = class("", &["a.py"]);
    for (from, to, words) in [
        ("need = 0", "need = 90", "need is 90: give a share from 0 to 1"),
        ("need = 0", "", "this opponent has no need"),
        ("marks", "mark", "did you mean marks?"),
        ("games = 4", "games = 2.5", "give a whole number"),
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
