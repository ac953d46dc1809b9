//! The starters, the players in the manual and the OpenSpiel example, each in real matches.

use std::process::Command;

use games::core::GAMES;
use serde_json::Value;

use crate::support::{Folder, KeptPorts, REFEREE, Running, openspiel_python, root};

/// A game in which each turn has one move, of another shape than the last.
const MOVES_OF_EVERY_SHAPE: &str = r#"
MOVES = [7, "swap", ((0, 1), (2, -3)), 'a "b", \\ ]é', ("drop", 3), "12", 0.5]

class Shapes:
    initial = 0
    def to_move(self, state): return "XO"[state % 2]
    def actions(self, state): return [MOVES[state]]
    def result(self, state, move): return state + 1
    def terminal_test(self, state): return state == len(MOVES)
    def utility(self, state, player): return 0
"#;

#[track_caller]
fn assert_no_forfeit(summary: &Value) {
    assert_eq!(summary["games"], summary["planned"].as_u64().unwrap(), "{summary}");
    let players = summary["players"].as_array().unwrap();
    assert!(players.len() >= 2 && players.iter().all(|p| p["forfeits"] == 0), "{summary}");
}

/// Launched by the referee: every game whose moves are two numbers, and every rule at once.
fn plays_every_game(folder: &Folder, player: &str) {
    let everything = "--size 5 --line 4 --seats 3 --block best --betting --games 3 --seat-keys";
    let of_each = GAMES
        .iter()
        .filter(|game| game.has_position())
        .map(|game| format!("{} --games 2 --openings 2", game.presets[0].name));
    for rules in of_each.chain(["--games 2", "nim", everything].map(String::from)) {
        let players = format!("--player random --player '{player}'");
        assert_no_forfeit(&folder.json(&format!("run {rules} {players} --no-log --move-time 0")));
    }
}

fn plays_moves_of_every_shape(folder: &Folder, command: &str) {
    folder.write("shapes.py", MOVES_OF_EVERY_SHAPE);
    let players = format!("--player random --player 'cmd:{command}'");
    assert_no_forfeit(
        &folder.json(&format!("run shapes.py {players} --games 2 --no-log --move-time 0")),
    );
}

/// Starts a player by hand, with `more` after the host and the port.
fn start(folder: &Folder, command: &str, address: &str, more: &str) -> Running {
    let words = shlex::split(&format!("{command} {} {more}", address.replace(':', " "))).unwrap();
    folder.spawn(Command::new(&words[0]).args(&words[1..]))
}

/// Started by hand: it waits with `--again`, and stays from one match to the next.
fn joins_by_its_arguments(folder: &Folder, command: &str) {
    let start = |address: &str, more: &str| start(folder, command, address, more);
    let ports = KeptPorts::new(2);
    let serve = "serve --player remote --player random --no-log --json --move-time 0";
    let serve = format!("{serve} --port {}", ports.first);
    let keyed = folder.start(&format!("{serve} --seat-keys"));
    let (address, key) = keyed.seat(1);
    start(&address, "wrong --again").finish().exits(1).says("not this seat's key");
    let player = start(&address, &format!("{} --again", key.unwrap()));
    assert_no_forfeit(&keyed.finish().exits(0).json());
    assert_no_forfeit(&folder.run(&serve).exits(0).json());
    drop(player);

    // With no key it waits out a seat that is taken, as it may be by its own dead connection.
    let keyless = folder.start("serve --port 0 --move-time 0 --no-log --json");
    let holder = keyless.join(1);
    keyless.wait_until_it_says("seat 1 taken");
    let player = start(&keyless.seat(1).0, "--again");
    player.wait_until_it_says("seat 1 is taken");
    drop(holder);
    keyless.wait_until_it_says("-starter");
}

/// Its games follow from `--seed` alone: launched or remote, at two tables, and after a resume.
fn repeats_its_games(folder: &Folder, command: &str) {
    let rules = "--size 5 --line 3 --games 6 --seed same --move-time 0 --player random";
    let launched = format!("run {rules} --player 'cmd:{command}'");
    folder.json(&format!("{launched} --log whole.jsonl"));
    folder.json(&format!("{launched} --log tables.jsonl --concurrency 2"));

    let header_and_three_games: String =
        folder.read("whole.jsonl").split_inclusive('\n').take(4).collect();
    folder.write("resumed.jsonl", header_and_three_games);
    folder.json("resume resumed.jsonl --yes");

    let referee = folder.start(&format!("serve {rules} --port 0 --log remote.jsonl"));
    start(folder, command, &referee.seat(2).0, "").finish().exits(0);
    referee.finish().exits(0);

    let games = folder.games("whole.jsonl");
    for log in ["tables.jsonl", "resumed.jsonl", "remote.jsonl"] {
        assert_eq!(folder.games(log), games, "{log}");
    }
    // It opens every other game, on the same empty board.
    let opening = |game: usize| &games[game - 1]["turns"][0];
    assert!(opening(2) != opening(4) || opening(4) != opening(6), "{games:?}");
}

/// Puts `bug` before `place` in the starter's `file`.
fn plant(folder: &Folder, file: &str, place: &str, bug: &str) {
    let source = folder.read(file);
    assert_eq!(source.matches(place).count(), 1, "{place}");
    folder.write(file, source.replace(place, &format!("{bug}{place}")));
}

/// With a bug in its strategy it stops, and shows the `cause` and not a lost connection.
fn shows_its_bug(folder: &Folder, command: &str, cause: &str) {
    for again in ["", "--again"] {
        let referee = folder.start("serve --player random --port 0 --no-log --move-time 0");
        let ran = start(folder, command, &referee.seat(2).0, again).finish().says(cause);
        assert!(ran.code != Some(0) && !ran.stderr.contains("no match"), "{ran:?}");
    }
    let check = format!("check 'cmd:{command}' --move-time 60 --join-time 100");
    folder.run(&check).exits(1).prints(cause).prints("1 failed");
}

/// The runtime is the one on `PATH`, wherever that is installed.
fn plays_in_the_sandbox(folder: &Folder, player: &str) {
    let players = format!("--player '{player}' --player random");
    assert_no_forfeit(&folder.json(&format!("run --games 4 {players} --move-time 0 --sandbox")));
}

fn works(folder: &Folder, command: &str) {
    repeats_its_games(folder, command);
    plays_every_game(folder, &format!("cmd:{command}"));
    plays_moves_of_every_shape(folder, command);
    joins_by_its_arguments(folder, command);
    let check = format!("check 'cmd:{command}' --move-time 60 --join-time 100");
    folder.run(&check).exits(0).prints("12 passed");
}

fn starter(language: &str, file: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("starter {language} --out {file}")).exits(0);
    folder
}

#[test]
fn python() {
    let folder = starter("python", "player.py");
    works(&folder, "python3 player.py");
    plant(&folder, "player.py", "move: list[int] =", "open('book.txt'); ");
    for cause in ["in choose_move", "No such file or directory: 'book.txt'"] {
        shows_its_bug(&folder, "python3 player.py", cause);
    }
}

#[test]
#[ignore = "needs Linux 6.7, and every starter's language"]
fn each_plays_in_the_sandbox() {
    for (language, runtime, file) in [
        ("python", "python3", "player.py"),
        ("java", "java", "Player.java"),
        ("javascript", "node", "player.mjs"),
        ("prolog", "swipl", "player.pl"),
    ] {
        let folder = starter(language, file);
        plays_in_the_sandbox(&folder, &format!("cmd:{runtime} {file}"));
        // A wrapper's child is shut out of its own folder in /proc.
        plays_in_the_sandbox(&folder, &format!("cmd:sh -c \"{runtime} $0; exit\" {file}"));
    }
    let (folder, command) = rust_starter("confined-bot");
    plays_in_the_sandbox(&folder, &format!("cmd:{command}"));
    let bot = root().join("examples/openspiel_mcts.py");
    plays_in_the_sandbox(&folder, &format!("cmd:{:?} {bot:?} --seconds 0.02", openspiel_python()));
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    let folder = starter("java", "Player.java");
    works(&folder, "java Player.java");
    plant(&folder, "Player.java", "Json legal =", "new FileReader(\"book.txt\"); ");
    shows_its_bug(&folder, "java Player.java", "FileNotFoundException: book.txt");
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    let folder = starter("JS", "player.mjs");
    works(&folder, "node player.mjs");
    plant(&folder, "player.mjs", "return turn.legal[", "process.chdir('books'); ");
    shows_its_bug(&folder, "node player.mjs", "no such file or directory");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp() {
    let folder = starter("C++", "player.cpp");
    let build = || {
        let mut compiler = Command::new("c++");
        folder.spawn(compiler.args(["-o", "player", "player.cpp"])).finish().exits(0);
    };
    build();
    let command = format!("{:?}", folder.path("player"));
    works(&folder, &command);
    plant(&folder, "player.cpp", "const Json& move =", "throw std::runtime_error(\"no book\"); ");
    build();
    shows_its_bug(&folder, &command, "no book");
}

#[test]
#[ignore = "needs swipl"]
fn prolog_which_never_loses_on_3x3() {
    let folder = starter("prolog", "player.pl");
    works(&folder, "swipl player.pl");
    let summary =
        folder.json("run --games 6 --no-log --move-time 0 --player 'cmd:swipl player.pl'");
    assert_eq!(summary["draws"], 6);
    plant(&folder, "player.pl", "Me = Turn.seat,", "see('book.txt'), ");
    shows_its_bug(&folder, "swipl player.pl", "`'book.txt'' does not exist");
    plant(&folder, "player.pl", "see('book.txt')", "fail, ");
    shows_its_bug(&folder, "swipl player.pl", "choose_move/3 failed");
}

const RUST_TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/rust-starter");

fn cargo(folder: &Folder, words: &[&str]) {
    let mut command = Command::new(env!("CARGO"));
    command.args(words).arg("--offline").env("CARGO_TARGET_DIR", RUST_TARGET);
    let built = command.current_dir(folder.path("")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}

/// Builds the Rust starter as the crate `name`. Gives its folder, and the command that runs it.
fn rust_starter(name: &str) -> (Folder, String) {
    let folder = Folder::new();
    cargo(&folder, &["init", "--name", name]);
    folder.write("src/main.rs", folder.run("starter rust").exits(0).stdout);
    cargo(&folder, &["add", "--path", root().join("protocol").to_str().unwrap()]);
    cargo(&folder, &["build"]);
    (folder, format!("\"{RUST_TARGET}/debug/{name}\""))
}

#[test]
#[ignore = "needs a cargo build of its own"]
fn rust_built_as_its_first_lines_say() {
    let (folder, command) = rust_starter("my-bot");
    works(&folder, &command);
    plant(&folder, "src/main.rs", "turn.legal[dice", "std::fs::read(\"book.txt\").unwrap(); ");
    cargo(&folder, &["build"]);
    shows_its_bug(&folder, &command, "No such file or directory");
}

#[test]
#[ignore = "needs open_spiel, which .ci/players installs"]
fn openspiel_mcts_plays_every_game_and_beats_random() {
    let folder = Folder::new();
    let python = openspiel_python();
    let player = format!("cmd:{python:?} {:?}", root().join("examples/openspiel_mcts.py"));
    plays_every_game(&folder, &format!("{player} --seconds 0.02"));
    repeats_its_games(&folder, &format!("{} --simulations 30", &player["cmd:".len()..]));
    let players = format!("--player '{player}' --player random");
    let summary = folder.json(&format!("run --games 20 --seed s --no-log {players}"));
    assert!(summary["players"][0]["wins"].as_u64() >= Some(15), "{summary}");
}

/// Cuts a starter off in a network of its own, mends that, and has it play the next match.
///
/// `$1` is the starter's command. With `$2` as `move` it is cut off as it answers a turn. With `$3`
/// as `notices`, the network stays dead until the starter has said so.
const CUT_OFF: &str = r#"
    ip link set lo up
    "$0" serve --move-time 0 --join-time 0 --no-log 2>said >/dev/null & referee=$!
    until grep -qs 'seat 2 listening' said; do sleep 0.1; done
    eval "exec $1 --again" 2>noticed & player=$!
    until ss -Htni '( sport = 7401 )' | grep -q bytes_received; do sleep 0.1; done
    sleep 1
    if [ "$2" = move ]; then
        kill -STOP $player
        "$0" agent --connect 127.0.0.1:7402 --player random &
        until ss -Htn '( dport = 7401 )' | grep -q 'ESTAB *[1-9]'; do sleep 0.1; done
        sleep 1
    fi
    ip link set lo down
    kill -CONT $player
    # The referee must have given up, or it would still say goodbye.
    while ss -Htn '( sport = 7401 )' | grep -q .; do sleep 0.5; done
    kill $referee; wait $referee
    [ "$3" != notices ] || until grep -q 'no match' noticed; do sleep 0.5; done
    ip link set lo up
    "$0" serve --player remote --player random --move-time 0 --no-log --json"#;

#[test]
#[ignore = "needs root, iproute2, a C++ compiler, a JDK, node and swipl, and takes 35 seconds"]
fn starters_give_up_on_a_dead_connection_and_not_on_a_quiet_one() {
    let example = |runtime, file| format!("{runtime} {:?}", root().join("examples").join(file));
    let built = Folder::new();
    let mut compiler = Command::new("c++");
    built.spawn(compiler.arg(root().join("examples/player.cpp"))).finish().exits(0);
    let starters = [
        (format!("{:?}", built.path("a.out")), &["wait notices", "move notices"][..]),
        (example("python3", "player.py"), &["wait notices", "move notices"]),
        (example("java", "Player.java"), &["wait notices"]),
        (example("node", "player.mjs"), &["wait notices"]),
        (example("swipl", "player.pl"), &["wait later"]),
        (rust_starter("cut-off-bot").1, &["wait notices", "move notices"]),
    ];
    let (mut quiet, mut cut_off) = (Vec::new(), Vec::new());
    for (command, cases) in &starters {
        let folder = Folder::new();
        let referee = folder.start("serve --port 0 --move-time 0 --join-time 0 --no-log --json");
        quiet.push((start(&folder, command, &referee.seat(1).0, ""), referee, folder));
        for case in *cases {
            let folder = Folder::new();
            // With processes of its own too, all that the script starts ends when it does.
            let mut isolated = Command::new("unshare");
            isolated.args(["--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", CUT_OFF]);
            isolated.args([REFEREE, command]).args(case.split(' '));
            cut_off.push((folder.spawn(&mut isolated), folder));
        }
    }
    for (script, _folder) in cut_off {
        assert_no_forfeit(&script.finish().exits(0).json());
    }
    // These have waited for an opponent all the while.
    for (player, referee, folder) in quiet {
        folder.run(&format!("agent --connect {} --player random", referee.seat(2).0)).exits(0);
        assert_eq!(player.finish().exits(0).stderr, "");
        assert_no_forfeit(&referee.finish().exits(0).json());
    }
}

#[test]
fn a_player_that_sent_blank_lines_and_left_does_not_keep_its_place() {
    let folder = Folder::new();
    let players = "--player ada=remote --player bo=remote";
    let tournament = folder.start(&format!("tournament {players} --games 2 --port 0 --out cup"));
    let mut left = tournament.join(1);
    left.write("\n\n");
    left.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(left.receive(), Value::Null);
}

#[test]
fn the_players_in_the_manual_are_short_and_play() {
    let page = std::fs::read_to_string(root().join("docs/reference/writing-a-player.md")).unwrap();
    let programs: Vec<_> = page.split("```").filter_map(|b| b.strip_prefix("python")).collect();
    assert_eq!(programs.len(), 2);
    for (program, kind) in programs.into_iter().zip(["cmd", "stdio"]) {
        assert!(program.trim().lines().count() <= 15);
        let folder = Folder::new();
        folder.write("bot.py", program);
        plays_every_game(&folder, &format!("{kind}:python3 bot.py"));
    }
}

#[test]
fn a_starter_is_the_example_and_never_overwrites() {
    let folder = starter("Python", "mine.py");
    let example = std::fs::read_to_string(root().join("examples/player.py")).unwrap();
    assert_eq!(folder.read("mine.py"), example);
    folder.run("starter java --out mine.py").exits(1).says("mine.py already exists");
    assert_eq!(folder.read("mine.py"), example);
    folder.run("starter java --out no/such.java").exits(1).says("cannot write no/such.java");
    folder.run("starter pyton").exits(2).says("did you mean python?");
}
