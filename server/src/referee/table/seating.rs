//! Filling a table's seats before each game, and emptying them after the last.

use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use protocol::{Bye, Summary, ToPlayer};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::Table;
use super::waiting::News;
use crate::net::Arrival;
use crate::process::cores;
use crate::referee::control::Stop;
use crate::referee::session::OnFault;
use crate::settings::Pin;

/// How long a launched player has to finish after `bye`, and how long after Ctrl-C.
const FAREWELL: Duration = Duration::from_secs(1);
const HURRIED_FAREWELL: Duration = Duration::from_millis(100);

impl Table<'_> {
    /// Waits until every seat is taken, launching the players that are ours.
    pub(super) async fn fill_seats(&mut self) -> Result<(), Stop> {
        let is_ready = |chair: &super::SeatState<'_>| {
            chair.given_up.is_some() || (chair.connection.is_some() && chair.gone().is_none())
        };
        if self.chairs.iter().all(is_ready) {
            return Ok(());
        }
        // When each seat's wait began. A player is launched once for each wait, so a program
        // that dies as soon as it has joined cannot keep the table from its next game.
        let mut since: Vec<Option<Instant>> = vec![None; self.chairs.len()];
        loop {
            let (mut waiting, mut deadline) = (false, None::<Instant>);
            for (seat, since) in Seat::all(Seat::MAX).zip(&mut since) {
                match self.attend(seat, since).await {
                    Ok(None) => {}
                    Ok(Some(until)) => {
                        waiting = true;
                        deadline = deadline.into_iter().chain(until).min();
                    }
                    Err(why) if self.is_absent(seat) => return Err(Stop::Asked(why)),
                    Err(why) => self.give_up(seat, why).await?,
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
        for chair in &mut self.chairs {
            let is_spent = matches!(chair.player.kind, Kind::Prolog { .. }) && chair.last_id > 0;
            if is_spent && self.plan.settings.clock(chair.place.seat).is_some() {
                chair.vacate().await;
            }
        }
    }

    /// Looks after one seat. Gives `Some` while it is waited for, holding the deadline if there
    /// is one, or the reason to wait no longer.
    async fn attend(
        &mut self,
        seat: Seat,
        since: &mut Option<Instant>,
    ) -> Result<Option<Option<Instant>>, String> {
        let settings = &self.plan.settings;
        let chair = &mut self.chairs[seat.index()];
        if chair.given_up.is_some() {
            return Ok(None);
        }
        let just_launched = chair.is_launched() && since.is_some();
        match chair.gone() {
            Some(cause) if just_launched && !(chair.has_joined && chair.connection.is_some()) => {
                return Err(format!("ended before it took its seat: {cause}"));
            }
            Some(how) if !just_launched => {
                let cause = chair.cause_of_death(how).await;
                let output = chair.vacate().await;
                chair.report(&format!("left while no game was on: {cause}"), &output);
                *since = None;
            }
            _ if chair.connection.is_some() => return Ok(None),
            _ => {}
        }
        // Until the first game, a remote player may come and go as it likes.
        let invited = !chair.is_launched() && !chair.in_play;
        if since.is_none() && chair.is_launched() {
            if chair.has_joined && (settings.debug || chair.player.kind == Kind::Human) {
                return Err("is gone, and is not restarted".into());
            }
            self.launch(seat).map_err(|error| format!("could not be launched: {error}"))?;
        }
        let since = *since.get_or_insert_with(Instant::now);
        match settings.patience(invited) {
            Some(limit) if since.elapsed() >= limit => {
                let seconds = limit.as_secs_f64();
                Err(format!("stayed empty for the join time of {seconds} s (see --join-time)"))
            }
            limit => Ok(Some(limit.map(|limit| since + limit))),
        }
    }

    /// In a tournament, a remote player that never came is skipped, and forfeits nothing.
    fn is_absent(&self, seat: Seat) -> bool {
        let chair = &self.chairs[seat.index()];
        self.plan.options.on_fault == OnFault::Forfeit && !chair.is_launched() && !chair.has_joined
    }

    fn launch(&mut self, seat: Seat) -> std::io::Result<()> {
        let chair = &mut self.chairs[seat.index()];
        let runs_free = self.plan.settings.pin == Pin::BuiltIn && !chair.player.kind.is_built_in();
        if runs_free {
            cores::release(self.cores);
        }
        let launched = chair.launch(self.inbox.notifier.clone());
        if runs_free {
            cores::hold(self.cores, self.plan.options.slot + self.number);
        }
        launched
    }

    /// Stops the match over `seat`, or in a tournament has it forfeit the rest of its games.
    pub(super) async fn give_up(&mut self, seat: Seat, mut why: String) -> Result<(), Stop> {
        let chair = &mut self.chairs[seat.index()];
        if let (Some(refusal), None) = (&chair.refusal, &chair.connection)
            && !why.contains(refusal)
        {
            why += &format!("; a connection to it was refused: {refusal}");
        }
        if chair.is_launched() {
            let output = chair.vacate().await;
            if output.iter().any(|line| !why.contains(line)) && !self.plan.settings.debug {
                chair.report("printed this before it failed", &output);
            }
        }
        if crate::process::signals::interrupted() {
            return Err(Stop::Interrupted);
        }
        if self.plan.options.on_fault != OnFault::Forfeit {
            let message = format!("seat {seat} ({}) {why}", chair.name());
            return Err(Stop::Fault { seats: vec![seat], message });
        }
        self.plan.scorer.give_up(seat, why.clone());
        chair.given_up = Some(why);
        Ok(())
    }

    /// Leaves the match, sends `bye` once every table has, and sees the players out.
    pub(super) async fn say_bye(&mut self) {
        // Before `bye`, so that a player who comes straight back waits for the next match.
        self.chairs.iter().for_each(|chair| chair.port.offer(None));
        let scorer = &self.plan.scorer;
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
        let summary = Summary { log: None, ..report.summary };
        let bye = ToPlayer::Bye(Bye { seed: summary.seed.clone(), summary });
        let hurried = matches!(report.stop, Some(Stop::Interrupted | Stop::Asked(_)));
        for chair in &mut self.chairs {
            let mut patience = Duration::ZERO;
            if let Some(mut connection) = chair.connection.take() {
                connection.queue(&bye);
                closing.spawn(connection.close());
                patience = if hurried { HURRIED_FAREWELL } else { FAREWELL };
            }
            if let Some(mut process) = chair.process.take() {
                closing.spawn(async move {
                    process.settle(patience).await;
                    process.end().await;
                });
            }
        }
        closing.join_all().await;
    }
}
