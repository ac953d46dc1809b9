//! The limits that sampling enforces: memory, tasks and scratch files.

use serde_json::json;

use super::{CMD, Class, STDIO, forfeit};

/// On its first turn, the bot runs `code` and then waits: in the sandbox until it is killed.
fn loses_only_in_the_sandbox(code: &str, flags: &str, cause: &str) {
    let class = Class::new();
    let wait = "if turn['id'] == 1: time.sleep(100 if 'REFEREE_SCRATCH' in os.environ else 0.3)";
    let once = format!("if turn['id'] == 1: exec({code:?})");
    class.teach("a", json!({"start": ["os.chdir(os.environ['TMPDIR'])"], "turn": [once, wait]}));
    for player in [CMD, STDIO] {
        let (ran, games) =
            class.play(&format!("--player {player} --move-time 60 --sandbox {flags}"));
        assert!(forfeit(&games).contains(cause), "{code}: {}\n{}", forfeit(&games), ran.stderr);
        assert_eq!(games[0]["winner"], 2);
        ran.says("programs ran in the sandbox");
        assert_eq!(class.folder.path("tmp").read_dir().unwrap().count(), 0);
    }
    let (ran, games) = class.play(&format!("--player {CMD} --move-time 60 --debug"));
    assert_eq!((forfeit(&games).as_str(), ran.stderr.contains("refused")), ("", false), "{code}");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn memory_is_counted_wherever_it_is() {
    for code in [
        "kept = b'x' * (150 << 20)",
        "for _ in range(5):\n if os.fork() == 0: kept = b'x' * (30 << 20); time.sleep(100)",
        "kept = mmap.mmap(-1, 150 << 20)\nfor _ in range(150): kept.write(b'x' * (1 << 20)); kept.madvise(mmap.MADV_DONTNEED)",
        "kept = os.memfd_create('m')\nfor _ in range(150): os.write(kept, b'x' * (1 << 20))",
    ] {
        loses_only_in_the_sandbox(
            code,
            "--memory 100",
            "the memory limit of 100 MB (see --memory)",
        );
    }
    loses_only_in_the_sandbox("kept = b'x' * (1100 << 20)", "", "the memory limit of 1024 MB");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn memory_that_is_shared_with_children_or_only_reserved_is_not_held_against_it() {
    let class = Class::new();
    let start = [
        "kept = b'x' * (60 << 20); reserved = mmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE, 0)",
        "for _ in range(4):\n if os.fork() == 0: time.sleep(100)",
        // Orphans that have ended do not count as tasks.
        "for _ in range(300): os.system('true &'); time.sleep(0.002)",
    ];
    class.teach("a", json!({"start": start}));
    let (ran, games) = class.play(&format!("--player {CMD} --sandbox --memory 100 --debug"));
    assert_eq!((forfeit(&games).as_str(), ran.stderr.matches("worked").count()), ("", 3));
}

#[test]
#[ignore = "needs Linux 6.12"]
fn tasks_are_counted() {
    for code in [
        "for _ in range(300): threading.Thread(target=time.sleep, args=[100]).start()",
        "kept = [subprocess.Popen(['sleep', '100']) for _ in range(300)]",
    ] {
        loses_only_in_the_sandbox(code, "", "the limit of 256 tasks");
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn scratch_files_are_counted_even_when_they_are_deleted() {
    let (bytes, files) = ("256 MB in its scratch folder", "4096 files in its scratch folder");
    for (code, cause) in [
        (
            "for n in 'abc': os.posix_fallocate(os.open(n, os.O_CREAT | os.O_RDWR), 0, 90 << 20)",
            bytes,
        ),
        (
            "kept = open('big', 'wb'); os.remove('big')\nfor _ in range(300): kept.write(b'x' * (1 << 20))",
            bytes,
        ),
        ("for n in range(5000): open(str(n), 'w').close()", files),
    ] {
        loses_only_in_the_sandbox(code, "", cause);
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_cannot_hide_from_the_sampling() {
    const NOT_DUMPABLE: &str = "ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)";
    loses_only_in_the_sandbox(NOT_DUMPABLE, "", "hid what it uses");
}
