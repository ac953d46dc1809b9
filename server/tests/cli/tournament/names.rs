//! The names of a roster: those in a course's export, and long ones.

use super::{logs, rows};
use crate::support::Folder;

const LONG: &str = "María del Carmen Fernanda García-Valdecasas y López de Haro";

fn names_in(report: &serde_json::Value) -> Vec<&str> {
    let mut names: Vec<_> = rows(report).iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_course_s_export_is_a_roster_and_nothing_else_of_it_is_kept() {
    let folder = Folder::new();
    let export = "\u{feff}Student,ID,SIS User ID,Section,Current Score\r\n    Points Possible,,,,(read only)\r\n\
                  \"Lee, Ann\",12,S-100675,A,93.25\r\n\"Lee, Ann\",13,,A,\r\n\"Student, Test\",14,,A,\r\n";
    folder.write("canvas.csv", export);
    let report = folder.json("tournament --roster canvas.csv --port 0 --join-time 0.1 --out out");
    assert_eq!(names_in(&report), ["Ann Lee", "Ann Lee #2"]);
    for file in ["tournament.json", "seats.csv", "report.html"] {
        let text = folder.read(&format!("out/{file}"));
        assert!(!text.contains("S-100675") && !text.contains("93.25"), "{file}");
    }
    folder.write("rows.csv", "Ann,Lee,100675\nBo,Yu,100676\n");
    folder.run("tournament --roster rows.csv").exits(2).says("rows.csv").says("a row of headings");
}

#[test]
fn a_long_name_is_whole_and_one_past_the_limit_is_refused() {
    let folder = Folder::new();
    let report =
        folder.json(&format!("tournament --player '{LONG}=random' --player random --out out"));
    assert_eq!(names_in(&report), [LONG, "random"]);
    assert_eq!(folder.json("standings out"), report);
    let too_long = "x".repeat(101);
    for command in [format!("run --player {too_long}=random"), format!("agent --name {too_long}")] {
        folder.run(&command).exits(2).says("has 101 characters, and the limit is 100");
    }
}

#[test]
fn a_folder_whose_names_were_cut_carries_on_with_the_same_roster() {
    let (folder, cut) = (Folder::new(), LONG.chars().take(40).collect::<String>());
    for out in ["--out out", ""] {
        let command = format!("tournament --roster class.csv {out} --json");
        folder.write("class.csv", format!("name,player\n{cut},random\nBo,random"));
        let before = folder.run(&command).exits(0).json();
        folder.write("class.csv", format!("name,player\n{LONG},random\nBo,random"));
        let ran = folder.run(&command).exits(0).says("nothing was played").says("cut the name");
        assert_eq!(ran.json(), before);
    }
    assert_eq!(logs(&folder, "out").len(), 1);
}
