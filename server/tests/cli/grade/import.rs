//! The marks, on their way into Canvas's or Moodle's gradebook.

use super::edits::Open;
use super::{EASY, GRADE, class, grade};
use crate::support::{Folder, Ran};

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (7),Bot (8),Current Score (2026)
,,,,,,,Manual Posting,
    Points Possible,,,,,(read only),20.00,10.00,(read only)
\"Byron, Ada\",12,00675,ada,A,shy,18.00,,90.00
\"Lee, Ann\",13,00676,alee,A,,11.00,4.00,55.00
\"Lee, Ann\",14,00677,alee2,B,,,9.00,
\"Ødegård, Zoë\",15,00678,zoe@example.edu,B,,,,
\"Roy, Raj\",16,00679,raj,B,,,EX,
\"Student, Test\",99,,5f1c,A,,,,
";
const CANVAS_HEAD: &str = "Student,ID,Section,Bot (8)\n    Points Possible,,,10\n";

const MOODLE: &str = "\u{feff}\
Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Grade can be changed\",\
\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 21\",\"Ada Byron\",ada@example.edu,Submitted,,10.00,Yes,-,-,
\"Participant 22\",\"Ann Lee\",ann@example.edu,Submitted,4.00,10.00,Yes,-,\
\"Monday, 2 March 2026, 9:05 AM\",Good
\"Participant 23\",\"Raj Roy\",raj@example.edu,\"No submission\",9.00,10.00,Yes,-,-,Emailed
";

/// Grades with this `export`, and with the `flags`, each of which follows a space.
fn import(folder: &Folder, export: impl AsRef<[u8]>, flags: &str) -> Ran {
    folder.write("export.csv", export);
    folder.run(&format!("{GRADE} --gradebook export.csv{flags}"))
}

/// The cells of each student's row of `import.csv` in these two columns.
fn imported(folder: &Folder, id: usize, mark: usize) -> Vec<String> {
    let text = folder.read("out/import.csv");
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    rows.filter(|row| !row[id].is_empty())
        .map(|row| format!("{}={}", &row[id], &row[mark]))
        .collect()
}

fn from_moodle(names: &[&str]) -> Folder {
    let names: Vec<String> =
        names.iter().map(|name| format!("{name}_assignsubmission_file/player.py")).collect();
    class(EASY, &names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn canvas_gets_one_column_and_only_the_students_who_have_a_mark() {
    let names = ["byronada_12_1_a.py", "leeann_13_2_a.py", "royraj_16_3_a.py", "leeann_77_4_a.py"];
    let folder = class(EASY, &names);
    folder.write("class/ødegårdzoë_15_5_bot.toml", "run = 'no-such-runtime a.rb'");
    import(&folder, CANVAS, " --column bot")
        .exits(1)
        .says("handed in nothing: Lee, Ann (14)\n")
        .says("matches no row of the export: leeann (77)\n")
        .says("has no mark yet, and is left out: Ødegård, Zoë (15)\n")
        .says("Roy, Raj (16), who is excused")
        .says("Lee, Ann (13) from 4.00 to 10");
    let rows = "\"Byron, Ada\",12,A,10\n\"Lee, Ann\",13,A,10\n";
    assert_eq!(folder.read("out/import.csv"), format!("{CANVAS_HEAD}{rows}"));

    Open::of(&folder)
        .typed("ødegårdzoë", "override", "7.456")
        .typed("alee2", "marks", "0")
        .save(&folder);
    import(&folder, CANVAS, " --column 8").exits(0);
    assert_eq!(imported(&folder, 1, 3), ["12=10", "13=10", "14=0", "15=7.46"]);
}

#[test]
fn each_form_of_canvas_export_gives_the_same_import() {
    let folder = class(EASY, &["byronada_12_1_a.py"]);
    let wide: String =
        (100..40_000).map(|id| format!("\"Name, Some\",{id},{id},s{id},A,,1,,1\n")).collect();
    assert!(wide.len() > 1 << 20);
    for export in [
        format!("{CANVAS}{wide}"),
        "\u{feff}Student;ID;SIS Login ID;Section;Bot (8)\r\n    Points Possible;;;;10,00\r\n\
         Byron, Ada;12;ada;A;2,50\r\n"
            .into(),
        "LastName,FirstName,ID,SIS Login ID,Section,Bot (8)\n    Points Possible,,,,,10.00\n\
         Byron,Ada,12,ada,A,\n"
            .into(),
    ] {
        import(&folder, export, " --column Bot").exits(0);
        assert_eq!(folder.read("out/import.csv"), format!("{CANVAS_HEAD}\"Byron, Ada\",12,A,10\n"));
    }
}

#[test]
fn other_downloads_are_matched_exactly_and_never_in_doubt() {
    let names = ["675.py", "Ann Lee.py", "zoë_ødegård.py", "alee2.py", "ALEE2@x.py", "byron.py"];
    let folder = class(EASY, &names);
    import(&folder, CANVAS, " --column Bot")
        .exits(0)
        .says("matches no row of the export: ALEE2@x; byron\n")
        .says("and is left out: Ann Lee\n");
    assert_eq!(imported(&folder, 1, 3), ["12=10", "14=10", "15=10"]);
    folder.write("class/ada.py", folder.read("class/675.py"));
    import(&folder, CANVAS, " --column Bot").exits(0).says("and is left out: 675; Ann Lee; ada\n");
    assert_eq!(imported(&folder, 1, 3), ["14=10", "15=10"]);
}

#[test]
fn the_other_members_of_a_canvas_group_are_not_said_to_be_absent() {
    let folder = class(EASY, &["owls_12_1_a.py"]);
    import(&folder, CANVAS, " --column Bot").exits(0).says("or are in a group");
    assert_eq!(imported(&folder, 1, 3), ["12=10"]);
}

#[test]
fn moodle_gets_its_grades_and_dates_and_no_feedback() {
    let folder = from_moodle(&["Ada Byron_21", "Ann Married_22"]);
    import(&folder, MOODLE, "").exits(0).says("handed in nothing: Raj Roy (23)\n");
    assert_eq!(
        folder.read("out/import.csv"),
        "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n\
         Participant 21,Ada Byron,10,10.00,-\n\
         Participant 22,Ann Lee,10,10.00,\"Monday, 2 March 2026, 9:05 AM\"\n"
    );
    Open::of(&folder).typed("Ada Byron", "override", "11").save(&folder);
    import(&folder, MOODLE, "").exits(0).says("Ada Byron (21), who has more than the maximum");
    assert_eq!(imported(&folder, 0, 2), ["Participant 22=10"]);
}

#[test]
fn a_translated_worksheet_of_groups_gives_each_member_the_groups_mark() {
    // A group's number is that of a participant in the other group.
    let folder = from_moodle(&["Team 1_23", "Team 2_21"]);
    let date = "\"Montag, 2. März 2026, 09:05\"";
    let row = |id: u8, group: &str| {
        format!(
            "Teilnehmer/in{id},Kind {id},k{id}@example.de,Zur Bewertung,{group},,\
             \"10,00\",Ja,{date},-,\n"
        )
    };
    let export = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,\
                  Bewertung kann geändert werden,Zuletzt geändert (Abgabe),\
                  Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        .to_owned()
        + &[row(21, "Team_1"), row(22, "Team_1"), row(23, "Team 2"), row(24, "Team 3")].concat();
    grade(&folder);
    Open::of(&folder).typed("Team 2", "override", "6.5").save(&folder);
    import(&folder, export, "").exits(0).says("handed in nothing: Kind 24 (24)\n");
    let marks = ["Teilnehmer/in21=10", "Teilnehmer/in22=10", "Teilnehmer/in23=6.5"];
    assert_eq!(imported(&folder, 0, 2), marks);
    let headings = "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),\
                    Zuletzt geändert (Bewertung)\n";
    assert!(folder.read("out/import.csv").starts_with(headings));
}

#[test]
fn blind_marking_is_matched_by_number_and_plain_files_by_address() {
    let blind = "Identifier,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n\
                 Participant 21,Submitted,,10.00,Yes,-\nParticipant 22,Submitted,,10.00,No,-\n";
    for (export, marked) in [(blind, 1), (MOODLE, 2)] {
        let folder = from_moodle(&["Participant_21", "Participant_22"]);
        import(&folder, export, "").exits(0);
        assert_eq!(imported(&folder, 0, 2), ["Participant 21=10", "Participant 22=10"][..marked]);
    }
    let folder = class(EASY, &["ann@example.edu.py", "raj.py"]);
    import(&folder, MOODLE, "").exits(0);
    assert_eq!(imported(&folder, 0, 2), ["Participant 22=10", "Participant 23=10"]);
}

#[test]
fn an_export_that_could_give_a_wrong_mark_is_refused_before_any_game() {
    let folder = from_moodle(&["Ada Byron_21"]);
    let scale = MOODLE.replace("Maximum grade", "Scale").replace("10.00", "\"Fail\nPass\"");
    let another_students = MOODLE.replace("Ada Byron", "Bo Yu");
    for (export, flags, words) in [
        (CANVAS, "", "could go into \"Essay (7)\" and \"Bot (8)\"; name one with --column"),
        (CANVAS, " --column Notes", "no assignment \"Notes\"; give --column one of \"Essay (7)\""),
        (CANVAS, " --column Essay", "is out of 20, but the assignment's marks add up to 10"),
        (&CANVAS.replace("Essay", "Bot"), " --column Bot", "\"Bot (7)\" and \"Bot (8)\""),
        (&CANVAS.replace(",13,", ",1.3E+16,"), " --column Bot", "row 5 has the ID"),
        (&MOODLE.replace("10.00", "100.00"), "", "is out of 100"),
        (&MOODLE.replace("Participant 2", "Participant 3"), "", "this assignment's own worksheet"),
        (&another_students, "", "none of its 3 students matches"),
        (MOODLE, " --column Status", "leave --column out"),
        (&scale, "", "if the assignment has a scale"),
        ("First name,Last name,Email address,Bot (Real)\nAda,Byron,a@b.c,-\n", "", "neither"),
        ("", "", "neither"),
    ] {
        import(&folder, export, flags).exits(2).says("export.csv: ").says(words);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_run_without_the_export_leaves_no_import_that_looks_current() {
    let folder = from_moodle(&["Ada Byron_21"]);
    import(&folder, MOODLE, "").exits(0);
    let written = folder.read("out/import.csv");
    folder.run(&format!("{GRADE} --gradebook out/import.csv")).exits(2).says("the course's export");
    grade(&folder).says("an earlier run's import.csv is moved");
    assert!(!folder.path("out/import.csv").exists());
    assert_eq!(folder.read("out/history/replaced.1.import.csv"), written);
    folder.write("out/import.csv", "the teacher's own");
    grade(&folder);
    assert_eq!(folder.read("out/import.csv"), "the teacher's own");
}

#[test]
fn moodles_worksheet_says_who_was_late() {
    let folder = from_moodle(&["Ada Byron_21", "Ann Lee_22"]);
    let late = "ada@example.edu,\"Submitted for grading - 2 hours 5 mins late -  - \"";
    import(&folder, MOODLE.replace("ada@example.edu,Submitted", late), " --late 0.8").exits(0);
    assert_eq!(imported(&folder, 0, 2), ["Participant 21=8", "Participant 22=10"]);
}

#[test]
fn an_override_never_counts_for_another_game_or_column() {
    let folder = class(EASY, &["byronada_12_1_a.py"]);
    let export = CANVAS.replace("20.00,10.00", "10.00,10.00");
    import(&folder, &export, " --column Essay").exits(0);
    import(&folder, &export, " --column Bot").exits(0);
    Open::of(&folder).typed("byronada", "override", "3").save(&folder);
    folder.run(GRADE).exits(0).says("3 in place of 10");
    import(&folder, &export, " --column Essay").exits(2).says("is for the column \"Bot (8)\"");
    import(&folder, export.replace("Bot (8)", "Renamed (8)"), " --column 8").exits(0);
    assert_eq!(imported(&folder, 1, 3), ["12=3"]);

    folder.write(
        "task.toml",
        "preset = 'connect4'\n[[opponent]]\nplayer = 'random'\nneed = 0\nmarks = 10",
    );
    folder.run(GRADE).exits(2).says("is for the game").says("its own --out");
    assert_eq!(imported(&folder, 1, 3), ["12=3"]);
}

#[test]
fn an_override_from_another_download_does_not_displace_a_submission() {
    let folder = class(EASY, &["byronada_12_1_a.py"]);
    folder.run(GRADE).exits(0);
    Open::of(&folder).typed("byronada", "override", "3").save(&folder);
    std::fs::rename(folder.path("class/byronada_12_1_a.py"), folder.path("class/Ada Byron.py"))
        .unwrap();
    import(&folder, CANVAS, " --column Bot")
        .says("is left out: Ada Byron; byronada (12)")
        .says("delete an old row");
    assert_eq!(imported(&folder, 1, 3), [""; 0]);
}
