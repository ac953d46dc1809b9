//! Which files a download gives to each student, and what is said about the rest.

use std::io::{Cursor, Write};

use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::*;

type Contents<'a> = &'a [(&'a str, &'a [u8])];

fn zip_of(files: Contents, links: &[(&str, &str)]) -> Vec<u8> {
    let (mut zip, options) =
        (zip::ZipWriter::new(Cursor::new(vec![])), SimpleFileOptions::default());
    links.iter().for_each(|(name, target)| zip.add_symlink(*name, *target, options).unwrap());
    for (name, bytes) in files {
        zip.start_file(*name, options).and_then(|()| Ok(zip.write_all(bytes)?)).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(files: Contents) -> Vec<u8> {
    zip_of(files, &[])
}

/// A tar whose headers say just what they are given: a name, a type and a size.
fn tar(members: &[(&str, EntryType, u64, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, kind, size, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(*size);
        header.set_cksum();
        tar.append(&header, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

fn open_with(entry: Option<&str>, entries: Contents) -> (Class, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in entries {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
    (Class::open(folder.path(), &DownloadFlags::default(), entry).unwrap(), folder)
}

fn open(entries: Contents) -> (Class, tempfile::TempDir) {
    open_with(None, entries)
}

fn names(class: &Class) -> Vec<&str> {
    class.submissions.iter().map(|one| &*one.player_name).collect()
}

/// Each file as `name=text` and then each note, or else the error.
fn describe(class: &Class) -> Vec<String> {
    assert_eq!(class.submissions.len(), 1, "{:?}", names(class));
    match class.submissions[0].unpack() {
        Ok(Unpacked { files, notes }) => {
            let short = |name| files.text(name).chars().take(3).collect::<String>();
            files.names().map(|name| format!("{name}={}", short(name))).chain(notes).collect()
        }
        Err(error) => vec![error.to_string()],
    }
}

fn unpacked(entries: Contents) -> Vec<String> {
    describe(&open(entries).0)
}

#[track_caller]
fn is_refused(entries: Contents, words: &str) {
    let found = unpacked(entries).concat();
    assert!(found.contains(words), "{found}");
}

#[test]
fn the_higher_attachment_id_is_the_later_upload() {
    assert_eq!(
        unpacked(&[("a_1_100_bot.py", b"new"), ("a_1_99_bot-1.py", b"old")]),
        ["bot.py=new", "bot-1.py is not used: bot.py is a later upload of it"]
    );
    assert_eq!(
        unpacked(&[("a_1_5_b.py", b""), ("a_1_6_w.txt", b"old"), ("a_1_7_w-1.txt", b"new")]),
        ["b.py=", "w-1.txt=new", "w.txt=new", "w.txt is not used: w-1.txt is a later upload of it"]
    );
}

#[test]
fn two_uploads_of_a_report_both_stay() {
    let entries = [("a_1_5_b.py", &b""[..]), ("a_1_6_r.pdf", b"1"), ("a_1_7_r-1.pdf", b"2")];
    assert_eq!(unpacked(&entries), ["b.py=", "r-1.pdf=2", "r.pdf=1"]);
}

#[test]
fn numbered_files_of_data_are_versions_only_if_the_code_opens_the_plain_name() {
    let with =
        |code| unpacked(&[("a_1_5_b.py", code), ("a_1_6_w-1.txt", b"1"), ("a_1_7_w-2.txt", b"2")]);
    assert_eq!(with(b"glob('*.txt')"), ["b.py=glo", "w-1.txt=1", "w-2.txt=2"]);
    assert_eq!(with(b"open('w.txt')"), ["b.py=ope", "w-1.txt=1", "w-2.txt=2", "w.txt=2"]);
}

#[test]
fn a_later_attempt_with_an_archive_stands_alone() {
    let late = zip(&[("bot.py", b"new")]);
    assert_eq!(
        unpacked(&[("a_1_5_bot.py", b"old"), ("a_LATE_1_6_all.zip", &late)]),
        ["bot.py=new", "bot.py is not used: there is a later attempt"]
    );
}

#[test]
fn a_number_is_the_students_own_if_their_code_has_it() {
    let with = |code: &str, name: &str| {
        unpacked(&[("a_1_5_b.js", code.as_bytes()), (&format!("a_1_6_{name}"), b"")])[1].clone()
    };
    assert_eq!(with("require('./util-2')", "util-2.js"), "util-2.js=");
    assert_eq!(with("#include \"board-2.h\"", "board-2.h"), "board-2.h=");
    assert_eq!(with("wins[player-1]; log('player-' + n)", "player-1.js"), "player.js=");
    let code = b"open(f'w-{n}.txt'), open('w.txt')";
    assert_eq!(
        unpacked(&[("a_1_5_b.py", code), ("a_1_6_w.txt", b"0"), ("a_1_7_w-1.txt", b"1")]),
        ["b.py=ope", "w-1.txt=1", "w.txt=0"]
    );
    let twice = unpacked(&[("a_1_5_connect-4.py", b"old"), ("a_1_6_connect-4-1.py", b"new")]);
    assert_eq!((&*twice[0], twice.len()), ("connect-4.py=new", 2));
    let entry = Some("connect-4.py");
    assert_eq!(describe(&open_with(entry, &[("a_1_5_connect-4.py", b"")]).0), ["connect-4.py="]);
}

#[test]
fn a_loose_file_is_used_before_an_archives() {
    let backup = zip(&[("old/bot.py", b"old"), ("old/helper.py", b"old")]);
    assert_eq!(
        unpacked(&[("a/bot.py", b"new"), ("a/backup.zip", &backup)]),
        [
            "bot.py=new",
            "helper.py=old",
            "backup.zip's copy of bot.py is not used: the one outside it is"
        ]
    );
    assert_eq!(
        unpacked(&[("a/src/bot.py", b"new"), ("a/src/helper.py", b""), ("a/b.zip", &backup)]),
        ["bot.py=new", "helper.py=", "b.zip is not used: its code is also handed in outside it"]
    );
}

#[test]
fn two_versions_of_which_neither_is_known_to_be_meant_are_refused() {
    let (one, two) = (zip(&[("bot.py", b"1"), ("b.py", b"")]), zip(&[("bot.py", b"2")]));
    is_refused(&[("a/v1.zip", &one), ("a/v2.zip", &two)], "of bot.py, in v1.zip and in v2.zip");
    is_refused(&[("a/src/bot.py", b"2"), ("a/v1.zip", &one)], "in src/bot.py and in v1.zip");
    is_refused(&[("a.py", b"1"), ("a/a.py", b"2")], "of a.py, in a and in a.py");
    let project = zip(&[("bot.toml", b""), ("src/bot.py", b"1"), ("src/b.py", b"")]);
    is_refused(&[("a/bot.py", b"2"), ("a/all.zip", &project)], "in bot.py and in all.zip");
    assert_eq!(unpacked(&[("a/v1.zip", &two), ("a/v2.zip", &two)]), ["bot.py=2"]);
}

#[test]
fn links_in_archives_are_left_out() {
    let zip = zip_of(&[("bot.py", b"")], &[("env/bin/python", "/usr/bin/python3"), ("up", "../x")]);
    assert_eq!(unpacked(&[("a.zip", &zip)]), ["bot.py="]);
    let tar = tar(&[
        ("./", EntryType::Directory, 0, b""),
        ("./python", EntryType::Symlink, 0, b""),
        ("./same.py", EntryType::Link, 0, b""),
        ("./._bot.py", EntryType::Regular, 1, b"x"),
        ("./bot.py", EntryType::Regular, 2, b"ok"),
    ]);
    // A browser may decompress a download, and leave its name.
    assert_eq!(unpacked(&[("a.tar.gz", &tar)]), ["bot.py=ok"]);
}

#[test]
fn a_bad_tar_is_refused() {
    let file = |name, size| tar(&[(name, EntryType::Regular, size, b"")]);
    is_refused(&[("a.tar", &file("../bot.py", 0))], "climbs out");
    is_refused(&[("a.tar", &file("bot.py", 200 << 20))], "the limit of 128 MB");
    is_refused(&[("a.tar", &file("venv/zeros", 2 << 30))], "the limit of 1 GB");
    is_refused(&[("a.tar", &file("bot.py", 5000))], "the tar cannot be read");
    is_refused(&[("a.tgz", b"\x1f\x8b\x08torn")], "the tar cannot be read");
    let name = tar(&[("././@LongLink", EntryType::GNULongName, 2 << 20, &vec![b'a'; 2 << 20])]);
    is_refused(&[("a.tar", &name)], "a header is too long");
}

#[test]
fn an_archive_that_cannot_be_opened_matters_only_if_the_program_may_be_in_it() {
    is_refused(&[("a.zip", b"7z\xbc\xaf\x27\x1c")], "it is packed with 7-Zip");
    is_refused(&[("a/helper.py", b""), ("a/bot.rar", b"Rar!")], "it is packed with RAR");
    let found = unpacked(&[("a/bot.py", b"if __name__ == 1: 1"), ("a/report.rar", b"Rar!")]);
    assert!(
        found[0] == "bot.py=if " && found[2].starts_with("report.rar is not used"),
        "{found:?}"
    );
    let opens_it = unpacked(&[("a/bot.py", b"load('w.tar.xz')"), ("a/w.tar.xz", b"")]);
    assert_eq!(opens_it, ["bot.py=loa", "w.tar.xz="]);
}

#[test]
fn an_accent_is_read_however_it_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    for stored in ["ë".as_bytes(), "e\u{308}".as_bytes(), b"\x89"] {
        // An ASCII name gets no flag for UTF-8, so the bytes are put in afterwards.
        let gap = "#".repeat(stored.len());
        let name = format!("Zo{gap}/Zo{gap}.py");
        let (mut bytes, wanted) = (zip(&[(&name, b"")]), format!("Zo{gap}"));
        while let Some(at) = bytes.windows(wanted.len()).position(|it| it == wanted.as_bytes()) {
            bytes[at + 2..at + wanted.len()].copy_from_slice(stored);
        }
        let path = folder.path().join("class.zip");
        fs::write(&path, bytes).unwrap();
        let class = Class::open(&path, &DownloadFlags::default(), None).unwrap();
        assert_eq!((names(&class), describe(&class)), (vec!["Zoë"], vec!["Zoë.py=".into()]));
    }
    let (class, _folder) = open(&[("Zoe\u{308}/Zoe\u{308}.py", b"")]);
    assert_eq!((names(&class), describe(&class)), (vec!["Zoë"], vec!["Zoë.py=".into()]));
}

#[test]
fn each_stray_is_named() {
    let (class, _folder) = open(&[("cat_3_101_a.py", b""), ("ann.py", b""), ("notes.txt", b"")]);
    assert_eq!(names(&class), ["ann", "cat (3)"]);
    assert!(class.notes[0].ends_with("a Canvas download, with 2 students; --from overrides that"));
    assert!(
        class.notes[1].starts_with("warning: ann.py is taken for one more"),
        "{:?}",
        class.notes
    );
    assert!(class.notes[2].starts_with("warning: notes.txt is no student's"));
    let (class, _folder) = open(&[("week/cat_3_101_a.py", b""), ("grades.csv", b"")]);
    assert!(names(&class) == ["cat (3)"] && class.notes[1].contains("grades.csv"));
    let (class, _folder) =
        open(&[("ann.py", b""), ("ann.txt", b""), ("bo.pdf", b""), ("README.md", b"")]);
    assert!(names(&class) == ["ann", "bo"] && class.notes[1].contains("README.md"));
}

#[test]
fn names_that_only_look_like_canvas_are_not_taken_for_a_real_students() {
    let real = ["cat_3_101_a.py", "b_4_102_a.py", "c_5_103_a.py", "d_6_104_a.py"];
    let all = real.into_iter().chain(["lab_3_2026_ann.py", "lab_3_2026_bob.py"]);
    let (class, _folder) = open(&Vec::from_iter(all.map(|name| (name, &b""[..]))));
    assert_eq!(names(&class)[2..], ["cat (3)", "d (6)", "lab_3_2026_ann", "lab_3_2026_bob"]);
}

#[test]
fn a_student_whose_name_changed_between_downloads_has_one_row() {
    let canvas = ["old_3_101_a.py", "new_3_201_a-1.py", "b_4_102_a.py", "c_5_103_a.py"];
    let (class, _folder) = open(&canvas.map(|name| (name, &b""[..])));
    assert_eq!(names(&class), ["b (4)", "c (5)", "new (3)"]);
    assert!(class.submissions[2].unpack().unwrap().notes[0].contains("the files of old"));
    let moodle = ["A_3_assignsubmission_file/a.py", "B_3_assignsubmission_file/a.py"];
    assert_eq!(names(&open(&moodle.map(|name| (name, &b""[..]))).0), ["A (3)"]);
}

#[test]
fn namesakes_are_numbered() {
    let mut names = PlayerNames::default();
    let student = |name: &str| Student { name: name.into(), id: None, is_late: None };
    let taken = ["Ann", "ann #3", "ann", "ANN"].map(|name| names.take(&student(name)));
    assert_eq!(taken, ["Ann", "ann #3", "ann #2", "ANN #4"]);
}

#[test]
fn only_a_source_file_is_plainly_one_bot() {
    let (_, folder) = open(&[("a.PY", b""), ("b.zip", b""), ("c.py/c.py", b"")]);
    let is_one = |name| Class::is_one_file(&folder.path().join(name));
    assert_eq!(["a.PY", "b.zip", "c.py", "none.py"].map(is_one), [true, false, false, false]);
}
