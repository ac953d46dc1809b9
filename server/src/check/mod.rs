//! `referee check`: putting one player through the protocol, and telling its author what to fix.
//!
//! The port, the greeting, the game loop and the judging of an answer are those of a real match. A
//! table allows some mistakes and sends tidy packets. The [`checker`] stops at the first mistake,
//! and is as awkward as the protocol allows in exactly one way at a time. With an
//! assignment, the [`assigned`] games follow, at a real table.

mod assigned;
mod checker;
mod failure;
mod findings;
mod join;
mod nagle;
pub mod one_turn;
mod player;
mod stranger;
mod trial_match;
mod trials;

use std::time::Duration;

use games::Seat;
use games::core::{GameType, Rules, Setup};
use player_agent::PlayerSpec;
use player_agent::sandbox::Sandbox;

pub use assigned::play_assigned;
pub use failure::Failure;
use failure::Symptom;
use findings::Findings;
use player::EXIT_TIME;
use trial_match::TrialMatch;
pub use trials::Skip;
use trials::{Quirk, Step, TRIALS, Trial};

use crate::net::RemotePort;

/// Stands in for no limit.
const NO_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// Who is checked, and how.
pub struct Check {
    pub player: PlayerSpec,
    pub game: &'static GameType,
    /// Its rules with the fewest seats and no options. Each trial adds its own.
    pub rules: Rules,
    /// The games of an assignment. The trials take its clock, and try no rule that it lacks.
    pub assigned: Option<Setup>,
    pub move_time: Option<Duration>,
    pub join_time: Option<Duration>,
    /// How long the player may take to leave after `bye`.
    pub bye_time: Duration,
    pub sandbox: Option<Sandbox>,
    /// Whether the player opens every game.
    pub opens: bool,
    /// Where a `remote` player joins. Any other is launched.
    pub remote: Option<RemotePort>,
    pub key: Option<String>,
    /// Called with the first line of each connection to that port that is not from a player.
    pub on_stranger: fn(&str),
}

/// How one trial went.
pub enum TrialResult {
    Pass,
    Fail(Box<Failure>),
    Skip(Skip),
    /// Not a trial of its own: something that the protocol allows, but that costs the player.
    Warn(Box<Failure>),
}

impl Check {
    /// Runs every trial, giving `report` the name and the result of each. Returns whether the
    /// player ever joined.
    ///
    /// Trials with the same scenario share a match. One that fails ends its match, so that the next
    /// starts a new one and is not failed for the same mistake.
    pub async fn run(&self, mut report: impl FnMut(&str, TrialResult)) -> bool {
        let mut findings = Findings::default();
        for trials in TRIALS.chunk_by(|one, next| one.scenario == next.scenario) {
            let mut current = None;
            for (index, trial) in trials.iter().enumerate() {
                let mut result = match (findings.reason_to_skip.clone(), trial.setup(self)) {
                    (Some(why), _) | (None, Err(why)) => TrialResult::Skip(why),
                    (None, Ok(mut setup)) => {
                        setup.games = trials[index..].iter().map(Trial::games).sum::<u64>().max(1);
                        self.attempt(trial, setup, &mut current, &mut findings).await
                    }
                };
                // A player that fails in ordinary games gets a new start for each trial, so that
                // the games of one do not set off that fault in the next.
                let is_last = index + 1 == trials.len()
                    || (findings.fails_ordinary_games() && self.remote.is_none());
                if let Some(finished) = current.take_if(|_| is_last)
                    && let Err(failure) = self.say_bye(finished, &mut findings).await
                    // Handling `bye` has a trial of its own, but a killed player is always
                    // reported.
                    && failure.symptom == Symptom::StillRunning
                {
                    result = TrialResult::Fail(failure);
                }
                report(trial.name, result);
            }
        }
        if let Some(warning) = findings.nagle.warning() {
            report("two writes", TrialResult::Warn(warning));
        }
        findings.has_joined
    }

    /// Runs one trial in the `current` match, or else in a new one with this `setup`.
    async fn attempt(
        &self,
        trial: &Trial,
        setup: Setup,
        current: &mut Option<TrialMatch>,
        findings: &mut Findings,
    ) -> TrialResult {
        let opened = match current.take() {
            Some(playing) => Ok(playing),
            None => TrialMatch::open(self, setup, trial.scenario.seat(), findings.has_joined).await,
        };
        let mut playing = match opened {
            Ok(playing) => playing,
            Err(failure) => return findings.add_failure_to_join(failure),
        };
        findings.has_joined = true;
        match trial.step {
            Step::Hello => {}
            Step::Bye => {
                return match self.say_bye(playing, findings).await {
                    Ok(()) => TrialResult::Pass,
                    Err(failure) => findings.add(trial, failure, false),
                };
            }
            Step::Play(count, quirk) => {
                let outcome = checker::play(&mut playing, count, quirk, findings).await;
                // Leaving after one whole game is for the trial of several games to find.
                let belongs_to_next_trial = |failure: &Failure| {
                    trial.is_first_game()
                        && playing.tally.games() == 1
                        && failure.symptom == Symptom::Closed
                };
                if let Err(failure) = outcome
                    && !belongs_to_next_trial(&failure)
                {
                    let games = playing.tally.games() + 1;
                    let failure = playing.abandon(failure).await;
                    return self.find_cause(trial, failure, games, findings).await;
                }
            }
        }
        *current = Some(playing);
        TrialResult::Pass
    }

    /// Works out whether `trial` is to blame for a failure that came within this many `games`.
    async fn find_cause(
        &self,
        trial: &Trial,
        failure: Box<Failure>,
        games: u64,
        findings: &mut Findings,
    ) -> TrialResult {
        // A remote player that has crashed cannot be started for a second try.
        if trial.is_ordinary() || self.remote.is_some() || findings.reported_by(&failure).is_some()
        {
            return findings.add(trial, failure, trial.is_ordinary());
        }
        match self.repeat_in_ordinary_games(&failure, games, findings).await {
            Some(mut ordinary) => {
                ordinary.what += ", and does so in ordinary games too";
                findings.add(trial, ordinary, true)
            }
            None => findings.add(trial, failure, false),
        }
    }

    /// Plays a new match of this many `games` with no quirk and no extra rule. Gives its failure,
    /// if that is the `original` one again.
    async fn repeat_in_ordinary_games(
        &self,
        original: &Failure,
        games: u64,
        findings: &mut Findings,
    ) -> Option<Box<Failure>> {
        let mut setup = self.setup(self.rules.clone(), Seat::FIRST).ok()?;
        setup.games = games;
        let mut playing = TrialMatch::open(self, setup, Seat::FIRST, true).await.ok()?;
        if let Err(failure) = checker::play(&mut playing, games, Quirk::None, findings).await {
            // Once it has played every game, it has got further than it did in the trial.
            let stopped_early = playing.tally.games() < games;
            let failure = playing.abandon(failure).await;
            let is_as_bad = stopped_early && failure.symptom == original.symptom;
            return (is_as_bad || failure.is_like(original)).then_some(failure);
        }
        // This match is no trial, so the trials are left to judge how it handles `bye`.
        let _ = playing.say_bye(self.time_to_leave(findings)).await;
        None
    }

    /// Ends a match. Only the first time that the player does not exit is a failure.
    async fn say_bye(
        &self,
        playing: TrialMatch,
        findings: &mut Findings,
    ) -> Result<(), Box<Failure>> {
        let outcome = playing.say_bye(self.time_to_leave(findings)).await;
        let stays = outcome.as_ref().is_err_and(|failure| failure.symptom == Symptom::StillRunning);
        let is_known = stays && findings.stays_after_bye;
        findings.stays_after_bye |= stays;
        if is_known { Ok(()) } else { outcome }
    }

    /// A player that has once failed to exit after `bye` gets only a short wait in later matches.
    fn time_to_leave(&self, findings: &Findings) -> Duration {
        if findings.stays_after_bye { EXIT_TIME } else { self.bye_time.max(EXIT_TIME) }
    }
}
