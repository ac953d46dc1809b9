//! The students in Canvas's export of a gradebook, which is both a roster and a place for marks.
//!
//! ```text
//! Student,ID,SIS User ID,SIS Login ID,Section,Bot (345),Current Score
//! ,,,,,Manual Posting,
//!     Points Possible,,,,,100.00,(read only)
//! "Byron, Ada",12,0675,ada,A,,
//! ```

pub const POINTS_POSSIBLE: &str = "Points Possible";
const TEST_STUDENT: &str = "Student, Test";

/// The place of the `ID` column, if these are Canvas's `headings`. A name is in the cells before it.
pub fn id_column(headings: &[impl AsRef<str>]) -> Option<usize> {
    let starts_with = |expected: &&[&str]| {
        let is_same = |(one, found): (&&str, &str)| found.eq_ignore_ascii_case(one);
        let found = headings.iter().map(AsRef::as_ref);
        headings.len() >= expected.len() && expected.iter().zip(found).all(is_same)
    };
    let forms: [&[&str]; 2] = [&["Student", "ID"], &["LastName", "FirstName", "ID"]];
    forms.into_iter().find(starts_with).map(|form| form.len() - 1)
}

/// Whether `name` is that of the account with which a teacher sees the course as a student does.
pub fn is_test_student(name: &str) -> bool {
    name == TEST_STUDENT || name == "Test Student"
}

/// Whether `name` is that of one of Canvas's own rows, which may be copied along with the students'.
pub fn is_nobody(name: &str) -> bool {
    name == POINTS_POSSIBLE || name == TEST_STUDENT
}

/// `Byron, Ada` as `Ada Byron`, which can be told from two names in a list.
pub fn first_name_first(name: &str) -> String {
    match name.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [last, first] => format!("{first} {last}"),
        _ => name.into(),
    }
}
