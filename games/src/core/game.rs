//! One game as a state machine: turn order, the coin, going out and paying.
//!
//! A driver asks for the [`Phase`] and supplies what it calls for. The referee takes that from
//! sockets and its search; `verify` and replay take it from a log.

use std::sync::Arc;
use std::time::Duration;

use super::turns::Turns;
use super::{
    Ending, GameRecord, GameState, IllegalMove, Info, LegalMoves, MoveText, Next, Picture,
    RulesFailure, Setup, StartOptions, Step, TurnRecord, Variant,
};
use crate::hosted::{self, Shown};
use crate::{Action, BlockPolicy, Cause, Ledger, Seat, SeatSet};

/// Rules that ask for more rolls than this between two turns are taken to do so for ever.
const MOST_ROLLS_IN_A_ROW: usize = 10_000;

/// What a game is waiting for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Phase {
    /// The referee makes this move for the mover: [`Game::play`] it.
    Opening(Action),
    /// The coin showed heads: give [`Game::block`] the move to block, or `None` if there is none.
    Block,
    /// The mover cannot pay: [`Game::leave`] as [`Cause::Broke`].
    Broke,
    /// The mover chooses: [`Game::play`] or [`Game::leave`].
    Move,
    /// The game is over and its pot is settled: see [`Game::ending`].
    Over,
}

/// Why a game does not begin.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CannotStart {
    /// With betting, the match is over.
    #[error("fewer than two players could pay its ante")]
    NoAnte,
    /// That is no player's fault.
    #[error(transparent)]
    Rules(#[from] RulesFailure),
}

/// Why a move was not played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    /// The player's fault. The game is as it was.
    #[error(transparent)]
    Illegal(#[from] IllegalMove<Action>),
    /// No player's fault. The game cannot go on.
    #[error(transparent)]
    Rules(#[from] RulesFailure),
}

/// A game in progress, or just finished.
#[derive(Debug, Clone)]
pub struct Game {
    setup: Setup,
    number: u64,
    first: Seat,
    layout: Option<Vec<u8>>,
    longest_game: u32,
    entered: SeatSet,
    state: Arc<dyn GameState>,
    /// Without the blocked move. Empty once the game is over.
    legal: LegalMoves,
    ledger: Option<Ledger>,
    active: SeatSet,
    mover: Seat,
    phase: Phase,
    ending: Option<Ending>,
    heads: Option<bool>,
    blocked: Option<Action>,
    last: Option<Action>,
    opening: usize,
    /// What chance brought before the first turn, and how a hosted game then looked.
    first_rolls: Vec<Action>,
    start: Option<Arc<Shown>>,
    /// How many rolls there have been.
    rolls: u64,
    turns: Turns,
    /// Each seat's time left. Empty with no game clock.
    clocks: Vec<Duration>,
}

impl Game {
    /// Takes the antes and begins game `number`.
    ///
    /// `ledger` is the one that the previous game left, or [`Setup::ledger`] for the first.
    pub fn start(setup: &Setup, number: u64, ledger: Option<Ledger>) -> Result<Game, CannotStart> {
        Game::start_from(None, setup, number, ledger)
    }

    /// As [`Game::start`], from another `empty` state than that of the rules in `setup`. A hosted
    /// game starts from one that its host or a log stands behind.
    pub fn start_from(
        empty: Option<Arc<dyn GameState>>,
        setup: &Setup,
        number: u64,
        mut ledger: Option<Ledger>,
    ) -> Result<Game, CannotStart> {
        let active = ledger.as_ref().map_or(SeatSet::all(setup.rules.seats), Ledger::solvent);
        if active.len() < 2 {
            return Err(CannotStart::NoAnte);
        }
        if let Some(ledger) = &mut ledger {
            ledger.pay_antes(active);
        }
        let opener = setup.opener(number);
        let first = if active.contains(opener) { opener } else { active.after(opener) };
        let Variant { empty: usual, longest_game, .. } =
            setup.rules.variant().map_err(|error| RulesFailure(error.0))?;
        let empty = empty.unwrap_or(usual);
        let (seed, round) = (&setup.seed.of_starts(), setup.round(number));
        let layout = setup.layout.as_deref();
        let step = empty.start(&StartOptions { seed, round, first, active, layout });
        let mut game = Game {
            setup: setup.clone(),
            number,
            first,
            layout: None,
            longest_game,
            entered: active,
            state: empty,
            legal: LegalMoves::NONE,
            ledger,
            active,
            mover: first,
            phase: Phase::Move,
            ending: None,
            heads: None,
            blocked: None,
            last: None,
            opening: 0,
            first_rolls: Vec::new(),
            start: None,
            rolls: 0,
            turns: Turns::default(),
            clocks: setup.time.map_or(Vec::new(), |time| vec![time.base; setup.rules.seats.into()]),
        };
        game.advance(step)?;
        if setup.rules.game_type().is_ok_and(|game| game.layout.is_some()) {
            game.layout = game.state.view().piles;
        }
        Ok(game)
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
        self.phase.clone()
    }

    /// The result, once the game is over.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The position, with its rules.
    pub fn state(&self) -> &Arc<dyn GameState> {
        &self.state
    }

    /// How the pieces were set out, in a game where that varies.
    pub fn layout(&self) -> Option<&[u8]> {
        self.layout.as_deref()
    }

    /// How the game looks, with the last move and what the mover may do.
    pub fn picture(&self) -> Picture {
        let mover = self.ending.is_none().then_some(self.mover);
        self.state.picture(self.last(), mover).with_block(self.blocked())
    }

    /// The words for a move of this game.
    pub fn move_text(&self, action: &Action) -> MoveText {
        self.state.move_text(action)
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

    /// A copy that keeps no turns of its own. They are the first of `all`, the whole game's.
    pub fn sharing(&self, all: &Arc<Vec<TurnRecord>>) -> Game {
        let mut game = self.clone();
        game.turns.share(all);
        game
    }

    /// What chance brought before the first turn.
    pub fn first_rolls(&self) -> &[Action] {
        &self.first_rolls
    }

    /// How a hosted game looked at its first turn.
    pub fn start_shown(&self) -> Option<&Arc<Shown>> {
        self.start.as_ref()
    }

    /// Every move and every roll so far, in order. In our own games, `None` stands for a turn on
    /// which a seat went out. A hosted game's rules never hear of that.
    pub fn history(&self) -> impl Iterator<Item = Option<&Action>> {
        let shows_exits = self.setup.rules.hosted().is_none();
        let of_turns = self.turns.iter().flat_map(move |turn| {
            let mv = Some(turn.mv.as_ref()).filter(|mv| mv.is_some() || shows_exits);
            mv.into_iter().chain(turn.rolls.iter().map(Some))
        });
        self.first_rolls.iter().map(Some).chain(of_turns)
    }

    /// `failure`, with the moves that led to it.
    pub fn locate(&self, RulesFailure(problem): RulesFailure) -> RulesFailure {
        let moves: Vec<_> = self.history().flatten().collect();
        let (number, moves) = (self.number, serde_json::json!(moves));
        RulesFailure(format!("{problem} (game {number}, after the moves {moves})"))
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
    pub fn blocked(&self) -> Option<&Action> {
        self.blocked.as_ref()
    }

    /// The latest move.
    pub fn last(&self) -> Option<&Action> {
        self.last.as_ref()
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

    /// The mover's legal moves. A blocked move is not among them.
    pub fn legal(&self) -> &LegalMoves {
        &self.legal
    }

    /// The seed's choice of this turn's block, among the moves that the policy `kept`.
    pub fn pick_block(&self, kept: &[Action]) -> Option<Action> {
        self.setup.seed.pick(format_args!("block/{}/{}", self.number, self.ply()), kept)
    }

    /// Blocks `action` for this turn. Does nothing outside [`Phase::Block`].
    pub fn block(&mut self, action: Option<Action>) {
        if self.phase == Phase::Block {
            if let Some(action) = &action {
                self.legal.remove(action);
            }
            self.blocked = action;
            self.phase = self.move_or_broke();
        }
    }

    /// Plays the mover's move.
    pub fn play(&mut self, action: impl Into<Action>) -> Result<(), PlayError> {
        let action = action.into();
        let is_opening = matches!(&self.phase, Phase::Opening(due) if *due == action);
        if !is_opening && self.phase != Phase::Move {
            return Err(IllegalMove::NotDue(action).into());
        }
        if self.blocked() == Some(&action) {
            return Err(IllegalMove::Blocked(action).into());
        }
        if !self.legal.contains(&action) {
            return Err(self.state.explain_illegal(&action, self.mover).into());
        }
        let step = match action.is_null() {
            // On the wire and in a log, null means that there is no move.
            true => Err(RulesFailure("they list null as a move".into())),
            false => self.state.apply(&action, self.mover, self.active),
        };
        if is_opening {
            self.opening += 1;
        } else if let Some(ledger) = &mut self.ledger {
            ledger.pay_move(self.mover);
        }
        self.last = Some(action.clone());
        let turn = self.end_turn(Some(action));
        self.turns.push(turn);
        Ok(self.advance(step)?)
    }

    /// Puts the mover out. Does nothing outside [`Phase::Move`] and [`Phase::Broke`].
    pub fn leave(&mut self, cause: Cause, detail: Option<String>) -> Result<(), RulesFailure> {
        self.put_out(cause, detail, None)
    }

    /// As [`Game::leave`], for a mover that is not asked, since the referee gave up on it: `why`.
    pub fn leave_unasked(&mut self, why: &str) -> Result<(), RulesFailure> {
        let detail = format!("not asked, since it {why}");
        self.put_out(Cause::Disconnect, Some(detail), Some(why.into()))
    }

    fn put_out(
        &mut self,
        cause: Cause,
        detail: Option<String>,
        not_asked: Option<String>,
    ) -> Result<(), RulesFailure> {
        if !matches!(self.phase, Phase::Move | Phase::Broke) {
            return Ok(());
        }
        self.active = self.active.without(self.mover);
        let turn = self.end_turn(None);
        self.turns.push(TurnRecord { out: Some(cause), detail, not_asked, ..turn });
        if self.active.len() > 1 {
            return self.advance(self.state.skip(self.mover, self.active));
        }
        self.finish(Ending::new(Some(self.active.after(self.mover)), cause.into()));
        Ok(())
    }

    /// Notes what the latest turn took, which comes off its seat's clock, and its `info`.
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
            layout: self.layout.clone(),
            opening: (self.opening > 0).then_some(self.opening),
            sat_out: self.sat_out(),
            rolls: self.first_rolls.clone(),
            start: self.start.clone(),
            turns: self.turns.to_vec(),
            winner,
            reason,
            scores,
            tokens: self.ledger.as_ref().map(|ledger| ledger.tokens().to_vec()),
            pot: self.ledger.as_ref().map(Ledger::pot),
            ms: None,
        })
    }

    /// Takes the rules' next step. If they failed, the error says at which moves.
    fn advance(&mut self, step: Result<Step, RulesFailure>) -> Result<(), RulesFailure> {
        let step = step.and_then(|step| self.roll_dice(step));
        step.and_then(|step| self.accept_step(step)).map_err(|failure| self.locate(failure))
    }

    /// Makes every roll that `step` leads to.
    fn roll_dice(&mut self, mut step: Step) -> Result<Step, RulesFailure> {
        if !matches!(step.next, Next::Roll(_)) {
            return Ok(step);
        }
        let rolls = self.turns.last_mut().map_or(&mut self.first_rolls, |turn| &mut turn.rolls);
        while let Next::Roll(outcomes) = &step.next
            && rolls.len() < MOST_ROLLS_IN_A_ROW
        {
            let label = format_args!("dice/{}/{}", self.number, self.rolls);
            let outcome = self.setup.seed.pick_weighted(label, outcomes).cloned();
            let outcome = outcome.ok_or_else(|| RulesFailure("a roll has no outcome".into()))?;
            self.rolls += 1;
            rolls.push(outcome.clone());
            step = step.state.roll(&outcome, self.active)?;
        }
        Ok(step)
    }

    fn accept_step(&mut self, Step { state, next }: Step) -> Result<(), RulesFailure> {
        if let Some(scene) = state.scene() {
            let shown = self.turns.last_mut().map_or(&mut self.start, |turn| &mut turn.shown);
            *shown = Some(Arc::new(scene.shown()));
        }
        self.state = state;
        // Rules come from anywhere, and a bug in them must not become a player's loss.
        let problem = match next {
            Next::Roll(_) => format!("they roll {MOST_ROLLS_IN_A_ROW} times with no turn between"),
            Next::Over(_) if self.turns.is_empty() => "the game is over before any move".into(),
            Next::Turn { mover, .. } if !self.active.contains(mover) => {
                format!("they give the turn to seat {mover}, which is not in the game")
            }
            Next::Turn { mover, legal } if legal.is_empty() => {
                format!("seat {mover} has no legal move, but the game is not over")
            }
            Next::Turn { .. } if self.moves_left() == 0 => {
                // Nobody knows how long a hosted game can be, so it has a limit of its own.
                if self.setup.rules.hosted().is_some() {
                    self.finish(Ending::new(None, hosted::MAX_MOVES));
                    return Ok(());
                }
                format!("the game goes on past its longest, {} moves", self.longest_game)
            }
            Next::Over(Ending { winner: Some(seat), .. }) if !self.active.contains(seat) => {
                format!("they name seat {seat} as the winner, which is not in the game")
            }
            Next::Turn { mover, legal } => {
                (self.mover, self.legal) = (mover, legal);
                return self.begin_turn();
            }
            Next::Over(ending) => {
                self.finish(ending);
                return Ok(());
            }
        };
        Err(RulesFailure(problem))
    }

    /// The most moves that may still be made.
    pub fn moves_left(&self) -> usize {
        (self.longest_game as usize).saturating_sub(self.moves_made())
    }

    /// Every turn was a move, except one for each seat that went out.
    fn moves_made(&self) -> usize {
        self.ply() - (self.entered.len() - self.active.len())
    }

    fn begin_turn(&mut self) -> Result<(), RulesFailure> {
        if let Some(action) = self.opening_move()? {
            self.phase = Phase::Opening(action);
            return Ok(());
        }
        if self.setup.rules.block != BlockPolicy::Off {
            let coin = self
                .setup
                .seed
                .random_below(format_args!("coin/{}/{}", self.number, self.ply()), 2);
            self.heads = Some(coin == 1);
        }
        self.phase = if self.heads == Some(true) { Phase::Block } else { self.move_or_broke() };
        Ok(())
    }

    /// The next move of the opening. None of them ends the game: the opening stops short instead.
    fn opening_move(&self) -> Result<Option<Action>, RulesFailure> {
        let (ply, round) = (self.ply(), self.setup.round(self.number));
        if ply != self.opening {
            return Ok(None);
        }
        let candidates = match &self.setup.book {
            Some(book) => {
                // A book is checked at a full table, but a seat that is broke sits out.
                let in_book = book.moves_of(round).get(ply).map(|&mv| Action::from(mv));
                Vec::from_iter(in_book.filter(|action| self.legal.contains(action)))
            }
            None if ply < self.setup.openings => self.legal.to_vec(),
            None => return Ok(None),
        };
        let mut non_final = Vec::new();
        for action in candidates {
            if !self.state.ends_game(&action, self.mover, self.active)? {
                non_final.push(action);
            }
        }
        Ok(self.setup.seed.of_starts().pick(format_args!("opening/{round}/{ply}"), &non_final))
    }

    fn move_or_broke(&self) -> Phase {
        let can_pay = self.ledger.as_ref().is_none_or(|ledger| ledger.can_move(self.mover));
        if can_pay { Phase::Move } else { Phase::Broke }
    }

    /// Puts away the coin and the block, and gives the turn's record.
    fn end_turn(&mut self, mv: Option<Action>) -> TurnRecord {
        self.heads = None;
        let (seat, blocked) = (self.mover, self.blocked.take());
        let (out, detail, not_asked, rolls, shown, ms, info) = Default::default();
        TurnRecord { seat, blocked, mv, out, detail, not_asked, rolls, shown, ms, info }
    }

    fn finish(&mut self, ending: Ending) {
        if let Some(ledger) = &mut self.ledger {
            ledger.settle(ending.winner);
        }
        self.phase = Phase::Over;
        self.legal = LegalMoves::NONE;
        self.ending = Some(ending);
    }
}
