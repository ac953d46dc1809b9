//! A [`Position`] as the [`GameState`] that the referee plays through, and the way back to it for
//! those that search.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::Position;
use crate::core::{
    Ending, Game, GameState, GameType, IllegalMove, MoveText, Next, Picture, PlayerView, Rules,
    RulesFailure, Situation, StartOptions, Step, Variant,
};
use crate::{Action, RulesError, Seat, SeatSet};

#[derive(Debug)]
struct PositionState(Box<dyn Position>);

impl Variant {
    /// The variant that starts from the `empty` position.
    pub(crate) fn of_position(heading: String, empty: impl Position) -> Variant {
        Variant::new(heading, empty.longest_game(), PositionState(Box::new(empty)))
    }
}

impl PositionState {
    /// The position after a legal move, and the ending if that is the last.
    fn after(&self, action: &Action, mover: Seat) -> Result<(Self, Option<Ending>), RulesFailure> {
        let mut position = self.0.clone();
        match action.as_pair().map(|mv| position.play(mv, mover)) {
            Some(Ok(ending)) => Ok((PositionState(position), ending)),
            _ => Err(RulesFailure(format!("they list {action} as legal, but refuse it"))),
        }
    }

    fn turn_of(self, mover: Seat) -> Step {
        let legal = self.0.moves_of(mover).into();
        Step { state: Arc::new(self), next: Next::Turn { mover, legal } }
    }
}

impl GameState for PositionState {
    fn start(&self, options: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        let mut position = self.0.clone();
        position.set_up(options);
        Ok(PositionState(position).turn_of(options.first))
    }

    fn apply(&self, action: &Action, mover: Seat, active: SeatSet) -> Result<Step, RulesFailure> {
        Ok(match self.after(action, mover)? {
            (state, Some(ending)) => Step { state: Arc::new(state), next: Next::Over(ending) },
            (state, None) => {
                let next = state.0.next_mover(mover, active);
                state.turn_of(next)
            }
        })
    }

    fn write_view(&self, view: &mut PlayerView) {
        self.0.write_view(view);
    }

    fn picture(&self, last: Option<&Action>, mover: Option<Seat>) -> Picture {
        self.0.picture_of_turn(last.and_then(Action::as_pair), mover)
    }

    fn skip(&self, mover: Seat, active: SeatSet) -> Result<Step, RulesFailure> {
        Ok(PositionState(self.0.clone()).turn_of(self.0.next_mover(mover, active)))
    }

    fn move_text(&self, action: &Action) -> MoveText {
        let as_json = || MoveText::named(action.to_string());
        action.as_pair().map_or_else(as_json, |mv| self.0.move_text(mv))
    }

    fn explain_illegal(&self, action: &Action, mover: Seat) -> IllegalMove<Action> {
        let Some(mv) = action.as_pair() else { return explain_not_a_pair(action.clone()) };
        let refusal = self.0.clone().play(mv, mover).err();
        refusal.unwrap_or(IllegalMove::not_legal(mv)).map(Action::from)
    }

    fn ends_game(&self, action: &Action, mover: Seat, _: SeatSet) -> Result<bool, RulesFailure> {
        Ok(self.after(action, mover)?.1.is_some())
    }
}

fn explain_not_a_pair(mv: Action) -> IllegalMove<Action> {
    match mv.to_json() {
        Value::Array(pair) if pair.len() == 2 && pair.iter().all(Value::is_i64) => {
            let problem = r#"is out of range; choose one of the turn's "legal" moves"#.into();
            IllegalMove::Forbidden { mv, problem, hint: "rows and columns count from 0" }
        }
        _ => IllegalMove::Malformed { mv, shape: "two whole numbers, as in [0,2]" },
    }
}

fn position_of(state: &dyn GameState) -> Option<&dyn Position> {
    (state as &dyn Any).downcast_ref().map(|PositionState(position)| &**position)
}

impl Game {
    /// This turn as a search sees it; `None` in a game that has no [`Position`].
    pub fn situation(&self) -> Option<Situation<'_>> {
        let (rules, position) = (&self.setup().rules, position_of(&**self.state())?);
        let blocked = self.blocked().and_then(Action::as_pair);
        Some(Situation { rules, position, mover: self.mover(), active: self.active(), blocked })
    }

    /// The moves that the rules allow to be blocked on this turn.
    pub fn block_candidates(&self) -> Vec<Action> {
        let moves = self.situation().map(|situation| situation.block_candidates());
        moves.into_iter().flatten().map(Action::from).collect()
    }
}

impl GameType {
    /// Whether the game is a [`Position`]. Its moves are then two numbers, and it can be searched.
    pub fn has_position(&'static self) -> bool {
        Rules::new(self, self.presets[0].parameters).empty_position().is_ok()
    }
}

impl Rules {
    /// The position before any pieces are set out. The error says if the game has none.
    #[doc(hidden)]
    pub fn empty_position(&self) -> Result<Box<dyn Position>, RulesError> {
        let title = self.game_type()?.title;
        let no_search = || RulesError(format!("the referee has no search for {title}"));
        position_of(&*self.variant()?.empty).map(|position| position.boxed()).ok_or_else(no_search)
    }

    /// The position that `view` shows; `None` if it does not fit the rules.
    #[doc(hidden)]
    pub fn read_position(&self, view: &PlayerView) -> Option<Box<dyn Position>> {
        position_of(&*self.variant().ok()?.empty)?.read_view(view)
    }
}
