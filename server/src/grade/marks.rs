//! What each student has earned, and why.

use std::path::PathBuf;

use games::Seat;
use player_agent::Kind;

use super::opponent::Opponent;
use crate::bot::copy::tidy;
use crate::bot::submissions::Submission;
use crate::bot::{BotError, missing_package};
use crate::common::words::count;
use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::stats::account::{Account, Outcomes};
use crate::competition::stats::results::Results;
use crate::competition::store::output;

/// The rounding error that is forgiven, so that 6 of 20 meets a `need` of 0.3.
const ROUNDING: f64 = 1e-9;

/// The finished games against one opponent.
pub struct PlayedGauntlet {
    pub folder: PathBuf,
    pub results: Results,
}

pub struct Grade<'a> {
    pub submission: &'a Submission,
    /// One for each opponent.
    pub scores: Vec<Score<'a>>,
    /// False if its results may not be its own fault. It then has no marks, rather than 0.
    pub is_graded: bool,
    /// Why it could not play, or forfeited games.
    pub problem: Option<String>,
    /// The compiler's errors, or the last lines that it printed before a forfeit.
    pub output: String,
}

/// How a student did against one opponent.
pub struct Score<'a> {
    pub opponent: &'a Opponent,
    account: Account,
    /// Its games there, and its place in that roster; `None` if it did not play.
    place: Option<(&'a PlayedGauntlet, usize)>,
}

impl<'a> Grade<'a> {
    /// `built` is the submission's program, or why it has none. There is one of `gauntlets` for
    /// each of `opponents`, unless nobody could play.
    pub fn of(
        submission: &'a Submission,
        built: &Result<Kind, BotError>,
        opponents: &'a [Opponent],
        gauntlets: &'a [PlayedGauntlet],
    ) -> Grade<'a> {
        let score = |(at, opponent)| Score::of(submission, opponent, gauntlets.get(at));
        let scores: Vec<_> = opponents.iter().enumerate().map(score).collect();
        let (mut problem, output) = match built {
            Err(error) => (Some(error.to_string()), error.output().into()),
            Ok(kind) => forfeits(&scores, kind),
        };
        let doubt = built.as_ref().ok().and_then(|kind| reason_to_withhold(&scores, kind, &output));
        let is_graded =
            doubt.is_none() && built.as_ref().err().is_none_or(BotError::is_the_authors);
        problem = doubt.or(problem);
        Grade { submission, scores, is_graded, problem, output }
    }

    pub fn marks(&self) -> Option<f64> {
        self.is_graded.then(|| sum(self.scores.iter().map(Score::marks)))
    }

    pub fn out_of(&self) -> f64 {
        sum(self.scores.iter().map(|score| score.opponent.marks))
    }
}

/// A sum of marks, rounded so that 0.1 + 0.2 is 0.3.
fn sum(marks: impl Iterator<Item = f64>) -> f64 {
    (marks.fold(0.0, |sum, more| sum + more) * 1e6).round() / 1e6
}

/// Why the marks of a bot of this `kind`, which printed `output`, may not be its own fault.
fn reason_to_withhold(scores: &[Score<'_>], kind: &Kind, output: &str) -> Option<String> {
    let has_crashed = |score: &Score<'_>| {
        let forfeits = score.account.forfeits;
        !score.is_met() && forfeits.disconnect + forfeits.not_asked > 0
    };
    if scores.iter().any(has_crashed) {
        let binaries = kind.origin().map(|origin| origin.binaries.clone()).unwrap_or_default();
        if !binaries.is_empty() {
            return Some(BotError::Native(binaries).to_string());
        }
        if let Some(line) = missing_package(output) {
            return Some(format!("it lacks a package ({line}); install that, and run this again"));
        }
    }
    let score = scores.iter().find(|score| score.depends_on_forfeits())?;
    let (gauntlet, _) = score.place?;
    let hosts =
        gauntlet.results.totals().accounts[..gauntlet.results.schedule.plan.hosts()].to_vec();
    let fault = hosts.iter().find_map(|account| account.fault.as_ref());
    Some(format!(
        "its marks rest on games that {} forfeited ({}); fix that opponent, or delete {}, and run this again",
        score.opponent.name(),
        fault.map_or("it failed", |fault| &fault.what),
        gauntlet.folder.display()
    ))
}

/// The problem and the output of a bot of this `kind`, if it has forfeited any game.
fn forfeits(scores: &[Score<'_>], kind: &Kind) -> (Option<String>, String) {
    let faulty = scores.iter().filter_map(|score| Some((score, score.account.fault.as_ref()?)));
    let Some((score, fault)) = faulty.min_by_key(|(_, fault)| fault.not_asked) else {
        return (None, String::new());
    };
    let total =
        |of: fn(&Account) -> u64| scores.iter().map(|score| of(&score.account)).sum::<u64>();
    let (lost, games) = (total(|one| one.forfeits.total()), total(|one| one.all.games()));
    let printed = score.batches().filter(|(batch, ..)| batch.number == fault.batch).find_map(
        |(batch, seat, gauntlet)| {
            let schedule = &gauntlet.results.schedule;
            output::read(&output::path(&gauntlet.folder, schedule, batch.number, seat))
        },
    );
    let printed = tidy(&printed.unwrap_or_default(), kind.folder().unwrap_or_default());
    // An exit status alone would tell the teacher little.
    let error = crate::bot::error_line(&printed).map(|line| format!("; it printed: {line}"));
    let never_connected = matches!(kind, Kind::Cmd(_)) && fault.not_asked;
    let error = error.or((never_connected && printed.contains("\"hello\"")).then(|| {
        "; it prints its messages, so it needs protocol = \"stdio\" in a bot.toml".into()
    }));
    let (what, games) = (&fault.what, count(games, "game"));
    (Some(format!("it forfeited {lost} of {games} ({what}){}", error.unwrap_or_default())), printed)
}

impl<'a> Score<'a> {
    fn of(
        submission: &Submission,
        opponent: &'a Opponent,
        gauntlet: Option<&'a PlayedGauntlet>,
    ) -> Score<'a> {
        let place = gauntlet.and_then(|gauntlet| {
            let plan = &gauntlet.results.schedule.plan;
            let mut students = plan.players.iter().enumerate().skip(plan.hosts());
            Some((gauntlet, students.find(|(_, one)| one.name == submission.player_name)?.0))
        });
        let account = place.map(|(gauntlet, at)| gauntlet.results.totals().accounts[at].clone());
        Score { opponent, account: account.unwrap_or_default(), place }
    }

    pub fn record(&self) -> Outcomes {
        self.account.all
    }

    /// Its share of the points; `None` if it did not play.
    pub fn share(&self) -> Option<f64> {
        self.place.map(|_| self.record().percent() / 100.0)
    }

    pub fn is_met(&self) -> bool {
        self.share().is_some_and(|share| share + ROUNDING >= self.opponent.need)
    }

    /// Whether it has the marks only because the opponent forfeited.
    fn depends_on_forfeits(&self) -> bool {
        let earned = self.record().points() - self.account.forfeit_wins as f64;
        self.is_met() && earned / self.record().games() as f64 + ROUNDING < self.opponent.need
    }

    pub fn marks(&self) -> f64 {
        if self.is_met() { self.opponent.marks } else { 0.0 }
    }

    /// Why it has those marks, in sentences.
    pub fn explanation(&self) -> String {
        // Truncated, not rounded, so that a near miss never reads as enough.
        let percent = |share: f64| ((share + ROUNDING) * 1000.0).floor() / 10.0;
        let needed = format!("{}% was needed", percent(self.opponent.need));
        let Some(share) = self.share() else { return format!("No game was played, and {needed}.") };
        let (Outcomes { wins, draws, losses }, share) = (self.record(), percent(share));
        let forfeits = match self.account.forfeits.total() {
            0 => String::new(),
            forfeits => format!(" ({forfeits} by forfeit)"),
        };
        let record = format!("Won {wins}, drew {draws} and lost {losses}{forfeits}");
        format!("{record}: {share}% of the points, and {needed}.")
    }

    /// Each of its batches, with the student's seat.
    pub(super) fn batches(&self) -> impl Iterator<Item = (Batch, Seat, &'a PlayedGauntlet)> {
        self.place.into_iter().flat_map(|(gauntlet, at)| {
            let schedule: &Schedule = &gauntlet.results.schedule;
            schedule.batches_of(at - schedule.plan.hosts()).filter_map(move |number| {
                let batch = schedule.batch(number);
                let seat = batch.seat_of(at)?;
                Some((batch, seat, gauntlet))
            })
        })
    }
}
