//! One turn: asking the mover, and waiting for its answer on the clock.

use games::Cause;
use games::core::Game;
use protocol::message::Turn;
use serde::Serialize;
use tokio::time::Instant;

use super::Table;
use super::waiting::Wake;
use crate::net::{Disconnect, Rejection};
use crate::process::signals;
use crate::referee::control::Stop;
use crate::referee::exchange::{Exchange, NextStep};
use crate::referee::failure::Departure;

/// [`protocol::message::ToPlayer::Turn`] without owning the turn.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request<'a> {
    Turn(&'a Turn),
}

impl Table<'_> {
    /// Has the mover act, and deals with a forfeit.
    pub(super) async fn play_turn(&mut self, game: &mut Game) -> Result<(), Stop> {
        let seat = game.mover();
        if let Some(why) = &self.seats[seat.index()].given_up {
            game.leave_unasked(&why.to_string());
            return Ok(());
        }
        let began = Instant::now();
        let departure = self.ask(game, began).await?;
        if let Some(thinking) = &mut self.thinking {
            thinking[seat.index()] += began.elapsed();
        }
        let mover = &mut self.seats[seat.index()];
        if let Some(how) = departure {
            game.leave(Cause::Disconnect, Some(mover.explain(how).await.to_string()));
        }
        let Some((cause, detail)) = game.turns().last().and_then(|t| t.out.zip(t.detail.as_ref()))
        else {
            return Ok(());
        };
        // A remote player that timed out keeps its seat: its late answer is known by its id.
        let output = match cause {
            Cause::Disconnect => mover.vacate().await,
            Cause::Timeout if mover.is_launched() => mover.vacate().await,
            _ => mover.process.as_ref().map(|process| process.last_lines()).unwrap_or_default(),
        };
        if signals::interrupted() {
            // The same signal may have reached the player first.
            return Err(Stop::Interrupted);
        }
        mover.report(&format!("forfeits game {} ({cause}): {detail}", game.number()), &output);
        Ok(())
    }

    /// Sends the turn and judges lines until it is over. If the player is gone, says how.
    async fn ask(&mut self, game: &mut Game, began: Instant) -> Result<Option<Departure>, Stop> {
        let (seat, settings) = (game.mover(), &self.context.settings);
        let limit = settings.clock(seat);
        let deadline = limit.map(|limit| began + limit);
        let mover = &mut self.seats[seat.index()];
        mover.last_id += 1;
        let mut exchange = Exchange::new(mover.last_id, settings.retries, mover.port.key());
        let (mut must_send, mut now, mut may_read_late) = (true, began, true);
        loop {
            let mover = &mut self.seats[seat.index()];
            let Some(connection) = &mut mover.connection else {
                return Ok(Some(Disconnect::Closed.into()));
            };
            if std::mem::take(&mut must_send) {
                let turn = self.turn.get_or_insert_with(|| Turn::of(game, 0, None));
                turn.describe(game);
                turn.id = mover.last_id;
                turn.time_ms = deadline.map(|deadline| (deadline - now).as_millis() as u64);
                connection.queue(&Request::Turn(turn));
                connection.flush();
                // Only a wait takes in news, so none is skipped while there is some.
                if mover.player.kind.is_built_in() && self.inbox.news.is_empty() {
                    connection.read_prompt_answer();
                }
            }
            match connection.next_line().map(|line| line.map(|l| exchange.judge(l, game))) {
                Ok(None) => {}
                Ok(Some(NextStep::Done)) => return Ok(None),
                Ok(Some(NextStep::Out(error))) => {
                    mover.inform(&error);
                    return Ok(None);
                }
                Ok(Some(NextStep::Retry(error))) => {
                    connection.queue(&error);
                    (must_send, now) = (true, Instant::now());
                    continue;
                }
                Ok(Some(NextStep::Ignored(notice))) => {
                    if let Some(notice) = notice {
                        mover.inform(&notice);
                    }
                    continue;
                }
                Err(too_long) => {
                    mover.inform(&Rejection::TooLong(too_long).message());
                    return Ok(Some(Disconnect::LineTooLong(too_long).into()));
                }
            }
            // A child of a dead player may still hold its socket open.
            if let Some(exit) = mover.process.as_ref().and_then(|process| process.exit())
                && !connection.has_unread()
            {
                return Ok(Some(exit.into()));
            }
            if let Some(limit) = limit.filter(|&limit| now >= began + limit) {
                // It may be the referee that was held up, as by Ctrl-Z, and not the answer.
                if std::mem::take(&mut may_read_late) && connection.read_now() {
                    continue;
                }
                exchange.time_out(limit, connection.unfinished(), game);
                return Ok(None);
            }
            match self.wait(Some(seat), deadline).await? {
                Wake::Closed(how) => return Ok(Some(how.into())),
                Wake::Seated(newcomer) => must_send = newcomer == seat,
                Wake::Look | Wake::Searched(_) => {}
            }
            now = Instant::now();
        }
    }
}
