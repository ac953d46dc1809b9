//! One turn: asking the mover, and waiting for its answer on the clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use games::core::{Game, Info};
use games::{Action, Cause};
use player_agent::Kind;
use protocol::message::Turn;

use super::Table;
use super::cpu_watch::CpuWatch;
use super::idle_watch::IdleWatch;
use super::waiting::Wake;
use crate::net::{Disconnect, Rejection};
use crate::process::player::Process;
use crate::process::signals;
use crate::process::stopwatch::Stopwatch;
use crate::record::event::Event;
use crate::referee::control::Stop;
use crate::referee::exchange::{Exchange, NextStep};
use crate::referee::failure::Departure;
use crate::referee::game_loop::Host;
use crate::rules;

/// What is known of a turn besides its move.
#[derive(Default)]
pub(super) struct TurnNotes {
    time: Duration,
    info: Option<Box<Info>>,
    /// The moves after which a player that yields says that the rules fail.
    suspicion: Option<Vec<Action>>,
}

/// A time as the log has it.
pub(super) fn in_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// An engine that is told its time can be told less.
fn advice_if_late(kind: &Kind) -> &'static str {
    match kind {
        Kind::Gomocup(_) => "; if it is only late, use \"gomocup:margin=SECONDS COMMAND\"",
        Kind::Gtp(_) => {
            "; if it is only late, use \"gtp:margin=SECONDS COMMAND\", or a lower level"
        }
        _ => "",
    }
}

/// Why a turn got no answer.
enum NoAnswer {
    /// Holds the message.
    TimedOut(String),
    Gone(Departure),
}

impl NoAnswer {
    fn departure(&self) -> Option<&Departure> {
        if let NoAnswer::Gone(how) = self { Some(how) } else { None }
    }
}

impl Table<'_> {
    /// Has the mover act, and deals with a forfeit.
    pub(super) async fn play_turn(&mut self, game: &mut Game) -> Result<(), Stop> {
        let seat = game.mover();
        if let Some(why) = &self.seats[seat.index()].given_up {
            return Ok(game.leave_unasked(&why.to_string())?);
        }
        let state = Arc::clone(game.state());
        let mut no_answer = self.ask_whoever_has_the_seat(game).await?;
        if no_answer.as_ref().is_some_and(|why| self.seems_cut_off(seat, why.departure())) {
            self.wait_for_return(seat).await?;
            no_answer = self.ask_whoever_has_the_seat(game).await?;
        }
        if let Some(moves) = self.notes.suspicion.take() {
            rules::probe_suspicion(&*state, moves).map_err(|failure| game.locate(failure))?;
        }
        let mover = &mut self.seats[seat.index()];
        match no_answer {
            None => {}
            Some(NoAnswer::TimedOut(detail)) => {
                mover.check_machine()?;
                game.leave(Cause::Timeout, Some(detail))?;
            }
            Some(NoAnswer::Gone(how)) => {
                let cause = mover.explain(how).await;
                mover.check_departure().await?;
                game.leave(Cause::Disconnect, Some(cause.to_string()))?;
            }
        }
        if self.context.settings.logs_move_times() {
            let TurnNotes { time, info, .. } = std::mem::take(&mut self.notes);
            game.note_turn(Some(in_ms(time)), info);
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
        mover.check_rules(game, &*state, cause, &output)?;
        mover.report(&format!("forfeits game {} ({cause}): {detail}", game.number()), &output);
        Ok(())
    }

    /// Asks the mover. If its seat is freed meanwhile, asks the next player to take the seat.
    async fn ask_whoever_has_the_seat(
        &mut self,
        game: &mut Game,
    ) -> Result<Option<NoAnswer>, Stop> {
        let seat = game.mover();
        loop {
            let no_answer = self.ask_on_the_clock(game).await?;
            if no_answer.is_none() || !self.attendance.is_freed(seat) {
                return Ok(no_answer);
            }
            self.wait_for_successor(seat).await?;
        }
    }

    /// Asks the mover, and adds the time that it takes to its thinking time.
    async fn ask_on_the_clock(&mut self, game: &mut Game) -> Result<Option<NoAnswer>, Stop> {
        let seat = game.mover();
        self.seats[seat.index()].begin_turn();
        self.clock_refund = Duration::ZERO;
        let (mut stopwatch, mut cpu) = (Stopwatch::start(), CpuWatch::new());
        let no_answer = self.ask(game, &mut stopwatch, &mut cpu).await?;
        let mover = &mut self.seats[seat.index()];
        if let Some(thinking) = &mut self.thinking {
            let mut time = stopwatch.read();
            if game.setup().time.is_some() && no_answer.is_none() {
                time -= cpu.last_poll(time, mover.process.as_mut());
            }
            thinking[seat.index()] += time;
            self.notes.time = time;
            if no_answer.is_none() {
                mover.note_answer(time);
            }
        }
        mover.end_turn();
        Ok(no_answer)
    }

    /// Sends the turn and judges lines until it is over, or says why no answer came.
    async fn ask(
        &mut self,
        game: &mut Game,
        stopwatch: &mut Stopwatch,
        cpu: &mut CpuWatch,
    ) -> Result<Option<NoAnswer>, Stop> {
        let (seat, settings) = (game.mover(), &self.context.settings);
        let move_time = settings.move_time_of(seat);
        let limit = game.time_for_turn(move_time);
        self.show_clock(game, limit, Duration::ZERO);
        let mover = &mut self.seats[seat.index()];
        mover.last_id += 1;
        let mut exchange = Exchange::new(mover.last_id, settings.retries, mover.port.key());
        let (mut must_send, mut used, mut may_read_late) = (true, Duration::ZERO, true);
        loop {
            let mover = &mut self.seats[seat.index()];
            let spin_time = mover.spin_time();
            let Some(connection) = &mut mover.connection else {
                return Ok(Some(NoAnswer::Gone(Disconnect::Closed.into())));
            };
            if std::mem::take(&mut must_send) {
                let turn = self.turn.get_or_insert_with(|| Turn::of(game, 0, None));
                turn.update_from(game, connection.wants);
                turn.id = mover.last_id;
                turn.set_times(game, move_time, used);
                connection.queue_turn(turn, game.legal());
                connection.flush();
                // News is read only in `wait`, so the table does not busy-wait while there is any.
                if let Some(spin_time) = spin_time.filter(|_| self.inbox.news.is_empty()) {
                    connection.spin_for_answer(spin_time);
                }
            }
            let judge = |line: &[u8]| {
                let arrived = self.thinking.is_some().then(Instant::now);
                let step = exchange.judge(line, game);
                if step == Ok(NextStep::Done) {
                    // The time that the rules take to apply a move is not the player's.
                    stopwatch.give_back(arrived.map(|at| at.elapsed()).unwrap_or_default());
                    if game.turns().last().is_some_and(|turn| turn.out == Some(Cause::Yield)) {
                        self.notes.suspicion = Exchange::suspicion_in(line);
                    }
                    if settings.log_info {
                        self.notes.info = exchange.info_in(line).map(Box::new);
                    }
                }
                step
            };
            let step = match connection.next_line() {
                Ok(line) => Ok(line.map(judge).transpose()?),
                Err(too_long) => Err(too_long),
            };
            mover.may_be_cut_off &= matches!(step, Ok(None));
            match step {
                Ok(None) => {}
                Ok(Some(NextStep::Done)) => return Ok(None),
                Ok(Some(NextStep::Out(error))) => {
                    mover.inform(&error);
                    return Ok(None);
                }
                Ok(Some(NextStep::Retry(error))) => {
                    connection.queue(&error);
                    (must_send, used) = (true, stopwatch.read());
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
                    return Ok(Some(NoAnswer::Gone(Disconnect::LineTooLong(too_long).into())));
                }
            }
            // A child of a dead player may still hold its socket open.
            let exit = mover.process.as_ref().and_then(Process::exit);
            let exit = exit.filter(|_| !connection.has_unread());
            if let Some(grace) = connection.engine_to_replace(exit.is_some()) {
                connection.close_input();
                match self.replace_engine(seat, grace).await? {
                    Some(exit) => return Ok(Some(NoAnswer::Gone(exit.into()))),
                    None => continue,
                }
            }
            if let Some(exit) = exit {
                return Ok(Some(NoAnswer::Gone(exit.into())));
            }
            if let Some(limit) = limit.filter(|_| !used.is_zero()) {
                let excused = cpu.poll(limit, used, mover.process.as_mut());
                stopwatch.give_back(excused);
                used -= excused;
            }
            let is_starved = limit.is_some_and(|limit| cpu.has_waited_too_long(limit, used));
            if let Some(limit) = limit.filter(|&limit| used >= limit || is_starved) {
                // It may be the referee that was delayed, and not the answer.
                if std::mem::take(&mut may_read_late) && connection.read_now() {
                    continue;
                }
                if is_starved || cpu.may_have_been_crowded() {
                    return Err(mover.kept_waiting());
                }
                let mut detail = exchange.describe_timeout(limit, connection.unfinished());
                if let Some(time) = settings.setup.time.filter(|_| Some(limit) != move_time) {
                    detail += &format!("; that was all that it had left of --time {time}");
                }
                detail.extend(cpu.describe());
                detail.extend(mover.idle.as_ref().and_then(IdleWatch::describe));
                detail += advice_if_late(&mover.player.kind);
                return Ok(Some(NoAnswer::TimedOut(detail)));
            }
            let next_poll = limit.map(|limit| cpu.next_poll(limit, mover.process.as_ref()));
            match self.wait(Some(seat), next_poll.map(|time| stopwatch.when(time))).await? {
                Wake::Closed(how) => return Ok(Some(NoAnswer::Gone(how.into()))),
                Wake::Seated(newcomer) => must_send = newcomer == seat,
                Wake::Recheck | Wake::Searched(_) => {}
            }
            stopwatch.give_back(std::mem::take(&mut self.clock_refund));
            used = stopwatch.read();
            self.show_clock(game, limit, used);
        }
    }

    fn show_clock(&self, game: &Game, limit: Option<Duration>, used: Duration) {
        if let Some(limit) = limit {
            self.show(&Event::Clock { game, limit, used });
        }
    }
}
