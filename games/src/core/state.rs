//! The one trait through which the referee plays a game.
//!
//! The table, the log, the pages and the tournament know nothing else of a game's rules.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;

use super::{Ending, IllegalMove, LegalMoves, MoveText, Picture};
use crate::hosted::Scene;
use crate::{Action, Seat, SeatSet, Seed};

/// One moment of a game, with that game's rules. It never changes: a move gives a new state.
///
/// It knows nothing of the coin, the pot or the clocks. Work that is slow, or that can fail, belongs
/// in the methods that give a [`Step`]. Those run on no player's clock.
pub trait GameState: Any + Debug + Send + Sync {
    /// Begins a game. This is called on the empty state that [`super::Variant`] holds.
    fn start(&self, options: &StartOptions<'_>) -> Result<Step, RulesFailure>;

    /// Plays `action`, which is one of `mover`'s legal moves. The `active` seats are still in.
    fn apply(&self, action: &Action, mover: Seat, active: SeatSet) -> Result<Step, RulesFailure>;

    /// Writes what the players are sent. `view` may hold an earlier one, whose memory can be reused.
    fn write_view(&self, view: &mut PlayerView);

    /// What people see after the move `last`. With a `mover`, it also shows the clicks of its moves.
    fn picture(&self, last: Option<&Action>, mover: Option<Seat>) -> Picture;

    /// Goes on without `mover`, which is out of the game. A game for two players never needs this.
    fn skip(&self, mover: Seat, _active: SeatSet) -> Result<Step, RulesFailure> {
        Err(RulesFailure(format!("they cannot go on without seat {mover}")))
    }

    /// Goes on after [`Next::Roll`] with this `outcome`. A game with no dice never needs this.
    fn roll(&self, _outcome: &Action, _active: SeatSet) -> Result<Step, RulesFailure> {
        Err(RulesFailure("they ask for a roll, but cannot take one".into()))
    }

    /// What the log must keep of this state, in a game whose rules its reader may not have.
    fn scene(&self) -> Option<&Scene> {
        None
    }

    /// What people call each of the `legal` moves of this state.
    fn move_names(&self, legal: &LegalMoves) -> Vec<String> {
        legal.to_vec().iter().map(|action| self.move_text(action).typed).collect()
    }

    /// The words for `action`. Unless the state has a [`GameState::scene`], whose log keeps them, they must be
    /// the same in every state of a game.
    fn move_text(&self, action: &Action) -> MoveText {
        MoveText::named(action.to_string())
    }

    /// Tells a player's author why `action` is not one of `mover`'s legal moves.
    fn explain_illegal(&self, action: &Action, _mover: Seat) -> IllegalMove<Action> {
        match action.is_null() {
            true => IllegalMove::Malformed { mv: action.clone(), shape: "one of the legal moves" },
            false => IllegalMove::not_legal(action.clone()),
        }
    }

    /// Whether the legal `action` ends the game. Override it if that is quicker than a whole step.
    fn ends_game(
        &self,
        action: &Action,
        mover: Seat,
        active: SeatSet,
    ) -> Result<bool, RulesFailure> {
        Ok(matches!(self.apply(action, mover, active)?.next, Next::Over(_)))
    }
}

impl dyn GameState {
    /// What the players are sent.
    pub fn view(&self) -> PlayerView {
        let mut view = PlayerView::default();
        self.write_view(&mut view);
        view
    }
}

/// What the rules give back when a game starts, and after each move.
#[derive(Debug)]
pub struct Step {
    /// The new state. Its view and its picture are made only when somebody needs them.
    pub state: Arc<dyn GameState>,
    /// Whose turn it is, or the result.
    pub next: Next,
}

/// How a game goes on.
#[derive(Debug)]
pub enum Next {
    /// A seat must move.
    Turn {
        /// One of the seats that are still in.
        mover: Seat,
        /// At least one move, in the same order whenever the game is played again.
        legal: LegalMoves,
    },
    /// Chance decides among these outcomes, each with its weight. `Game` draws one from the seed.
    Roll(Vec<(Action, f64)>),
    /// The game is over.
    Over(Ending),
}

/// The rules themselves went wrong. That is no player's fault, so the game is not scored.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the game's rules failed: {0}")]
pub struct RulesFailure(pub String);

/// What the start of a game may depend on.
#[derive(Debug)]
pub struct StartOptions<'a> {
    /// The seed for anything that is random.
    pub seed: &'a Seed,
    /// Each seat opens one game of a round, so the games of a round should start alike.
    pub round: u64,
    /// The seat that opens.
    pub first: Seat,
    /// The seats that play. With betting, the others could not pay the ante.
    pub active: SeatSet,
    /// The value of the game's [`super::LayoutFlag`], if that was given.
    pub layout: Option<&'a [u8]>,
}

/// The fields of `turn` and `end` that show the state. A game fills in those that suit it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct PlayerView {
    /// One string a row. In our games `.` is empty, and a digit is that seat's mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// The counters in each pile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Vec<u8>>,
}

impl PlayerView {
    /// The view on one line. Numbers have spaces between them, or a spreadsheet would read a date.
    pub fn to_line(&self) -> String {
        let numbers = || self.piles.iter().flatten().map(u8::to_string).collect::<Vec<_>>();
        self.board.as_ref().map_or_else(|| numbers().join(" "), |rows| rows.join("/"))
    }
}
