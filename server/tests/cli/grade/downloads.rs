//! Submissions as course systems and students really hand them over.

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{EASY, GRADE, class, columns, grade, problem};
use crate::bots::{example, needs_its_files, zipped};
use crate::support::Folder;

const WHO: [&str; 5] = ["name", "id", "late", "marks", "problem"];

/// A `.tar.gz` of these `files`.
fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// Grades `files` as a zip, as that zip unpacked, and as the unpacked folder in a zip and in a tar.
fn in_every_wrapping(kind: &str, files: &[(&str, &[u8])], expected: &[&str]) {
    let folder = class(EASY, &[]);
    folder.write("download.zip", zipped(files));
    files.iter().for_each(|(name, bytes)| folder.write(&format!("class/{name}"), bytes));
    let names: Vec<String> = files.iter().map(|(name, _)| format!("week 3/{name}")).collect();
    let wrapped: Vec<_> = names.iter().zip(files).map(|(name, file)| (&**name, file.1)).collect();
    folder.write("again.zip", zipped(&wrapped));
    folder.write("again.tar.gz", tarred(&wrapped));
    for submissions in ["download.zip", "class", "again.zip", "again.tar.gz"] {
        let is_new = submissions == "download.zip";
        let ran = folder.run(&GRADE.replace("class", submissions)).exits(0);
        let students = format!("is read as a {kind}, with {} students; --from", expected.len());
        assert!(ran.stderr.contains(&students), "{}", ran.stderr);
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
        "Canvas download",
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
        "Moodle download",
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
fn the_latest_upload_plays_under_the_name_that_the_student_gave_it() {
    let (plain, needy) = (example("player.py"), needs_its_files());
    let (plain, broken) = (plain.as_bytes(), &b"raise SystemExit"[..]);
    in_every_wrapping(
        "Canvas download",
        &[
            ("cat_3_101_player.py", broken),
            ("cat_3_201_player-1.py", plain),
            ("dan_4_102_player.py", broken),
            ("dan_LATE_4_202_player-1.py", plain),
            ("eve_5_103_player.py", plain),
            ("eve_5_104_backup.zip", &zipped(&[("player.py", broken)])),
            ("fay_6_105_connect-4.py", plain),
            ("fay_6_106_bot.toml", b"run = 'python3 connect-4.py'"),
            ("gus_9_107_player.py", needy.as_bytes()),
            ("gus_9_108_helper-0b9f3c1e-7a52-4d08-9c11-5d2f6e8a7b90.py", b""),
            ("gus_9_109_data.txt", b""),
            ("hal_10_110_bot.tar.gz", &tarred(&[("bot/player.py", broken)])),
            ("hal_10_210_bot-1.tar.gz", &tarred(&[("bot/player.py", plain)])),
            ("team_7_8_114_player.py", plain),
            ("notes.txt", b""),
        ],
        &[
            "cat|3|false|10|",
            "dan|4|true|10|",
            "eve|5|false|10|",
            "fay|6|false|10|",
            "gus|9|false|10|",
            "hal|10|false|10|",
            "team_7|8|false|10|",
        ],
    );
}

#[test]
fn blackboard() {
    let (plain, needy) = (example("player.py"), needs_its_files());
    let receipt = "Name: Zoë One (z_one)\r\nAssignment: Lab_3\r\n\r\nFiles:\r\n\
        \tOriginal filename: helper.py\r\n\
        \tFilename: Lab_3_z_one_attempt_2026-03-02-09-00-00_helper(1).py\r\n";
    in_every_wrapping(
        "Blackboard download",
        &[
            ("Lab_3_z_one_attempt_2026-03-01-14-05-59.txt", b"Name: Z One (z_one)"),
            ("Lab_3_z_one_attempt_2026-03-01-14-05-59_main.py", b"raise SystemExit"),
            ("Lab_3_z_one_attempt_2026-03-02-09-00-00.txt", receipt.as_bytes()),
            ("Lab_3_z_one_attempt_2026-03-02-09-00-00_bot.py", needy.as_bytes()),
            ("Lab_3_z_one_attempt_2026-03-02-09-00-00_helper(1).py", b""),
            ("Lab_3_z_one_attempt_2026-03-02-09-00-00_data.txt", b""),
            ("Lab_3_b_two_attempt_2026-03-01-10-00-00_bot.py", plain.as_bytes()),
        ],
        &["Zoë One|z_one||10|", "b_two|b_two||10|"],
    );
}

#[test]
fn gradescope() {
    let plain = example("player.py");
    let metadata = "---
submission_9:
  :submitters:
  - :name: Zoë One
    :sid: '007'
    :email: one@example.edu
  - :name: B Two
    :sid: 12
    :email: two@example.edu
  :created_at: 2026-03-02 09:00:00.938335000 Z
  :results:
    output: |+
      ...

  :history:
  - :submitters: []
...
submission_10:
  :submitters:
  - :name: C Three
    :sid:
    :email: three@example.edu
  :created_at: 2026-03-02 10:00:00.000000000 Z
submission_11:
  :submitters:
  - :name: B Two
    :sid: 12
    :email: two@example.edu
  :created_at: 2026-03-01 09:00:00.000000000 Z
";
    in_every_wrapping(
        "Gradescope export",
        &[
            ("submission_metadata.yml", metadata.as_bytes()),
            ("submission_9/player.py", plain.as_bytes()),
            ("submission_10/bot/player.py", plain.as_bytes()),
            ("submission_11/player.py", b"raise SystemExit"),
        ],
        &["B Two|12||10|", "C Three|three@example.edu||10|", "Zoë One|007||10|"],
    );
}

#[test]
fn names_that_people_chose_are_not_taken_for_canvass() {
    let bot = zipped(&[("player.py", example("player.py").as_bytes())]);
    let tar = tarred(&[("player.py", example("player.py").as_bytes())]);
    in_every_wrapping(
        "plain download",
        &[
            ("lab_3_2026_ann.zip", &bot),
            ("lab_3_2026_bob.zip", &bot),
            ("cy.tar.gz", &tar),
            ("grades.csv", b""),
        ],
        &["cy|||10|", "lab_3_2026_ann|||10|", "lab_3_2026_bob|||10|"],
    );
}

#[test]
fn from_overrides_what_the_names_show() {
    let folder = class(EASY, &["hw_1_501_ann.py", "hw_1_502_bob.py"]);
    folder.run(&format!("{GRADE} --from PLAIN")).exits(0).says("a plain download, with 2 students");
    assert_eq!(columns(&folder, &["name"]), ["hw_1_501_ann", "hw_1_502_bob"]);
    let refused = |system: &str| folder.run(&format!("{GRADE} --from {system}")).exits(2);
    refused("moodle").says("class holds no submission; in a Moodle download");
    refused("gradescope").says("submission_metadata.yml is missing");
}

#[test]
fn a_tar_is_a_player() {
    let folder = Folder::new();
    folder.write("a.tgz", tarred(&[("a/player.py", example("player.py").as_bytes())]));
    let summary =
        folder.json("run --games 2 --move-time 0 --no-log --player a.tgz --player random");
    assert_eq!((&summary["games"], &summary["players"][0]["forfeits"]), (&2.into(), &0.into()));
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
    folder.write("class/packed.rar", b"Rar!\x1a\x07\x00");

    folder.run(GRADE).exits(1);
    for (name, words) in [
        ("up", "climbs out"),
        ("back", "climbs out"),
        ("absolute", "climbs out"),
        ("packed", "packed with RAR, which the referee cannot open; unpack it by hand"),
        ("clash", "cannot be used"),
        ("torn", "the zip cannot be read"),
        ("many", "the limit of 2000 files"),
        ("bomb", "the limit of 128 MB"),
        ("again", "the limit of 128 MB"),
    ] {
        assert!(problem(&folder, name).contains(words), "{name}: {}", problem(&folder, name));
        assert!(columns(&folder, &["name", "marks"]).contains(&format!("{name}|")));
    }
    assert!(columns(&folder, &WHO).contains(&"fine|||10|".into()));
    assert!(!outside.exists());
}

#[test]
fn an_entry_that_climbs_out_of_the_download_is_its_students_or_nobodys() {
    let (folder, bot) = (class(EASY, &[]), example("player.py"));
    let names = ["a/player.py", "a/../../escaped", "b/player.py", "../stray.py"];
    folder.write("class", zipped(&names.map(|name| (name, bot.as_bytes()))));
    folder.run(GRADE).exits(1).says("../stray.py has a path outside the zip");
    assert_eq!(columns(&folder, &["name", "marks"]), ["a|", "b|10"]);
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
