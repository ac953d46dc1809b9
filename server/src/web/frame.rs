//! A game as pages draw it. They hold no rules, so all that they show comes from here.

use std::collections::BTreeMap;
use std::iter::once;
use std::sync::Arc;

use games::core::{
    Ending, Game, GameState, Picture, PlayerView, Reason, Rules, Square, TurnRecord,
};
use games::hosted::Scene;
use games::{Action, Ledger, Seat};
use serde::Serialize;

use super::picture_change::PictureChange;
use crate::record::passes;
use crate::record::wording::for_people;

/// What a page needs to know of a match's game, whatever the position.
#[derive(Debug, Clone, Serialize)]
pub struct GameInfo {
    heading: String,
    has_marks: bool,
    /// Whether `alphabeta` can play it, and its games can be reviewed.
    has_search: bool,
    /// The words for each of the game's own reasons to end.
    endings: BTreeMap<&'static str, &'static str>,
    /// The picture before the first game.
    empty: Picture,
}

impl GameInfo {
    /// `None` only for rules that are not valid.
    pub fn of(rules: &Rules) -> Option<GameInfo> {
        let (game, variant) = (rules.game_type().ok()?, rules.variant().ok()?);
        Some(GameInfo {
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
pub struct Snapshot {
    pub game: u64,
    pub ply: usize,
    #[serde(skip)]
    state: Arc<dyn GameState>,
    /// Whose turn it is; `None` once the game is over.
    mover: Option<Seat>,
    active: Vec<Seat>,
    last: Option<Action>,
    coin: Option<&'static str>,
    blocked: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pot: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock_ms: Option<Vec<u64>>,
    result: Option<GameResult>,
}

impl Snapshot {
    pub fn of(game: &Game) -> Snapshot {
        let result = |Ending { winner, reason, scores, .. }| GameResult { winner, reason, scores };
        Snapshot {
            game: game.number(),
            ply: game.ply(),
            state: Arc::clone(game.state()),
            mover: game.ending().is_none().then_some(game.mover()),
            active: game.active().iter().collect(),
            last: game.last().cloned(),
            coin: game.coin().map(|heads| if heads { "heads" } else { "tails" }),
            blocked: game.blocked().cloned(),
            tokens: game.ledger().map(|ledger| ledger.tokens().to_vec()),
            pot: game.ledger().map(Ledger::pot),
            clock_ms: game.clocks_ms(),
            result: game.ending().cloned().map(result),
        }
    }

    /// The same, once the mover's game clock has run down to `left_ms`.
    pub fn with_movers_clock(mut self, left_ms: u64) -> Snapshot {
        if let (Some(clocks), Some(mover)) = (&mut self.clock_ms, self.mover) {
            clocks[mover.index()] = left_ms;
        }
        self
    }

    pub fn into_frame(self) -> Frame {
        let Snapshot { state, last, blocked, mover, .. } = &self;
        let picture = state.picture(last.as_ref(), *mover).with_block(blocked.as_ref());
        Frame {
            view: state.view(),
            blocked_words: blocked.as_ref().map(|mv| state.move_text(mv).suggestion),
            line: picture.winning_squares(),
            labels: state.scene().map(Scene::labels).unwrap_or_default(),
            drawing: Drawing::Picture(picture),
            snapshot: self,
        }
    }

    /// The words for `turns` of this game. Chance brought `first_chance` before the first.
    pub fn words(
        &self,
        rules: &Rules,
        first_chance: &[String],
        turns: &[TurnRecord],
    ) -> Vec<TurnWords> {
        let label = |mv: &Action| self.state.move_text(mv).label;
        // A log keeps a roll with the turn before it, but it matters to the one after.
        let later = turns.iter().map(|turn| turn.shown.as_ref().map_or(&[][..], |one| &one.chance));
        let next_movers = turns.iter().skip(1).map(|turn| Some(turn.seat)).chain([self.mover]);
        let words = |((turn, chance), next): ((&TurnRecord, &[String]), _)| TurnWords {
            chance: chance.into(),
            mv: turn.move_text(&*self.state).map(|text| text.label),
            blocked: turn.blocked.as_ref().map(label),
            detail: turn.detail.as_ref().map(|detail| for_people(detail, rules)),
            passed: passes::between(turn, next, rules),
        };
        turns.iter().zip(once(first_chance).chain(later)).zip(next_movers).map(words).collect()
    }
}

/// `turns` without what the log keeps of a hosted game's steps. Pages get pictures instead.
pub fn without_steps(turns: impl IntoIterator<Item = TurnRecord>) -> Vec<TurnRecord> {
    let mut turns = Vec::from_iter(turns);
    turns.iter_mut().for_each(|turn| turn.shown = None);
    turns
}

/// A frame for each of a game's `positions`. A hosted game can be very long and its board very
/// large, so after the first it has only the changes.
pub fn frames<'a>(positions: impl Iterator<Item = &'a Game>) -> Vec<Frame> {
    let mut before: Option<Picture> = None;
    let frame = |game: &Game| {
        let mut frame = Snapshot::of(game).into_frame();
        if let (Drawing::Picture(picture), Some(_)) = (&frame.drawing, game.state().scene())
            && let Some(before) = before.replace(picture.clone())
        {
            frame.drawing = Drawing::Change(PictureChange::between(&before, picture));
        }
        frame
    };
    positions.map(frame).collect()
}

/// A turn's moves, as a list of turns shows them.
#[derive(Debug, Serialize)]
pub struct TurnWords {
    #[serde(rename = "move")]
    mv: Option<String>,
    blocked: Option<String>,
    /// What chance brought just before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chance: Vec<String>,
    /// What happened, for a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// The seat that had to pass just after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<Seat>,
}

/// The `frame` that `docs/reference/http.md` describes.
#[derive(Serialize)]
pub struct Frame {
    #[serde(flatten)]
    snapshot: Snapshot,
    #[serde(flatten)]
    view: PlayerView,
    blocked_words: Option<String>,
    line: Vec<Square>,
    /// In a hosted game, each seat's label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<String>,
    #[serde(flatten)]
    drawing: Drawing,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Drawing {
    Picture(Picture),
    Change(PictureChange),
}

#[derive(Debug, Clone, Serialize)]
struct GameResult {
    winner: Option<Seat>,
    reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<i64>>,
}
