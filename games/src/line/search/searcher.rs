//! The line game's search: the general alpha-beta, and a memory of its answers.
//!
//! A match on a small board meets the same positions again and again, so most moves need no search.

use super::cells::Cells;
use super::geometry::Geometry;
use super::hopeless::is_hopeless;
use super::memo::Memo;
use super::model::Lines;
use super::network::Network;
use super::standard_form::StandardForm;
use crate::core::{Search, Situation};
use crate::line::Board;
use crate::search::alpha_beta::AlphaBeta;
use crate::search::model::Model;
use crate::search::threads::SpareThreads;
use crate::search::{Analysis, Assessment, Options, Solution};
use crate::{BlockPolicy, Move};

/// The most positions that the blocker visits for one block.
const BLOCKER_NODES: u64 = 20_000;

/// A longer time for a move counts as this, or a large board would make a match crawl.
const LONGEST_CLOCK_MS: u64 = 10_000;

/// The player and the blocker of one match, and the answers that each remembers.
pub struct LineSearch {
    geometry: Geometry,
    options: Options,
    analyses: Memo<Analysis>,
    blocks: Memo<Vec<Move>>,
}

impl LineSearch {
    pub fn new(board: &Board, options: Options) -> LineSearch {
        let clock_ms = options.move_time_ms.filter(|&ms| ms > 0).unwrap_or(u64::MAX);
        let options = Options { move_time_ms: Some(clock_ms.min(LONGEST_CLOCK_MS)), ..options };
        let geometry = Geometry::new(board.size(), board.line());
        LineSearch { geometry, options, analyses: Memo::new(), blocks: Memo::new() }
    }

    fn model(&self, block: BlockPolicy) -> Lines<'_> {
        let network = Network::fitted_for(&self.geometry).filter(|_| !self.options.unfitted);
        Lines { geometry: &self.geometry, block, network }
    }

    /// The player's analysis of a situation in its standard form.
    fn analyse_form(&self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let plain = self.options.plain;
        let model = self.model(if plain { BlockPolicy::Off } else { situation.rules.block });
        let (grid, legal) =
            (model.node_of(situation).grid, self.geometry.cells_of(&situation.legal()));
        let dangers = grid.holes(1, 1);
        let (wins, stops) = (grid.holes(0, 1) & legal, dangers & legal);
        // In a duel, stopping a line is the one best move only if there is no second line, no coin to
        // leave it to, and depth enough to see it.
        let is_forced =
            dangers.len() == 1 && model.block == BlockPolicy::Off && self.options.depth != Some(1);
        let must_stop = !stops.is_empty() && (grid.players() > 2 || is_forced);
        let among = if !wins.is_empty() {
            wins
        } else if must_stop {
            stops
        } else {
            legal
        };
        let among = self.geometry.moves(&among);
        let mut analysis =
            AlphaBeta::new(model, self.options).analyse_among(situation, &among, stop);
        analysis.proven_loss |= is_hopeless(situation);
        // Where the others' mistakes are its best hope, it gives them the most room to make one.
        let counts_on_mistakes = analysis.proven_loss || grid.players() > 2;
        if counts_on_mistakes && !plain && model.block == BlockPolicy::Off && wins.is_empty() {
            analysis.best =
                self.geometry.moves(&grid.hottest(&self.geometry.cells_of(&analysis.best)));
        }
        analysis
    }

    /// The blocks of a situation in its standard form, if a threat or a lack of choice decides them.
    fn forced_blocks(&self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        let candidates = situation.block_candidates();
        let grid = Lines { network: None, ..self.model(BlockPolicy::Off) }.node_of(situation).grid;
        let (wins, dangers): (Cells, Cells) = (grid.holes(0, 1), grid.holes(1, 1));
        match self.geometry.moves(&dangers)[..] {
            _ if candidates.len() < 2 => Some(candidates),
            _ if !wins.is_empty() => Some(self.geometry.moves(&wins)),
            [] => None,
            [danger] if candidates.contains(&danger) => Some(vec![danger]),
            // Every candidate loses to the very next move.
            _ => Some(candidates),
        }
    }

    fn search_blocks(&self, situation: &Situation<'_>) -> Vec<Move> {
        let model = self.model(BlockPolicy::Off);
        let nodes = model.effort(&model.node_of(situation)).most_nodes.min(BLOCKER_NODES);
        let options = Options { nodes: Some(nodes), plain: true, ..Options::default() };
        let candidates = situation.block_candidates();
        AlphaBeta::new(model, options).analyse_among(situation, &candidates, &|| false).best
    }
}

impl Search for LineSearch {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let form = StandardForm::new(situation);
        let analysis = self.analyses.get(&form).unwrap_or_else(|| {
            let analysis = form.ask(situation, |standard| self.analyse_form(standard, stop));
            if !analysis.interrupted {
                self.analyses.insert(&form, analysis.clone());
            }
            analysis
        });
        Analysis { best: form.real(analysis.best), ..analysis }
    }

    fn solve_with(
        &mut self,
        situation: &Situation<'_>,
        nodes: Option<u64>,
        spare: &SpareThreads,
    ) -> Solution {
        let form = StandardForm::new(situation);
        let mut search = AlphaBeta::new(self.model(BlockPolicy::Off), self.options);
        let solution = form.ask(situation, |standard| search.solve_with(standard, nodes, spare));
        Solution { best: form.real(Vec::from_iter(solution.best)).pop(), ..solution }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let form = StandardForm::new(situation);
        let mut search = AlphaBeta::new(self.model(situation.rules.block), self.options);
        let found = form.ask(situation, |standard| search.assess(standard, &form.standard(among)));
        Assessment { best: form.real(found.best), ..found }
    }

    fn is_hopeless(&self, situation: &Situation<'_>) -> bool {
        is_hopeless(situation)
    }

    fn quick_blocks(&mut self, situation: &Situation<'_>) -> Option<Vec<Move>> {
        if situation.rules.block != BlockPolicy::Best {
            return Some(situation.block_candidates());
        }
        let form = StandardForm::new(&Situation { blocked: None, ..*situation });
        let blocks = self.blocks.get(&form).or_else(|| {
            let blocks = form.ask(situation, |standard| self.forced_blocks(standard))?;
            self.blocks.insert(&form, blocks.clone());
            Some(blocks)
        });
        blocks.map(|blocks| form.real(blocks))
    }

    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        self.quick_blocks(situation).unwrap_or_else(|| {
            let form = StandardForm::new(&Situation { blocked: None, ..*situation });
            let blocks = form.ask(situation, |standard| self.search_blocks(standard));
            self.blocks.insert(&form, blocks.clone());
            form.real(blocks)
        })
    }
}
