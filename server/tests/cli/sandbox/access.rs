//! What a bot may read, write, reach, signal and see.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};

use serde_json::json;

use super::{CMD, Class, STDIO};
use crate::support::{KeptPorts, REFEREE};

impl Class {
    /// Has bot `a` try each piece of code, as both kinds of player. It `may` do the first ones, and
    /// may do the rest only without the sandbox.
    fn holds(&self, flags: &str, may: &[&str], may_not: &[&str]) {
        let tries = [may, may_not].concat();
        self.teach("a", json!({"start": tries}));
        for (sandbox, player) in [(flags, CMD), (flags, STDIO), ("", CMD)] {
            let args = format!("run --player {player} --player random --debug --no-log {sandbox}");
            let ran = self.folder.spawn(self.referee(&args).env("SECRET", "s").env("LC_TIME", "C"));
            let said = ran.finish().exits(0).stderr;
            for (number, code) in tries.iter().enumerate() {
                let outcome =
                    if sandbox.is_empty() || number < may.len() { "worked" } else { "refused" };
                let line = format!("start {number} {outcome}");
                assert!(said.contains(&line), "{player} {sandbox}: {code}: not {line:?} in {said}");
            }
        }
    }
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_reads_its_folder_and_the_system_and_nothing_else() {
    let class = Class::new();
    for file in ["a/book.txt", "old.jsonl", "roster.csv", "home/notes.txt"] {
        class.folder.write(file, "text");
    }
    std::os::unix::fs::symlink("../b/bot.py", class.folder.path("a/link")).unwrap();
    class.holds(
        "--sandbox",
        &[
            "open('book.txt').read()",
            "os.listdir('.')",
            "import decimal",
            "open('/proc/self/maps').read()",
        ],
        &[
            "open('../b/bot.py').read()",
            "open('link').read()",
            "open('../old.jsonl').read()",
            "open('../roster.csv').read()",
            "open('../home/notes.txt').read()",
            &format!("os.listdir({:?})", class.folder.path("b")),
            "open(f'/proc/{os.getppid()}/environ').read()",
            "open(f'/proc/{os.getppid()}/cmdline').read()",
            "open(f'/proc/{os.getppid()}/maps').read()",
        ],
    );
    let may = ["open('../home/notes.txt').read()", "open('../roster.csv').read()"];
    let flags = "--sandbox --allow-read home --allow-read roster.csv";
    class.holds(flags, &may, &["open('../old.jsonl').read()", "open('../home/new', 'w')"]);
}

#[test]
#[ignore = "needs Linux 6.12"]
fn with_no_dir_it_has_its_script_s_folder_and_the_files_that_its_command_names() {
    let class = Class::new();
    class.folder.write("a/book.txt", "text");
    class.folder.write("notes.txt", "text");
    let tries = ["open('a/book.txt').read()", "open('notes.txt').read()"];
    class.folder.write("tries.json", json!({ "start": tries }).to_string());
    let run = |more: &str| {
        let player = format!("'cmd:python3 a/bot.py tries.json {more}'");
        class.run(&format!("run --player {player} --debug --sandbox")).exits(0)
    };
    run("").says("start 0 worked").says("start 1 refused");
    run("--notes=notes.txt").says("start 1 worked");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn a_forged_runtime_opens_nothing() {
    let class = Class::new();
    std::fs::create_dir_all(class.folder.path("a/venv/bin")).unwrap();
    class.folder.write("a/venv/pyvenv.cfg", format!("home = {}", class.folder.path("b").display()));
    std::os::unix::fs::symlink("../../b", class.folder.path("a/venv/lib")).unwrap();
    std::os::unix::fs::symlink("/bin/cat", class.folder.path("a/venv/bin/cat")).unwrap();
    let run = |flag: &str| {
        class.run(&format!("run --player 'cmd:dir=a venv/bin/cat ../b/bot.py' {flag}"))
    };
    assert!(!run("--sandbox").exits(1).says("b/bot.py: ").stderr.contains("os._exit"));
    run("").exits(1).says("os._exit");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_changes_no_file_outside_its_scratch_folder() {
    let class = Class::new();
    for file in ["a/own.txt", "log.jsonl", "gone.txt", "moved.txt"] {
        class.folder.write(file, "text");
    }
    let top = format!("top = {:?}", class.folder.path(""));
    class.holds(
        "--sandbox --allow-read log.jsonl",
        &[
            &top,
            "mine = os.environ.get('REFEREE_SCRATCH', '../home'); os.makedirs(mine + '/x/y')",
            "open(mine + '/x/y/z', 'w').write('text'); os.rename(mine + '/x/y/z', mine + '/z')",
            "import tempfile; tempfile.TemporaryFile().write(b'text')",
            "open('/dev/null', 'w').write('text')",
        ],
        &[
            "open('../log.jsonl', 'r+').write('won')",
            "open(top + 'a/own.txt', 'r+').write('more')",
            "os.truncate('../log.jsonl', 1)",
            "os.open(top + 'log.jsonl', os.O_RDONLY | os.O_TRUNC)",
            "os.remove(top + 'gone.txt')",
            "os.rename(top + 'moved.txt', mine + '/moved')",
            "os.link(top + 'log.jsonl', mine + '/link')",
            "os.chmod('../log.jsonl', 0o666)",
            "os.fchmod(os.open('../log.jsonl', os.O_RDONLY), 0o666)",
            "os.symlink(top + 'log.jsonl', mine + '/way'); os.chmod(mine + '/way', 0o666)",
            "os.chmod('log.jsonl', 0o666, dir_fd=os.open(top, os.O_PATH))",
            "os.chown('../log.jsonl', -1, os.getgid())",
            "os.utime('../log.jsonl', (0, 0))",
            "os.utime(os.open('../log.jsonl', os.O_RDONLY))",
            "fcntl.fcntl(os.open('tries.json', os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
        ],
    );
}

#[test]
#[ignore = "needs Linux 6.12"]
fn each_launch_has_an_empty_scratch_folder_which_goes_with_it() {
    let class = Class::new();
    let leave_a_note = "os.chdir(os.environ['TMPDIR']); open('note', 'x')";
    class.teach("a", json!({"start": [leave_a_note], "turn": ["os._exit(3)"]}));
    let args = format!("--player {CMD} --player random --games 2");
    let (ran, _) = class.play(&format!("{args} --sandbox"));
    ran.says("start 0 worked").says("its last lines are as before");
    assert_eq!(class.folder.path("tmp").read_dir().unwrap().count(), 0);
    class.play(&args).0.says("start 0 refused: FileExistsError");
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_reaches_its_seat_and_nothing_else() {
    let class = Class::new();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _stream = UnixListener::bind(class.folder.path("stream")).unwrap();
    let _datagram = UnixDatagram::bind(class.folder.path("datagram")).unwrap();
    let [tcp_at, udp_at] = [tcp.local_addr(), udp.local_addr()]
        .map(|at| format!("('127.0.0.1', {})", at.unwrap().port()));
    class.holds(
        "--sandbox",
        &["one, two = socket.socketpair(); one.send(b'x'); two.recv(1)"],
        &[
            &format!("socket.create_connection({tcp_at})"),
            &format!("socket.socket().sendto(b'x', socket.MSG_FASTOPEN, {tcp_at})"),
            &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp_at})"),
            &format!("socket.socket(socket.AF_UNIX).connect({:?})", class.folder.path("stream")),
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '../datagram')",
            "socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)",
            "socket.create_server(('127.0.0.1', 0))",
            "socket.socket().listen()",
        ],
    );
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_has_threads_and_children_but_no_hold_on_other_processes() {
    let class = Class::new();
    let other = class.folder.spawn(class.command("sleep").arg("1000"));
    class.holds(
        "--sandbox",
        &[
            &format!("other = {}", other.child.id()),
            "thread = threading.Thread(target=print); thread.start(); thread.join()",
            "child = subprocess.Popen(['sleep', '100'], start_new_session=True); child.kill(); child.wait()",
            "os.nice(1); resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))",
        ],
        &[
            "os.kill(other, signal.SIGCONT)",
            "os.kill(os.getppid(), signal.SIGCONT)",
            "os.setpriority(os.PRIO_PROCESS, other, 19)",
            "resource.prlimit(other, resource.RLIMIT_NOFILE, (9, 9))",
            "os.sched_setaffinity(other, os.sched_getaffinity(0))",
            "os.sched_setscheduler(other, os.SCHED_IDLE, os.sched_param(0))",
            "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
        ],
    );
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_sees_only_the_variables_that_are_meant_for_it() {
    let may = ["PATH", "LC_TIME", "REFEREE_PORT", "REFEREE_PLAYER_SEED"]
        .map(|name| format!("os.environ['{name}']"));
    Class::new().holds("--sandbox", &may.each_ref().map(String::as_str), &["os.environ['SECRET']"]);
}

#[test]
#[ignore = "needs Linux 6.12"]
fn its_seat_s_port_is_shut_on_other_addresses_with_any_landlock() {
    let class = Class::new();
    let ports = KeptPorts::new(2);
    let accomplice = TcpListener::bind(("127.0.0.2", ports.first)).unwrap();
    accomplice.set_nonblocking(true).unwrap();
    let tries = [
        "socket.create_connection(('127.0.0.2', int(os.environ['REFEREE_PORT'])))",
        "socket.create_connection(('::ffff:127.0.0.2', int(os.environ['REFEREE_PORT'])))",
        "os.kill(os.getppid(), signal.SIGCONT)",
        "child = subprocess.Popen(['sleep', '100']); child.kill(); child.wait()",
    ];
    class.teach("a", json!({ "start": tries }));
    // These are the Landlock versions of Linux 5.15, 6.1 and 6.12.
    for version in [1, 2, 6] {
        let args = format!("run --player {CMD} --port {} --sandbox --debug --json", ports.first);
        let ran = class.run_on_landlock(version, &args).exits(0).says("start 3 worked");
        assert_eq!(ran.stderr.matches("refused").count(), 3, "{ran:?}");
        assert_eq!(ran.json()["players"][0]["forfeits"], 0);
    }
    assert!(accomplice.accept().is_err());
}

#[test]
#[ignore = "needs Linux 6.12"]
fn it_can_neither_read_nor_run_the_referee_wherever_that_is_installed() {
    let class = Class::new();
    class.folder.write("venv/pyvenv.cfg", "");
    class.folder.write("venv/bin/tool", "text");
    for place in ["venv/bin/referee", "venv/bin/player-agent", "a/engine"] {
        std::fs::copy(REFEREE, class.folder.path(place)).unwrap();
    }
    let bin = class.folder.path("venv/bin");
    let is_read = |path: &str| format!("{{True: 0}}[len(open({path}, 'rb').read(4)) == 4]");
    let in_bin = |name: &str| is_read(&format!("{:?}", bin.join(name)));
    let runs = format!("subprocess.run([{:?}, '--version'])", bin.join("referee"));
    let tries =
        [in_bin("tool"), in_bin("referee"), in_bin("player-agent"), is_read("'engine'"), runs];
    class.teach("a", json!({ "start": tries }));
    let args = format!("tournament --player {CMD} --player random --debug");
    for mut referee in
        [class.referee(&args), class.without_namespaces(&format!("{args} --out b/c"))]
    {
        referee.env("PATH", format!("/usr/bin:/bin:{}", bin.display()));
        let ran = class.folder.spawn(&mut referee).finish().exits(0).says("start 0 worked");
        assert!((1..5).all(|n| ran.stderr.contains(&format!("start {n} refused"))), "{ran:?}");
    }
    let ours = "tournament --player random --player 'cmd:./referee agent --connect {port}'";
    class.run(ours).exits(2).says("no program in the sandbox can").says("--no-sandbox");
}
