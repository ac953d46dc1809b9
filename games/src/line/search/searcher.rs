//! The line game behind the interface that every game's search has.

use super::cells::Cells;
use super::engine::{self, Finding, Task};
use super::geometry::Geometry;
use super::grid::Grid;
use super::hopeless::is_hopeless;
use super::memo::Memo;
use super::standard_form::StandardForm;
use super::walk::{WIN, value_of};
use super::{budget, solver};
use crate::core::{Rules, Search, Situation};
use crate::line::Board;
use crate::search::alpha_beta::SOLVE_NODES;
use crate::search::{Analysis, Assessment, Options, Outlook, Solution, Value};
use crate::{BlockPolicy, Move};

/// Without blocking, a score of this much is taken for three quarters of the points.
const CLEAR_LEAD: f64 = 1000.0;

/// The player and the blocker of one match, and the answers that each remembers.
pub struct LineSearch {
    geometry: Geometry,
    player: Task,
    blocker: Task,
    findings: Memo<Finding>,
    blocks: Memo<Cells>,
}

impl LineSearch {
    pub fn new(board: &Board, rules: &Rules, options: Options) -> LineSearch {
        let Options { nodes, depth, plain, move_time_ms } = options;
        let player = Task {
            nodes: nodes.unwrap_or_else(|| budget::for_player(board, rules, move_time_ms)),
            depth,
            block: if plain { BlockPolicy::Off } else { rules.block },
            stubborn: !plain && rules.block == BlockPolicy::Off,
            needs_score: false,
        };
        let blocker = Task {
            nodes: budget::for_blocker(board, rules),
            depth: None,
            block: BlockPolicy::Off,
            stubborn: false,
            needs_score: false,
        };
        let geometry = Geometry::new(board.size(), board.line());
        LineSearch { geometry, player, blocker, findings: Memo::new(), blocks: Memo::new() }
    }

    fn grid(&self, form: &StandardForm) -> Grid<'_> {
        Grid::new(&self.geometry, form)
    }

    fn outlook(&self, situation: &Situation<'_>, finding: Finding) -> Outlook {
        let is_proven = finding.is_certain && situation.is_duel_without_coin();
        let value = if is_proven { value_of(finding.score) } else { Value::Unknown };
        let score = f64::from(finding.score);
        let is_a_mean = self.player.block != BlockPolicy::Off;
        let lead = score / if is_a_mean { WIN.into() } else { score.abs() + CLEAR_LEAD };
        Outlook::of_lead(lead).or_proven(value)
    }

    /// The best of the `candidates` to block, when a threat or a lack of choice decides them.
    fn forced_blocks(&self, form: &StandardForm, candidates: Cells) -> Option<Cells> {
        if candidates.len() < 2 {
            return Some(candidates);
        }
        let grid = self.grid(form);
        let (wins, dangers) = (grid.holes(0, 1), grid.holes(1, 1));
        match dangers.len() {
            _ if !wins.is_empty() => Some(wins),
            0 => None,
            1 if dangers & candidates == dangers => Some(dangers),
            // Every candidate loses to the very next move.
            _ => Some(candidates),
        }
    }
}

impl Search for LineSearch {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let form = StandardForm::new(situation);
        let finding = self.findings.get(&form).unwrap_or_else(|| {
            let mut finding = engine::search(self.grid(&form), form.legal(), self.player, stop);
            // A loss that was found by ignoring the coin proves nothing.
            finding.lost &= self.player.block == situation.rules.block;
            finding.lost |= is_hopeless(situation);
            if !finding.interrupted {
                self.findings.insert(&form, finding);
            }
            finding
        });
        let Finding { best, lost, depth, nodes, interrupted, .. } = finding;
        let outlook = (depth > 0).then(|| self.outlook(situation, finding));
        Analysis { best: form.moves(&best), proven_loss: lost, outlook, depth, nodes, interrupted }
    }

    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Solution {
        solver::solve(&self.geometry, &StandardForm::new(situation), nodes.unwrap_or(SOLVE_NODES))
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let (form, task) =
            (StandardForm::new(situation), Task { needs_score: true, ..self.player });
        let finding = engine::search(self.grid(&form), form.cells(among), task, &|| false);
        Assessment { best: form.moves(&finding.best), outlook: self.outlook(situation, finding) }
    }

    fn is_hopeless(&self, situation: &Situation<'_>) -> bool {
        is_hopeless(situation)
    }

    fn quick_blocks(&mut self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        if situation.rules.block != BlockPolicy::Best {
            return Some(situation.block_candidates());
        }
        let form = StandardForm::new(&Situation { blocked: None, ..*situation });
        let kept = self.blocks.get(&form).or_else(|| {
            let kept = self.forced_blocks(&form, form.cells(&situation.block_candidates()))?;
            self.blocks.insert(&form, kept);
            Some(kept)
        });
        kept.map(|kept| form.moves(&kept))
    }

    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        self.quick_blocks(situation).unwrap_or_else(|| {
            let form = StandardForm::new(&Situation { blocked: None, ..*situation });
            let candidates = form.cells(&situation.block_candidates());
            let kept = engine::search(self.grid(&form), candidates, self.blocker, &|| false).best;
            self.blocks.insert(&form, kept);
            form.moves(&kept)
        })
    }
}
