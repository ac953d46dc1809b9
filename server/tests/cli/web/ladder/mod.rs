//! `referee ladder` and `referee submit`, as a class uses them.

mod finals;
mod hosting;
mod privacy;
mod ratings;
mod restarts;
mod settings;
mod uploads;

use serde_json::{Value, json};

use super::{Reply, Site};
use crate::support::{Folder, Ran, eventually};

/// A quick game, on one table, with a house that has nobody to play until somebody uploads.
const QUICK: &str = "ttt2 --player random --concurrency 1";

/// A function bot that plays at random. Each `name` makes other files of it.
fn bot(name: &str) -> String {
    format!(
        "# {name}\nimport random\n\ndef choose_action(game, state):\n    return random.choice(game.actions(state))\n"
    )
}

/// A weak bot, which always plays alike.
const FIRST_MOVE: &str = "def choose_action(game, state):\n    return game.actions(state)[0]\n";

const BROKEN: &str = "def choose_action(game, state):\n    return my_secret_plan\n";

fn class(names: &str) -> Folder {
    let folder = Folder::new();
    folder.write("class.csv", names.replace(", ", "\n"));
    folder
}

/// A running ladder, whose folder is `ladder`.
struct Ladder<'a> {
    site: Site,
    folder: &'a Folder,
}

impl<'a> Ladder<'a> {
    fn start(folder: &'a Folder, words: &str) -> Ladder<'a> {
        let site =
            Site::start(folder, &format!("ladder {words} --roster class.csv --http 127.0.0.1:0"));
        site.referee.wait_until_it_says("deadline");
        Ladder { site, folder }
    }

    /// A cell of a student's row in `students.csv`.
    fn cell(&self, name: &str, column: &str) -> String {
        let mut sheet = csv::Reader::from_path(self.folder.path("ladder/students.csv")).unwrap();
        let at = sheet.headers().unwrap().iter().position(|heading| heading == column).unwrap();
        let row = sheet.records().map(Result::unwrap).find(|row| &row[0] == name);
        row.unwrap_or_else(|| panic!("{name} is not in students.csv"))[at].into()
    }

    fn with_key(&self, key: &str, path: &str, body: Option<&[u8]>) -> Reply {
        self.site.send(
            &format!("/api/ladder{path}"),
            &[("authorization", &format!("Bearer {key}"))],
            body,
        )
    }

    fn get(&self, name: &str, path: &str) -> Reply {
        self.with_key(&self.cell(name, "key"), path, None)
    }

    fn upload(&self, name: &str, file: &str, bytes: impl AsRef<[u8]>) -> Reply {
        self.with_key(
            &self.cell(name, "key"),
            &format!("/versions?file={file}"),
            Some(bytes.as_ref()),
        )
    }

    fn choose(&self, name: &str, version: u64) -> Reply {
        self.with_key(
            &self.cell(name, "key"),
            "/choice",
            Some(json!({ "version": version }).to_string().as_bytes()),
        )
    }

    /// A version, once its trial is over.
    fn tried(&self, name: &str, version: u64) -> Value {
        let shown = || self.get(name, &format!("/versions/{version}")).json();
        eventually("the trial", || Some(shown()).filter(|shown| shown["state"] != "trying"))
    }

    /// Uploads a file, and returns its version once that has been tried.
    fn try_file(&self, name: &str, file: &str, bytes: impl AsRef<[u8]>) -> Value {
        let receipt = self.upload(name, file, bytes);
        assert_eq!(receipt.status, 201, "{receipt:?}");
        self.tried(name, receipt.json()["version"].as_u64().unwrap())
    }

    /// Uploads `source`, which must pass its trial.
    #[track_caller]
    fn enter(&self, name: &str, source: &str) {
        let version = self.try_file(name, "bot.py", source);
        assert_eq!(
            (&version["state"], &version["plays"]),
            (&json!("working"), &json!(true)),
            "{version}"
        );
    }

    fn submit(&self, name: &str, bot: &str) -> Ran {
        self.folder.run(&format!("submit {bot} --to '{}'", self.cell(name, "link")))
    }

    fn board(&self) -> Value {
        self.site.get("/api/ladder").json()
    }

    fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        // Asking without a pause would take a core from the games.
        self.site.until("/api/ladder", |board| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            wanted(board)
        })
    }

    /// The leaderboard, once each of so many `students` has so many `games`.
    fn until_played(&self, students: usize, games: u64) -> Value {
        self.until(|board| {
            let rows = board["standings"].as_array().unwrap();
            rows.len() == students && rows.iter().all(|row| row["games"].as_u64().unwrap() >= games)
        })
    }

    fn as_teacher(&self, path: &str, body: Option<Value>) -> Reply {
        let body = body.map(|body| body.to_string().into_bytes());
        self.site.send(path, &[("authorization", &self.site.authority())], body.as_deref())
    }

    fn control(&self, action: Value) {
        self.as_teacher("/api/ladder/control", Some(action)).json();
    }

    /// A student's row on the teacher's page.
    fn student(&self, name: &str) -> Value {
        let class = self.as_teacher("/api/ladder/students", None).json();
        class["students"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["name"] == name)
            .unwrap()
            .clone()
    }

    fn move_deadline(&self, deadline: &str) {
        self.control(json!({ "action": "move_deadline", "deadline": deadline }));
    }

    /// Presses Ctrl-C.
    fn stop(self) -> Ran {
        self.site.referee.signal(nix::sys::signal::Signal::SIGINT);
        self.site.referee.finish()
    }
}

/// One field of each of `rows`.
fn each(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn row_of<'a>(board: &'a Value, name: &str) -> &'a Value {
    board["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}
