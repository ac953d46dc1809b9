//! Games in Python: a page chooses among those that were named, and can have no other code run.

use serde_json::{Value, json};

use super::{Site, players};
use crate::support::{Folder, root};

/// A folder with Hex in `private/`, and as `other.py`. Each notes in `ran.txt` that it was run.
fn folder_with_hex() -> Folder {
    let folder = Folder::new();
    let hex = std::fs::read_to_string(root().join("examples/games/hex.py")).unwrap();
    let notes = folder.path("ran.txt");
    for name in ["private/hex.py", "other.py"] {
        let note = format!("print({name:?}, size, file=open({notes:?}, 'a'), flush=True)");
        folder.write(name, hex.replace("self.size = size", &format!("self.size = size; {note}")));
    }
    folder
}

fn gui_with_hex(folder: &Folder) -> Site {
    folder.write("ran.txt", "");
    let words = "gui private/hex.py --param size=3 --max-moves 50 --no-open --http 127.0.0.1:0";
    Site::start(folder, words).with_control_link()
}

#[track_caller]
fn assert_only_the_named_game_ran(folder: &Folder) {
    let ran = folder.read("ran.txt");
    assert!(!ran.is_empty() && ran.lines().all(|line| line == "private/hex.py 3"), "{ran}");
}

#[test]
fn a_page_plays_a_named_game_and_never_sees_its_path() {
    let folder = folder_with_hex();
    let site = gui_with_hex(&folder);
    let request = json!({ "preset": "hex.py", "players": players(&["mcts:level=1", "random"]) });
    assert_eq!(
        site.post("/api/command", request.clone()).json()["command"],
        "referee run hex.py --param size=3 --max-moves 50 --player mcts:level=1 --player random"
    );
    let path = site.start_match(request);
    let state = site.until(&path, |state| state["status"] == "over");
    assert!(state["score"]["games"] == 1 && state["rules"]["max_moves"] == 50, "{state}");
    let log = format!("/api/logs/{}", state["score"]["log"].as_str().unwrap());
    let game = format!("{log}/games/1");
    let starter = format!("/starters/for/{}/bot.py", state["rules"]["hash"].as_str().unwrap());
    assert!(site.get(&starter).text.contains("referee run hex.py --param size=3 --player bot.py"));
    for route in ["/", "/setup", "/class/new", "/api/logs", &path, &log, &game, &starter] {
        let text = site.get(route).text;
        assert!(!text.contains("private") && !text.contains(r#""shown""#), "{route}: {text}");
    }
    let wire = site.socket(&format!("{path}/wire")).last().unwrap();
    assert!(wire.contains("hex.py") && !wire.contains("private"), "{wire}");
    assert_only_the_named_game_ran(&folder);
}

#[test]
fn no_request_names_another_file_or_other_parameters() {
    let folder = folder_with_hex();
    let site = gui_with_hex(&folder);
    let absolute = folder.path("other.py").display().to_string();
    let others =
        ["other.py", "other.PY ", &absolute, "private/hex.py", "./hex.py", "openspiel:hex"];
    let with = |key: &str, value: Value| json!({ "preset": "hex.py", key: value });
    let mut wrong = Vec::from(others.map(|name| (json!({ "preset": name }), "was not named")));
    wrong.extend([
        (with("param", json!("size=4")), "a page cannot set"),
        (with("size", json!(4)), "a page cannot set"),
        (with("max_moves", json!(4)), "a page cannot set"),
        (with("base", json!("other.py")), "a page cannot set"),
        (with("games", json!("1 --param=size=4")), "invalid value"),
        (with("players", players(&["other.py", "random"])), "a page cannot start"),
    ]);
    for (request, words) in wrong {
        let problem = site.post("/api/command", request.clone()).json()["problem"].to_string();
        assert!(problem.contains(words), "{request}: {problem}");
        site.post("/api/matches", request.clone()).is_refused(400, words);
        for kind in ["practice", "tournament"] {
            let class = json!({ "kind": kind, "names": "Ann\nBo", "settings": request });
            site.post("/api/class", class).is_refused(400, words);
        }
    }
    site.get("/starters/for/other.py/bot.py").is_refused(404, "no such starter");
    assert_only_the_named_game_ran(&folder);
}

#[test]
fn practice_tables_tell_the_teacher_that_the_rules_have_failed() {
    let folder = folder_with_hex();
    let broken = folder.read("other.py").replace("return 1 if player", "return 1 / 0 if player");
    folder.write("private/hex.py", broken);
    let words = "serve private/hex.py --param size=2 --player random --tables 1 --port 0 --http 0";
    let site = Site::start(&folder, words);
    site.join_as("Table 1").play_on();
    let state = site.until("/api/class/state", |state| state["problem"].is_string()).to_string();
    assert!(state.contains("ZeroDivisionError") && !state.contains("private"), "{state}");
}

#[test]
fn no_log_or_stored_tournament_has_its_rules_run() {
    let folder = folder_with_hex();
    std::fs::create_dir(folder.path("logs")).unwrap();
    let both = "--player a=random --player b=random --games 2";
    folder.run(&format!("run other.py --param size=3 {both} --log logs/other.jsonl")).exits(0);
    for (out, game) in [
        ("other", "other.py --param size=3"),
        ("larger", "private/hex.py --param size=4"),
        ("edited", "private/hex.py --param size=3"),
        ("same", "private/hex.py --param size=3"),
    ] {
        folder.run(&format!("tournament {game} {both} --out logs/{out}")).exits(0);
    }
    // It keeps the hash of the game that is named.
    let mut plan: Value =
        serde_json::from_str(&folder.read("logs/edited/tournament.json")).unwrap();
    *plan.pointer_mut("/rules/params/size").unwrap() = 5.into();
    folder.write("logs/edited/tournament.json", plan.to_string());

    let site = gui_with_hex(&folder);
    let dropped = site.send("/api/logs", &[], Some(folder.read("logs/other.jsonl").as_bytes()));
    for name in ["other.jsonl", dropped.json()["name"].as_str().unwrap()] {
        let game = format!("/api/logs/{name}/games/2");
        assert_eq!(site.get(&game).json()["frames"][0]["labels"], json!(["O", "X"]));
        site.get(&format!("{game}/review")).is_refused(404, "no search");
    }
    let open =
        |name| site.post("/api/class", json!({ "kind": "stored", "folder": name, "settings": {} }));
    for name in ["other", "larger", "edited"] {
        open(name).is_refused(400, "run only if you name it");
    }
    open("same").json();
    assert_eq!(site.get("/api/tournament/games").json()[0]["start"]["shape"], "hex");
    assert_only_the_named_game_ran(&folder);
}

#[test]
fn gui_refuses_games_that_it_cannot_offer() {
    let folder = folder_with_hex();
    folder.write("hex.py", folder.read("other.py"));
    for (games, words) in [
        ("connect4", "is not a game in Python"),
        ("missing.py", "there is no rules file"),
        ("hex.py other.py --param size=3", "--param is for one game"),
        ("hex.py private/hex.py", "two of the games are called hex.py"),
    ] {
        folder.run(&format!("gui {games} --no-open --http 0")).exits(2).says(words);
    }
}

#[test]
fn a_log_whose_lines_are_long_is_listed_and_replayed() {
    let folder = Folder::new();
    let rules = "
class Long:
    initial = 0
    def to_move(self, state): return state % 2
    def actions(self, state): return ['go']
    def result(self, state, move): return state + 1
    def terminal_test(self, state): return False
    def utility(self, state, player): return 0
    def display(self, state): print(str(state % 10) * 2500)
";
    folder.write("long.py", rules);
    std::fs::create_dir(folder.path("logs")).unwrap();
    folder.run("run long.py --player random --player random --json --log logs/l.jsonl").exits(0);
    assert!(folder.read("logs/l.jsonl").len() > 2 << 20);
    let site = Site::gui(&folder);
    assert_eq!(site.get("/api/logs").json()["logs"][0]["games"], 1);
    let game = site.get("/api/logs/l.jsonl/games/1").json();
    assert_eq!(game["frames"][999]["change"]["note"], "9".repeat(2500));
}
