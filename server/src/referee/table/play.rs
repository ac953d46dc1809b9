//! Playing games: taking each from the scorer, hosting it, and handing in its record.

use std::time::Duration;

use games::core::{CannotStart, Game, GameRecord, RulesFailure, Setup};
use games::{Action, Ledger, Seat};
use protocol::message::{Start, ToPlayer};

use super::Table;
use super::seat::SeatState;
use super::turn::in_ms;
use super::waiting::Wake;
use crate::record::event::Event;
use crate::referee::control::Stop;
use crate::referee::failure::{RefereeFailure, SeatFailure};
use crate::referee::game_loop::{self, Host};
use crate::referee::news::News;
use crate::referee::options::OnSeatFailure;
use crate::referee::scorer::{MAX_UNANSWERED, NextGame, has_reached_unanswered_limit};
use crate::rules;

/// Ends the match unless two players can pay the ante.
pub fn check_solvent(setup: &Setup, ledger: Option<&Ledger>) -> Result<(), Stop> {
    let Some(solvent) = ledger.map(Ledger::solvent).filter(|solvent| solvent.len() < 2) else {
        return Ok(());
    };
    let broke = Seat::all(setup.rules.seats).filter(|&seat| !solvent.contains(seat));
    Err(Stop::Broke(broke.collect()))
}

/// The match stops, and the game stays unplayed.
impl From<RulesFailure> for Stop {
    fn from(failure: RulesFailure) -> Stop {
        Stop::RefereeFailed(RefereeFailure::Rules(failure))
    }
}

impl Host for Table<'_> {
    type Error = Stop;

    async fn announce_start(&mut self, game: &Game) -> Result<(), Stop> {
        for seat in &mut self.seats {
            seat.inform(&ToPlayer::Start(Start::of(game, seat.place.seat)));
        }
        Ok(())
    }

    async fn choose_block(&mut self, game: &Game) -> Result<Option<Action>, Stop> {
        Ok(game.pick_block(&self.moves_to_block(game).await?))
    }

    async fn take_turn(&mut self, game: &mut Game) -> Result<(), Stop> {
        self.play_turn(game).await
    }

    fn show(&self, event: &Event<'_>) {
        let scorer = &self.context.scorer;
        if scorer.views.wants_turns && !scorer.replays_turns {
            scorer.views.tell(event);
        }
    }

    /// The pause after a move comes once the next block is placed, so that the block is seen.
    async fn before_turn(&mut self, game: &Game) -> Result<(), Stop> {
        self.wait_while_paused(game.ply() > 0 || game.blocked().is_some()).await
    }
}

impl Table<'_> {
    /// Plays games until none is left.
    pub(super) async fn play_games(&mut self) -> Result<(), Stop> {
        let context = self.context;
        for (seat, why) in &context.options.given_up {
            self.give_up(*seat, why.clone()).await?;
        }
        self.give_up_on_losing_seats(None).await?;
        for seat in self.seats.iter().filter(|seat| seat.given_up.is_none()) {
            seat.invite(self.inbox.notifier.clone());
        }
        self.fill_seats().await?;
        let names = (self.number == 0).then(|| self.seats.iter().map(SeatState::name).collect());
        for seat in &mut self.seats {
            seat.in_play = true;
        }
        context.scorer.seated(names);
        let mut ledger = context.ledger.clone();
        loop {
            let number = match context.scorer.next_game(&self.inbox.notifier) {
                NextGame::Game(number) => number,
                NextGame::Done => return Ok(()),
                NextGame::Wait => {
                    self.inbox.control()?;
                    self.wait(None, None).await?;
                    continue;
                }
            };
            check_solvent(&context.settings.setup, ledger.as_ref())?;
            self.next_game = number;
            self.retire_one_game_players().await;
            self.fill_seats().await?;
            if self.seats.iter().all(|seat| seat.given_up.is_some()) {
                return Err(Stop::EverySeatFailed);
            }
            let mut game = match rules::start_game(&context.settings.setup, number, ledger) {
                Ok(game) => game,
                Err(CannotStart::NoAnte) => return Ok(()),
                Err(CannotStart::Rules(failure)) => return Err(failure.into()),
            };
            self.play_game(&mut game).await?;
            ledger = game.ledger().cloned();
            // Games can end with no socket read, and the runtime's other tasks need their turn.
            tokio::task::consume_budget().await;
        }
    }

    async fn play_game(&mut self, game: &mut Game) -> Result<(), Stop> {
        let is_timed = self.context.options.timed
            || self.context.settings.logs_move_times()
            || self.seats.iter().any(|seat| !seat.player.kind.is_built_in());
        self.thinking = is_timed.then(|| vec![Duration::ZERO; self.seats.len()]);
        let (mut record, end) = game_loop::play(self, game).await?;
        record.ms = self.thinking.take().map(|times| times.into_iter().map(in_ms).collect());
        let forfeit = record.turns.iter().any(|turn| turn.detail.is_some()).then(|| record.clone());
        if self.context.scorer.submit(game, record) {
            let end = ToPlayer::End(end);
            for seat in &mut self.seats {
                seat.inform(&end);
            }
        }
        if let Some(record) = &forfeit {
            self.suspect_the_network(record);
            self.give_up_on_losing_seats(Some(record)).await?;
        }
        self.wait_while_paused(true).await
    }

    /// The moves among which the block is picked at random. A long search runs on another thread.
    async fn moves_to_block(&mut self, game: &Game) -> Result<Vec<Action>, Stop> {
        if let Some(kept) = self.blocker.quick_blocks(game) {
            return Ok(kept);
        }
        let mut blocker = std::mem::take(&mut self.blocker);
        let (game, notifier) = (game.clone(), self.inbox.notifier.clone());
        tokio::task::spawn_blocking(move || {
            let kept = blocker.blocks(&game);
            notifier.send(News::Searched(blocker, kept));
        });
        loop {
            if let Wake::Searched(kept) = self.wait(None, None).await? {
                return Ok(kept);
            }
        }
    }

    /// In a tournament, gives up on each seat that has lost three in a row, `latest` among them.
    async fn give_up_on_losing_seats(&mut self, latest: Option<&GameRecord>) -> Result<(), Stop> {
        if self.context.options.on_seat_failure != OnSeatFailure::Forfeit {
            return Ok(());
        }
        for seat in Seat::all(self.seats.len() as u8) {
            let (state, lost) = (&self.seats[seat.index()], self.context.scorer.unanswered(seat));
            let keeps_losing = match state.is_launched() {
                true => lost >= MAX_UNANSWERED,
                false => {
                    latest.is_some_and(|record| has_reached_unanswered_limit(record, seat, lost))
                }
            };
            if keeps_losing && state.given_up.is_none() {
                self.give_up(seat, SeatFailure::kept_losing(seat, latest)).await?;
            }
        }
        Ok(())
    }
}
