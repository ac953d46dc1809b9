//! Filling a table's seats before each game, and launching the players that are ours.

use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use tokio::time::Instant;

use super::Table;
use super::seat::SeatState;
use crate::process::cores;
use crate::process::player::{Exit, Process};
use crate::process::stopwatch::Stopwatch;
use crate::referee::control::Stop;
use crate::referee::failure::SeatFailure;
use crate::settings::Pin;

/// Where a seat stands while the table waits for its players.
enum Seating {
    /// It is taken, or was given up on.
    Settled,
    Awaited {
        until: Option<Instant>,
    },
    Failed(SeatFailure),
}

impl Table<'_> {
    /// Waits until every seat is taken, launching the players that are ours.
    pub(super) async fn fill_seats(&mut self) -> Result<(), Stop> {
        let is_ready = |state: &SeatState<'_>| {
            state.given_up.is_some() || (state.connection.is_some() && state.gone().is_none())
        };
        if self.seats.iter().all(is_ready) {
            return Ok(());
        }
        // When each seat's wait began. A player is launched once for each wait, so a program
        // that dies as soon as it has joined cannot keep the table from its next game.
        let mut since: Vec<Option<Stopwatch>> = vec![None; self.seats.len()];
        loop {
            let (mut waiting, mut deadline) = (false, None::<Instant>);
            for (seat, since) in Seat::all(Seat::MAX).zip(&mut since) {
                match self.try_to_fill(seat, since).await? {
                    Seating::Settled => {}
                    Seating::Awaited { until } => {
                        waiting = true;
                        deadline = deadline.into_iter().chain(until).min();
                    }
                    Seating::Failed(why) => {
                        self.give_up(seat, why).await?;
                        // An earlier seat may have been waiting for the core.
                        self.inbox.notifier.notify();
                    }
                }
            }
            if !waiting {
                return Ok(());
            }
            self.clock_refund = Duration::ZERO;
            self.wait(None, deadline).await?;
            since.iter_mut().flatten().for_each(|stopwatch| stopwatch.give_back(self.clock_refund));
        }
    }

    /// A `prolog:` client plays one game. Its bridge could start the next one, but only on the
    /// player's clock and without the table knowing, so the whole player is started again before
    /// the game.
    pub(super) async fn retire_one_game_players(&mut self) {
        for state in &mut self.seats {
            let has_played = matches!(state.player.kind, Kind::Prolog { .. }) && state.last_id > 0;
            let has_clock = self.context.settings.has_clock(state.place.seat);
            if has_played && (has_clock || state.idle.is_some()) {
                state.vacate().await;
            }
        }
    }

    /// Gives a Gomocup engine `grace` to end, and starts another on the same connection. One that
    /// was ended for going past a limit is not replaced: this gives its exit.
    pub(super) async fn replace_engine(
        &mut self,
        seat: Seat,
        grace: Duration,
    ) -> Result<Option<Exit>, Stop> {
        let deadline = Instant::now() + grace;
        let is_running = |process: &Process| process.exit().is_none();
        while self.seats[seat.index()].process.as_ref().is_some_and(is_running)
            && Instant::now() < deadline
        {
            self.wait(None, Some(deadline)).await?;
        }
        if let Some(old) = &mut self.seats[seat.index()].process {
            if is_running(old) && !grace.is_zero() {
                let seconds = grace.as_secs_f64();
                old.handle().show(&format!("killed the program {seconds} s after END"));
            }
            old.end().await;
            if old.was_past_a_limit() {
                return Ok(old.exit());
            }
        }
        self.launch(seat)?;
        Ok(None)
    }

    /// Launches a seat's player if need be. `since` is when the wait for this seat began.
    async fn try_to_fill(
        &mut self,
        seat: Seat,
        since: &mut Option<Stopwatch>,
    ) -> Result<Seating, Stop> {
        let settings = &self.context.settings;
        // Until it is seated, a sandboxed program may use the core, and could starve another's start.
        let is_core_taken = self.seats.iter().any(SeatState::is_starting_in_sandbox);
        let state = &mut self.seats[seat.index()];
        if state.given_up.is_some() {
            return Ok(Seating::Settled);
        }
        let just_launched = state.is_launched() && since.is_some();
        match state.gone() {
            Some(cause) if just_launched && !(state.has_joined && state.connection.is_some()) => {
                return Ok(Seating::Failed(SeatFailure::EndedEarly(cause)));
            }
            Some(how) if !just_launched => {
                let cause = state.explain(how).await;
                let output = state.vacate().await;
                state.report(&format!("left while no game was on: {cause}"), &output);
                *since = None;
            }
            _ if state.connection.is_some() => return Ok(Seating::Settled),
            _ => {}
        }
        // Until the first game, a remote player may come and go as it likes.
        let is_first_join = !state.is_launched() && !state.in_play;
        if since.is_none() && state.is_launched() {
            if state.has_joined && (settings.debug || state.player.kind == Kind::Human) {
                return Ok(Seating::Failed(SeatFailure::NotRestarted));
            }
            if is_core_taken {
                return Ok(Seating::Awaited { until: None });
            }
            self.launch(seat)?;
        }
        let since = since.get_or_insert_with(Stopwatch::start);
        let limit =
            settings.join_timeout(is_first_join).filter(|_| !self.attendance.is_freed(seat));
        self.seats[seat.index()]
            .show_awaited(limit.map(|limit| limit.saturating_sub(since.read())));
        Ok(match limit {
            Some(limit) if since.read() >= limit => {
                Seating::Failed(SeatFailure::StayedEmpty(limit))
            }
            limit => Seating::Awaited { until: limit.map(|limit| since.when(limit)) },
        })
    }

    /// Fails only if our own agent cannot be started, which no player can cause.
    fn launch(&mut self, seat: Seat) -> Result<(), Stop> {
        let state = &mut self.seats[seat.index()];
        let settings = &self.context.settings;
        let is_unpinned = settings.pin != Pin::Nothing && !settings.pins(&state.player.kind);
        if is_unpinned {
            cores::release(self.cores);
        }
        let launched = state.launch(self.next_game, self.inbox.notifier.clone());
        if is_unpinned {
            cores::pin(self.cores, self.context.options.slot + self.number);
        }
        launched.map_err(|error| Stop::system("launch a player", error))
    }
}
