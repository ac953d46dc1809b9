//! One game as a state machine: turn order, the coin, going out and paying.
//!
//! A driver asks for the [`Phase`] and supplies what it calls for. The referee takes that from
//! sockets and its search; `verify` and replay take it from a log.

use std::time::Duration;

use super::{
    Ending, GameRecord, IllegalMove, Info, Picture, Position, Setup, Situation, TurnRecord,
};
use crate::{BlockPolicy, Cause, Ledger, Move, Seat, SeatSet};

/// What a game is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The referee makes this move for the mover: [`Game::play`] it.
    Opening(Move),
    /// The coin showed heads: give [`Game::block`] the move to block, or `None` if there is none.
    Block,
    /// The mover cannot pay: [`Game::leave`] as [`Cause::Broke`].
    Broke,
    /// The mover chooses: [`Game::play`] or [`Game::leave`].
    Move,
    /// The game is over and its pot is settled: see [`Game::ending`].
    Over,
}

/// A game in progress, or just finished.
#[derive(Debug, Clone)]
pub struct Game {
    setup: Setup,
    number: u64,
    first: Seat,
    start_piles: Option<Vec<u8>>,
    entered: SeatSet,
    position: Box<dyn Position>,
    ledger: Option<Ledger>,
    active: SeatSet,
    mover: Seat,
    phase: Phase,
    ending: Option<Ending>,
    heads: Option<bool>,
    blocked: Option<Move>,
    last: Option<Move>,
    opening: usize,
    turns: Vec<TurnRecord>,
    /// Each seat's time left. Empty with no game clock.
    clocks: Vec<Duration>,
}

impl Game {
    /// Takes the antes and begins game `number`; `None` if fewer than two players can pay.
    ///
    /// `ledger` is the one that the previous game left, or [`Setup::ledger`] for the first.
    pub fn start(setup: &Setup, number: u64, mut ledger: Option<Ledger>) -> Option<Game> {
        let active = ledger.as_ref().map_or(SeatSet::all(setup.rules.seats), Ledger::solvent);
        if active.len() < 2 {
            return None;
        }
        if let Some(ledger) = &mut ledger {
            ledger.pay_antes(active);
        }
        let opener = setup.opener(number);
        let first = if active.contains(opener) { opener } else { active.after(opener) };
        let position = setup.start_position(number, first)?;
        let mut game = Game {
            setup: setup.clone(),
            number,
            first,
            start_piles: position.piles().map(Vec::from),
            entered: active,
            position,
            ledger,
            active,
            mover: first,
            phase: Phase::Move,
            ending: None,
            heads: None,
            blocked: None,
            last: None,
            opening: 0,
            turns: Vec::with_capacity(16),
            clocks: setup.time.map_or(Vec::new(), |time| vec![time.base; setup.rules.seats.into()]),
        };
        game.begin_turn();
        Some(game)
    }

    /// The match that this game belongs to.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The game's number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The seat that opened.
    pub fn first(&self) -> Seat {
        self.first
    }

    /// What the game is waiting for.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The result, once the game is over.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// What is on the table.
    pub fn position(&self) -> &dyn Position {
        &*self.position
    }

    /// How the position looks, with the last move and what the mover may do.
    pub fn picture(&self) -> Picture {
        let mover = self.ending.is_none().then_some(self.mover);
        self.position.picture_of_turn(self.last, mover, self.blocked)
    }

    /// The tokens, with betting.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.ledger.as_ref()
    }

    /// The seats still in the game.
    pub fn active(&self) -> SeatSet {
        self.active
    }

    /// Whose turn it is; once the game is over, whose turn was the last.
    pub fn mover(&self) -> Seat {
        self.mover
    }

    /// The turns already taken.
    pub fn turns(&self) -> &[TurnRecord] {
        &self.turns
    }

    /// The number of turns already taken.
    pub fn ply(&self) -> usize {
        self.turns.len()
    }

    /// This turn's coin, `true` for heads; `None` when none was flipped.
    pub fn coin(&self) -> Option<bool> {
        self.heads
    }

    /// The move that is blocked for this turn.
    pub fn blocked(&self) -> Option<Move> {
        self.blocked
    }

    /// The latest move.
    pub fn last(&self) -> Option<Move> {
        self.last
    }

    /// How many of the first turns the referee made for the players.
    pub fn opening(&self) -> usize {
        self.opening
    }

    /// With a game clock, the time that `seat` had left when this turn began.
    pub fn clock(&self, seat: Seat) -> Option<Duration> {
        self.clocks.get(seat.index()).copied()
    }

    /// The same for every seat, in whole milliseconds.
    pub fn clocks_ms(&self) -> Option<Vec<u64>> {
        self.setup.time.map(|_| self.clocks.iter().map(|left| left.as_millis() as u64).collect())
    }

    /// The most that this turn may take: the mover's clock, or its `move_time` if that is less.
    pub fn time_for_turn(&self, move_time: Option<Duration>) -> Option<Duration> {
        move_time.into_iter().chain(self.clock(self.mover)).min()
    }

    /// The seats that could not pay this game's ante.
    pub fn sat_out(&self) -> Vec<Seat> {
        Seat::all(self.setup.rules.seats).filter(|&seat| !self.entered.contains(seat)).collect()
    }

    /// Replaces `moves` with the mover's legal moves, in ascending order.
    pub fn legal_into(&self, moves: &mut Vec<Move>) {
        self.situation().legal_into(moves);
    }

    /// This turn as a search sees it.
    pub fn situation(&self) -> Situation<'_> {
        Situation::new(&self.setup.rules, self.position(), self.mover, self.active, self.blocked)
    }

    /// The moves that the rules allow to be blocked on this turn.
    pub fn block_candidates(&self) -> Vec<Move> {
        self.position.block_candidates(self.mover, self.setup.rules.block)
    }

    /// Draws this turn's block from the moves that the policy `kept`, in ascending order.
    pub fn draw_block(&self, kept: &[Move]) -> Option<Move> {
        self.setup.seed.pick(format_args!("block/{}/{}", self.number, self.ply()), kept)
    }

    /// Blocks `mv` for this turn. Does nothing outside [`Phase::Block`].
    pub fn block(&mut self, mv: Option<Move>) {
        if self.phase == Phase::Block {
            self.blocked = mv;
            self.phase = self.move_or_broke();
        }
    }

    /// Plays the mover's move. An error changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let is_opening = self.phase == Phase::Opening(mv);
        if !is_opening && self.phase != Phase::Move {
            return Err(IllegalMove::NotDue(mv));
        }
        if self.blocked == Some(mv) {
            return Err(IllegalMove::Blocked(mv));
        }
        let ending = self.position.play(mv, self.mover)?;
        if is_opening {
            self.opening += 1;
        } else if let Some(ledger) = &mut self.ledger {
            ledger.pay_move(self.mover);
        }
        self.last = Some(mv);
        let turn = self.end_turn(Some(mv));
        self.turns.push(turn);
        match ending {
            Some(ending) => self.finish(ending),
            None => self.next_turn(),
        }
        Ok(())
    }

    /// Puts the mover out. Does nothing outside [`Phase::Move`] and [`Phase::Broke`].
    pub fn leave(&mut self, cause: Cause, detail: Option<String>) {
        self.put_out(cause, detail, None);
    }

    /// As [`Game::leave`], for a mover that is not asked, since the referee gave up on it: `why`.
    pub fn leave_unasked(&mut self, why: &str) {
        let detail = format!("not asked, since it {why}");
        self.put_out(Cause::Disconnect, Some(detail), Some(why.into()));
    }

    fn put_out(&mut self, cause: Cause, detail: Option<String>, not_asked: Option<String>) {
        if !matches!(self.phase, Phase::Move | Phase::Broke) {
            return;
        }
        self.active = self.active.without(self.mover);
        let turn = self.end_turn(None);
        self.turns.push(TurnRecord { out: Some(cause), detail, not_asked, ..turn });
        if self.active.len() == 1 {
            self.finish(Ending::new(Some(self.active.after(self.mover)), cause.into()));
        } else {
            self.next_turn();
        }
    }

    /// Notes what the latest turn took, which comes off its seat's clock, and what it thought.
    pub fn note_turn(&mut self, ms: Option<f64>, info: Option<Box<Info>>) {
        let Some(turn) = self.turns.last_mut() else { return };
        (turn.ms, turn.info) = (ms, info);
        if let (Some(time), Some(ms)) = (self.setup.time, ms) {
            let spent = Duration::from_micros((ms * 1000.0).round() as u64);
            let left = &mut self.clocks[turn.seat.index()];
            *left = time.after_turn(*left, spent, turn.mv.is_some());
        }
    }

    /// The game as a log holds it, once it is over.
    pub fn record(&self) -> Option<GameRecord> {
        let Ending { winner, reason, scores } = self.ending.clone()?;
        Some(GameRecord {
            game: self.number,
            first: self.first,
            layout: self.start_piles.clone(),
            opening: (self.opening > 0).then_some(self.opening),
            sat_out: self.sat_out(),
            turns: self.turns.clone(),
            winner,
            reason,
            scores,
            tokens: self.ledger.as_ref().map(|ledger| ledger.tokens().to_vec()),
            pot: self.ledger.as_ref().map(Ledger::pot),
            ms: None,
        })
    }

    fn begin_turn(&mut self) {
        if let Some(mv) = self.opening_move() {
            self.phase = Phase::Opening(mv);
            return;
        }
        if self.setup.rules.block != BlockPolicy::Off {
            let coin = self.setup.seed.draw(format_args!("coin/{}/{}", self.number, self.ply()), 2);
            self.heads = Some(coin == 1);
        }
        self.phase = if self.heads == Some(true) { Phase::Block } else { self.move_or_broke() };
    }

    /// The next move of the opening. None of them ends the game: the opening stops short instead.
    fn opening_move(&self) -> Option<Move> {
        let ply = self.ply();
        if ply != self.opening {
            return None;
        }
        let round = self.setup.round(self.number);
        let goes_on = |&mv: &Move| self.position.clone().play(mv, self.mover) == Ok(None);
        if let Some(book) = &self.setup.book {
            // A book is checked at a full table, but a seat that is broke sits out.
            return book.moves_of(round).get(ply).copied().filter(goes_on);
        }
        if ply >= self.setup.openings {
            return None;
        }
        let mut moves = Vec::new();
        self.position.moves_into(self.mover, &mut moves);
        moves.retain(goes_on);
        self.setup.seed.of_starts().pick(format_args!("opening/{round}/{ply}"), &moves)
    }

    fn move_or_broke(&self) -> Phase {
        let can_pay = self.ledger.as_ref().is_none_or(|ledger| ledger.can_move(self.mover));
        if can_pay { Phase::Move } else { Phase::Broke }
    }

    /// Puts away the coin and the block, and gives the turn's record.
    fn end_turn(&mut self, mv: Option<Move>) -> TurnRecord {
        self.heads = None;
        let (seat, blocked) = (self.mover, self.blocked.take());
        let (out, detail, not_asked) = (None, None, None);
        TurnRecord { seat, blocked, mv, out, detail, not_asked, ms: None, info: None }
    }

    fn next_turn(&mut self) {
        self.mover = self.position.next_mover(self.mover, self.active);
        self.begin_turn();
    }

    fn finish(&mut self, ending: Ending) {
        if let Some(ledger) = &mut self.ledger {
            ledger.settle(ending.winner);
        }
        self.phase = Phase::Over;
        self.ending = Some(ending);
    }
}
