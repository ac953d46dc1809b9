//! Playing a logged game again through the rules, and saying where it departs from them.

use std::fmt;

use games::core::{Game, GameRecord, IllegalMove, Phase, Setup, TurnRecord};
use games::{BlockPolicy, Cause, Ledger, Move, Seat};
use serde::Serialize;

use crate::record::event::Event;

/// The first thing that is wrong in a game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flaw {
    /// The game's number.
    pub game: u64,
    /// The turn, as its ply from 0; `None` if the flaw is not in one turn.
    pub ply: Option<usize>,
    /// What the log says, and what it should.
    pub problem: String,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}", self.game)?;
        if let Some(ply) = self.ply {
            write!(f, ", turn {} (ply {ply})", ply + 1)?;
        }
        write!(f, ": {}", self.problem)
    }
}

/// A way in which a logged game departs from the rules.
#[derive(Debug, thiserror::Error)]
enum Mismatch {
    #[error("\"{field}\" is {logged} in the log, but the rules give {due}")]
    Field { field: &'static str, logged: String, due: String },
    #[error("fewer than two players could pay its ante")]
    NoAnte,
    #[error("the turns end here, but the game is not over")]
    TooFewTurns,
    #[error("the game was already over")]
    TooManyTurns,
    #[error("{0} is blocked, but the coin was tails")]
    BlockOnTails(Move),
    #[error("{0} is blocked, but no coin was due")]
    BlockWithNoCoin(Move),
    #[error("nothing is blocked, but the coin was heads")]
    NoBlock,
    #[error("{0} is blocked, but it was not a candidate")]
    NotACandidate(Move),
    #[error("a turn must have either \"move\" or \"out\"")]
    MoveOrOut,
    #[error("the seed gives the opening move {0}")]
    Opening(Move),
    #[error("the header's book gives the opening move {0}")]
    BookMove(Move),
    #[error("seat {0} could not pay for a move, so it was out as broke")]
    WasBroke(Seat),
    #[error("seat {0} is out as broke, but it could pay")]
    WasNotBroke(Seat),
    #[error("the move {0}")]
    Illegal(IllegalMove),
}

/// Plays `record` from `ledger`, which the game before it left, and gives the finished game.
///
/// `tell` gets `GameStarted`, then `Turn` and `Played` for each ply.
pub fn reenact(
    setup: &Setup,
    ledger: Option<Ledger>,
    record: &GameRecord,
    mut tell: impl FnMut(&Event<'_>),
) -> Result<Game, Flaw> {
    let flaw =
        |ply, problem: Mismatch| Flaw { game: record.game, ply, problem: problem.to_string() };
    let mut game =
        Game::start(setup, record.game, ledger).ok_or_else(|| flaw(None, Mismatch::NoAnte))?;
    same("first", &record.first, &game.first())
        .and_then(|()| same("piles", &record.layout.as_deref(), &game.position().piles()))
        .map_err(|problem| flaw(None, problem))?;
    tell(&Event::GameStarted(&game));
    for (ply, turn) in record.turns.iter().enumerate() {
        begin_turn(&mut game, turn).map_err(|problem| flaw(Some(ply), problem))?;
        tell(&Event::Turn(&game));
        take_turn(&mut game, turn).map_err(|problem| flaw(Some(ply), problem))?;
        game.note_turn(turn.ms, turn.info.clone());
        tell(&Event::Played(&game));
    }
    let Some(ending) = game.ending() else {
        return Err(flaw(Some(game.ply()), Mismatch::TooFewTurns));
    };
    let ledger = game.ledger();
    same("winner", &record.winner, &ending.winner)
        .and_then(|()| same("reason", &record.reason, &ending.reason))
        .and_then(|()| same("scores", &record.scores, &ending.scores))
        .and_then(|()| same("tokens", &record.tokens.as_deref(), &ledger.map(Ledger::tokens)))
        .and_then(|()| same("pot", &record.pot, &ledger.map(Ledger::pot)))
        .and_then(|()| same("opening", &record.opening.unwrap_or(0), &game.opening()))
        .and_then(|()| same("sat_out", &record.sat_out, &game.sat_out()))
        .map_err(|problem| flaw(None, problem))?;
    Ok(game)
}

/// Checks whose turn it is and the coin, and places the block.
fn begin_turn(game: &mut Game, turn: &TurnRecord) -> Result<(), Mismatch> {
    if game.phase() == Phase::Over {
        return Err(Mismatch::TooManyTurns);
    }
    same("seat", &turn.seat, &game.mover())?;
    if game.phase() != Phase::Block {
        return match (turn.blocked, game.coin()) {
            (None, _) => Ok(()),
            (Some(cell), Some(_)) => Err(Mismatch::BlockOnTails(cell)),
            (Some(cell), None) => Err(Mismatch::BlockWithNoCoin(cell)),
        };
    }
    let candidates = game.block_candidates();
    match turn.blocked {
        None if !candidates.is_empty() => Err(Mismatch::NoBlock),
        Some(cell) if !candidates.contains(&cell) => Err(Mismatch::NotACandidate(cell)),
        // With no search involved, the seed decides the very cell.
        _ if game.setup().rules.block == BlockPolicy::Winning => {
            same("blocked", &turn.blocked, &game.draw_block(&candidates))
        }
        _ => Ok(()),
    }?;
    game.block(turn.blocked);
    Ok(())
}

fn take_turn(game: &mut Game, turn: &TurnRecord) -> Result<(), Mismatch> {
    match (game.phase(), turn.mv, turn.out) {
        (_, Some(_), Some(_)) | (_, None, None) => Err(Mismatch::MoveOrOut),
        (Phase::Opening(due), mv, _) if mv != Some(due) => match game.setup().book {
            Some(_) => Err(Mismatch::BookMove(due)),
            None => Err(Mismatch::Opening(due)),
        },
        (Phase::Broke, _, out) if out != Some(Cause::Broke) => Err(Mismatch::WasBroke(turn.seat)),
        (Phase::Move, _, Some(Cause::Broke)) => Err(Mismatch::WasNotBroke(turn.seat)),
        (_, Some(mv), _) => game.play(mv).map_err(Mismatch::Illegal),
        (_, _, Some(cause)) => {
            game.leave(cause, turn.detail.clone());
            Ok(())
        }
    }
}

fn same<T: PartialEq + Serialize>(
    field: &'static str,
    logged: &T,
    due: &T,
) -> Result<(), Mismatch> {
    if logged == due {
        return Ok(());
    }
    let json = |value| protocol::text::excerpt(&serde_json::to_vec(value).unwrap_or_default());
    Err(Mismatch::Field { field, logged: json(logged), due: json(due) })
}
