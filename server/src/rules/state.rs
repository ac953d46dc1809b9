//! A state of a hosted game, as the referee plays it.
//!
//! The real state is a Python object in the host. Ours is the way to it from the start of the game,
//! with what the host said on arriving there. So it can be kept and shown for as long as anyone
//! likes, and any host can be led back to it.

use std::any::Any;
use std::sync::Arc;

use games::core::{
    Ending, GameState, LegalMoves, MoveText, Next, Picture, PlayerView, RulesFailure, Square,
    StartOptions, Step,
};
use games::hosted::{Offer, Scene, UTILITY, plain_name};
use games::{Action, Seat, SeatSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::LoadedRules;
use super::table_host::{self, Question};

/// A host's answer to `step`. It has a `mover`, or `chances`, or else `utilities`.
#[derive(Deserialize)]
struct Arrival {
    view: Vec<String>,
    mover: Option<usize>,
    #[serde(default)]
    legal: Vec<Action>,
    #[serde(default)]
    cells: Vec<Vec<Square>>,
    #[serde(default)]
    names: Vec<String>,
    chances: Option<Vec<(Action, f64)>>,
    #[serde(default)]
    utilities: Vec<f64>,
}

#[derive(Debug, Clone)]
pub(super) struct HostedState {
    rules: Arc<LoadedRules>,
    /// The seat that opens.
    first: Seat,
    /// The index of each move or outcome that led here, among those that were offered.
    choices: Vec<usize>,
    /// The moves, or the outcomes of the roll that is due.
    pub offer: Arc<Offer>,
    /// The seat that the rules have given the turn to.
    mover: Option<Seat>,
    scene: Scene,
}

impl HostedState {
    pub fn empty(rules: Arc<LoadedRules>) -> HostedState {
        let (scene, (choices, offer)) =
            (Scene::empty(Arc::new(rules.game.clone())), Default::default());
        HostedState { rules, first: Seat::FIRST, choices, offer, mover: None, scene }
    }

    /// The step after the move or the outcome at `index`, which `scene` begins.
    fn choose(&self, index: usize, scene: Scene, active: SeatSet) -> Result<Step, RulesFailure> {
        let choices = [&self.choices[..], &[index]].concat();
        let (rules, offer) = (Arc::clone(&self.rules), Arc::clone(&self.offer));
        HostedState { rules, choices, offer, scene, ..*self }.arrive(active)
    }

    fn index_of(&self, action: &Action) -> Result<usize, RulesFailure> {
        self.offer
            .index_of(action)
            .ok_or_else(|| RulesFailure(format!("they do not offer {action}")))
    }

    /// Asks the host about this state.
    fn arrive(mut self, active: SeatSet) -> Result<Step, RulesFailure> {
        let Arrival { view, mover, legal, cells, names, chances, utilities } =
            self.ask(Question::Step)?;
        self.scene.show(view);
        self.mover = None;
        let next = match (mover, chances) {
            (Some(label), _) => {
                self.scene.give_labels(label, self.first);
                self.mover = self.scene.seat_of(label);
                self.offer = Arc::new(Offer::new(legal, cells, names));
                self.turn(active)?
            }
            (None, Some(chances)) => {
                let outcomes = chances.iter().map(|(outcome, _)| outcome.clone()).collect();
                self.offer = Arc::new(Offer::new(outcomes, Vec::new(), names));
                Next::Roll(chances)
            }
            (None, None) => Next::Over(self.ending(&utilities, active)),
        };
        Ok(Step { state: Arc::new(self), next })
    }

    /// The rules know nothing of a seat that is out, so chance makes its moves.
    fn turn(&self, active: SeatSet) -> Result<Next, RulesFailure> {
        let mover = self.mover.ok_or_else(|| RulesFailure("they name no player to move".into()))?;
        let legal = self.offer.legal.clone();
        Ok(match active.contains(mover) {
            true => Next::Turn { mover, legal: legal.into() },
            false => Next::Roll(legal.into_iter().map(|action| (action, 1.0)).collect()),
        })
    }

    /// The highest utility among the seats that are still in wins, and a tie for it is a draw.
    fn ending(&self, utilities: &[f64], active: SeatSet) -> Ending {
        let mut by_seat: Vec<(Seat, f64)> = (utilities.iter().enumerate())
            .filter_map(|(label, &utility)| Some((self.scene.seat_of(label)?, utility)))
            .collect();
        by_seat.sort_by_key(|&(seat, _)| seat);
        let still_in = || by_seat.iter().filter(|(seat, _)| active.contains(*seat));
        let highest = still_in().map(|&(_, utility)| utility).fold(f64::NEG_INFINITY, f64::max);
        let mut best = still_in().filter(|(_, utility)| *utility == highest);
        let winner = best.next().filter(|_| best.next().is_none()).map(|&(seat, _)| seat);
        let mut ending = Ending::new(winner, UTILITY);
        // 1, 0 and -1 only say again who won.
        let are_points = utilities.iter().all(|one| one.fract() == 0.0 && one.abs() < 1e15)
            && utilities.iter().any(|one| one.abs() > 1.0);
        ending.scores = are_points.then(|| by_seat.iter().map(|&(_, one)| one as i64).collect());
        ending
    }

    /// The hosted state that `state` is, if it is one.
    pub fn of(state: &dyn GameState) -> Option<&HostedState> {
        (state as &dyn Any).downcast_ref()
    }

    /// Checks that the host still says of this turn what it said at first.
    pub fn check_again(&self) -> Result<(), RulesFailure> {
        let Arrival { view, mover, legal, .. } = self.ask(Question::Step)?;
        let is_same_turn = mover.and_then(|label| self.scene.seat_of(label)) == self.mover;
        let board = (self as &dyn GameState).view().board;
        if is_same_turn && legal == self.offer.legal && board.is_none_or(|board| board == view) {
            return Ok(());
        }
        let fix = "they must not use `random`, or keep anything of a game in `self`";
        Err(RulesFailure(format!("the same moves gave another position: {fix}")))
    }

    /// Puts `question` to the host, about this state.
    pub fn ask<T: DeserializeOwned>(&self, question: Question) -> Result<T, RulesFailure> {
        table_host::ask(&self.rules, &self.choices, &question)
    }
}

impl GameState for HostedState {
    fn start(&self, options: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        HostedState { first: options.first, ..self.clone() }.arrive(options.active)
    }

    fn apply(&self, action: &Action, _: Seat, active: SeatSet) -> Result<Step, RulesFailure> {
        let index = self.index_of(action)?;
        let name = Some(self.offer.name(index)).filter(|name| *name != plain_name(action));
        self.choose(index, self.scene.next_step(name), active)
    }

    fn roll(&self, outcome: &Action, active: SeatSet) -> Result<Step, RulesFailure> {
        let index = self.index_of(outcome)?;
        let words = match (self.mover, self.offer.name(index)) {
            (Some(seat), name) => format!("Played at random for seat {seat}: {name}"),
            (None, name) => format!("Rolled: {name}"),
        };
        self.choose(index, self.scene.after_chance(words), active)
    }

    fn skip(&self, _: Seat, active: SeatSet) -> Result<Step, RulesFailure> {
        let state = HostedState { scene: self.scene.next_step(None), ..self.clone() };
        Ok(Step { next: state.turn(active)?, state: Arc::new(state) })
    }

    fn write_view(&self, view: &mut PlayerView) {
        self.scene.write_view(view);
    }

    fn picture(&self, _: Option<&Action>, mover: Option<Seat>) -> Picture {
        self.scene.picture(mover.map(|_| &*self.offer))
    }

    fn scene(&self) -> Option<&Scene> {
        Some(&self.scene)
    }

    fn move_names(&self, _: &LegalMoves) -> Vec<String> {
        self.offer.names()
    }

    fn move_text(&self, action: &Action) -> MoveText {
        let index = self.offer.index_of(action);
        MoveText::named(index.map_or_else(|| plain_name(action), |index| self.offer.name(index)))
    }
}
