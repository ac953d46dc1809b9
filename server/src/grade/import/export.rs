//! What is needed of a course's export, whichever system made it.

use crate::competition::stats::sheet;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
}

impl System {
    /// What the teacher should do about an export in which no submission is found.
    pub fn if_nobody_matches(self) -> &'static str {
        match self {
            System::Canvas => {
                "give this course's export, and submissions that are not anonymous and are named \
                 by their students' logins, ids or full names"
            }
            System::Moodle => {
                "give this assignment's own worksheet, since each numbers its participants anew, \
                 or name the submissions by their students' addresses or full names"
            }
        }
    }
}

pub struct Export {
    pub system: System,
    /// What a message calls the column that the marks go into.
    pub description: String,
    /// That column's heading, in an export that has a column for each assignment.
    pub column: Option<String>,
    /// The heading of every column.
    pub headings: Vec<String>,
    /// What that column is out of.
    pub points: f64,
    /// The rows of `import.csv` that come before the students'.
    pub head: Vec<Vec<String>>,
    /// The place of the mark in a row of `import.csv`.
    pub mark_column: usize,
    pub students: Vec<Enrolled>,
}

/// A student of the course.
#[derive(Default)]
pub struct Enrolled {
    /// Canvas's user id, or Moodle's participant number.
    pub id: String,
    /// It is empty in an anonymous worksheet.
    pub name: String,
    /// The login, the address, and the id that the school gives.
    pub accounts: Vec<String>,
    /// The cells that may name the student's group. Each student has as many.
    pub groups: Vec<String>,
    /// The grade that the export has.
    pub grade: String,
    /// Only a worksheet in English says this.
    pub is_late: Option<bool>,
    /// Why the grade must stay as it is. It follows "who" in a sentence.
    pub lock: Option<&'static str>,
    /// Whether it is the account with which a teacher sees the course as a student does.
    pub is_test_student: bool,
    /// The row of `import.csv`, in which the mark is yet to be put.
    pub cells: Vec<String>,
}

impl Enrolled {
    pub fn label(&self) -> String {
        let name = if self.name.is_empty() { "participant" } else { &self.name };
        format!("{name} ({})", self.id)
    }
}

impl Export {
    /// Why `student` cannot be given this `mark`. It follows "who" in a sentence.
    pub fn reason_to_skip(&self, student: &Enrolled, mark: f64) -> Option<&'static str> {
        let is_too_high = self.system == System::Moodle && mark > self.points;
        student.lock.or(is_too_high.then_some("has more than the maximum, which Moodle refuses"))
    }

    /// Both systems read commas and decimal points in any language, and neither needs a BOM.
    pub fn import_text(&self, marks: &[(&Enrolled, f64)]) -> String {
        let row = |(student, mark): &(&Enrolled, f64)| {
            let mut cells = student.cells.clone();
            cells[self.mark_column] = mark.to_string();
            cells
        };
        sheet::plain_rows(self.head.iter().cloned().chain(marks.iter().map(row)))
    }
}
