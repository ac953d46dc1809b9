//! Deciding whether a failure is the player's own doing.
//!
//! If it may be the machine's, the network's or the rules', the game waits, or the match stops with
//! that game unplayed. Only what is left after that is scored.

use std::time::Duration;

use games::core::{Game, GameRecord, GameState, RulesFailure};
use games::{Cause, Seat};
use player_agent::has_less_room;
use player_agent::sandbox::SCRATCH_MB;

use super::Table;
use super::cpu_watch::was_starved_at_start;
use super::seat::SeatState;
use super::waiting::Wake;
use crate::net::{Connection, Disconnect};
use crate::process::player::Process;
use crate::process::stopwatch::Stopwatch;
use crate::process::{limits, signals};
use crate::record::tally::is_unanswered;
use crate::referee::control::Stop;
use crate::referee::failure::{Departure, FailedSeat, RefereeFailure, SeatFailure};
use crate::referee::options::OnSeatFailure;
use crate::rules;
use crate::settings::JOIN_TIME;

/// A signal to a whole job reaches its processes one by one, and ours may be the last. So we wait
/// this long for it before we blame a player that has gone, and longer if a signal ended it.
const SIGNAL_WAIT: Duration = Duration::from_millis(100);
const LONG_SIGNAL_WAIT: Duration = Duration::from_secs(2);

/// A program that says it has no space is believed if the disk has less left than this. Removing
/// what it wrote has made some room again.
const NEARLY_FULL: u64 = (SCRATCH_MB + 16) << 20;

impl SeatState<'_> {
    /// Stops the match if this player, which has just failed, may have lacked memory or disk space.
    pub(super) fn check_machine(&self) -> Result<(), Stop> {
        let Some(process) = self.process.as_ref().filter(|one| !one.was_past_a_limit()) else {
            return Ok(());
        };
        if process.has_seen_a_memory_kill() {
            return Err(Stop::RefereeFailed(RefereeFailure::OutOfMemory(self.name())));
        }
        let says_so =
            process.last_lines().iter().any(|line| line.to_lowercase().contains("no space left"));
        let folders = [std::env::temp_dir(), self.player.kind.folder().unwrap_or(".").into()];
        match folders.into_iter().find(|folder| says_so && has_less_room(folder, NEARLY_FULL)) {
            Some(folder) => Err(Stop::RefereeFailed(RefereeFailure::FullDisk(self.name(), folder))),
            None => Ok(()),
        }
    }

    /// Stops the match if a hosted game's rules may have put this player out, in `state`, by
    /// `cause`. `output` is the last that it printed.
    pub(super) fn check_rules(
        &self,
        game: &Game,
        state: &dyn GameState,
        cause: Cause,
        output: &[String],
    ) -> Result<(), Stop> {
        rules::probe(state, cause).map_err(|failure| game.locate(failure))?;
        // Our opponents fail only where the rules do, even if the probe did not find the place.
        if game.setup().rules.hosted().is_some() && self.player.kind.is_built_in() {
            self.report("printed this before it failed", output);
            let problem = format!("our {} failed by them, or was killed ({cause})", self.name());
            return Err(game.locate(RulesFailure(problem)).into());
        }
        Ok(())
    }

    pub(super) fn kept_waiting(&self) -> Stop {
        Stop::RefereeFailed(RefereeFailure::KeptWaiting(self.name()))
    }

    /// Stops the match if this player is gone because of the system, or of a signal to us all.
    pub(super) async fn check_departure(&self) -> Result<(), Stop> {
        let process = self.process.as_ref();
        if let Some(exit) = process.filter(|process| process.was_refused()).and_then(Process::exit)
        {
            return Err(Stop::RefereeFailed(RefereeFailure::AgentRefused(exit)));
        }
        if process.is_some_and(Process::has_failed)
            && let Some(too_few) = limits::too_few_processes()
        {
            return Err(Stop::RefereeFailed(RefereeFailure::TooFewProcesses(too_few)));
        }
        self.check_machine()?;
        let is_signalled = process.is_some_and(Process::was_signalled);
        let wait = if is_signalled { LONG_SIGNAL_WAIT } else { SIGNAL_WAIT };
        if signals::interrupted_within(wait).await { Err(Stop::Interrupted) } else { Ok(()) }
    }
}

impl Table<'_> {
    /// Takes note of a finished game that a remote player may have lost to the network.
    ///
    /// A game waits for a player only after one has been scored, so a table of bots that hang still
    /// ends.
    pub(super) fn suspect_the_network(&mut self, record: &GameRecord) {
        let mut remote = self.seats.iter().filter(|state| !state.is_launched());
        if remote.any(|state| is_unanswered(record, state.place.seat)) {
            for state in &mut self.seats {
                state.may_be_cut_off = !state.is_launched();
            }
        }
    }

    /// Whether `seat`, which has just timed out or left as `departure`, is likely cut off by a
    /// break in the network that has already cost a game at this table.
    ///
    /// From here, a program that hangs looks the same. A tournament gives it the benefit of the
    /// doubt, since others would get its points. A single match asks for some sign of a break.
    pub(super) fn seems_cut_off(&self, seat: Seat, departure: Option<&Departure>) -> bool {
        let state = &self.seats[seat.index()];
        state.may_be_cut_off
            && (self.context.options.on_seat_failure == OnSeatFailure::Forfeit
                || matches!(departure, Some(Departure::Disconnect(Disconnect::Lost(_))))
                || state.connection.as_ref().is_some_and(Connection::has_unacknowledged_bytes))
    }

    /// Pauses the game until `seat` sends a line or joins again, for up to the join time.
    pub(super) async fn wait_for_return(&mut self, seat: Seat) -> Result<(), Stop> {
        // Even with no limit on joining, a program that hangs must not block a table for ever.
        let limit = self.context.settings.join_timeout(false).unwrap_or(JOIN_TIME);
        self.seats[seat.index()].report("does not answer, so its game waits for it", &[]);
        let mut stopwatch = Stopwatch::start();
        while stopwatch.read() < limit {
            let connection = self.seats[seat.index()].connection.as_ref();
            if connection.is_some_and(Connection::has_unread) {
                return Ok(());
            }
            if self.attendance.is_freed(seat) {
                return self.wait_for_successor(seat).await;
            }
            self.seats[seat.index()].show_awaited(Some(limit.saturating_sub(stopwatch.read())));
            self.clock_refund = Duration::ZERO;
            let wake = self.wait(Some(seat), Some(stopwatch.when(limit))).await?;
            stopwatch.give_back(self.clock_refund);
            match wake {
                Wake::Seated(newcomer) if newcomer == seat => return Ok(()),
                Wake::Closed(_) => drop(self.seats[seat.index()].vacate().await),
                _ => {}
            }
        }
        self.give_up(seat, SeatFailure::StayedSilent(limit)).await
    }

    /// Stops the match because of `seat`. In a tournament, a launched player forfeits the rest of
    /// its games instead.
    pub(super) async fn give_up(&mut self, seat: Seat, why: SeatFailure) -> Result<(), Stop> {
        let state = &mut self.seats[seat.index()];
        if let SeatFailure::EndedEarly(_) = why {
            state.check_departure().await?;
        }
        if let (SeatFailure::StayedEmpty(limit), Some(process)) = (&why, &state.process)
            && was_starved_at_start(process, *limit)
        {
            return Err(state.kept_waiting());
        }
        let never_sat = matches!(why, SeatFailure::EndedEarly(_) | SeatFailure::StayedEmpty(_));
        if let Some(error) = state.port.shortage().filter(|_| never_sat) {
            return Err(Stop::system("let a player connect", error));
        }
        let rejection = state.rejection.clone().filter(|_| state.connection.is_none());
        let failed = FailedSeat { seat, why, rejection };
        if state.is_launched() {
            let output = state.vacate().await;
            if state.adds_to(&failed.to_string(), &output) {
                state.report("printed this before it failed", &output);
            }
        }
        if signals::interrupted() {
            return Err(Stop::Interrupted);
        }
        if self.context.options.on_seat_failure != OnSeatFailure::Forfeit || !state.is_launched() {
            return Err(Stop::SeatFailed { name: state.name(), failed: Box::new(failed) });
        }
        if never_sat && state.player.kind.is_built_in() {
            return Err(Stop::RefereeFailed(RefereeFailure::BuiltInFailed(Box::new(failed))));
        }
        self.context.scorer.give_up(failed.clone());
        state.given_up = Some(failed);
        Ok(())
    }
}
