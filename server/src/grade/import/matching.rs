//! Finding whose each submission is among the students of an export.
//!
//! Every match is exact, but for letter case and punctuation. One that is in doubt is no match.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::export::{Enrolled, Export, System};
use crate::bot::file_names::composed;
use crate::bot::submissions::{self, Submission};
use crate::grade::spreadsheet::canonical;

/// A row of `grades.csv`, which may be for a student of the course.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub marks: Option<f64>,
    /// If not, it is a row that the teacher has added.
    pub has_handed_in: bool,
    /// Whether its id is Canvas's user id.
    pub is_from_canvas: bool,
}

impl<'a> Candidate<'a> {
    pub fn handed_in(submission: &'a Submission, marks: Option<f64>) -> Candidate<'a> {
        let student = &submission.student;
        let is_from_canvas = submission.system == submissions::System::Canvas;
        let id = student.id.as_deref();
        Candidate { name: &student.name, id, marks, has_handed_in: true, is_from_canvas }
    }

    pub fn added(name: &'a str, id: Option<&'a str>, marks: f64) -> Candidate<'a> {
        Candidate { name, id, marks: Some(marks), has_handed_in: false, is_from_canvas: false }
    }

    pub(super) fn label(&self) -> String {
        self.id.map_or_else(|| self.name.into(), |id| format!("{} ({id})", self.name))
    }
}

/// Whose a candidate is. It holds places among the export's students.
#[derive(Debug, PartialEq)]
pub enum Match {
    /// One student, or the members of a group.
    Students(Vec<usize>),
    Nobody,
    /// It could be any of these, or another candidate is as likely to be this one.
    Doubtful(Vec<usize>),
}

/// What a match rests on, with the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Id,
    Name,
    Group,
}

/// One match for each of `candidates`. No student is in two [`Match::Students`].
pub fn find(export: &Export, candidates: &[Candidate<'_>]) -> Vec<Match> {
    let index = Index::of(export, candidates);
    let mut claims: Vec<(Evidence, Vec<usize>)> =
        candidates.iter().map(|one| index.claim(one)).collect();
    weaken_added_rows(candidates, &mut claims);
    let is_clear = |(evidence, places): &&(Evidence, Vec<usize>)| {
        *evidence == Evidence::Group || places.len() == 1
    };
    let mut claims_on: Vec<Vec<Evidence>> = vec![Vec::new(); export.students.len()];
    for (evidence, places) in claims.iter().filter(is_clear) {
        places.iter().for_each(|&at| claims_on[at].push(*evidence));
    }
    let settle = |claim: &(Evidence, Vec<usize>)| {
        let (evidence, places) = claim;
        let is_surest =
            |&at: &usize| claims_on[at].iter().filter(|&one| one <= evidence).count() == 1;
        let won: Vec<usize> = places.iter().copied().filter(is_surest).collect();
        if places.is_empty() {
            Match::Nobody
        } else if won.is_empty() || !is_clear(&claim) {
            Match::Doubtful(places.clone())
        } else {
            Match::Students(won)
        }
    };
    claims.iter().map(settle).collect()
}

/// Makes a row with no submission no surer than its student's only submission, so that neither
/// wins. Such a row may be left from an earlier download, in which the student had another name.
fn weaken_added_rows(candidates: &[Candidate<'_>], claims: &mut [(Evidence, Vec<usize>)]) {
    for added in (0..claims.len()).filter(|&at| !candidates[at].has_handed_in) {
        let is_rival = |&at: &usize| {
            let (evidence, places) = &claims[at];
            candidates[at].has_handed_in
                && *evidence != Evidence::Group
                && *places == claims[added].1
        };
        if let [only] = Vec::from_iter((0..claims.len()).filter(is_rival))[..] {
            claims[added].0 = claims[added].0.max(claims[only].0);
        }
    }
}

/// The places of the students who have each key.
#[derive(Default)]
struct Keys(HashMap<String, BTreeSet<usize>>);

impl Keys {
    fn add(&mut self, key: String, place: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().insert(place);
        }
    }

    fn get(&self, key: &str) -> BTreeSet<usize> {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

struct Index<'a> {
    export: &'a Export,
    ids: Keys,
    accounts: Keys,
    names: Keys,
    groups: Keys,
    /// Which of each student's `groups` is the group, if the assignment is done in groups.
    group_column: Option<usize>,
    /// How many digits the export's ids have.
    id_lengths: HashSet<usize>,
    /// Whether the names show that the submissions' ids are the export's. One student's name may
    /// then differ, as it does after a change of name.
    has_participant_numbers: bool,
}

impl<'a> Index<'a> {
    fn of(export: &'a Export, candidates: &[Candidate<'_>]) -> Index<'a> {
        let [mut ids, mut accounts, mut names, mut groups] =
            std::array::from_fn(|_| Keys::default());
        let group_column = group_column(export, candidates);
        for (at, student) in export.students.iter().enumerate() {
            ids.add(canonical(&student.id), at);
            for account in &student.accounts {
                accounts.add(canonical(account), at);
                // An address begins with its owner's login.
                accounts.add(canonical(account.split('@').next().unwrap_or_default()), at);
            }
            spellings(&student.name).into_iter().for_each(|name| names.add(name, at));
            group_column.inspect(|&column| groups.add(letters(&student.groups[column]), at));
        }
        let id_lengths = export.students.iter().map(|student| student.id.len()).collect();
        let agrees = |one: &Candidate<'_>| {
            let at = *ids.get(&canonical(one.id?)).first()?;
            Some(may_be_called(&export.students[at], one.name))
        };
        let (agreeing, others): (Vec<bool>, Vec<bool>) =
            candidates.iter().filter_map(agrees).partition(|&agrees| agrees);
        let has_participant_numbers = group_column.is_none() && agreeing.len() >= others.len();
        Index {
            export,
            ids,
            accounts,
            names,
            groups,
            group_column,
            id_lengths,
            has_participant_numbers,
        }
    }

    /// The students whom `candidate` may be.
    fn claim(&self, candidate: &Candidate<'_>) -> (Evidence, Vec<usize>) {
        let members = self.members(candidate.name);
        if !members.is_empty() {
            return (Evidence::Group, members);
        }
        let id = canonical(candidate.id.unwrap_or_default());
        let mut by_id = self.ids.get(&id);
        if candidate.is_from_canvas {
            if self.export.system == System::Canvas {
                return (Evidence::Id, by_id.into_iter().collect());
            }
            by_id.clear();
        } else {
            let may_be_participant = self.may_be_participant(candidate);
            // A group's number, or the school's id for a student, may by chance be another
            // student's id in the export.
            if candidate.has_handed_in && !(may_be_participant && self.has_participant_numbers) {
                by_id.retain(|&at| may_be_called(&self.export.students[at], candidate.name));
            }
            by_id.extend(self.accounts.get(&id));
            // A participant who is not in this worksheet is in another assignment's. The teacher's
            // own row may be for a student who has left, and who has a namesake.
            let has_sure_id = may_be_participant || (!candidate.has_handed_in && !id.is_empty());
            if has_sure_id || !by_id.is_empty() {
                let is_named = |&at: &usize| is_named(&self.export.students[at], candidate.name);
                let named: Vec<usize> = by_id.iter().copied().filter(is_named).collect();
                return (
                    Evidence::Id,
                    if named.is_empty() { Vec::from_iter(by_id) } else { named },
                );
            }
        }
        let mut by_name = self.accounts.get(&canonical(candidate.name));
        by_name.extend(spellings(candidate.name).iter().flat_map(|name| self.names.get(name)));
        (Evidence::Name, by_name.into_iter().collect())
    }

    /// Whether the id of `candidate` is a number about as long as the worksheet's participants'.
    fn may_be_participant(&self, candidate: &Candidate<'_>) -> bool {
        let is_like_one = |id: &str| {
            id.parse::<u64>().is_ok()
                && !id.starts_with('0')
                && self.id_lengths.iter().any(|length| length.abs_diff(id.len()) <= 1)
        };
        self.export.system == System::Moodle && candidate.id.is_some_and(is_like_one)
    }

    /// The members of the group with this `name`, from which Moodle may have cut punctuation.
    fn members(&self, name: &str) -> Vec<usize> {
        let Some(column) = self.group_column else { return Vec::new() };
        let group_of = |at: usize| self.export.students[at].groups[column].replace('_', " ");
        let mut members = Vec::from_iter(self.groups.get(&letters(name)));
        if members.iter().any(|&at| group_of(at) != group_of(members[0])) {
            members.retain(|&at| group_of(at) == name);
        }
        members
    }
}

/// Of the columns that may name a student's group, the one in which most `candidates` are named.
fn group_column(export: &Export, candidates: &[Candidate<'_>]) -> Option<usize> {
    let names: Vec<String> =
        candidates.iter().filter(|one| one.has_handed_in).map(|one| letters(one.name)).collect();
    (0..export.students.first()?.groups.len()).find(|&column| {
        let groups: HashSet<String> =
            export.students.iter().map(|student| letters(&student.groups[column])).collect();
        names.iter().filter(|&name| groups.contains(name)).count() * 2 >= names.len()
    })
}

/// Whether Moodle could give this `name` to the files of `student`. It may put a group's name
/// first. Under blind marking it gives only the word that the identifier starts with.
fn may_be_called(student: &Enrolled, name: &str) -> bool {
    let name = letters(name);
    spellings(&student.name).iter().any(|own| name.ends_with(own))
        || letters(&student.cells[0]) == name + &student.id
}

/// Whether `name` is a spelling of the name of `student`.
pub fn is_named(student: &Enrolled, name: &str) -> bool {
    spellings(name).iter().any(|one| !one.is_empty() && spellings(&student.name).contains(one))
}

/// The letters of `name` as it stands, and with `Byron, Ada` turned into `Ada Byron`.
fn spellings(name: &str) -> [String; 2] {
    let (family, given) = name.split_once(',').unwrap_or((name, ""));
    [letters(name), letters(given) + &letters(family)]
}

/// The letters and digits of `name`, in lower case, since a file's name may lack the rest.
fn letters(name: &str) -> String {
    composed(name).to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}
