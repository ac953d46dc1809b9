//! A logged game in the place of its rules, so that it is shown and scored with no Python.
//!
//! The only legal move is the one that was played, and the only roll the one that came. So `Game`
//! still checks the pot and the clocks, but only the rules themselves can check the moves.

use std::sync::Arc;

use super::offer::plain_name;
use super::{GAME, HostedGame, Scene, Shown};
use crate::core::{
    Ending, GameRecord, GameState, MoveText, Next, Picture, PlayerView, RulesFailure, StartOptions,
    Step,
};
use crate::{Action, Seat, SeatSet};

/// A point in a logged game.
#[derive(Debug, Clone)]
pub struct LoggedState {
    record: Arc<GameRecord>,
    /// The turns that have been taken.
    ply: usize,
    /// How many of the latest step's rolls have been made.
    rolled: usize,
    scene: Scene,
}

impl LoggedState {
    /// The state from which `record` starts.
    pub fn empty(game: &Arc<HostedGame>, record: &GameRecord) -> LoggedState {
        let (record, scene) = (Arc::new(record.clone()), Scene::empty(Arc::clone(game)));
        LoggedState { record, ply: 0, rolled: 0, scene }
    }

    /// The step after `ply` turns, of which the log holds `shown`.
    fn step(&self, ply: usize, shown: Option<&Arc<Shown>>) -> Result<Step, RulesFailure> {
        let scene = shown.and_then(|shown| self.scene.after(shown));
        let scene = scene.ok_or_else(|| RulesFailure("the logged step does not fit".into()))?;
        LoggedState { record: Arc::clone(&self.record), ply, rolled: 0, scene }.go_on()
    }

    fn take_turn(&self) -> Result<Step, RulesFailure> {
        let turn = self.record.turns.get(self.ply);
        self.step(self.ply + 1, turn.and_then(|turn| turn.shown.as_ref()))
    }

    fn go_on(self) -> Result<Step, RulesFailure> {
        let record = &self.record;
        let rolls = self.ply.checked_sub(1).map_or(&record.rolls, |last| &record.turns[last].rolls);
        let next = match (rolls.get(self.rolled), record.turns.get(self.ply)) {
            (Some(roll), _) => Next::Roll(vec![(roll.clone(), 1.0)]),
            (None, Some(turn)) => {
                // A seat that went out had moves, which the log does not hold.
                let played = turn.mv.clone().unwrap_or_else(|| serde_json::json!("?").into());
                Next::Turn { mover: turn.seat, legal: vec![played].into() }
            }
            _ if GAME.endings.iter().all(|(reason, _)| *reason != record.reason) => {
                return Err(RulesFailure("the turns end here, but the game is not over".into()));
            }
            _ => {
                let GameRecord { winner, reason, scores, .. } = &**record;
                Next::Over(Ending {
                    winner: *winner,
                    reason: reason.clone(),
                    scores: scores.clone(),
                })
            }
        };
        Ok(Step { state: Arc::new(self), next })
    }
}

impl GameState for LoggedState {
    fn start(&self, _: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        self.step(0, self.record.start.as_ref())
    }

    fn apply(&self, _: &Action, _: Seat, _: SeatSet) -> Result<Step, RulesFailure> {
        self.take_turn()
    }

    fn skip(&self, _: Seat, _: SeatSet) -> Result<Step, RulesFailure> {
        self.take_turn()
    }

    fn roll(&self, _: &Action, _: SeatSet) -> Result<Step, RulesFailure> {
        LoggedState { rolled: self.rolled + 1, ..self.clone() }.go_on()
    }

    /// This is asked only to find where an opening stops, which the log says.
    fn ends_game(&self, _: &Action, _: Seat, _: SeatSet) -> Result<bool, RulesFailure> {
        Ok(self.ply >= self.record.opening.unwrap_or(0))
    }

    fn write_view(&self, view: &mut PlayerView) {
        self.scene.write_view(view);
    }

    fn picture(&self, _: Option<&Action>, _: Option<Seat>) -> Picture {
        self.scene.picture(None)
    }

    fn move_text(&self, action: &Action) -> MoveText {
        MoveText::named(plain_name(action))
    }

    fn scene(&self) -> Option<&Scene> {
        Some(&self.scene)
    }
}
