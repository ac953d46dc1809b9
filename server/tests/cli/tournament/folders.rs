//! The `--out` folder: carrying on, shards, and folders that do not belong together.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{TRIO, check_against_logs, logs, names, record};
use crate::support::{Folder, REFEREE, eventually, field, root};

/// All of a report that does not depend on timing.
fn settled(report: &Value) -> Vec<&Value> {
    ["standings", "cross", "games", "duel", "sprt", "warnings"].map(|key| field(report, key)).into()
}

/// Plays `command` whole, in four shards, and killed part of the way. Gives the whole's report.
fn three_ways_agree(command: &str) -> Value {
    let folder = Folder::new();
    let whole = folder.json(&format!("{command} --concurrency 3 --out whole"));

    for shard in 1..=4 {
        folder.run(&format!("{command} --shard {shard}/4 --out s{shard}")).exits(0);
    }
    assert_eq!(settled(&folder.json("standings s3 s1 s4 s2 s1")), settled(&whole));

    // The pause is no part of the plan, and makes sure that games are left.
    let doomed = folder.start(&format!("{command} --pause 0.01 --concurrency 2 --out killed"));
    eventually("a finished batch and a begun one", || {
        let texts: Vec<_> = logs(&folder, "killed").iter().map(|log| folder.read(log)).collect();
        let is_begun = |text: &String| text.contains("turns") && !text.contains("closed");
        (texts.first()?.contains("closed") && texts.iter().any(is_begun)).then_some(())
    });
    drop(doomed);
    let again = folder.run(&format!("{command} --out killed --json")).exits(0).says("carrying on");
    assert_eq!(settled(&again.json()), settled(&whole));
    folder.run(&format!("verify {}", logs(&folder, "killed").join(" "))).exits(0);
    whole
}

#[test]
fn one_run_four_shards_and_a_killed_run_agree() {
    let report =
        three_ways_agree(&format!("tournament ttt3 {TRIO} --games 30 --openings 1 --seed s"));
    assert_eq!(report["games"], 90);
}

#[test]
fn they_also_agree_on_where_a_test_stops() {
    let players = "--player alphabeta:depth=1 --player random --seed agree";
    let report =
        three_ways_agree(&format!("tournament {players} --sprt 0,40 --games 400 --batch 10"));
    assert!(
        report["sprt"]["verdict"] == "H1" && report["games"].as_u64().unwrap() < 400,
        "{report}"
    );
}

#[test]
fn torn_and_empty_logs_are_played_again_and_a_forged_one_is_refused() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --games 20 --out out"));
    let whole = folder.json(&command);
    let logs = logs(&folder, "out");
    let in_third_game = folder.read(&logs[2]).find("{\"game\":3").unwrap() + 20;
    for (log, kept) in logs.iter().zip([0, 30, in_third_game]) {
        folder.write(log, &folder.read(log)[..kept]);
    }
    folder.run("standings out").exits(0).says("it has 28 games left");
    assert_eq!(settled(&folder.json(&command)), settled(&whole));
    check_against_logs(&folder, "out", &whole, &[]);

    folder.write(&logs[0], folder.read(&logs[1]));
    folder.run("standings out").exits(1).says(&format!("{} does not belong", logs[0]));
    folder.write(&logs[0], folder.read(&logs[1]).replace("\"first\":2", "\"first\":1"));
    folder.run(&command).exits(1).says(&logs[0]).says("game 2");
}

#[test]
fn another_configuration_is_refused_and_a_finished_one_is_left_alone() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --out out"));
    folder.run(&command).exits(0);
    let before: Vec<_> = logs(&folder, "out").iter().map(|log| folder.read(log)).collect();
    assert_eq!(before.len(), 3);
    for (more, difference) in [
        ("--games 4", "--games (2 there, 4 here)"),
        ("--player random --games 4", "differs in --games (2 there, 4 here);"),
        ("--block best", "the rules"),
        ("--move-time 1", "--move-time"),
        ("--seed other", "--seed"),
    ] {
        folder.run(&format!("{command} {more}")).exits(2).says(difference);
    }
    folder.run(&format!("{command} --concurrency 5")).exits(0).says("nothing was played");
    assert!(logs(&folder, "out").iter().map(|log| folder.read(log)).eq(before));
}

#[test]
fn missing_shards_and_strangers_are_named() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --games 20 --seed s"));
    folder.run(&format!("{command} --shard 1/4 --out a")).exits(0).prints("Shard 1/4: 20 games");
    folder.run(&format!("{command} --shard 3/4 --out b")).exits(0);
    folder.run(&format!("{command} --shard 2/4 --out odd --seed other")).exits(0);
    let partial = folder.run("standings a b").exits(1).prints("30 of 60 games");
    partial.says("shard 2/4 is missing and shard 4/4 is missing");
    folder
        .run("standings odd a b")
        .exits(1)
        .says("odd does not belong with a: it differs in --seed");
    folder.run("standings a nowhere").exits(1).says("nowhere does not belong");
    folder.write("a/logs/001-other-names.jsonl", "");
    folder.run("standings a b").exits(1).says("001-other-names.jsonl does not belong");
    // That is how a folder looks after a later copy of it, with a changed player, is put over it.
    folder.write("a/retired/001-other-names.jsonl", "");
    folder.run("standings a b").exits(1).prints("30 of 60 games");
}

#[cfg(unix)]
#[test]
fn a_folder_takes_one_referee_for_each_shard_and_ctrl_c_leaves_it_whole() {
    let (folder, command) = (Folder::new(), format!("tournament {TRIO} --games 20 --out out"));
    let first = folder.start(&format!("{command} --shard 1/2 --pause 1000"));
    eventually("a log", || logs(&folder, "out").pop().filter(|log| !folder.read(log).is_empty()));
    folder.run(&format!("{command} --shard 1/2")).exits(1).says("in use by another referee");
    folder.run(&command).exits(1).says("in use by another referee");
    folder.run(&format!("{command} --shard 2/2")).exits(0);
    first.signal(nix::sys::signal::SIGINT);
    first.finish().exits(130);
    folder.run("standings out").exits(1).says("shard 1/2 is unfinished");
    let report = folder.json(&command);
    assert!(report["games"] == 60 && record(&report, "best")[3] == 0, "{report}");
    check_against_logs(&folder, "out", &report, &[]);
}

/// A working folder in which `old` is a copy of a stored tournament.
pub(super) fn copy_of_sample(name: &str) -> Folder {
    let (folder, sample) = (Folder::new(), root().join("server/tests/samples").join(name));
    fs::create_dir_all(folder.path("old/logs")).unwrap();
    for inner in ["", "logs"] {
        for file in fs::read_dir(sample.join(inner)).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), folder.path("old").join(inner).join(file.file_name()))
                    .unwrap();
            }
        }
    }
    folder
}

/// `report`, without the fields that its rows have gained since `stored` was written.
fn in_stored_fields(mut report: Value, stored: &Value) -> Value {
    for row in report["standings"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().retain(|name, _| stored["standings"][0].get(name).is_some());
    }
    report
}

#[test]
fn a_folder_of_version_1_is_read_and_carried_on() {
    let folder = copy_of_sample("tournament-v1");
    let stored: Value = serde_json::from_str(&folder.read("old/standings.json")).unwrap();
    assert_eq!(
        in_stored_fields(folder.json("standings old"), &stored)["standings"],
        stored["standings"]
    );
    folder.run("verify old").exits(0).prints("nothing proves that no log was replaced");

    folder.write("old/seats.json", folder.read("old/seats.json").replace("27404", "0"));
    let players = format!("{TRIO} --player Ann=remote");
    let running =
        folder.start(&format!("tournament ttt3 {players} --seat-keys --port 0 --out old"));
    assert_eq!(running.seat(4).1.as_deref(), Some("tf8e9hdw"));
    (0..3).for_each(|_| drop(running.join(4).play_on()));
    // Every stored game had a first version of alphabeta in it.
    running
        .finish()
        .exits(0)
        .says("the games of best and weak are played again")
        .prints("\n12 games\n");
    assert_eq!(folder.names("old/retired").len(), 3);

    let played = logs(&folder, "old");
    assert!(played.len() == 6 && played[5] == "old/logs/006-dice-ann.jsonl", "{played:?}");
    let more = format!("tournament ttt3 {players} --player random --out old");
    folder.run(&more).exits(2).says("player 5 (nobody there, random=random here)");

    let plan = folder.read("old/tournament.json");
    assert!(plan.contains("\"version\": 1"));
    folder.write("old/tournament.json", plan.replace("\"version\": 1", "\"version\": 5"));
    folder.run("standings old").exits(1).says("has version 5, newer");
}

#[test]
fn only_a_search_in_rust_has_a_version_and_shards_must_agree_on_it() {
    let folder = Folder::new();
    folder.write("hex.py", crate::bots::example("games/hex.py"));
    let players = "--player alphabeta:depth=1 --player random --games 2";
    for (game, out) in [("nim", "nim"), ("hex.py --param size=2", "hex"), ("ttt1", "new")] {
        folder.json(&format!("tournament {game} {players} --out {out}"));
        let plan: Value = folder.read(&format!("{out}/tournament.json")).parse().unwrap();
        let has_version = [0, 1].map(|at| plan["players"][at].get("files").is_some());
        assert_eq!(has_version, [out == "new", false], "{game}");
    }
    let mut plan: Value = folder.read("new/tournament.json").parse().unwrap();
    plan["players"][0]["files"].take();
    folder.write("old/tournament.json", plan.to_string());
    folder.run("standings new old").exits(1).says("differs in the version of alphabeta:depth=1");
}

/// What release 0.1.0 wrote for the command below, with no `--out`, before its first batch.
const PLAN_OF_VERSION_1: &str = r#"
    {"format": "referee-tournament", "version": 1, "rules": {"game": "line", "seats": 3,
    "size": 3, "line": 3, "block": "off", "betting": null}, "games": 9, "seed":
    "1f98f50556026110f85204e606890fe4", "first": "rotate", "openings": 0, "batch": 3,
    "gauntlet": false, "sprt": null, "move_time": 10.0, "retries": 2, "players": [{"name":
    "random", "player": "random"}, {"name": "Zoë", "player": "random"}, {"name": "李",
    "player": "random"}]}"#;

#[test]
fn the_same_command_finds_a_folder_of_version_1_and_plays_its_schedule() {
    let (folder, out) = (Folder::new(), "logs/tournament-cad5a11b");
    fs::create_dir_all(folder.path(out)).unwrap();
    folder.write(&format!("{out}/tournament.json"), PLAN_OF_VERSION_1);
    let command =
        "tournament --player random --player Zoë=random --player 李=random --seats 3 --games 9";
    folder.run(&format!("{command} --batch 3")).exits(0).says("draws its seating orders");
    let batch = |log: &String| {
        let header = &folder.log(log)[0];
        let seed = header["seed"].as_str().unwrap();
        format!("{} {} {seed}", &log[out.len()..], names(header).join(","))
    };
    let released = [
        "/logs/001-random-zo-player3.jsonl 李,random,Zoë 6b01b6b5e4207a6e170e7479f24f4560",
        "/logs/002-random-zo-player3.jsonl 李,random,Zoë 1787cb05e9ae7a990927029be9a5f46f",
        "/logs/003-random-zo-player3.jsonl random,Zoë,李 ad3750b0943ff183f102915e1639b57c",
    ];
    assert_eq!(logs(&folder, out).iter().map(batch).collect::<Vec<_>>(), released);
}

#[test]
fn a_folder_of_version_2_is_read_and_its_command_gives_it_again() {
    let folder = copy_of_sample("tournament-v2");
    let stored: Value = serde_json::from_str(&folder.read("old/standings.json")).unwrap();
    assert_eq!(settled(&in_stored_fields(folder.json("standings old"), &stored)), settled(&stored));
    folder.run(&format!("verify old --digest {}", stored["digest"])).exits(0);

    let players = "--player b=random --player Zoë=random --player a=random";
    folder.write("new/tournament.json", folder.read("old/tournament.json"));
    folder.json(&format!("tournament {players} --games 3 --batch 2 --openings 2 --out new"));
    assert_eq!(folder.read("new/tournament.json"), folder.read("old/tournament.json"));
    let batches = |out: &str| {
        let batch = |log: &String| {
            let mut header = folder.log(log).swap_remove(0);
            // A new log has the latest version of its own format.
            header.as_object_mut().unwrap().retain(|name, _| name != "version" && name != "digest");
            (log[out.len()..].to_owned(), header, folder.games(log))
        };
        logs(&folder, out).iter().map(batch).collect::<Vec<_>>()
    };
    assert_eq!(batches("new"), batches("old"));
}

/// Runs `script` from examples/cluster once for each set of variables, and checks the merge.
#[cfg(unix)]
fn check_script(script: &str, tasks: &[Vec<(&str, String)>]) {
    let (folder, examples) = (Folder::new(), root().join("examples/cluster"));
    fs::copy(examples.join("tournament.toml"), folder.path("my test.toml")).unwrap();
    let programs = std::path::Path::new(REFEREE).parent().unwrap().display();
    for variables in tasks {
        let mut command = Command::new(examples.join(script));
        command.args(["my test.toml", "--out", "results"]).envs(variables.iter().cloned());
        command.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        folder.spawn(&mut command).finish().exits(0);
    }
    let plan: Value = serde_json::from_str(&folder.read("results/tournament.json")).unwrap();
    let whole =
        folder.json(&format!("tournament 'my test.toml' --out whole --seed {}", plan["seed"]));
    assert_eq!(settled(&folder.json("standings results --out results")), settled(&whole));
    assert!(folder.path("results/report.html").exists());
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU parallel"]
fn the_gnu_parallel_line_plays_every_shard() {
    check_script("parallel.sh", &[Vec::new()]);
}

#[cfg(unix)]
#[test]
fn the_slurm_script_plays_the_shard_of_its_task() {
    let task = |id: u8| {
        vec![("SLURM_ARRAY_TASK_ID", id.to_string()), ("SLURM_ARRAY_TASK_MAX", "2".into())]
    };
    check_script("slurm.sh", &[task(2), task(1)]);
}

#[cfg(unix)]
#[test]
fn a_slurm_task_submitted_again_keeps_its_shard_or_is_refused() {
    let folder = Folder::new();
    let programs = std::path::Path::new(REFEREE).parent().unwrap().display();
    // The first task of `array`, with the variables that Slurm would set.
    let submit = |array: &[u8], out: &str, shards: &str| {
        let mut script = Command::new(root().join("examples/cluster/slurm.sh"));
        script.args(shlex::split(&format!("{TRIO} --games 4 --batch 2 --seed s {out}")).unwrap());
        let (first, last, count) = (array[0], array[array.len() - 1], array.len() as u8);
        for (name, value) in [("ID", first), ("MIN", first), ("MAX", last), ("COUNT", count)] {
            script.env(format!("SLURM_ARRAY_TASK_{name}"), value.to_string());
        }
        script.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        folder.spawn(script.env("REFEREE_SHARDS", shards)).finish()
    };
    submit(&[3], "--out 'my cup'", "").exits(2).says("REFEREE_SHARDS=N");
    submit(&[1, 3], "--out 'my cup'", "").exits(2).says("REFEREE_SHARDS=N");
    submit(&[0, 1, 2, 3], "--out 'my cup'", "").exits(2).says("numbered from 1");
    assert!(!folder.path("my cup").exists());

    submit(&[1, 2, 3, 4], "--out 'my cup'", "").exits(0).says("playing shard 1/4");
    submit(&[3], "--out 'my cup'", "").exits(0).says("playing shard 3/4");
    submit(&[2, 4], "'--out=my cup'", "").exits(0).says("playing shard 2/4");
    submit(&[1, 2], "--out 'my cup'", "").exits(0).says("playing shard 1/4");
    submit(&[5], "--out 'my cup'", "").exits(2).says("at least 5");
    folder.run("standings 'my cup'").exits(1).says("error: shard 4/4 is missing");
    submit(&[4], "--out other", "4").exits(0).says("playing shard 4/4");
    assert_eq!(folder.json("standings 'my cup' other")["games"], 12);
}
