//! Which columns of a sheet hold its names, as its headings tell.

use csv::StringRecord;

use super::canvas;
use super::rows::cell;
use crate::competition::stats::sheet::unguarded;

/// Headings, in lower case and without spaces or brackets. The first that a sheet has is used.
/// Moodle writes them in the teacher's language.
const WHOLE: &[&str] = &["name", "fullname", "studentname", "student", "names", "students"];
const FIRST: &[&str] = &["firstname", "givenname", "forename", "vorname", "prénom", "nombre"];
const LAST: &[&str] = &[
    "lastname",
    "surname",
    "familyname",
    "nachname",
    "nomdefamille",
    "nom",
    "apellidos",
    "apellido",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameColumns {
    Whole(usize),
    Parts {
        first: usize,
        last: usize,
    },
    /// Canvas's, in which the family name comes first.
    Canvas {
        from: usize,
        to: usize,
    },
}

impl NameColumns {
    /// `None` if `cells` are not headings, or none of them is a name's.
    pub fn find(cells: &StringRecord) -> Option<NameColumns> {
        let headings: Vec<&str> = (0..cells.len()).map(|at| cell(cells, at)).collect();
        if let Some(id) = canvas::id_column(&headings) {
            return Some(NameColumns::Canvas { from: 0, to: id - 1 });
        }
        if canvas::is_nobody(&headings.join(", ")) {
            return None;
        }
        let plain = |text: &&str| text.replace([' ', '_', '-', '(', ')'], "").to_lowercase();
        let headings: Vec<String> = headings.iter().map(plain).collect();
        let column = |words: &[&str]| {
            words.iter().find_map(|word| headings.iter().position(|heading| heading == word))
        };
        match (column(FIRST), column(LAST), column(&["name"])) {
            (Some(first), Some(last), None)
            | (Some(first), None, Some(last))
            | (None, Some(last), Some(first)) => Some(NameColumns::Parts { first, last }),
            _ => column(WHOLE).map(|at| match headings[at].as_str() {
                "student" => NameColumns::Canvas { from: at, to: at },
                _ => NameColumns::Whole(at),
            }),
        }
    }

    /// The name on a row, as it was typed. It is empty if the row is nobody's.
    pub fn name_in(self, cells: &StringRecord) -> String {
        let text = |at| unguarded(cell(cells, at));
        match self {
            _ if NameColumns::find(cells) == Some(self) => String::new(),
            NameColumns::Whole(at) => text(at),
            NameColumns::Parts { first, last } => joined(text(first), text(last)),
            NameColumns::Canvas { from, to } => {
                let name = (from..=to).map(text).collect::<Vec<_>>().join(", ");
                let is_nobody = canvas::is_nobody(&name) || canvas::is_test_student(&name);
                if is_nobody { String::new() } else { canvas::first_name_first(&name) }
            }
        }
    }
}

/// The whole name. Beside the heading of one part, `Name` may be over the other or over the whole.
fn joined(first: String, last: String) -> String {
    if first.ends_with(&format!(" {last}")) {
        first
    } else if last.starts_with(&format!("{first} ")) {
        last
    } else {
        format!("{first} {last}")
    }
}
