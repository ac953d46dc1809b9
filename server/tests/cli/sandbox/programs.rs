//! Each kind of outside player, and runtimes that are installed in a home folder.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Class, forfeit};
use crate::support::eventually;

#[test]
#[ignore = "needs Linux 6.12"]
fn a_gomocup_engine_plays_with_or_without_restart() {
    let class = Class::new();
    let engine = include_str!("../../programs/gomocup_engine.py");
    class.folder.write("a/engine.py", engine);
    for habit in ["drowsy", "no-restart"] {
        let engine = format!("--player 'gomocup:dir=a python3 engine.py {habit}'");
        let (_, games) =
            class.play(&format!("--size 10 --line 5 --games 3 {engine} --player random --sandbox"));
        assert_eq!((games.len(), forfeit(&games).as_str()), (3, ""));
    }
}

#[test]
#[ignore = "needs Linux 6.12 and swipl"]
fn a_prolog_client_plays() {
    let class = Class::new();
    class.folder.write("a/classic.pl", include_str!("../../programs/classic.pl"));
    for clock in [0, 10] {
        let client = "--player 'prolog:port=0 swipl a/classic.pl {port}'";
        let (_, games) =
            class.play(&format!("--games 2 --first 2 --move-time {clock} {client} --sandbox"));
        assert_eq!((games.len(), forfeit(&games).as_str()), (2, ""));
    }
}

#[test]
#[ignore = "needs Linux 6.12 and swipl"]
fn nobody_else_can_take_a_prolog_clients_place() {
    let class = Class::new();
    class.folder.write("a/classic.pl", include_str!("../../programs/classic.pl"));
    let late =
        "echo port $1.; until [ -e ../home/go ]; do sleep 0.01; done; exec swipl classic.pl $1";
    class.folder.write("a/late.sh", late);
    let play = |flag: &str| {
        let client = "--player 'prolog:port=0 dir=a sh late.sh {port}'";
        let referee =
            class.start(&format!("run --first 2 {client} --debug --no-log --json {flag}"));
        let port: u16 = eventually("the port", || {
            referee.stderr().split_once("[1] port ")?.1.split_once('.')?.0.parse().ok()
        });
        let mut stranger = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stranger.write_all(b"9,9\n").unwrap();
        class.folder.write("home/go", "");
        let summary: Value = serde_json::from_str(&referee.finish().exits(0).stdout).unwrap();
        std::fs::remove_file(class.folder.path("home/go")).unwrap();
        summary["players"][0]["forfeits"].as_u64()
    };
    assert_eq!([play("--sandbox --allow-read home"), play("")], [Some(0), Some(1)]);
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_venv_is_found_by_its_path_its_script_or_path_and_its_neighbours_stay_shut() {
    let class = Class::new();
    let run = |command: &mut std::process::Command| class.folder.spawn(command).finish().exits(0);
    run(class.command("python3").args(["-m", "venv", "--without-pip", "home/project"]));
    let python = class.folder.path("home/project/bin/python");
    let where_is = "import site; print(site.getsitepackages()[0], end='')";
    let packages = run(class.command(&python).args(["-c", where_is])).stdout;
    std::fs::write(format!("{packages}/only_here.py"), "").unwrap();
    class.folder.write("home/project/notes.txt", "");
    let tries = ["import only_here", "open('../home/project/notes.txt')"];
    class.teach("a", json!({"start": tries}));
    let script = format!("#!{}\n{}", python.display(), class.folder.read("a/bot.py"));
    class.folder.write("a/script", script);
    run(class.command("chmod").args(["+x", "a/script"]));
    let activated = format!("{}:/usr/bin:/bin", python.parent().unwrap().display());
    for (command, path) in [
        ("../home/project/bin/python bot.py", "/usr/bin:/bin"),
        ("./script", "/usr/bin:/bin"),
        ("sh -c \"python bot.py; exit\"", &activated),
    ] {
        let args = format!("run --player 'cmd:dir=a {command}' --sandbox --debug");
        run(class.referee(&args).env("PATH", path)).says("start 0 worked").says("start 1 refused");
    }
}

#[test]
#[ignore = "needs Linux 6.12, a JDK and node"]
fn a_jvm_and_node_collect_their_garbage_before_the_limit() {
    let class = Class::new();
    let churn = [
        (
            "java",
            "Player.java",
            "Json legal =",
            "byte[][] kept = new byte[60][]; for (int i = 0; i < 1500; i++) kept[i % 60] = new byte[1 << 20]; ",
        ),
        (
            "js",
            "player.mjs",
            "return turn.legal[",
            "const kept = []; for (let i = 0; i < 1500; i++) kept[i % 60] = new Array(1 << 17).fill(i); ",
        ),
    ];
    for ((language, file, place, garbage), runtime) in churn.into_iter().zip(["java", "node"]) {
        let source = class.run(&format!("starter {language}")).exits(0).stdout;
        assert_eq!(source.matches(place).count(), 1);
        class.folder.write(file, source.replace(place, &format!("{garbage}{place}")));
        let args =
            format!("run --player 'cmd:{runtime} {file}' --move-time 0 --join-time 100 --no-log");
        // Root's own runtimes are used, and they may be in its home folder.
        let summary = class.folder.json(&format!("{args} --sandbox --memory 400"));
        assert_eq!(summary["players"][0]["forfeits"], 0, "{runtime}");
    }
}
