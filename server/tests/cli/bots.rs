//! `bot:PATH`: a source file, a folder or a zip as a player.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{Folder, root};

/// Plays its first legal move, on stdin and stdout.
pub const STDIO_BOT: &str = r#"
import json, sys
print(json.dumps({"type": "hello", "protocol": 1}), flush=True)
for line in sys.stdin:
    turn = json.loads(line)
    if turn["type"] == "turn":
        print(json.dumps({"type": "move", "id": turn["id"], "move": turn["legal"][0]}), flush=True)
"#;

pub fn example(file: &str) -> String {
    std::fs::read_to_string(root().join("examples").join(file)).unwrap()
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The Python starter, which fails unless `data.txt` is in its folder and `helper` can be imported.
pub fn needs_its_files() -> String {
    example("player.py").replace("\nNAME =", "\nimport helper\nopen('data.txt')\nNAME =")
}

#[track_caller]
fn plays(folder: &Folder, player: &str, more: &str) {
    let players = format!("--player '{player}' --player random");
    let summary = folder.json(&format!("run --games 2 --move-time 0 --no-log {players} {more}"));
    assert_eq!((&summary["games"], &summary["players"][0]["forfeits"]), (&2.into(), &0.into()));
}

#[test]
fn a_file_a_folder_and_a_zip_each_run_in_their_own_folder() {
    let (folder, bot) = (Folder::new(), needs_its_files());
    for (name, text) in [("mine.py", &*bot), ("helper.py", ""), ("data.txt", "")] {
        folder.write(&format!("my bot/{name}"), text);
    }
    let inside: [(&str, &[u8]); 5] = [
        ("work\\code\\mine.py", bot.as_bytes()),
        ("work\\code\\helper.py", b""),
        ("work\\code\\data.txt", b""),
        ("work\\report.pdf", b""),
        ("__MACOSX/work/code/._mine.py", b"\0"),
    ];
    folder.write("BOT.ZIP", zipped(&inside));
    folder.write("twice.zip", zipped(&[("in/bot.zip", &zipped(&inside))]));
    for player in ["my bot/mine.py", "bot:my bot", "ada=my bot/", "BOT.ZIP", "bot:twice.zip"] {
        plays(&folder, player, "");
    }
    folder.run("check 'my bot/mine.py' --move-time 60").exits(0).prints("12 passed");
}

#[test]
fn a_log_names_the_path_and_resume_asks_before_it_runs_it() {
    let folder = Folder::new();
    folder.write("player.py", example("player.py"));
    folder.json("run --games 4 --move-time 0 --player player.py --log whole.jsonl");
    assert_eq!(folder.log("whole.jsonl")[0]["players"][0]["spec"], "bot:player.py");
    let begun: String = folder.read("whole.jsonl").split_inclusive('\n').take(3).collect();
    folder.write("cut.jsonl", begun);
    folder.run("resume cut.jsonl").exits(2).says("the log would run bot:player.py in seat 1");
    folder.json("resume cut.jsonl --player player.py");
    assert_eq!(folder.games("cut.jsonl"), folder.games("whole.jsonl"));
}

#[test]
fn an_agent_takes_a_path_too() {
    let folder = Folder::new();
    folder.write("player.py", example("player.py"));
    let referee = folder.start("serve --player random --port 0 --no-log --move-time 0 --json");
    folder.run(&format!("agent --connect {} --player player.py", referee.seat(2).0)).exits(0);
    assert_eq!(referee.finish().exits(0).json()["players"][1]["name"], "python-starter");
}

#[test]
#[cfg(unix)]
fn bot_toml_builds_once_in_a_copy_and_again_after_a_change() {
    let folder = Folder::new();
    let build = format!("echo >> {:?} && cp source.txt made.py", folder.path("builds"));
    let manifest =
        format!("BUILD = '{build}'\r\nrun = ['python3', 'made.py']\r\nprotocol = 'Stdio'");
    folder.write("bot/bot.toml", format!("\u{feff}{manifest}"));
    folder.write("bot/source.txt", STDIO_BOT);
    plays(&folder, "bot", "");
    plays(&folder, "bot:./bot/", "--concurrency 2");
    assert_eq!(folder.read("builds"), "\n");
    assert!(!folder.path("bot/made.py").exists());
    folder.write("bot/source.txt", format!("{STDIO_BOT}# changed"));
    plays(&folder, "bot", "");
    assert_eq!(folder.read("builds"), "\n\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_new_build_clears_the_cache_of_copies_that_were_unused_for_a_month() {
    use std::time::{Duration, SystemTime};

    let folder = Folder::new();
    for (name, days) in [("old", 31), ("recent", 29)] {
        folder.write(&format!(".cache/referee/bots/{name}/player.py"), "");
        let marker = folder.path(&format!(".cache/referee/bots/{name}.built"));
        let last_used = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        std::fs::File::create(marker).unwrap().set_modified(last_used).unwrap();
    }
    folder.write("bot.zip", zipped(&[("player.py", example("player.py").as_bytes())]));
    plays(&folder, "bot.zip", "");
    let mut kept = folder.names(".cache/referee/bots");
    kept.retain(|name| name.starts_with(['o', 'r']));
    assert_eq!(kept, ["recent", "recent.built"]);
}

#[test]
fn what_cannot_be_a_bot_is_refused_with_the_fix() {
    let folder = Folder::new();
    folder.run("check playr.py").exits(2).says("there is no file \"playr.py\"");
    folder.run("check bot:playr.py").exits(2).says(r#"cannot find "playr.py""#);
    folder.run("check bot:").exits(2).says("bot: has no path");
    folder.write("two/a.py", example("player.py"));
    folder.write("two/b.py", example("player.py"));
    folder.run("check two").exits(2).says("it could be a.py or b.py; keep one, or give run");
    folder.write("notes.txt", "");
    folder.run("check notes.txt").exits(2).says("no program to start").says("it has notes.txt");
    folder.write("torn.zip", "PK");
    folder.run("check torn.zip").exits(2).says("the zip cannot be read");
    for (manifest, words) in [
        ("runs = 'x'", "did you mean run?"),
        ("run = ", "line 1 is not valid TOML"),
        ("run = 7", "run is a command in quotes"),
        ("run = ''", "has no command"),
        ("build = 'make'", "it has build but no run"),
        ("run = 'dir=/ python3 a.py'", "take out dir="),
        ("protocol = 'udp'", "protocol is one of cmd, stdio, gomocup, gtp and prolog"),
    ] {
        folder.write("two/bot.toml", manifest);
        folder.run("check two").exits(2).says("bot.toml is wrong").says(words);
    }
    folder.write("two/bot.toml", "run = 'no-such-runtime a.py'");
    folder.run("check two").exits(1).says("it needs no-such-runtime");
}

#[test]
fn a_tournament_of_a_folder_goes_on_past_a_bot_that_cannot_be_built() {
    let folder = Folder::new();
    folder.write("class/one.py", example("player.py"));
    folder.write("class/two/player.py", example("player.py"));
    folder.write("class/empty.txt", "");
    folder.write("class/crash.py", "print('last words')\n1 / 0");
    let cup = "tournament --bots class --games 2 --move-time 0 --no-sandbox --out cup";
    let standings = folder.json(cup);
    let conduct = |name: &str| {
        standings["conduct"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
    };
    assert_eq!((&standings["games"], &standings["complete"]), (&12.into(), &true.into()));
    assert!(conduct("one")["fault"].is_null() && conduct("two")["fault"].is_null());
    assert!(conduct("empty")["fault"].as_str().unwrap().contains("could not be built: it has no"));
    let kept = folder.names("cup/output");
    assert_eq!(kept.len(), 3, "{kept:?}");
    for text in kept.iter().map(|name| folder.read(&format!("cup/output/{name}"))) {
        assert!(text.starts_with("crash ") && text.contains("last words"), "{text}");
        assert!(text.contains("ZeroDivisionError"), "{text}");
    }
    folder.write("class/crash.py", example("player.py"));
    folder.run(cup).exits(0).says("moved 3 logs").says("carrying on after 6 games");
    folder.run("verify cup").exits(0);
}

#[test]
#[ignore = "needs Linux 6.7, make, and every language"]
fn every_language_is_built_and_played_with_and_without_the_sandbox() {
    let folder = Folder::new();
    for file in ["player.py", "Player.java", "player.mjs", "player.pl", "player.cpp"] {
        folder.write(file, example(file));
    }
    // As Notepad saves it, under a name that is not its class's, and with a class in another file.
    let java = example("Player.java")
        .replace("import static", "package my.bot;\nimport static")
        .replace("class Player {", "public class Player { Helper helper; // é");
    folder.write("java/src/mine.java", format!("\u{feff}{}", java.replace('\n', "\r\n")));
    folder.write("java/src/other/Helper.java", "package my.bot; class Helper {}");
    folder.write("java/src/PlayerTest.java", "import org.junit.Test;");
    let c = example("assignment/submissions/good/player.c");
    folder.write(
        "c/src/main.c",
        format!("#include <more.h>\nint use(void) {{ return more(); }}\n{c}"),
    );
    folder.write("c/src/more.c", "int more(void) { return 1; }");
    folder.write("c/include/more.h", "int more(void);");
    folder.write("c/bot.toml", "protocol = 'stdio'");
    folder.write("made/player.cpp", example("player.cpp"));
    folder.write(
        "made/Makefile",
        "bot: player.cpp\n\tc++ -o a $<\n\tcp -p a b\n\ttouch b\n\tinstall b $@",
    );
    folder.write("made/bot.toml", "build = 'make'\nrun = './bot'");
    for sandbox in ["", "--sandbox"] {
        for player in ["player.py", "Player.java", "player.mjs", "player.pl", "player.cpp"] {
            plays(&folder, player, sandbox);
        }
        for player in ["java", "c", "made"] {
            plays(&folder, player, &format!("connect4 {sandbox}"));
        }
    }
    folder.write("bad.c", "int main(void) { return missing; }");
    folder.run("check bad.c").exits(1).says("bad.c:1:25: error").says("bad.c: the build failed");
}
