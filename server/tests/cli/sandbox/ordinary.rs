//! The sandbox is a tournament's default, so what ordinary programs do must work there.

use serde_json::json;

use super::{CMD, Class};

const CUP: &str = "tournament --player random --games 4 --batch 2 --debug --player";

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_writes_where_it_likes_and_only_that_launch_sees_it() {
    let class = Class::new();
    class.folder.write("a/old.log", "kept\n");
    let name = format!("referee-test-{}", std::process::id());
    let temporary = ["/tmp", "/var/tmp", "/dev/shm"].map(|folder| format!("{folder}/{name}"));
    let mut tries = Vec::from_iter(temporary.iter().map(|path| format!("open('{path}', 'x')")));
    tries.push("import logging; logging.basicConfig(filename='debug.log', filemode='x')".into());
    tries.push("{'kept\\n': 0}[open('old.log').read()]; open('old.log', 'a').write('more')".into());
    class.teach("a", json!({ "start": tries }));
    let ran = class.run(&format!("{CUP} {CMD}")).exits(0);
    assert_eq!(ran.stderr.matches(" worked").count(), 2 * tries.len(), "{ran:?}");
    assert!(temporary.iter().all(|path| !std::path::Path::new(path).exists()));
    assert_eq!(class.folder.names("a"), ["bot.py", "old.log", "tries.json"]);
    assert_eq!(class.folder.read("a/old.log"), "kept\n");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_bot_copies_unpacks_and_compiles_its_own_files() {
    let class = Class::new();
    class.folder.write("a/data/book.txt", "openings");
    class.folder.write("a/helper.c", "int main(void) { return 0; }");
    let tries = [
        "import shutil; shutil.copy2('data/book.txt', '/tmp/book.txt')",
        "shutil.copytree('data', '/tmp/data')",
        "shutil.unpack_archive(shutil.make_archive('/tmp/all', 'tar', 'data'), 'unpacked')",
        "{0: 0}[os.system('cp -a data again && touch again/book.txt && tar xf /tmp/all.tar')]",
        "{0: 0}[os.system('cc helper.c -o helper && ./helper')]",
        "open('s', 'w').write('true'); os.chmod('s', 0o4700); {0o100700: 0}[os.stat('s').st_mode]",
        "os.chmod('data', 0); open('data/book.txt')",
    ];
    class.teach("a", json!({ "start": tries }));
    let ran = class.run(&format!("{CUP} {CMD}")).exits(0);
    assert_eq!(ran.stderr.matches(" worked").count(), 2 * tries.len(), "{ran:?}");
}

const USES_PROCESSES: &str = "
import multiprocessing, multiprocessing.pool
def use_processes():
    for method in ['fork', 'spawn', 'forkserver']:
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
        queue = context.Queue()
        queue.put(1)
        assert queue.get() == 1
    with multiprocessing.pool.ThreadPool(2) as pool:
        assert pool.map(abs, [-1]) == [1]
    with multiprocessing.Manager() as manager:
        assert len(manager.dict(a=1)) == 1
if __name__ == '__main__':
    use_processes()
";

#[test]
#[ignore = "needs Linux 6.12"]
fn multiprocessing_works_or_the_message_says_why_not() {
    let class = Class::new();
    class
        .folder
        .write("pool/bot.py", USES_PROCESSES.to_owned() + &crate::bots::example("player.py"));
    let cup = |out: &str| format!("tournament --player pool --player random --json --out {out}");
    for ran in [class.run(&cup("new")), class.run_on_landlock(1, &cup("old"))] {
        assert!(
            ran.exits(0).json()["standings"]
                .as_array()
                .unwrap()
                .iter()
                .all(|row| row["forfeits"] == 0)
        );
    }
    let ran = class.folder.spawn(&mut class.without_namespaces(&cup("none"))).finish();
    ran.exits(0).says("allows no user namespaces").says("--no-sandbox");
    // The sandbox was why it lost, so it plays again outside it.
    let again =
        class.run(&format!("{} --no-sandbox", cup("none"))).exits(0).says("playing 1 batch again");
    assert!(again.json()["standings"].as_array().unwrap().iter().all(|row| row["forfeits"] == 0));
}

#[test]
#[ignore = "needs Linux 6.12"]
fn the_user_s_own_bot_keeps_its_cores_and_memory_but_not_the_tournament_s_secrets() {
    let class = Class::new();
    let cores = crate::support::cores();
    let plan = class.folder.path("cup/tournament.json");
    let tries = [
        format!("{{{cores}: 0}}[len(os.sched_getaffinity(0))]"),
        "big = b'x' * (1100 << 20); time.sleep(0.5); del big".into(),
        format!("open({plan:?})"),
        format!("os.remove({plan:?})"),
        "open(f'/proc/{os.getppid()}/cmdline')".into(),
    ];
    class.teach("a", json!({ "start": tries }));
    let ran = class.run(&format!(
        "tournament --player random --debug --player {CMD} --seed topsecret --out cup"
    ));
    let ran = ran.exits(0).says("start 0 worked").says("start 1 worked");
    assert!((2..5).all(|n| ran.stderr.contains(&format!("start {n} refused"))), "{ran:?}");
    class
        .run(&format!("tournament --player random --player {CMD} --memory 200"))
        .says("memory limit of 200 MB");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn the_cache_keeps_only_the_snapshots_that_are_in_use_or_are_the_latest() {
    let class = Class::new();
    let snapshots = || {
        class.folder.names(".cache/referee/bots").iter().filter(|name| !name.contains('.')).count()
    };
    let args = format!("run --sandbox --no-log --player {CMD}");
    let slow = class.start(&format!("{args} --player remote --port 0"));
    slow.seat(2);
    for edit in 0..3 {
        class.folder.write("a/notes.txt", edit.to_string());
        class.run(&args).exits(0);
        assert_eq!(snapshots(), 2);
    }
}
