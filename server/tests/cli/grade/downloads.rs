//! Submissions as Canvas, Moodle and students really hand them over.

use super::{EASY, GRADE, class, columns, grade, problem};
use crate::bots::{example, needs_its_files, zipped};
use crate::support::Folder;

const WHO: [&str; 5] = ["name", "id", "late", "marks", "problem"];

/// Grades `files` as a zip, as that zip unpacked, and as the unpacked folder zipped again.
fn in_every_wrapping(files: &[(&str, &[u8])], expected: &[&str]) {
    let folder = class(EASY, &[]);
    folder.write("download.zip", zipped(files));
    files.iter().for_each(|(name, bytes)| folder.write(&format!("class/{name}"), bytes));
    let names: Vec<String> = files.iter().map(|(name, _)| format!("week 3/{name}")).collect();
    let wrapped: Vec<_> = names.iter().zip(files).map(|(name, file)| (&**name, file.1)).collect();
    folder.write("again.zip", zipped(&wrapped));
    for (submissions, is_new) in [("download.zip", true), ("class", false), ("again.zip", false)] {
        let ran = folder.run(&GRADE.replace("class", submissions)).exits(0);
        assert_eq!(columns(&folder, &WHO), expected, "{submissions}");
        assert_eq!(ran.stderr.contains("random: 0 games to play"), !is_new, "{}", ran.stderr);
        assert_eq!(folder.names("out/feedback").len(), expected.len());
    }
}

#[test]
fn canvas() {
    let (plain, needy) = (example("player.py"), needs_its_files());
    let project = zipped(&[("ai/bot.py", needy.as_bytes()), ("ai/helper.py", b"")]);
    in_every_wrapping(
        &[
            ("onea_11_501_player-2.py", needy.as_bytes()),
            ("onea_11_502_helper-1.py", b""),
            ("onea_11_503_data-1.txt", b""),
            ("onea_LATE_12_504_Player.PY", plain.as_bytes()),
            ("twob_13_505_ai.zip", &project),
            ("twob_13_506_data.txt", b""),
            ("twob_13_507_report.pdf", b""),
            ("__MACOSX/._onea_11_501_player-2.py", b"\0"),
            (".DS_Store", b"\0"),
        ],
        &["onea|11|false|10|", "onea|12|true|10|", "twob|13|false|10|"],
    );
}

#[test]
fn moodle() {
    let (plain, needy) = (example("player.py"), needs_its_files());
    in_every_wrapping(
        &[
            ("Zoë One_21_assignsubmission_file/bot.py", needy.as_bytes()),
            ("Zoë One_21_assignsubmission_file/helper.py", b""),
            ("Zoë One_21_assignsubmission_file/data.txt", b""),
            ("Zoë One_21_assignsubmission_onlinetext/onlinetext.html", b""),
            ("Zoë One_22_assignsubmission_file_/a.zip", &zipped(&[("a.py", plain.as_bytes())])),
            ("B Two_23_assignsubmission_file_my_bot.py", plain.as_bytes()),
        ],
        &["B Two|23||10|", "Zoë One|21||10|", "Zoë One|22||10|"],
    );
}

#[test]
fn a_bad_archive_fails_its_own_student_alone() {
    let (folder, bot) = (class(EASY, &["fine.py"]), example("player.py"));
    let with = |name: &str, bytes: &[u8]| zipped(&[("player.py", bot.as_bytes()), (name, bytes)]);
    let outside = folder.path("escaped");
    folder.write("class/up.zip", with("../../../escaped", b""));
    folder.write("class/back.zip", with("a\\..\\..\\escaped", b""));
    folder.write("class/absolute.zip", with(outside.to_str().unwrap(), b""));
    folder.write("class/clash.zip", with("player.py/inside", b""));
    folder.write("class/torn.zip", &with("a", b"")[..200]);
    let names: Vec<String> = (0..2001).map(|number| number.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &[][..])).collect();
    folder.write("class/many.zip", zipped(&many));
    // The size that a zip's directory claims for its last file.
    let mut bomb = with("zeros", b"");
    let at = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    bomb[at..at + 4].copy_from_slice(&(200_u32 << 20).to_le_bytes());
    folder.write("class/bomb.zip", bomb);
    let zeros = vec![0; 50 << 20];
    // Each is within the limit, and each replaces the last.
    let again = ["zeros", "./zeros", "././zeros"].map(|name| (name, &zeros[..]));
    folder.write("class/again.zip", zipped(&again));
    let mut link = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    link.add_symlink("a.py", "../fine.py", zip::write::SimpleFileOptions::default()).unwrap();
    folder.write("class/link.zip", link.finish().unwrap().into_inner());

    grade(&folder);
    for (name, words) in [
        ("up", "climbs out"),
        ("back", "climbs out"),
        ("absolute", "climbs out"),
        ("link", "climbs out"),
        ("clash", "cannot be used"),
        ("torn", "the zip cannot be read"),
        ("many", "the limit of 2000 files"),
        ("bomb", "the limit of 128 MB"),
        ("again", "the limit of 128 MB"),
    ] {
        assert!(problem(&folder, name).contains(words), "{name}: {}", problem(&folder, name));
        assert!(columns(&folder, &["name", "marks"]).contains(&format!("{name}|0")));
    }
    assert!(columns(&folder, &WHO).contains(&"fine|||10|".into()));
    assert!(!outside.exists());
}

#[test]
fn an_entry_that_climbs_out_of_the_download_is_its_students_or_nobodys() {
    let (folder, bot) = (class(EASY, &[]), example("player.py"));
    let names = ["a/player.py", "a/../../escaped", "b/player.py", "../stray.py"];
    folder.write("class", zipped(&names.map(|name| (name, bot.as_bytes()))));
    grade(&folder).says("../stray.py has a path outside the zip");
    assert_eq!(columns(&folder, &["name", "marks"]), ["a|0", "b|10"]);
}

#[test]
#[cfg(unix)]
fn a_link_in_a_students_folder_is_not_followed() {
    let folder = class(EASY, &["a/player.py"]);
    std::os::unix::fs::symlink(folder.path("task.toml"), folder.path("class/a/task.txt")).unwrap();
    grade(&folder);
    let copy = folder.names("out/bots").into_iter().find(|name| !name.contains('.')).unwrap();
    assert_eq!(folder.names(&format!("out/bots/{copy}")), [".built", "player.py"]);
}

#[test]
#[cfg(unix)]
fn a_students_text_stays_text() {
    let folder = class(EASY, &["=1+1.py", "Twin.py", "twin.py"]);
    folder.write("class/<img src=x>\u{1b}[2J.py", "raise ValueError('</pre><script>boo')");
    let ran = grade(&folder);
    assert!(!ran.stdout.contains('\u{1b}'));
    assert_eq!(columns(&folder, &["name"])[1..], ["'=1+1", "Twin", "twin"]);
    let pages = ["1-1.html", "img-src-x-2j.html", "twin-2.html", "twin.html"];
    assert_eq!(folder.names("out/feedback"), pages);
    let page = folder.read("out/feedback/img-src-x-2j.html");
    assert!(page.contains("&lt;img src=x&gt;") && page.contains("&lt;script&gt;boo"));
    assert!(!page.contains("<img src=x") && !page.contains("<script>boo"));
}

#[test]
fn what_is_no_class_is_refused() {
    let folder = Folder::new();
    folder.write("task.toml", EASY);
    folder.run(GRADE).exits(2).says("cannot read class");
    folder.write("class/.DS_Store", "");
    folder.run(GRADE).exits(2).says("class holds no submission");
    folder.run(&GRADE.replace("class", "task.toml")).exits(2).says("neither a folder nor a zip");
    assert!(!folder.path("out").exists());
}
