//! A game as pages draw it. They hold no rules, so all that they show comes from here.

use std::collections::BTreeMap;

use games::core::{Ending, Game, Picture, Position, Reason, Rules, TurnRecord};
use games::{Ledger, Move, Seat, SeatSet};
use serde::Serialize;

/// What a page needs to know of a match's game, whatever the position.
#[derive(Debug, Clone, Serialize)]
pub struct Look {
    heading: String,
    has_marks: bool,
    /// The words for each of the game's own reasons to end.
    endings: BTreeMap<&'static str, &'static str>,
    /// What is on the table before the first game.
    empty: Picture,
}

impl Look {
    /// `None` only for rules that are not valid.
    pub fn of(rules: &Rules) -> Option<Look> {
        let (game, empty) = (rules.game_type().ok()?, rules.empty_position().ok()?);
        Some(Look {
            heading: empty.heading(),
            has_marks: game.has_marks,
            endings: game.endings.iter().map(|(reason, words)| (reason.as_str(), *words)).collect(),
            empty: empty.picture(None),
        })
    }
}

/// One moment of a game. It never holds the seed.
///
/// A table takes one at every move, so it is only a copy. It becomes a [`Frame`], with a picture,
/// when it is sent to someone.
#[derive(Debug, Clone, Serialize)]
#[serde(into = "Frame")]
pub struct Snapshot {
    pub game: u64,
    pub ply: usize,
    position: Box<dyn Position>,
    mover: Seat,
    active: SeatSet,
    last: Option<Move>,
    heads: Option<bool>,
    blocked: Option<Move>,
    ledger: Option<Ledger>,
    clock_ms: Option<Vec<u64>>,
    ending: Option<Ending>,
}

impl Snapshot {
    pub fn of(game: &Game) -> Snapshot {
        Snapshot {
            game: game.number(),
            ply: game.ply(),
            position: game.position().boxed(),
            mover: game.mover(),
            active: game.active(),
            last: game.last(),
            heads: game.coin(),
            blocked: game.blocked(),
            ledger: game.ledger().cloned(),
            clock_ms: game.clocks_ms(),
            ending: game.ending().cloned(),
        }
    }

    /// The same, once the mover's game clock has run down to `left_ms`.
    pub fn with_movers_clock(mut self, left_ms: u64) -> Snapshot {
        if let Some(clocks) = &mut self.clock_ms {
            clocks[self.mover.index()] = left_ms;
        }
        self
    }

    /// The words for `turns` of this game.
    pub fn words(&self, turns: &[TurnRecord]) -> Vec<TurnWords> {
        let label = |mv| self.position.move_words(mv).label;
        let words = |turn: &TurnRecord| TurnWords {
            mv: turn.mv.map(label),
            blocked: turn.blocked.map(label),
        };
        turns.iter().map(words).collect()
    }
}

/// A turn's moves, as a list of turns shows them.
#[derive(Debug, Serialize)]
pub struct TurnWords {
    #[serde(rename = "move")]
    mv: Option<String>,
    blocked: Option<String>,
}

/// The `frame` that `docs/reference/http.md` describes.
#[derive(Serialize)]
struct Frame {
    game: u64,
    ply: usize,
    /// Whose turn it is; `None` once the game is over.
    mover: Option<Seat>,
    active: Vec<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    piles: Option<Vec<u8>>,
    last: Option<Move>,
    coin: Option<&'static str>,
    blocked: Option<Move>,
    blocked_words: Option<String>,
    line: Vec<[u8; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pot: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock_ms: Option<Vec<u64>>,
    result: Option<GameResult>,
    picture: Picture,
}

#[derive(Serialize)]
struct GameResult {
    winner: Option<Seat>,
    reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<i64>>,
}

impl From<Snapshot> for Frame {
    fn from(snapshot: Snapshot) -> Frame {
        let Snapshot { position, last, blocked, ledger, ending, .. } = snapshot;
        let mover = ending.is_none().then_some(snapshot.mover);
        let picture = position.picture_of_turn(last, mover, blocked);
        let mut board = None;
        position.board_into(&mut board);
        Frame {
            game: snapshot.game,
            ply: snapshot.ply,
            mover,
            active: snapshot.active.iter().collect(),
            board,
            piles: position.piles().map(Vec::from),
            last,
            coin: snapshot.heads.map(|heads| if heads { "heads" } else { "tails" }),
            blocked,
            blocked_words: blocked.map(|mv| position.move_words(mv).advice),
            line: picture.winning_places(),
            tokens: ledger.as_ref().map(|ledger| ledger.tokens().to_vec()),
            pot: ledger.as_ref().map(Ledger::pot),
            clock_ms: snapshot.clock_ms,
            result: ending.map(|Ending { winner, reason, scores, .. }| GameResult {
                winner,
                reason,
                scores,
            }),
            picture,
        }
    }
}
