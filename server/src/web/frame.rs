//! One moment of a game, with all that a page needs to draw it and so no need of the rules.

use games::nim::Piles;
use games::{Game, Ledger, Move, Phase, Reason, Seat};
use serde::Serialize;

/// A position and what surrounds it. It never holds the seed.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Frame {
    pub game: u64,
    pub ply: usize,
    /// Whose turn it is; `None` once the game is over.
    pub mover: Option<Seat>,
    active: Vec<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    piles: Option<Piles>,
    last: Option<Move>,
    coin: Option<&'static str>,
    blocked: Option<Move>,
    /// The cells of the winning line.
    line: Vec<Move>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tokens: Vec<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pot: Option<i64>,
    result: Option<Ending>,
}

#[derive(Debug, Clone, Copy, Serialize)]
struct Ending {
    winner: Option<Seat>,
    reason: Reason,
}

impl Frame {
    pub fn of(game: &Game<'_>) -> Frame {
        let mut frame = Frame::default();
        frame.describe(game);
        frame
    }

    /// Rewrites this frame from `game`, reusing its memory: it is done for every live move.
    pub fn describe(&mut self, game: &Game<'_>) {
        self.result = match game.phase() {
            Phase::Over { winner, reason } => Some(Ending { winner, reason }),
            _ => None,
        };
        (self.game, self.ply) = (game.number(), game.ply());
        self.mover = self.result.is_none().then(|| game.mover());
        (self.last, self.blocked, self.piles) =
            (game.last(), game.blocked(), game.position().piles());
        self.coin = game.coin().map(|heads| if heads { "heads" } else { "tails" });
        self.pot = game.ledger().map(Ledger::pot);
        self.active.clear();
        self.active.extend(game.active().iter());
        self.tokens.clear();
        self.tokens.extend(game.ledger().map_or(&[][..], Ledger::tokens));
        self.line.clear();
        if let Some(board) = game.position().board() {
            board.rows_into(self.board.get_or_insert_default());
            if let (Some(Ending { reason: Reason::Line, .. }), Some(last)) =
                (self.result, self.last)
            {
                self.line = board.winning_cells(last);
            }
        }
    }
}
