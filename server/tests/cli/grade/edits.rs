//! What the teacher types in the output folder survives every run.

use std::fs;

use super::{EASY, GRADE, class, columns, grade, logs};
use crate::bots::example;
use crate::support::{Folder, eventually, root};

const BOOK: &str = "out/grades.csv";

/// The cells of `grades.csv`, as a spreadsheet holds them while the file is open.
#[derive(Clone)]
pub(super) struct Open(Vec<Vec<String>>);

impl Open {
    pub(super) fn of(folder: &Folder) -> Open {
        let text = folder.read(BOOK);
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        Open(reader.deserialize().map(Result::unwrap).collect())
    }

    /// Types `cell` in the row with this `name`. A row or a column that is not there is added.
    pub(super) fn typed(mut self, name: &str, heading: &str, cell: &str) -> Open {
        if !self.0[0].iter().any(|one| one == heading) {
            self.0.iter_mut().for_each(|row| row.push(String::new()));
            *self.0[0].last_mut().unwrap() = heading.into();
        }
        if !self.0.iter().any(|row| row[0] == name) {
            self.0.push(vec![String::new(); self.0[0].len()]);
            self.0.last_mut().unwrap()[0] = name.into();
        }
        let column = self.0[0].iter().position(|one| one == heading).unwrap();
        self.0.iter_mut().find(|row| row[0] == name).unwrap()[column] = cell.into();
        self
    }

    fn text(&self, separator: u8) -> String {
        let mut format = csv::WriterBuilder::new();
        format.delimiter(separator).terminator(csv::Terminator::CRLF);
        let mut writer = format.from_writer(Vec::new());
        self.0.iter().for_each(|row| writer.write_record(row).unwrap());
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    }

    pub(super) fn save(&self, folder: &Folder) {
        folder.write(BOOK, self.text(b','));
    }
}

fn graded(names: &[&str]) -> Folder {
    let folder = class(EASY, names);
    grade(&folder);
    folder
}

fn marks(folder: &Folder) -> Vec<String> {
    columns(folder, &["name", "marks", "override"])
}

fn set_marks(folder: &Folder, marks: &str) {
    folder.write("task.toml", EASY.replace("marks = 10", &format!("marks = {marks}")));
}

#[test]
fn an_override_decides_the_marks_until_it_is_cleared() {
    let folder = graded(&["ann.py", "bob.py"]);
    let headings = "name,id,late,marks,random,problem,status,ran,same_as,override,note\n";
    assert!(folder.read(BOOK).starts_with(headings));
    let open = Open::of(&folder).typed("ann", "override", "8.5").typed("ann", "note", "-2, hush");
    open.typed("bob", "marks", "7").save(&folder);
    for _ in 0..2 {
        grade(&folder).prints("8.5");
        assert_eq!(marks(&folder), ["ann|8.5|8.5", "bob|7|7"]);
        assert_eq!(columns(&folder, &["note", "without_override"]), ["'-2, hush|10", "|10"]);
    }
    let page = folder.read("out/feedback/ann.html");
    assert!(page.contains("8.5 of 10") && !page.contains("hush"));

    Open::of(&folder).typed("ann", "marks", "9").typed("bob", "override", "").save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|9|9", "bob|10|"]);
    Open::of(&folder).typed("ann", "override", "").save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|10|", "bob|10|"]);
    assert!(folder.read(BOOK).starts_with(headings));
}

#[test]
fn an_override_fills_an_empty_mark() {
    let folder = class(EASY, &[]);
    folder.write("class/ann/bot.toml", "run = 'no-such-runtime a.rb'");
    folder.run(GRADE).exits(1);
    Open::of(&folder).typed("ann", "marks", "0").save(&folder);
    grade(&folder);
    assert_eq!(columns(&folder, &["marks", "override", "status"]), ["0|0|ok"]);
}

#[test]
fn edits_survive_a_resubmission_an_absence_and_a_deleted_file() {
    let folder = graded(&["ann_12_1_player.py", "bob_13_2_player.py", "cat_14_3_player.py"]);
    Open::of(&folder).typed("ann", "override", "6").typed("ann", "note", "seen").save(&folder);
    for gone in ["ann_12_1_player.py", "bob_13_2_player.py"] {
        fs::remove_file(folder.path(&format!("class/{gone}"))).unwrap();
    }
    grade(&folder).says("kept in grades.csv, with no submission: ann (12)");
    assert_eq!(marks(&folder), ["cat|10|", "ann|6|6"]);
    folder.write("class/leeann_LATE_12_9_player.py", example("player.py") + "# again");
    fs::remove_file(folder.path(BOOK)).unwrap();
    grade(&folder);
    let kept = columns(&folder, &["name", "late", "marks", "note"]);
    assert_eq!(kept, ["cat|false|10|", "leeann|true|6|seen"]);
}

#[test]
fn what_a_spreadsheet_changes_by_saving_is_no_edit() {
    let names = ["007.py", "zoë_8_1_a.py", "=x_LATE_123456789012345_2_a.py", "李明_9_3_a.py"];
    let folder = class(EASY, &names);
    set_marks(&folder, "66.666667");
    grade(&folder);
    let mut open =
        Open::of(&folder).typed("zoë", "override", "50.5").typed("李明", "note", "é; ok");
    for row in &mut open.0[1..] {
        for cell in row.iter_mut() {
            *cell = match (cell.as_str(), cell.parse::<f64>()) {
                ("true", _) => "WAHR".into(),
                ("false", _) => "FALSCH".into(),
                ("007", _) => "7".into(),
                ("123456789012345", _) => "1,23457E+14".into(),
                (_, Ok(number)) if cell.contains('.') => format!("{number:.2}").replace('.', ","),
                (text, _) => text.trim_start_matches('\'').replace("李明", "??"),
            };
        }
    }
    open.0[1..].reverse();
    open.0.iter_mut().for_each(|row| row.rotate_left(3));
    folder.write(BOOK, encoding_rs::WINDOWS_1252.encode(&open.text(b';')).0);
    set_marks(&folder, "70");
    grade(&folder);
    assert_eq!(
        columns(&folder, &["name", "id", "marks", "override", "note"]),
        ["007||70||", "'=x|123456789012345|70||", "zoë|8|50.5|50.5|", "李明|9|70||é; ok"]
    );
}

#[test]
fn a_copy_from_before_a_run_has_no_typed_marks_but_those_that_were_typed() {
    let folder = graded(&["ann.py", "bob.py", "cat.py"]);
    let open = Open::of(&folder).typed("ann", "marks", "4");
    open.save(&folder);
    set_marks(&folder, "20");
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|4|4", "bob|20|", "cat|20|"]);
    // The spreadsheet has stayed open, and saves the old marks again.
    open.typed("bob", "note", "later").save(&folder);
    grade(&folder).says("the marks of an earlier run for ann, bob and cat");
    assert_eq!(marks(&folder), ["ann|4|4", "bob|20|", "cat|20|"]);
    assert_eq!(columns(&folder, &["note"]), ["", "later", ""]);
    // In the new file, a mark that was once computed can still be typed.
    Open::of(&folder).typed("cat", "marks", "10").save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|4|4", "bob|20|", "cat|10|10"]);
}

#[test]
fn a_kill_between_the_history_and_the_gradebook_makes_no_override() {
    let folder = graded(&["ann.py"]);
    let before = folder.read(BOOK);
    set_marks(&folder, "20");
    grade(&folder);
    folder.write(BOOK, before);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|20|"]);
}

#[test]
fn a_file_with_most_rows_deleted_is_not_taken_for_an_earlier_runs() {
    let folder = graded(&["ann.py"]);
    for name in ["bob", "cat"] {
        folder.write(&format!("class/{name}.py"), example("player.py"));
    }
    set_marks(&folder, "20");
    grade(&folder);
    let mut open = Open::of(&folder);
    open.0.truncate(2);
    open.save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|20|", "bob|20|", "cat|20|"]);
}

#[test]
fn students_whose_names_were_lost_in_saving_are_not_guessed_at() {
    let folder = graded(&["李明.py", "王芳.py"]);
    let without_names = |open: &Open| open.text(b',').replace("李明", "??").replace("王芳", "??");
    let open = Open::of(&folder);
    folder.write(BOOK, without_names(&open.clone().typed("王芳", "marks", "3")));
    folder.run(GRADE).exits(2).says("row 3 was saved with the name \"??\"");
    folder.write(BOOK, without_names(&open));
    grade(&folder);
    assert_eq!(marks(&folder), ["李明|10|", "王芳|10|"]);
}

#[test]
fn added_rows_and_columns_and_changed_cells_are_kept() {
    let folder = graded(&["ann.py", "bob.py"]);
    let open = Open::of(&folder).typed("ann", "style", "-1").typed("bob", "problem", "copied?");
    let open = open.typed("zed", "marks", "3").typed("Total", "marks", "to do");
    for _ in 0..2 {
        open.save(&folder);
        grade(&folder);
        assert_eq!(
            columns(&folder, &["name", "marks", "style", "problem", "note"]),
            ["ann|10|-1||", "bob|10|||problem: copied?", "zed|3|||", "Total|to do|||"]
        );
    }
    folder.write("class/zed.py", example("player.py"));
    let mut open = Open::of(&folder);
    open.0.retain(|row| row[0] != "Total" && row[0] != "bob");
    open.0.iter_mut().for_each(|row| drop(row.pop()));
    open.save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["ann|10|", "bob|10|", "zed|3|3"]);
    assert!(folder.read(BOOK).contains("copied?") && !folder.read(BOOK).contains("style"));
}

#[test]
fn an_edit_that_is_unclear_is_refused_before_any_game() {
    let folder = graded(&["ann.py", "bob.py"]);
    folder.write("class/cat.py", example("player.py"));
    let (open, played) = (Open::of(&folder), logs(&folder));
    let typed = |heading, cell| open.clone().typed("ann", heading, cell);
    for (text, words) in [
        (typed("override", "eight").text(b','), "row 2 has \"eight\" under override"),
        (typed("marks", "-1").text(b','), "row 2 has \"-1\" under marks"),
        (typed("marks", "1").typed("ann", "override", "2").text(b','), "make them the same"),
        (open.text(b',') + "bob,,,5", "row 4 is a second row for \"bob\""),
        (typed("note", "QUOTE").text(b',').replace("QUOTE", "\"oops"), "row 2 has a quote"),
        ("ann,,,5".into(), "no row has the headings"),
        ("PK\x03\x04".into(), "save it as CSV"),
    ] {
        folder.write(BOOK, &text);
        folder.run(GRADE).exits(2).says("grades.csv: ").says(words);
        assert_eq!((folder.read(BOOK), logs(&folder)), (text, played.clone()));
    }
}

#[test]
fn what_is_typed_during_a_run_is_read_and_is_never_overwritten() {
    let folder = graded(&["ann.py"]);
    for (student, cell, code) in [("bob", "5", 0), ("cat", "five", 1)] {
        // The bot waits until the teacher has typed.
        let [started, typed] =
            ["started", "typed"].map(|file| folder.path(&format!("{student}-{file}")));
        let wait = format!(
            "import os, time\nopen({started:?}, 'w')\n\
             while not os.path.exists({typed:?}): time.sleep(0.02)\n"
        );
        folder.write(&format!("class/{student}.py"), wait + &example("player.py"));
        let running = folder.start(GRADE);
        eventually("the bot", || started.exists().then_some(()));
        Open::of(&folder).typed("ann", "override", cell).save(&folder);
        fs::write(typed, "").unwrap();
        running.finish().exits(code);
        assert_eq!(marks(&folder)[..2], [format!("ann|5|{cell}"), "bob|10|".into()]);
    }
}

#[test]
fn only_our_own_unedited_pages_are_replaced_or_removed() {
    let folder = graded(&["ann.py", "bob.py", "cat.py", "dan.py", "eve.py"]);
    let page = |name: &str| folder.read(&format!("out/feedback/{name}.html"));
    let edited = |name: &str| page(name).replace("</main>", "<p>Well done</p></main>");
    let own =
        [("ann", edited("ann")), ("cat", edited("cat")), ("old", page("bob")), ("all", "x".into())];
    own.iter().for_each(|(name, text)| folder.write(&format!("out/feedback/{name}.html"), text));
    let eve = fs::File::options().write(true).open(folder.path("out/feedback/eve.html")).unwrap();
    eve.set_modified(std::time::UNIX_EPOCH).unwrap();
    for gone in ["cat", "dan"] {
        fs::remove_file(folder.path(&format!("class/{gone}.py"))).unwrap();
    }
    Open::of(&folder).typed("ann", "marks", "3").typed("bob", "marks", "3").save(&folder);
    grade(&folder).says("you have edited ann.html, which is kept");
    let names = ["all", "ann", "bob", "cat", "eve", "old"].map(|name| format!("{name}.html"));
    assert_eq!(folder.names("out/feedback"), names);
    assert!(own.iter().all(|(name, text)| page(name) == *text) && page("bob").contains("3 of 10"));
    let modified = fs::metadata(folder.path("out/feedback/eve.html")).unwrap().modified();
    assert_eq!(modified.unwrap(), std::time::UNIX_EPOCH);
}

/// A folder that the last release graded, in which `first-move` got 10 marks, and that one's page.
fn of_the_last_release() -> (Folder, String) {
    let (folder, samples) = (Folder::new(), root().join("server/tests/samples"));
    let stored = samples.join("grading-v2");
    for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
        if let Ok(bytes) = fs::read(entry.path()) {
            folder.write(entry.path().strip_prefix(&stored).unwrap().to_str().unwrap(), bytes);
        }
    }
    (folder, fs::read_to_string(samples.join("feedback-v1.html")).unwrap())
}

#[test]
fn a_mark_that_was_typed_in_a_folder_of_the_last_release_survives() {
    for has_page in [true, false] {
        let (folder, page) = of_the_last_release();
        if has_page {
            folder.write("out/feedback/first-move.html", page);
        }
        let open =
            Open::of(&folder).typed("first-move", "marks", "85").typed("first-move", "TA", "Al");
        for _ in 0..2 {
            open.save(&folder);
            grade(&folder);
            assert_eq!(columns(&folder, &["marks", "override", "note", "TA"]), ["85|85||Al"]);
            assert!(folder.read("out/feedback/first-move.html").contains("85 of 10"));
        }
    }
}

#[test]
fn the_last_releases_marks_and_pages_are_told_from_the_teachers() {
    let (folder, page) = of_the_last_release();
    let of = |name: &str| page.replace("first-move", name);
    let pages = [
        ("first-move", page.clone()),
        ("copy", page.clone()),
        ("gone", of("gone")),
        ("praised", of("praised").replace("</header>", "</header><p>Well done</p>")),
        ("raised", of("raised").replace("<strong>10 of", "<strong>12 of")),
    ];
    pages.iter().for_each(|(name, text)| folder.write(&format!("out/feedback/{name}.html"), text));
    folder.write("task.toml", folder.read("task.toml").replace("marks = 10", "marks = 30"));
    grade(&folder);
    assert_eq!(marks(&folder), ["first-move|30|"]);
    assert!(folder.read("out/feedback/first-move.html").contains("30 of 30"));
    let kept = ["copy.html", "first-move.html", "praised.html", "raised.html"];
    assert_eq!(folder.names("out/feedback"), kept);
    // The new file is not that release's, even with its marks typed in.
    Open::of(&folder).typed("first-move", "marks", "10").save(&folder);
    grade(&folder);
    assert_eq!(marks(&folder), ["first-move|10|10"]);
}

#[test]
fn typed_lateness_applies_or_waives_the_penalty_until_it_is_cleared() {
    let names = ["ann_11_501_player.py", "bob_LATE_12_502_player.py"];
    let folder = class(&format!("late = 0.8\n{EASY}"), &names);
    grade(&folder);
    Open::of(&folder).typed("ann", "late", "TRUE").typed("bob", "late", "No").save(&folder);
    for _ in 0..2 {
        grade(&folder);
        assert_eq!(columns(&folder, &["late", "marks", "note"]), ["yes|8|", "no|10|"]);
    }
    Open::of(&folder).typed("ann", "late", "").typed("bob", "late", "").save(&folder);
    grade(&folder);
    assert_eq!(columns(&folder, &["late", "marks", "note"]), ["false|10|", "true|8|"]);
}
