//! Grading as it is by default: in the sandbox.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;

use super::{EASY, class, columns, problem};
use crate::bots::{STDIO_BOT, example};
use crate::support::{Folder, eventually, has_ended, root};

#[test]
#[ignore = "needs Linux 6.7, a C compiler, a JDK and node"]
fn the_manuals_command_grades_the_example() {
    let page = std::fs::read_to_string(root().join("docs/reference/grading.md")).unwrap();
    let command = page.lines().find_map(|line| line.strip_prefix("referee grade examples"));
    // The slow bot thinks on every core at once.
    let folder = Folder::exclusive();
    std::os::unix::fs::symlink(root().join("examples"), folder.path("examples")).unwrap();
    let command = command.unwrap().replace("--out grades", "--out out");
    folder.run(&format!("grade examples{command}")).exits(0);
    let expected = [
        ("crashing|0", "IndexError: list index out of range"),
        ("good|100", ""),
        ("not-compiling|0", "Player.java:5: error: ';' expected"),
        ("reads-a-file|100", ""),
        ("too-hungry|0", "more than the memory limit of 256 MB"),
        ("too-slow|0", "timeout"),
        ("weak|30", ""),
    ];
    assert_eq!(columns(&folder, &["name", "marks"]), expected.map(|(row, _)| row));
    assert!(!folder.read("out/feedback/too-hungry.html").contains("see --memory"));
    for (problem, (_, cause)) in columns(&folder, &["problem"]).iter().zip(expected) {
        assert!(problem.contains(cause) && problem.is_empty() == cause.is_empty(), "{problem}");
    }
}

#[test]
#[ignore = "needs Linux 6.7"]
fn a_build_has_only_its_copy_and_its_own_limits() {
    let folder = class(EASY, &["other.py"]);
    let [seed, task, other] =
        ["out/grading.json", "task.toml", "class/other.py"].map(|f| folder.path(f));
    let builds = [
        ("fine", "cp bot.py $TMPDIR/a && cp -p $TMPDIR/a b && chmod +x b".into()),
        ("reads-the-seed", format!("cat {seed:?}")),
        ("reads-another", format!("cat {other:?}")),
        ("writes-outside", format!("echo >> {task:?}")),
        ("changes-a-mode", format!("chmod 0 {task:?}; ln -s {task:?} link")),
        ("swaps-its-folder", "mv $PWD $PWD.x".into()),
        ("slow", "sleep 1000".into()),
        (
            "hungry",
            r#"python3 -c "import time; a = bytes([1]) * (200 << 20); time.sleep(99)""#.into(),
        ),
    ];
    for (name, build) in &builds {
        folder.write(&format!("class/{name}/bot.py"), STDIO_BOT);
        let manifest = format!("build = '{build}'\nrun = 'python3 bot.py'\nprotocol = 'stdio'");
        folder.write(&format!("class/{name}/bot.toml"), manifest);
    }
    let mode = || task.metadata().unwrap().permissions().mode();
    let before = mode();
    folder.run("grade task.toml class --out out --build-time 8 --build-memory 100").exits(1);
    for name in ["reads-the-seed", "reads-another", "writes-outside", "swaps-its-folder"] {
        let page = folder.read(&format!("out/feedback/{name}.html"));
        assert!(page.contains("the build failed") && page.contains("Permission denied"), "{name}");
    }
    assert_eq!([problem(&folder, "fine"), problem(&folder, "changes-a-mode")], ["", ""]);
    assert!(problem(&folder, "slow").contains("its limit of 8 s"));
    assert!(problem(&folder, "hungry").contains("its limit of 100 MB"));
    assert_eq!((folder.read("task.toml").as_str(), mode()), (EASY, before));
}

#[test]
#[ignore = "needs Linux 6.7"]
fn a_bot_plays_in_the_sandbox_unless_that_is_turned_off() {
    let folder = class(EASY, &[]);
    let reads = format!("\nopen({:?})\nNAME =", folder.path("task.toml"));
    folder.write("class/a.py", example("player.py").replace("\nNAME =", &reads));
    folder.run("grade task.toml class --out out").exits(0);
    assert!(problem(&folder, "a").contains("task.toml"));
    folder.run("grade task.toml class --out out --no-sandbox").exits(0);
    assert_eq!(problem(&folder, "a"), "");
    folder.run("tournament --bots class --player random --games 2").exits(0).says("task.toml");
}

#[test]
fn a_build_ends_with_a_referee_that_is_killed() {
    let folder = class(EASY, &[]);
    let pid = folder.path("pid");
    folder.write(
        "class/a/bot.toml",
        format!("build = 'sleep 1000 & echo $! > {pid:?}; wait'\nrun = './a'"),
    );
    let referee = folder.start(super::GRADE);
    let pid = eventually("the build", || folder.read("pid").trim().parse::<u32>().ok());
    drop(referee);
    eventually("the build to end", || has_ended(pid).then_some(()));
}
