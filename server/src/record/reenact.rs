//! Playing a logged game again through the rules, and saying where it departs from them.

use std::sync::Arc;

use games::core::{
    CannotStart, Game, GameRecord, GameState, IllegalMove, Phase, PlayError, RulesFailure, Setup,
    TurnRecord,
};
use games::hosted::{LoggedState, Shown};
use games::{BlockPolicy, Cause, Ledger, Seat};
use serde::Serialize;

use crate::record::event::Event;
use crate::rules::LoadedRules;

/// The first thing that is wrong in a game.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("game {game}{}: {problem}", at_turn(*.ply))]
pub struct Flaw {
    /// The game's number.
    pub game: u64,
    /// The turn, as its ply from 0; `None` if the flaw is not in one turn.
    pub ply: Option<usize>,
    /// What the log says, and what it should.
    pub problem: String,
}

fn at_turn(ply: Option<usize>) -> String {
    ply.map(|ply| format!(", turn {}", ply + 1)).unwrap_or_default()
}

/// A way in which a logged game departs from the rules.
#[derive(Debug, thiserror::Error)]
enum Mismatch {
    #[error("\"{field}\" is {logged} in the log, but the rules give {due}")]
    Field { field: &'static str, logged: String, due: String },
    #[error(transparent)]
    CannotStart(#[from] CannotStart),
    #[error(transparent)]
    Rules(#[from] RulesFailure),
    #[error("the turns end here, but the game is not over")]
    TooFewTurns,
    #[error("the game was already over")]
    TooManyTurns,
    #[error("{0} is blocked, but the coin was tails")]
    BlockOnTails(String),
    #[error("{0} is blocked, but no coin was due")]
    BlockWithNoCoin(String),
    #[error("nothing is blocked, but the coin was heads")]
    NoBlock,
    #[error("{0} is blocked, but it was not a candidate")]
    NotACandidate(String),
    #[error("a turn must have either \"move\" or \"out\"")]
    MoveOrOut,
    #[error("the seed gives the opening move {0}")]
    Opening(String),
    #[error("the header's book gives the opening move {0}")]
    BookMove(String),
    #[error("seat {0} could not pay for a move, so it was out as broke")]
    WasBroke(Seat),
    #[error("seat {0} is out as broke, but it could pay")]
    WasNotBroke(Seat),
    #[error("the move {0}")]
    Illegal(IllegalMove<String>),
}

/// Plays `record` from `ledger`, which the game before it left, and gives the finished game.
///
/// `on_event` gets `GameStarted`, then `Turn` and `Played` for each ply. A hosted game is played
/// by its `rules` if they are given, and otherwise by the steps in `record`.
pub fn reenact(
    setup: &Setup,
    rules: Option<&Arc<LoadedRules>>,
    ledger: Option<Ledger>,
    record: &GameRecord,
    mut on_event: impl FnMut(&Event<'_>),
) -> Result<Game, Flaw> {
    let flaw =
        |ply, problem: Mismatch| Flaw { game: record.game, ply, problem: problem.to_string() };
    let logged = |game| Arc::new(LoggedState::empty(game, record)) as Arc<dyn GameState>;
    let empty = rules.map(LoadedRules::empty_state).or_else(|| setup.rules.hosted().map(logged));
    let started = Game::start_from(empty, setup, record.game, ledger);
    let mut game = started.map_err(|why| flaw(None, why.into()))?;
    check_equal("first", &record.first, &game.first())
        .and_then(|()| check_equal("piles", &record.layout.as_deref(), &game.layout()))
        .and_then(|()| check_equal("rolls", &&record.rolls[..], &game.first_rolls()))
        .and_then(|()| check_shown(&game, record.start.as_deref()))
        .map_err(|problem| flaw(None, problem))?;
    on_event(&Event::GameStarted(&game));
    for (ply, turn) in record.turns.iter().enumerate() {
        begin_turn(&mut game, turn).map_err(|problem| flaw(Some(ply), problem))?;
        on_event(&Event::Turn(&game));
        take_turn(&mut game, turn)
            .and_then(|()| check_equal("rolls", &turn.rolls, &game.turns()[ply].rolls))
            .and_then(|()| check_shown(&game, turn.shown.as_deref()))
            .map_err(|problem| flaw(Some(ply), problem))?;
        game.note_turn(turn.ms, turn.info.clone());
        on_event(&Event::Played(&game));
    }
    let Some(ending) = game.ending() else {
        return Err(flaw(Some(game.ply()), Mismatch::TooFewTurns));
    };
    let ledger = game.ledger();
    check_equal("winner", &record.winner, &ending.winner)
        .and_then(|()| check_equal("reason", &record.reason, &ending.reason))
        .and_then(|()| check_equal("scores", &record.scores, &ending.scores))
        .and_then(|()| {
            check_equal("tokens", &record.tokens.as_deref(), &ledger.map(Ledger::tokens))
        })
        .and_then(|()| check_equal("pot", &record.pot, &ledger.map(Ledger::pot)))
        .and_then(|()| check_equal("opening", &record.opening.unwrap_or(0), &game.opening()))
        .and_then(|()| check_equal("sat_out", &record.sat_out, &game.sat_out()))
        .map_err(|problem| flaw(None, problem))?;
    Ok(game)
}

/// Checks whose turn it is and the coin, and places the block.
fn begin_turn(game: &mut Game, turn: &TurnRecord) -> Result<(), Mismatch> {
    if game.phase() == Phase::Over {
        return Err(Mismatch::TooManyTurns);
    }
    check_equal("seat", &turn.seat, &game.mover())?;
    if game.phase() != Phase::Block {
        return match (&turn.blocked, game.coin()) {
            (None, _) => Ok(()),
            (Some(blocked), Some(_)) => Err(Mismatch::BlockOnTails(quote(blocked))),
            (Some(blocked), None) => Err(Mismatch::BlockWithNoCoin(quote(blocked))),
        };
    }
    let candidates = game.block_candidates();
    match &turn.blocked {
        None if !candidates.is_empty() => Err(Mismatch::NoBlock),
        Some(blocked) if !candidates.contains(blocked) => {
            Err(Mismatch::NotACandidate(quote(blocked)))
        }
        // With no search involved, the seed decides the very move.
        _ if game.setup().rules.block == BlockPolicy::Winning => {
            check_equal("blocked", &turn.blocked, &game.pick_block(&candidates))
        }
        _ => Ok(()),
    }?;
    game.block(turn.blocked.clone());
    Ok(())
}

fn take_turn(game: &mut Game, turn: &TurnRecord) -> Result<(), Mismatch> {
    match (game.phase(), turn.mv.as_ref(), turn.out) {
        (_, Some(_), Some(_)) | (_, None, None) => Err(Mismatch::MoveOrOut),
        (Phase::Opening(due), mv, _) if mv != Some(&due) => match game.setup().book {
            Some(_) => Err(Mismatch::BookMove(quote(&due))),
            None => Err(Mismatch::Opening(quote(&due))),
        },
        (Phase::Broke, _, out) if out != Some(Cause::Broke) => Err(Mismatch::WasBroke(turn.seat)),
        (Phase::Move, _, Some(Cause::Broke)) => Err(Mismatch::WasNotBroke(turn.seat)),
        (_, Some(mv), _) => game.play(mv.clone()).map_err(|error| match error {
            PlayError::Illegal(illegal) => Mismatch::Illegal(illegal.map(|mv| quote(&mv))),
            PlayError::Rules(failure) => failure.into(),
        }),
        (_, _, Some(cause)) => Ok(game.leave(cause, turn.detail.clone())?),
    }
}

/// Checks that a hosted game's latest step looks as it is `logged`.
fn check_shown(game: &Game, logged: Option<&Shown>) -> Result<(), Mismatch> {
    let due = game.turns().last().map_or(game.start_shown(), |turn| turn.shown.as_ref());
    let nothing = Shown::default();
    let (logged, due) = (logged.unwrap_or(&nothing), due.map_or(&nothing, Arc::as_ref));
    check_equal("labels", &logged.labels, &due.labels)?;
    // What a game with no board prints may differ from one Python to the next.
    match game.setup().rules.hosted().is_some_and(|hosted| hosted.shape.is_some()) {
        true => check_equal("changes", &logged.changes, &due.changes),
        false => Ok(()),
    }
}

/// A value from a log, short enough for a message and safe to print.
fn quote(value: &impl Serialize) -> String {
    protocol::text::excerpt(&serde_json::to_vec(value).unwrap_or_default())
}

fn check_equal<T: PartialEq + Serialize>(
    field: &'static str,
    logged: &T,
    due: &T,
) -> Result<(), Mismatch> {
    if logged == due {
        return Ok(());
    }
    Err(Mismatch::Field { field, logged: quote(logged), due: quote(due) })
}
