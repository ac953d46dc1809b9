//! A game as pages draw it. They hold no rules, so all that they show comes from here.

use std::collections::BTreeMap;
use std::sync::Arc;

use games::core::{
    Ending, Game, GameState, Picture, PlayerView, Reason, Rules, Square, TurnRecord,
};
use games::{Action, Ledger, Seat, SeatSet};
use serde::Serialize;

/// What a page needs to know of a match's game, whatever the position.
#[derive(Debug, Clone, Serialize)]
pub struct Look {
    heading: String,
    has_marks: bool,
    /// Whether `alphabeta` can play it, and its games can be reviewed.
    has_search: bool,
    /// The words for each of the game's own reasons to end.
    endings: BTreeMap<&'static str, &'static str>,
    /// The picture before the first game.
    empty: Picture,
}

impl Look {
    /// `None` only for rules that are not valid.
    pub fn of(rules: &Rules) -> Option<Look> {
        let (game, variant) = (rules.game_type().ok()?, rules.variant().ok()?);
        Some(Look {
            heading: variant.heading,
            has_marks: game.has_marks,
            has_search: game.has_position(),
            endings: game.endings.iter().map(|(reason, words)| (reason.as_str(), *words)).collect(),
            empty: variant.empty.picture(None, None),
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
    state: Arc<dyn GameState>,
    mover: Seat,
    active: SeatSet,
    last: Option<Action>,
    heads: Option<bool>,
    blocked: Option<Action>,
    ledger: Option<Ledger>,
    clock_ms: Option<Vec<u64>>,
    ending: Option<Ending>,
}

impl Snapshot {
    pub fn of(game: &Game) -> Snapshot {
        Snapshot {
            game: game.number(),
            ply: game.ply(),
            state: Arc::clone(game.state()),
            mover: game.mover(),
            active: game.active(),
            last: game.last().cloned(),
            heads: game.coin(),
            blocked: game.blocked().cloned(),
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
        let label = |mv: &Action| self.state.move_text(mv).label;
        let words = |turn: &TurnRecord| TurnWords {
            mv: turn.mv.as_ref().map(label),
            blocked: turn.blocked.as_ref().map(label),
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
    #[serde(flatten)]
    view: PlayerView,
    last: Option<Action>,
    coin: Option<&'static str>,
    blocked: Option<Action>,
    blocked_words: Option<String>,
    line: Vec<Square>,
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
        let Snapshot { state, last, blocked, ledger, ending, .. } = snapshot;
        let mover = ending.is_none().then_some(snapshot.mover);
        let picture = state.picture(last.as_ref(), mover).with_block(blocked.as_ref());
        Frame {
            game: snapshot.game,
            ply: snapshot.ply,
            mover,
            active: snapshot.active.iter().collect(),
            view: state.view(),
            last,
            coin: snapshot.heads.map(|heads| if heads { "heads" } else { "tails" }),
            blocked_words: blocked.as_ref().map(|mv| state.move_text(mv).suggestion),
            blocked,
            line: picture.winning_squares(),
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
