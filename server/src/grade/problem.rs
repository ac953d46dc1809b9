//! What went wrong with a submission, and whether that is surely its author's fault.
//!
//! A mark of 0 says that the student's program was found, ran and earned it. Where we had to guess,
//! or the fault may be ours or the machine's, the mark is in doubt, and is left to the teacher.

use player_agent::{EntryKind, Kind};
use protocol::text::excerpt;

use super::score::Score;
use super::series::Series;
use crate::bot::handed_in::HandedIn;
use crate::bot::{
    BotError, error_line, missing_package, needs_another_machine, overlooked_file, rules_at_fault,
};
use crate::common::words::{count, list};
use crate::competition::stats::account::Account;
use crate::competition::wording;
use crate::record::wording::for_people;

/// What programs print when they cannot reach a file, a class or a port. That may work where their
/// author ran them, in another folder and with no sandbox.
const OUT_OF_REACH: [&str; 13] = [
    "Permission denied",
    "Operation not permitted",
    "Read-only file system",
    "No such file or directory",
    "NoSuchFileException",
    "AccessDeniedException",
    "ENOENT",
    "EACCES",
    "Connection refused",
    "ECONNREFUSED",
    "Network is unreachable",
    "attempted relative import",
    "Could not find or load main class",
];

#[derive(Default)]
pub struct Problem {
    pub for_teacher: Option<String>,
    pub for_student: Option<String>,
    pub is_in_doubt: bool,
    /// The compiler's errors, or the last lines that the bot printed before a forfeit.
    pub output: String,
}

/// A reason to leave a mark empty.
struct Doubt {
    /// It ends with what to do.
    for_teacher: String,
    /// `None` if the student's forfeits say it all, or it is no concern of theirs.
    for_student: Option<String>,
}

impl Problem {
    pub fn of(handed_in: &HandedIn, series: &[Series], scores: &[Score<'_>]) -> Problem {
        let kind = match &handed_in.program {
            Ok(kind) => kind,
            Err(error) => return Problem::of_unbuilt(handed_in, error),
        };
        let mut account = Account::default();
        series.iter().for_each(|one| account += &one.account);
        let mut problem = Problem::of_forfeits(kind, series, &account);
        let has_lost_marks = scores.iter().any(|score| !score.is_met());
        let doubt = guessed_entry(handed_in)
            .or_else(|| faulty_rules(&problem))
            .or_else(|| doubtful_crash(handed_in, &account, &problem))
            .filter(|_| has_lost_marks)
            .or_else(|| broken_opponent(series, scores));
        if let Some(doubt) = borrowed_player(handed_in).or(doubt) {
            problem.for_teacher = Some(doubt.for_teacher);
            problem.for_student = doubt.for_student.or(problem.for_student);
            problem.is_in_doubt = true;
        }
        problem
    }

    fn of_unbuilt(handed_in: &HandedIn, error: &BotError) -> Problem {
        let guess = guessed_entry(handed_in).filter(|_| error.earns_zero());
        Problem {
            is_in_doubt: !error.earns_zero() || guess.is_some(),
            for_teacher: Some(match guess {
                Some(guess) => format!("{error}; {}", guess.for_teacher),
                None => error.to_string(),
            }),
            for_student: Some(wording::unbuilt(error)),
            output: error.output().into(),
        }
    }

    /// `account` is the sum of all the `series` of a bot of this `kind`.
    fn of_forfeits(kind: &Kind, series: &[Series], account: &Account) -> Problem {
        let faulty = series.iter().filter_map(|one| Some((one, one.account.fault.as_ref()?)));
        let Some((one, fault)) = faulty.min_by_key(|(_, fault)| fault.not_asked) else {
            return Problem::default();
        };
        let printed = one.printed_before(fault).unwrap_or_default();
        let output = wording::output(&printed, kind, one.rules());
        // An exit status alone would tell little.
        let error = error_line(&output).map(|line| format!("; it printed: {line}"));
        let (error, games) = (error.unwrap_or_default(), count(account.all.games(), "game"));
        let lost = format!("forfeited {} of {games}", account.forfeits.total());
        let what = wording::forfeit(&fault.what, one.rules());
        let first_time = wording::first_forfeit(fault, one.rules());
        Problem {
            for_teacher: Some(format!("it {lost} ({what}){error}")),
            for_student: Some(format!("Your bot {lost}. {first_time}")),
            is_in_doubt: false,
            output,
        }
    }
}

fn borrowed_player(handed_in: &HandedIn) -> Option<Doubt> {
    let found = format!("{}, which is a ready-made player", handed_in.borrowed_player.as_ref()?);
    Some(Doubt {
        for_teacher: format!("{found}; see whether the course allows that, and give the mark"),
        for_student: Some(format!("{found}, so your teacher decides the mark.")),
    })
}

fn guessed_entry(HandedIn { entry, other_entries, .. }: &HandedIn) -> Option<Doubt> {
    let entry = entry.as_ref().filter(|_| !other_entries.is_empty())?;
    let others = list(other_entries).replace(" and ", " or ");
    let guess = format!("{entry} was run, but the bot could as well be {others}");
    Some(Doubt {
        for_teacher: format!(
            "{guess}; remove the wrong one or name the right one in a bot.toml, and run this again"
        ),
        for_student: Some(format!("{guess}. Hand in only the one that you mean.")),
    })
}

/// The rules went wrong in the bot's process, and the referee could not make them do so again.
fn faulty_rules(problem: &Problem) -> Option<Doubt> {
    let line = rules_at_fault(&problem.output)?;
    let fix = "see the traceback in its feedback; mend the rules, or give the mark";
    let for_student =
        "The game's rules may have failed in your bot, so your teacher decides the mark.";
    Some(Doubt { for_teacher: format!("{line}; {fix}"), for_student: Some(for_student.into()) })
}

/// Why the crashes in `account`, which made this `problem`, may not be the bot's own fault.
fn doubtful_crash(handed_in: &HandedIn, account: &Account, problem: &Problem) -> Option<Doubt> {
    let Problem { for_teacher: Some(forfeits), output, .. } = problem else { return None };
    let kind = handed_in.program.as_ref().ok()?;
    let doubt = |for_teacher: String| Some(Doubt { for_teacher, for_student: None });
    let has_never_joined = account.turns == 0;
    let is_past_a_limit = account.fault.as_ref()?.what.contains("limit of");
    if account.forfeits.disconnect + account.forfeits.not_asked == 0 || is_past_a_limit {
        return None;
    }
    if let Some(origin) = kind.origin().filter(|origin| !origin.binaries.is_empty()) {
        return doubt(BotError::Native(origin.binaries.clone()).to_string());
    }
    if let Some(overlooked) = overlooked_file(kind, output) {
        return doubt(overlooked);
    }
    if let Some(line) = missing_package(output) {
        return doubt(format!(
            "it lacks a package ({line}); if the course allows that, install it and run this again"
        ));
    }
    if let Some(line) =
        output.lines().find(|line| OUT_OF_REACH.iter().any(|one| line.contains(one)))
    {
        let line = excerpt(line.trim().as_bytes());
        return doubt(format!(
            "it could not reach something that it may have had at home ({line}); correct the \
             name, add what is missing or set allow-read, and run this again"
        ));
    }
    if let Some(line) = needs_another_machine(output) {
        return doubt(format!(
            "it may need a later Python or library, or a screen ({line}); if the course allows \
             that, install it and run this again"
        ));
    }
    if let Some(file) = handed_in.added_file_to_blame(output) {
        return doubt(format!(
            "{forfeits}; it failed in your {file} and in none of its own files, so see whose fault \
             that is"
        ));
    }
    if has_never_joined && kind.entry_kind() == EntryKind::Unknown && error_line(output).is_none() {
        let entry = handed_in.entry.as_deref().unwrap_or_default();
        let lack = format!(
            "{entry} has no protocol code, and defines no choose_action(game, state) outside a \
             class"
        );
        return Some(Doubt {
            for_teacher: format!(
                "{lack}; correct that function's name or place, and run this again"
            ),
            for_student: Some(format!("{lack}. Check the function's name.")),
        });
    }
    if has_never_joined && matches!(kind, Kind::Cmd(_)) && output.contains("\"hello\"") {
        let fix = "prints its messages, so it needs protocol = \"stdio\" in a bot.toml";
        let for_student = Some(format!("Your bot {fix}."));
        return Some(Doubt { for_teacher: format!("it {fix}"), for_student });
    }
    // With no error to show for it, the file that was run may be no bot at all.
    if has_never_joined && error_line(output).is_none() {
        let first = output.lines().find(|line| !line.trim().is_empty() && !forfeits.contains(line));
        let printed = first.map(|line| format!("; it printed: {}", excerpt(line.as_bytes())));
        return doubt(format!(
            "{forfeits}{}; it never spoke to the referee, so see whether the right file was run",
            printed.unwrap_or_default()
        ));
    }
    None
}

fn broken_opponent(series: &[Series], scores: &[Score<'_>]) -> Option<Doubt> {
    let is_spoilt = |one: &&Series| {
        let mut own = scores.iter().enumerate().filter(|(at, _)| one.answer(*at).is_some());
        own.any(|(_, score)| score.rests_on_forfeits() || (one.has_void_games && !score.is_met()))
    };
    let spoilt = series.iter().find(is_spoilt)?;
    let fault = spoilt.opponents_fault.as_ref().map_or("it failed", |fault| &fault.what);
    let for_teacher = format!(
        "its marks rest on games that {} forfeited ({}); fix that opponent, or delete {}, and run \
         this again",
        spoilt.opponents_name(),
        for_people(fault, spoilt.rules()),
        spoilt.folder.display()
    );
    let for_student = Some("An opponent failed in your games. That is not your fault.".into());
    Some(Doubt { for_teacher, for_student })
}
