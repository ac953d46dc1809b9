//! Paths in a settings file or a roster start from that file's folder.

use crate::bots::example;
use crate::support::{Folder, REFEREE, Ran};

/// Runs `referee` in `inner`, which is a folder within `folder`.
fn run_in(folder: &Folder, inner: &str, args: &str) -> Ran {
    std::fs::create_dir_all(folder.path(inner)).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"cd "$0" && exec "$@""#, inner, REFEREE]).args(shlex::split(args).unwrap());
    folder.spawn(&mut shell).finish()
}

/// Each way of naming a file of the course, and the folder that it is named from.
fn ways(folder: &Folder, file: &str) -> [(&'static str, String); 3] {
    let absolute = folder.path("course").join(file).display().to_string();
    [(".", format!("course/{file}")), ("course", file.into()), ("elsewhere", absolute)]
}

fn course() -> Folder {
    let folder = Folder::new();
    for name in ["ann/bot.py", "bob/bot.py", "cy/bot.py", "di/bot.py", "module.py", "class/eve.py"]
    {
        folder.write(&format!("course/{name}"), example("player.py"));
    }
    folder.write("course/book.txt", "1,1\n0,0\n");
    folder.write("course/data/weights.txt", "1");
    folder
}

#[test]
fn a_tournament_resumes_from_any_folder_and_stores_no_path_of_the_machine() {
    let folder = course();
    folder.write("course/lists/class.csv", "name,player\ndi,../di/bot.py\n");
    let sandbox =
        if cfg!(target_os = "linux") { "allow-read = ['data']" } else { "no-sandbox = true" };
    folder.write(
        "course/cup.toml",
        format!(
            "games = 2\nmove-time = 0\ngauntlet = true\nbook = 'book.txt'\nout = 'cup'\n{sandbox}\n\
             roster = 'lists/class.csv'\nbots = 'class'\nplayer = ['random', 'ann=ann/bot.py', \
             'bob=cmd:python3 bob/bot.py', ['cy=cmd:dir=cy', 'python3', 'bot.py'], \
             'cmd:python3 -m module']"
        ),
    );
    for (at, (inner, file)) in ways(&folder, "cup.toml").iter().rev().enumerate() {
        let ran = run_in(&folder, inner, &format!("tournament {file} --json")).exits(0);
        assert_eq!(ran.stderr.contains("nothing was played"), at > 0, "{ran:?}");
        assert!(!ran.stderr.contains("forfeit") && ran.json()["games"] == 12, "{ran:?}");
    }
    let logs = folder.names("course/cup/logs").into_iter().map(|log| format!("logs/{log}"));
    let machine = folder.path("").display().to_string();
    for name in logs.chain(["tournament.json".into(), "standings.json".into()]) {
        let text = folder.read(&format!("course/cup/{name}"));
        assert!(!text.is_empty() && !text.contains(&machine), "{name}: {text}");
    }
}

#[test]
fn a_grading_resumes_from_any_folder() {
    let folder = course();
    let opponent =
        |player| format!("[[opponent]]\nplayer = '{player}'\ngames = 2\nneed = 0\nmarks = 1\n");
    let opponents = opponent("ann/bot.py") + &opponent("bob=cmd:python3 bob/bot.py");
    let sandbox =
        if cfg!(target_os = "linux") { "allow-read = ['data']" } else { "no-sandbox = true" };
    folder
        .write("course/task.toml", format!("move-time = 0\nout = 'marks'\n{sandbox}\n{opponents}"));
    let class = folder.path("course/class").display().to_string();
    let mut first = None;
    for (inner, file) in ways(&folder, "task.toml") {
        run_in(&folder, inner, &format!("grade {file} {class}")).exits(0);
        let games = folder.names("course/marks/games").into_iter();
        let logs = games.flat_map(|name| {
            let logs = format!("course/marks/games/{name}/logs");
            folder.names(&logs).into_iter().map(move |log| format!("{logs}/{log}"))
        });
        let logs: Vec<_> = logs.map(|log| (folder.read(&log), log)).collect();
        assert_eq!(logs.len(), 2);
        assert_eq!(*first.get_or_insert(logs.clone()), logs);
    }
}

#[test]
fn a_match_logs_its_players_as_they_are_written() {
    let folder = course();
    let settings =
        "move-time = 0\nlog = 'm.jsonl'\nplayer = ['ann/bot.py', 'cmd:python3 bob/bot.py']";
    folder.write("course/m.toml", settings);
    let summary = folder.json("run course/m.toml");
    assert!(summary["players"].as_array().unwrap().iter().all(|player| player["forfeits"] == 0));
    let players = &folder.log("course/m.jsonl")[0]["players"];
    assert_eq!(
        [&players[0]["spec"], &players[1]["spec"]],
        ["bot:ann/bot.py", "cmd:python3 bob/bot.py"]
    );
}

#[test]
fn what_is_only_in_the_working_folder_is_found_there() {
    let folder = course();
    let settings = "games = 2\nmove-time = 0\nbook = 'book.txt'\n\
                    player = ['ann/bot.py', 'cmd:python3 bob/bot.py', 'cmd:python3 -m module']\n";
    folder.write("course/settings/cup.toml", format!("{settings}out = 'cup'"));
    // An earlier release stored its results in the working folder.
    run_in(&folder, "course", "tournament settings/cup.toml --out cup").exits(0);
    run_in(&folder, "course", "tournament settings/cup.toml").exits(0).says("nothing was played");
    assert!(!folder.path("course/settings/cup").exists());

    folder.write("course/settings/m.toml", "log = 'data/m.jsonl'");
    run_in(&folder, "course", "run settings/m.toml").exits(0);
    assert!(folder.path("course/data/m.jsonl").is_file());
}

#[test]
fn a_name_for_two_different_files_is_refused_with_both() {
    let folder = course();
    for name in ["book.txt", "ann/bot.py", "module.py", "data/other.txt", "cup/x", "course/cup/x"] {
        folder.write(name, "0,1");
    }
    folder.write("course/class.csv", "name,player\nann,cmd:python3 ann/bot.py");
    for (setting, name) in [
        ("book = 'book.txt'", "book.txt"),
        ("out = 'cup'", "cup"),
        ("allow-read = ['data']", "data"),
        ("player = ['ann/bot.py']", "ann/bot.py"),
        ("player = ['stdio:dir=ann python3 bot.py']", "ann"),
        ("player = ['gomocup:python3 bob/bot.py --book=book.txt']", "book.txt"),
        ("player = ['cmd:python3 -m module']", "module.py"),
        ("roster = 'class.csv'", "ann/bot.py"),
    ] {
        folder.write("course/cup.toml", setting);
        let real = |path: &str| folder.path(path).canonicalize().unwrap().display().to_string();
        let both = format!("{} or {},", real(&format!("course/{name}")), real(name));
        folder.run("tournament course/cup.toml").exits(2).says(&both);
    }
    // A flag is the user's own choice, and a copy is no different file.
    folder.write("course/m.toml", "book = 'book.txt'");
    folder.run("run course/m.toml --book book.txt").exits(0);
    folder.write("book.txt", folder.read("course/book.txt"));
    folder.run("run course/m.toml").exits(0);
}

#[test]
fn one_text_cannot_be_two_programs() {
    let folder = course();
    folder.write("course/ann/cup.toml", "player = ['ann=bot.py']\nroster = '../bob/class.csv'");
    folder.write("course/bob/class.csv", "name,player\nbob,bot.py");
    folder.run("tournament course/ann/cup.toml").exits(2).says("are both bot:bot.py");
}
