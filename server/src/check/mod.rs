//! `referee check`: putting one player through the protocol, and telling its author what to fix.
//!
//! The port, the greeting, the game loop and the judging of an answer are those of a real match.
//! A table forgives mistakes and sends tidy packets. The [`checker`] stops at the first mistake,
//! and is as awkward as the protocol allows in exactly one way at a time.

mod checker;
mod failure;
mod join;
mod trial_match;
mod trials;

use std::time::Duration;

use games::Move;
use games::core::{GameType, Rules, Setup};
use player_agent::PlayerSpec;

pub use failure::Failure;
use trial_match::TrialMatch;
pub use trials::setup_for;
use trials::{Skip, Step, TRIALS, Trial};

use crate::net::RemotePort;

/// Stands in for no limit.
const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// Who is checked, and how.
pub struct Check {
    pub player: PlayerSpec,
    pub game: &'static GameType,
    /// Its rules with two seats and no options. Each trial adds its own.
    pub rules: Rules,
    pub move_time: Option<Duration>,
    pub join_time: Option<Duration>,
    /// Where a `remote` player joins. Any other is launched.
    pub remote: Option<RemotePort>,
    pub key: Option<String>,
}

/// How one trial went.
pub enum TrialResult {
    Pass,
    Fail(Box<Failure>),
    Skip(Skip),
}

/// What the trials so far have shown.
#[derive(Default)]
struct Findings {
    has_joined: bool,
    failed_to_join: bool,
    /// The turns that it has answered, and those that it has let time out.
    answers: u64,
    timeouts: u64,
    /// Its latest first move of a game: the one that a block is surest to be in the way of.
    favourite: Option<Move>,
}

impl Findings {
    /// Why further trials would only fail slowly, if they would.
    fn reason_to_skip(&self) -> Option<Skip> {
        if self.failed_to_join {
            return Some(Skip::DidNotJoin);
        }
        (self.answers == 0 && self.timeouts >= 2).then_some(Skip::AnswersNoTurn)
    }
}

impl Check {
    /// Runs every trial, giving `report` the name and the result of each.
    ///
    /// Trials with the same scenario share a match. One that fails ends its match, so that the
    /// next starts afresh and is not failed for the same mistake.
    pub async fn run(&self, mut report: impl FnMut(&str, TrialResult)) {
        let mut findings = Findings::default();
        for trials in TRIALS.chunk_by(|one, next| one.scenario == next.scenario) {
            let mut current = None;
            for (index, trial) in trials.iter().enumerate() {
                let result = match (findings.reason_to_skip(), trial.setup(self)) {
                    (Some(why), _) | (None, Err(why)) => TrialResult::Skip(why),
                    (None, Ok(mut setup)) => {
                        setup.games = trials[index..].iter().map(Trial::games).sum::<u64>().max(1);
                        match self.attempt(trial, setup, &mut current, &mut findings).await {
                            Ok(()) => TrialResult::Pass,
                            Err(failure) => TrialResult::Fail(failure),
                        }
                    }
                };
                report(trial.name, result);
            }
            if let Some(finished) = current {
                // How a player takes `bye` has a trial of its own.
                let _ = finished.say_bye().await;
            }
        }
    }

    /// Runs one trial in the `current` match, or else in a new one with this `setup`.
    async fn attempt(
        &self,
        trial: &Trial,
        setup: Setup,
        current: &mut Option<TrialMatch>,
        findings: &mut Findings,
    ) -> Result<(), Box<Failure>> {
        let mut playing = match current.take() {
            Some(playing) => playing,
            None => {
                let seat = trial.scenario.seat();
                let opened = TrialMatch::open(self, setup, seat, findings.has_joined).await;
                findings.has_joined |= opened.is_ok();
                findings.failed_to_join = opened.is_err();
                opened?
            }
        };
        match trial.step {
            Step::Hello => {}
            Step::Bye => return playing.say_bye().await,
            Step::Play(count, quirk) => {
                if let Err(failure) = checker::play(&mut playing, count, quirk, findings).await {
                    return Err(playing.abandon(failure).await);
                }
            }
        }
        *current = Some(playing);
        Ok(())
    }
}
