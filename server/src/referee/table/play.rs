//! Playing games: giving each [`Phase`] of the rules what it asks for.

use std::time::Duration;

use games::search::{Blocker, Situation};
use games::{Cause, Game, GameRecord, Ledger, Move, Phase, Seat, Setup};
use protocol::{End, ErrorCode, Mistake, Start, ToPlayer, Turn};
use serde::Serialize;
use tokio::time::Instant;

use super::Table;
use super::waiting::{News, Wake};
use crate::record::event::Event;
use crate::record::tally::who_is_broke;
use crate::referee::control::Stop;
use crate::referee::exchange::{Exchange, Verdict};
use crate::referee::scorer::{Claim, lapsed};
use crate::referee::session::OnFault;

/// How the detail of a forfeit begins when the referee had given up on the seat.
pub const NOT_ASKED: &str = "not asked, since it";

/// Why a match stops when a seat that was given up on would win.
pub const EVERY_SEAT_FAILED: &str = "every seat failed";

/// [`ToPlayer::Turn`] without owning the turn.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request<'a> {
    Turn(&'a Turn),
}

/// Ends the match unless two players can pay the ante.
pub fn check_solvent(setup: &Setup, ledger: Option<&Ledger>) -> Result<(), Stop> {
    match ledger.map(Ledger::solvent).filter(|solvent| solvent.len() < 2) {
        Some(solvent) => Err(Stop::Broke(who_is_broke(solvent, setup.rules.seats()))),
        None => Ok(()),
    }
}

impl<'a> Table<'a> {
    /// Plays games until none is left.
    pub(super) async fn play_games(&mut self) -> Result<(), Stop> {
        let plan = self.plan;
        for (seat, why) in &plan.options.given_up {
            self.give_up(*seat, why.clone()).await?;
        }
        self.drop_the_lapsed(None).await?;
        for chair in self.chairs.iter().filter(|chair| chair.given_up.is_none()) {
            chair.invite(self.inbox.notifier.clone());
        }
        self.fill_seats().await?;
        let names = (self.number == 0).then(|| self.chairs.iter().map(|c| c.name()).collect());
        self.chairs.iter_mut().for_each(|chair| chair.in_play = true);
        plan.scorer.seated(names);
        let mut ledger = plan.ledger.clone();
        loop {
            let number = match plan.scorer.claim(&self.inbox.notifier) {
                Claim::Game(number) => number,
                Claim::Done => return Ok(()),
                Claim::Wait => {
                    self.inbox.orders()?;
                    self.wait(None, None).await?;
                    continue;
                }
            };
            check_solvent(&plan.settings.setup, ledger.as_ref())?;
            self.retire_one_game_players().await;
            self.fill_seats().await?;
            let Some(mut game) = Game::start(&plan.settings.setup, number, ledger) else {
                return Ok(());
            };
            self.play_game(&mut game).await?;
            ledger = game.ledger().cloned();
            // Games can end with no socket read, and the runtime's other tasks need their turn.
            tokio::task::consume_budget().await;
        }
    }

    async fn play_game(&mut self, game: &mut Game<'a>) -> Result<(), Stop> {
        let scorer = &self.plan.scorer;
        let watched = scorer.views.wants_turns && !scorer.retells;
        let show = |event: Event<'_>| watched.then(|| scorer.views.tell(&event));
        let timed = self.plan.options.timed
            || self.chairs.iter().any(|chair| !chair.player.kind.is_built_in());
        let mut thought = timed.then(|| vec![Duration::ZERO; self.chairs.len()]);

        self.inform_all(&ToPlayer::Start(Start { game: game.number(), first: game.first() }));
        show(Event::GameStarted(game));
        let (mut record, end) = loop {
            if game.phase() == Phase::Block {
                let kept = self.cells_to_block(game).await?;
                game.block(game.draw_block(&kept));
            }
            show(Event::Turn(game));
            // The pause after a move comes once the next block is placed, so that it is seen.
            self.rest(game.ply() > 0 || game.blocked().is_some()).await?;
            match game.phase() {
                Phase::Opening(mv) => game.play(mv).map_err(|e| Stop::failure(e.to_string()))?,
                Phase::Broke => game.leave(Cause::Broke, None),
                _ => self.take_turn(game, thought.as_deref_mut()).await?,
            }
            match game.record().zip(End::of(game)) {
                Some(result) => break result,
                None => show(Event::Played(game)),
            };
        };
        let in_ms = |time: Duration| time.as_micros() as f64 / 1000.0;
        record.ms = thought.map(|times| times.into_iter().map(in_ms).collect());
        self.check_someone_is_left(&record)?;
        let forfeit = record.turns.iter().any(|turn| turn.detail.is_some()).then(|| record.clone());
        if scorer.submit(game, record) {
            self.inform_all(&ToPlayer::End(end));
        }
        if forfeit.is_some() {
            self.drop_the_lapsed(forfeit.as_ref()).await?;
        }
        self.rest(true).await
    }

    fn inform_all(&mut self, message: &ToPlayer) {
        self.chairs.iter_mut().for_each(|chair| chair.inform(message));
    }

    /// The cells that the block is drawn from. Only a real search leaves this thread.
    async fn cells_to_block(&mut self, game: &Game<'_>) -> Result<Vec<Move>, Stop> {
        let (Some(rules), Some(situation)) = (game.setup().rules.line(), game.situation()) else {
            return Ok(Vec::new());
        };
        let mut blocker = self.blocker.take().unwrap_or_else(|| Box::new(Blocker::new(*rules)));
        if let Some(kept) = blocker.quick(&situation) {
            self.blocker = Some(blocker);
            return Ok(kept);
        }
        let Situation { board, mover, active, blocked } = situation;
        let (board, notifier) = (board.clone(), self.inbox.notifier.clone());
        tokio::task::spawn_blocking(move || {
            let kept = blocker.kept(&Situation { board: &board, mover, active, blocked });
            notifier.send(News::Searched(blocker, kept));
        });
        loop {
            if let Wake::Searched(kept) = self.wait(None, None).await? {
                return Ok(kept);
            }
        }
    }

    /// Has the mover act, and deals with a forfeit.
    async fn take_turn(
        &mut self,
        game: &mut Game<'_>,
        thought: Option<&mut [Duration]>,
    ) -> Result<(), Stop> {
        let seat = game.mover();
        if let Some(why) = &self.chairs[seat.index()].given_up {
            game.leave(Cause::Disconnect, Some(format!("{NOT_ASKED} {why}")));
            return Ok(());
        }
        let began = Instant::now();
        let lost = self.ask(game, began).await?;
        thought.into_iter().for_each(|thought| thought[seat.index()] += began.elapsed());
        let chair = &mut self.chairs[seat.index()];
        if let Some(how) = lost {
            game.leave(Cause::Disconnect, Some(chair.cause_of_death(how).await));
        }
        let Some((cause, detail)) = game.turns().last().and_then(|t| t.out.zip(t.detail.as_ref()))
        else {
            return Ok(());
        };
        // A remote player that timed out keeps its seat: its late answer is known by its id.
        let output = match cause {
            Cause::Disconnect => chair.vacate().await,
            Cause::Timeout if chair.is_launched() => chair.vacate().await,
            _ => chair.process.as_ref().map(|process| process.last_lines()).unwrap_or_default(),
        };
        if crate::process::signals::interrupted() {
            // The same signal may have reached the player first.
            return Err(Stop::Interrupted);
        }
        chair.report(&format!("forfeits game {} ({cause}): {detail}", game.number()), &output);
        Ok(())
    }

    /// Sends the turn and judges lines until it is over. If the player is gone, says how.
    async fn ask(&mut self, game: &mut Game<'_>, began: Instant) -> Result<Option<String>, Stop> {
        let (seat, settings) = (game.mover(), &self.plan.settings);
        let limit = settings.clock(seat);
        let deadline = limit.map(|limit| began + limit);
        let chair = &mut self.chairs[seat.index()];
        chair.last_id += 1;
        let mut exchange = Exchange::new(chair.last_id, settings.retries, chair.port.key());
        let (mut must_send, mut now, mut last_look) = (true, began, true);
        loop {
            let chair = &mut self.chairs[seat.index()];
            let Some(connection) = &mut chair.connection else {
                return Ok(Some("the connection closed".into()));
            };
            if std::mem::take(&mut must_send) {
                let turn = self.turn.get_or_insert_with(|| Turn::of(game, 0, None));
                turn.describe(game);
                turn.id = chair.last_id;
                turn.time_ms = deadline.map(|deadline| (deadline - now).as_millis() as u64);
                connection.queue(&Request::Turn(turn));
                connection.flush();
                // Only a wait takes in news, so none is skipped while there is some.
                if chair.player.kind.is_built_in() && self.inbox.news.is_empty() {
                    connection.read_prompt_answer();
                }
            }
            match connection.next_line().map(|line| line.map(|l| exchange.judge(l, game))) {
                Ok(None) => {}
                Ok(Some(Verdict::Done)) => return Ok(None),
                Ok(Some(Verdict::Out(error))) => {
                    chair.inform(&error);
                    return Ok(None);
                }
                Ok(Some(Verdict::Retry(error))) => {
                    connection.queue(&error);
                    (must_send, now) = (true, Instant::now());
                    continue;
                }
                Ok(Some(Verdict::Ignored(notice))) => {
                    notice.iter().for_each(|notice| chair.inform(notice));
                    continue;
                }
                Err(too_long) => {
                    let (code, message) = (ErrorCode::LineTooLong, too_long.to_string());
                    chair.inform(&ToPlayer::Error(Mistake { code, message, retries_left: None }));
                    return Ok(Some(too_long.to_string()));
                }
            }
            // A child of a dead player may still hold its socket open.
            if let Some(exit) = chair.process.as_ref().and_then(|process| process.exit())
                && !connection.has_unread()
            {
                return Ok(Some(exit));
            }
            if let Some(limit) = limit.filter(|&limit| now >= began + limit) {
                // It may be the referee that was held up, as by Ctrl-Z, and not the answer.
                if std::mem::take(&mut last_look) && connection.read_now() {
                    continue;
                }
                exchange.time_out(limit, connection.unfinished(), game);
                return Ok(None);
            }
            match self.wait(Some(seat), deadline).await? {
                Wake::Closed(how) => return Ok(Some(how)),
                Wake::Seated(newcomer) => must_send = newcomer == seat,
                Wake::Look | Wake::Searched(_) => {}
            }
            now = Instant::now();
        }
    }

    /// In a tournament, gives up on each seat that has lost three in a row, `latest` among them.
    async fn drop_the_lapsed(&mut self, latest: Option<&GameRecord>) -> Result<(), Stop> {
        for seat in Seat::all(self.chairs.len() as u8) {
            if self.plan.options.on_fault == OnFault::Forfeit
                && self.chairs[seat.index()].given_up.is_none()
                && self.plan.scorer.has_struck_out(seat)
            {
                self.give_up(seat, lapsed(latest, seat)).await?;
            }
        }
        Ok(())
    }

    /// A seat that was given up on must not win just because the others failed first.
    fn check_someone_is_left(&self, record: &GameRecord) -> Result<(), Stop> {
        if record.winner.is_some_and(|seat| self.chairs[seat.index()].given_up.is_some()) {
            let seats = self.chairs.iter().map(|chair| chair.place.seat).collect();
            return Err(Stop::Fault { seats, message: EVERY_SEAT_FAILED.into() });
        }
        Ok(())
    }
}
