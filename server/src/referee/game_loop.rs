//! One game from `start` to its result: giving each [`Phase`] of the rules what it asks for.
//!
//! The loop has no socket and no clock. A [`Host`] has those: a table in a match, and the checker
//! in `referee check`. It is a type parameter, so a move needs no dynamic dispatch.

use games::core::{Game, GameRecord, Phase, PlayError, RulesFailure};
use games::{Action, Cause};
use protocol::message::End;

use crate::record::event::Event;

/// What a game needs from whoever runs it.
pub trait Host {
    /// Why a game is abandoned.
    type Error: From<RulesFailure>;

    /// Sends each player its `start`.
    async fn announce_start(&mut self, game: &Game) -> Result<(), Self::Error>;

    /// The move to block for this turn, if any can be.
    async fn choose_block(&mut self, game: &Game) -> Result<Option<Action>, Self::Error>;

    /// Gets the mover's move and plays it, or puts the mover out.
    async fn take_turn(&mut self, game: &mut Game) -> Result<(), Self::Error>;

    /// Shows a step of the game to anyone who watches.
    fn show(&self, _event: &Event<'_>) {}

    /// Waits, if need be, until the next turn may begin.
    async fn before_turn(&mut self, _game: &Game) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// Plays `game` to its end. The caller scores the record, and only then announces the `end`.
pub async fn play<H: Host>(host: &mut H, game: &mut Game) -> Result<(GameRecord, End), H::Error> {
    host.announce_start(game).await?;
    host.show(&Event::GameStarted(game));
    loop {
        if game.phase() == Phase::Block {
            let blocked = host.choose_block(game).await?;
            game.block(blocked);
        }
        host.show(&Event::Turn(game));
        host.before_turn(game).await?;
        match game.phase() {
            Phase::Opening(action) => play_own_move(game, action)?,
            Phase::Broke => game.leave(Cause::Broke, None)?,
            _ => host.take_turn(game).await?,
        }
        // The last move is shown by whoever scores the game, so nobody sees an unlogged result.
        match game.record().zip(End::of(game)) {
            Some(result) => return Ok(result),
            None => host.show(&Event::Played(game)),
        }
    }
}

/// Plays a move that the referee itself took from the legal ones, so only the rules can be at fault.
pub fn play_own_move(game: &mut Game, action: Action) -> Result<(), RulesFailure> {
    game.play(action).map_err(|error| match error {
        PlayError::Rules(failure) => failure,
        PlayError::Illegal(illegal) => RulesFailure(illegal.to_string()),
    })
}
