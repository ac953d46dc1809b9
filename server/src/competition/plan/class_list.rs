//! The players of a class, as a teacher pastes or drops them on a page.

use player_agent::PlayerSpec;

use super::roster::{Entrant, name_everyone, parse};
use crate::settings::{BadSetting, FileFolder};

/// The players of the roster in `text`, and then `more`.
pub fn of_class(text: &str, more: &[PlayerSpec]) -> Result<Vec<Entrant>, BadSetting> {
    let mut listed = parse(text, &FileFolder::default())?;
    listed.extend(more.iter().map(|spec| (format!("the player {spec}"), spec.clone())));
    name_everyone(&listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, BadSetting> {
        Ok(of_class(text, &[])?.iter().map(|one| format!("{}={}", one.name, one.player)).collect())
    }

    #[test]
    fn names_read_the_same_as_lines_as_a_column_or_as_a_roster() {
        for text in [
            "Lee, Ann\n\n  Bo Yu  \n",
            "\"Lee, Ann\"\nBo\tYu",
            "NAME\nLee, Ann\nBo Yu",
            "Period 3\nID,Name,Email\n1,\"Lee, Ann\",a@example.org\n,,\n2,Bo Yu,",
            "ID;Name;Notes\n1;\"Lee,\nAnn\";\n2;Bo\tYu;\"two\nlines\"",
            "name;player\nLee, Ann;remote\nBo Yu;remote",
        ] {
            assert_eq!(read(text).unwrap(), ["Lee, Ann=remote", "Bo Yu=remote"], "{text}");
        }
    }

    #[test]
    fn a_name_is_never_read_as_a_player() {
        assert_eq!(read("random\ncmd:ls").unwrap(), ["random=remote", "cmd:ls=remote"]);
    }

    #[test]
    fn a_name_twice_or_a_stray_quote_is_refused_at_its_row() {
        assert!(read("Ann\n\nann").unwrap_err().0.starts_with("row 3 repeats the name"));
        for text in ["Ann\n\"Bo\nCy", "name,id\n\"Bo,1\nCy,2"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 opens a quote"), "{text}");
        }
        for text in ["Ann\n\"Bo\nCy\"\nDi", "name,notes\nBo,\"late\nCy,a 13\"\nDi,"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 has a quote"), "{text}");
        }
    }

    #[test]
    fn only_the_names_are_read_from_a_course_s_export() {
        for text in [
            "Student,ID,SIS User ID,Section,Current Score\n,,,,Manual Posting\n    Points Possible,,,,(read only)\n\
             \"Lee, Ann\",12,100675,A,93.5\n\"Yu, Bo\",13,,A,\n\"Student, Test\",14,,A,",
            "Student\tID\tSection\nPoints Possible\t\t\nLee, Ann\t12\tA\nBo Yu\t13\tA\nTest Student\t14\tA",
            "LastName,FirstName,ID,Section\nPoints Possible,,,\nLee,Ann,12,A\nYu,Bo,13,A\nStudent,Test,14,A",
            "First name,Last name,ID number,Email address\nAnn,Lee,100675,ann@example.org\nBo,Yu,,",
            "\"First name\";Surname;\"ID number\";Groups\nAnn;Lee;100675;\"A, B\"\nBo;Yu;;",
            "Identifier,Full name,Status,Grade\nParticipant 12,Ann Lee,Submitted,93\nParticipant 13,Bo Yu,,",
            "Nachname;Vorname;E-Mail-Adresse\nLee;Ann;ann@example.org\nYu;Bo;",
            "Name,Attends\nAnn Lee,remote\nBo Yu,in person",
            "Name;Vorname\nLee;Ann\nBo Yu;Bo",
            "Name,Surname\nAnn,Lee\nBo Yu,Yu",
            "Student,First name,Last name\n100675,Ann,Lee\n100676,Bo,Yu",
            "Student,ID,player\n\"Lee, Ann\",12,remote\nPoints Possible,,\n\"Yu, Bo\",13,remote",
            "Students\nID,Name,Mark\n12,Ann Lee,93\n13,Bo Yu,60",
            "Students,,\nID,Student,Mark\n,Points\u{a0}Possible,\n12,\"Lee, Ann\",93\n13,Bo Yu,60",
            "Student\n    Points Possible\nLee, Ann\nYu, Bo\nStudent, Test",
            "    Points Possible\nAnn Lee\nStudent, Test\nBo Yu",
            "Ann Lee,,\nBo;Yu",
        ] {
            assert_eq!(read(text).unwrap(), ["Ann Lee=remote", "Bo Yu=remote"], "{text}");
        }
    }

    #[test]
    fn a_row_that_may_hold_more_than_a_name_is_refused_and_not_quoted() {
        for row in [
            "\"Lee, Ann\",12,100675,A,93.5",
            "Ann\tLee\t100675\tann@example.org",
            "Ann Lee\t93",
            "Ann Lee;B+",
            "Ann Lee,alee",
            "Ann Lee 100675",
            "Ann Lee 93.5",
            "Ann Lee 12 93",
            "1234",
            "Ann Lee <ann@example.org>",
            "Ann Lee,100675,Student",
            "Who,Number,Mark",
        ] {
            let error = read(&format!("Bo Yu\n{row}\nCy")).unwrap_err().0;
            assert!(error.starts_with("row 2 may hold more than a name"), "{row}: {error}");
            assert!(!error.contains("Ann"), "{error}");
        }
        for text in ["Name\nAnn Lee,12,93", "Students\nAnn Lee\t93"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 may hold more"), "{text}");
        }
        for text in ["Student,Mark\n12,93", "Name\nann@example.org"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 has an ID or"), "{text}");
        }
        for text in ["name,playr\nAnn,random", "\nAnn,cmd:python3 ann.py"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 has a player"), "{text}");
        }
    }

    #[test]
    fn a_name_may_have_a_number_or_a_comma() {
        let names = ["Table 12", "Student 1", "HAL 9000", "de la Cruz, Ana", "King, Martin, Jr."];
        assert_eq!(read(&names.join("\n")).unwrap(), names.map(|name| format!("{name}=remote")));
    }

    #[test]
    fn two_students_of_one_name_are_numbered_and_one_who_is_listed_twice_is_refused() {
        let rows = "Student,ID\n\"Lee, Ann\",12\n\"Lee, Ann\",13";
        assert_eq!(read(rows).unwrap(), ["Ann Lee=remote", "Ann Lee #2=remote"]);
        let error = read(&format!("{rows}\n\"Lee, Ann\",13")).unwrap_err().0;
        assert!(error.starts_with("row 4 repeats the name"), "{error}");
    }

    #[test]
    fn a_long_name_is_whole_or_refused() {
        for heading in ["", "name\n", "name,player\n"] {
            let ending = if heading.contains(',') { ",remote" } else { "" };
            let list = |length| read(&format!("{heading}{}{ending}", "é".repeat(length)));
            assert_eq!(list(100).unwrap(), ["é".repeat(100) + "=remote"]);
            assert!(list(101).unwrap_err().0.contains("has 101 characters"), "{heading}");
        }
    }
}
