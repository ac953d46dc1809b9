//! One game as a state machine.

use super::{GameRecord, IllegalMove, Position, Reason, Setup, TurnRecord};
use crate::search::Situation;
use crate::{Cause, Ledger, Move, Seat, SeatSet, core};

/// What a game is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The referee makes this move for the mover: [`Game::play`] it.
    Opening(Move),
    /// The coin showed heads: give [`Game::block`] the cell, or `None` if there is none to block.
    Block,
    /// The mover cannot pay: [`Game::leave`] as [`Cause::Broke`].
    Broke,
    /// The mover chooses: [`Game::play`] or [`Game::leave`].
    Move,
    /// The game is over and its pot is settled.
    Over {
        /// `None` for a draw.
        winner: Option<Seat>,
        /// Why it ended.
        reason: Reason,
    },
}

/// A game in progress, or just finished.
#[derive(Debug, Clone)]
pub struct Game<'a> {
    setup: &'a Setup,
    core: core::Game,
    /// Copies of the core's, since they are lent out in their released form.
    position: Position,
    turns: Vec<TurnRecord>,
}

impl<'a> Game<'a> {
    /// Takes the antes and begins game `number`; `None` if fewer than two players can pay.
    ///
    /// `ledger` is the one that the previous game left, or [`Setup::ledger`] for the first.
    pub fn start(setup: &'a Setup, number: u64, ledger: Option<Ledger>) -> Option<Game<'a>> {
        Game::from_core(setup, core::Game::start(&setup.to_core(), number, ledger)?)
    }

    /// The match that this game belongs to.
    pub fn setup(&self) -> &'a Setup {
        self.setup
    }

    /// What the game is waiting for.
    pub fn phase(&self) -> Phase {
        if let Some(core::Ending { winner, reason, .. }) = self.core.ending() {
            return Phase::Over { winner: *winner, reason: Reason::of_released_game(reason) };
        }
        match self.core.phase() {
            core::Phase::Opening(mv) => Phase::Opening(mv),
            core::Phase::Block => Phase::Block,
            core::Phase::Broke => Phase::Broke,
            core::Phase::Move | core::Phase::Over => Phase::Move,
        }
    }

    /// The board or the piles.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The turns already taken.
    pub fn turns(&self) -> &[TurnRecord] {
        &self.turns
    }

    /// The game's number, from 1.
    pub fn number(&self) -> u64 {
        self.core.number()
    }

    /// The seat that opened.
    pub fn first(&self) -> Seat {
        self.core.first()
    }

    /// The tokens, with betting.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.core.ledger()
    }

    /// The seats still in the game.
    pub fn active(&self) -> SeatSet {
        self.core.active()
    }

    /// Whose turn it is; once the game is over, whose turn was the last.
    pub fn mover(&self) -> Seat {
        self.core.mover()
    }

    /// The number of turns already taken.
    pub fn ply(&self) -> usize {
        self.core.ply()
    }

    /// This turn's coin, `true` for heads; `None` when none was flipped.
    pub fn coin(&self) -> Option<bool> {
        self.core.coin()
    }

    /// The cell that is blocked for this turn.
    pub fn blocked(&self) -> Option<Move> {
        self.core.blocked()
    }

    /// The latest move.
    pub fn last(&self) -> Option<Move> {
        self.core.last()
    }

    /// How many of the first turns the referee made for the players.
    pub fn opening(&self) -> usize {
        self.core.opening()
    }

    /// The seats that could not pay this game's ante.
    pub fn sat_out(&self) -> Vec<Seat> {
        self.core.sat_out()
    }

    /// The cells that the rules allow to be blocked on this turn.
    pub fn block_candidates(&self) -> Vec<Move> {
        self.core.block_candidates()
    }

    /// Replaces `moves` with the mover's legal moves, in ascending order.
    pub fn legal_into(&self, moves: &mut Vec<Move>) {
        self.core.legal_into(moves);
    }

    /// This turn as the search sees it, in the line game.
    pub fn situation(&self) -> Option<Situation<'_>> {
        let (mover, active, blocked) = (self.mover(), self.active(), self.blocked());
        Some(Situation { board: self.position.board()?, mover, active, blocked })
    }

    /// Draws this turn's block from the cells that the policy `kept`, in row-major order.
    pub fn draw_block(&self, kept: &[Move]) -> Option<Move> {
        self.core.draw_block(kept)
    }

    /// Blocks `cell` for this turn. Does nothing outside [`Phase::Block`].
    pub fn block(&mut self, cell: Option<Move>) {
        self.core.block(cell);
    }

    /// Plays the mover's move. An error changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.core.play(mv).map_err(|illegal| self.position.explain(&illegal, self.mover()))?;
        self.copy_from_core();
        Ok(())
    }

    /// Puts the mover out. Does nothing outside [`Phase::Move`] and [`Phase::Broke`].
    pub fn leave(&mut self, cause: Cause, detail: Option<String>) {
        self.core.leave(cause, detail);
        self.copy_from_core();
    }

    /// The game as a log holds it, once it is over.
    pub fn record(&self) -> Option<GameRecord> {
        GameRecord::from_core(&self.core.record()?)
    }

    fn copy_from_core(&mut self) {
        if let Some(position) = Position::from_core(self.core.position()) {
            self.position = position;
        }
        let new_turns = &self.core.turns()[self.turns.len()..];
        self.turns.extend(new_turns.iter().map(TurnRecord::from_core));
    }

    #[doc(hidden)]
    pub fn as_core(&self) -> &core::Game {
        &self.core
    }

    /// `None` for a later game.
    #[doc(hidden)]
    pub fn from_core(setup: &'a Setup, core: core::Game) -> Option<Game<'a>> {
        let position = Position::from_core(core.position())?;
        let turns = core.turns().iter().map(TurnRecord::from_core).collect();
        Some(Game { setup, core, position, turns })
    }
}
