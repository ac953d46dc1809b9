//! The built-in player's search.

use super::engine::{Engine, Finding, Task};
use super::memo::Memo;
use super::standard_form::StandardForm;
use super::walk::WIN;
use super::{LineSituation, budget, is_hopeless};
use crate::line::rules::LineRules;
use crate::search::{Analysis, Assessment, Options, Outlook, Value};
use crate::{BlockPolicy, Move};

/// Without blocking, a score of this much is taken for three quarters of the points.
const CLEAR_LEAD: f64 = 1000.0;

/// Chooses moves under one set of rules.
///
/// Unless it is interrupted, an answer depends only on the rules, the options and the situation.
#[derive(Debug)]
pub struct Searcher {
    engine: Engine,
    task: Task,
    memo: Memo<Finding>,
}

impl Searcher {
    /// A searcher for `rules`. It allocates nothing until it is used.
    pub fn new(rules: LineRules, options: Options) -> Searcher {
        let Options { nodes, depth, plain, move_time_ms } = options;
        let task = Task {
            nodes: nodes.unwrap_or_else(|| budget::for_player(&rules, move_time_ms)),
            depth,
            block: if plain { BlockPolicy::Off } else { rules.block },
            stubborn: !plain && rules.block == BlockPolicy::Off,
            needs_score: false,
        };
        Searcher { engine: Engine::new(rules), task, memo: Memo::new() }
    }

    /// Finds the best moves. `stop` is polled now and then, and ends the search early.
    ///
    /// On a board that the rules do not describe, every legal move counts as best.
    pub fn analyse(&mut self, situation: &LineSituation, stop: &dyn Fn() -> bool) -> Analysis {
        if !self.engine.fits(situation) {
            return Analysis::immediate(situation.legal().collect(), Value::Unknown);
        }
        let form = StandardForm::new(situation);
        let finding = self.memo.get(&form).unwrap_or_else(|| {
            let rules = &self.engine.rules;
            let mut finding = self.engine.search(&form, form.legal(), self.task, stop);
            // A loss that was found by ignoring the coin proves nothing.
            finding.lost &= self.task.block == rules.block;
            finding.lost |= is_hopeless(rules, situation);
            if !finding.interrupted {
                self.memo.insert(&form, finding);
            }
            finding
        });
        let Finding { best, lost, depth, nodes, interrupted, .. } = finding;
        let outlook = (depth > 0).then(|| self.outlook(&form, finding));
        Analysis { best: form.moves(&best), proven_loss: lost, outlook, depth, nodes, interrupted }
    }

    /// See [`Search::assess`](crate::core::Search::assess). The board must be that of the rules.
    pub(super) fn assess(&self, situation: &LineSituation, among: &[Move]) -> Assessment {
        let form = StandardForm::new(situation);
        let cells = among.iter().map(|&mv| form.cell(mv)).collect();
        let finding =
            self.engine.search(&form, cells, Task { needs_score: true, ..self.task }, &|| false);
        Assessment { best: form.moves(&finding.best), outlook: self.outlook(&form, finding) }
    }

    fn outlook(&self, form: &StandardForm, Finding { score, is_certain, .. }: Finding) -> Outlook {
        let has_coin = self.engine.rules.block != BlockPolicy::Off;
        let value = match score {
            _ if !is_certain || has_coin || form.players() > 2 => Value::Unknown,
            WIN.. => Value::Win,
            0 => Value::Draw,
            _ => Value::Loss,
        };
        let score = f64::from(score);
        let is_a_mean = self.task.block != BlockPolicy::Off;
        let lead = score / if is_a_mean { WIN.into() } else { score.abs() + CLEAR_LEAD };
        Outlook::of_lead(lead).or_proven(value)
    }
}
