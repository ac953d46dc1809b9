//! Filling a table's seats before each game, and emptying them after the last.

use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use protocol::message::{Bye, ToPlayer};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::Table;
use super::seat::SeatState;
use super::waiting::News;
use crate::net::Arrival;
use crate::process::{cores, signals};
use crate::referee::control::Stop;
use crate::referee::failure::{FailedSeat, SeatFailure};
use crate::referee::session::OnSeatFailure;
use crate::settings::Pin;

/// How long a launched player has to finish after `bye`, and how long after Ctrl-C.
const BYE_TIME: Duration = Duration::from_secs(1);
const HURRIED_BYE_TIME: Duration = Duration::from_millis(100);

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
        let mut since: Vec<Option<Instant>> = vec![None; self.seats.len()];
        loop {
            let (mut waiting, mut deadline) = (false, None::<Instant>);
            for (seat, since) in Seat::all(Seat::MAX).zip(&mut since) {
                match self.try_to_fill(seat, since).await {
                    Seating::Settled => {}
                    Seating::Awaited { until } => {
                        waiting = true;
                        deadline = deadline.into_iter().chain(until).min();
                    }
                    Seating::Failed(why) if self.is_absent(seat) => {
                        return Err(Stop::Asked(why.to_string()));
                    }
                    Seating::Failed(why) => self.give_up(seat, why).await?,
                }
            }
            if !waiting {
                return Ok(());
            }
            self.wait(None, deadline).await?;
        }
    }

    /// A `prolog:` client plays one game. Its bridge could start the next one, but only on its
    /// own clock, so the whole player is started again before the game.
    pub(super) async fn retire_one_game_players(&mut self) {
        for state in &mut self.seats {
            let is_spent = matches!(state.player.kind, Kind::Prolog { .. }) && state.last_id > 0;
            if is_spent && self.context.settings.clock(state.place.seat).is_some() {
                state.vacate().await;
            }
        }
    }

    /// Launches a seat's player if need be. `since` is when the wait for this seat began.
    async fn try_to_fill(&mut self, seat: Seat, since: &mut Option<Instant>) -> Seating {
        let settings = &self.context.settings;
        let state = &mut self.seats[seat.index()];
        if state.given_up.is_some() {
            return Seating::Settled;
        }
        let just_launched = state.is_launched() && since.is_some();
        match state.gone() {
            Some(cause) if just_launched && !(state.has_joined && state.connection.is_some()) => {
                return Seating::Failed(SeatFailure::EndedEarly(cause));
            }
            Some(how) if !just_launched => {
                let cause = state.explain(how).await;
                let output = state.vacate().await;
                state.report(&format!("left while no game was on: {cause}"), &output);
                *since = None;
            }
            _ if state.connection.is_some() => return Seating::Settled,
            _ => {}
        }
        // Until the first game, a remote player may come and go as it likes.
        let invited = !state.is_launched() && !state.in_play;
        if since.is_none() && state.is_launched() {
            if state.has_joined && (settings.debug || state.player.kind == Kind::Human) {
                return Seating::Failed(SeatFailure::NotRestarted);
            }
            if let Err(error) = self.launch(seat) {
                return Seating::Failed(SeatFailure::NotLaunched(Arc::new(error)));
            }
        }
        let since = *since.get_or_insert_with(Instant::now);
        match settings.patience(invited) {
            Some(limit) if since.elapsed() >= limit => {
                Seating::Failed(SeatFailure::StayedEmpty(limit))
            }
            limit => Seating::Awaited { until: limit.map(|limit| since + limit) },
        }
    }

    /// In a tournament, a remote player that never came is skipped, and forfeits nothing.
    fn is_absent(&self, seat: Seat) -> bool {
        let state = &self.seats[seat.index()];
        self.context.options.on_seat_failure == OnSeatFailure::Forfeit
            && !state.is_launched()
            && !state.has_joined
    }

    fn launch(&mut self, seat: Seat) -> std::io::Result<()> {
        let state = &mut self.seats[seat.index()];
        let runs_free =
            self.context.settings.pin == Pin::BuiltIn && !state.player.kind.is_built_in();
        if runs_free {
            cores::release(self.cores);
        }
        let launched = state.launch(self.inbox.notifier.clone());
        if runs_free {
            cores::hold(self.cores, self.context.options.slot + self.number);
        }
        launched
    }

    /// Stops the match over `seat`, or in a tournament has it forfeit the rest of its games.
    pub(super) async fn give_up(&mut self, seat: Seat, why: SeatFailure) -> Result<(), Stop> {
        let state = &mut self.seats[seat.index()];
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
        if self.context.options.on_seat_failure != OnSeatFailure::Forfeit {
            return Err(Stop::SeatFailed { name: state.name(), failed: Box::new(failed) });
        }
        self.context.scorer.give_up(failed.clone());
        state.given_up = Some(failed);
        Ok(())
    }

    /// Leaves the match, sends `bye` once every table has, and waits until the players are gone.
    pub(super) async fn say_bye(&mut self) {
        // Before `bye`, so that a player who comes straight back waits for the next match.
        for state in &self.seats {
            state.port.offer(None);
        }
        let scorer = &self.context.scorer;
        scorer.leave();
        let mut closing = JoinSet::new();
        let report = loop {
            let report = scorer.report(Some(&self.inbox.notifier));
            let news = match (self.inbox.news.try_recv(), report) {
                (Ok(news), _) => Some(news),
                (Err(_), Some(report)) => break report,
                (Err(_), None) => self.inbox.news.recv().await,
            };
            if let Some(News::Arrival(_, Arrival::Player(detached, _))) = news
                && let Ok(late) = detached.attach()
            {
                // Not `seat_taken`, which would tell a player with a key that it was replaced.
                closing.spawn(late.close());
            }
        };
        let bye = ToPlayer::Bye(Bye::of(report.summary, None));
        let hurried = matches!(report.stop, Some(Stop::Interrupted | Stop::Asked(_)));
        for state in &mut self.seats {
            let mut patience = Duration::ZERO;
            if let Some(mut connection) = state.connection.take() {
                connection.queue(&bye);
                closing.spawn(connection.close());
                patience = if hurried { HURRIED_BYE_TIME } else { BYE_TIME };
            }
            if let Some(mut process) = state.process.take() {
                closing.spawn(async move {
                    process.wait_for_exit(patience).await;
                    process.end().await;
                });
            }
        }
        closing.join_all().await;
    }
}
