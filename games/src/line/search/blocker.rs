//! The referee's own search, which finds the cells among which a block is picked at random.

use super::cells::Cells;
use super::engine::{Engine, Task};
use super::memo::Memo;
use super::standard_form::StandardForm;
use super::{LineSituation, budget};
use crate::line::blocking;
use crate::line::rules::LineRules;
use crate::{BlockPolicy, Move};

/// Applies the blocking policy. Its answer depends on the rules and the situation alone.
#[derive(Debug)]
pub struct Blocker {
    engine: Engine,
    memo: Memo<Cells>,
}

impl Blocker {
    /// A blocker for `rules`. It allocates nothing until it is used.
    pub fn new(rules: LineRules) -> Blocker {
        Blocker { engine: Engine::new(rules), memo: Memo::new() }
    }

    /// The same as [`Blocker::kept`], but only if that takes microseconds.
    pub fn quick(&mut self, situation: &LineSituation) -> Option<Vec<Move>> {
        if self.engine.rules.block != BlockPolicy::Best || !self.engine.fits(situation) {
            return Some(self.candidates(situation));
        }
        let form = unblocked(situation);
        let kept = self.memo.get(&form).or_else(|| {
            let kept = self.forced(&form, situation)?;
            self.memo.insert(&form, kept);
            Some(kept)
        });
        kept.map(|kept| form.moves(&kept))
    }

    /// The cells that the policy keeps, in row-major order. This may take a real search.
    pub fn kept(&mut self, situation: &LineSituation) -> Vec<Move> {
        self.quick(situation).unwrap_or_else(|| {
            let form = unblocked(situation);
            let nodes = budget::for_blocker(&self.engine.rules);
            let task = Task {
                nodes,
                depth: None,
                block: BlockPolicy::Off,
                stubborn: false,
                needs_score: false,
            };
            let kept =
                self.engine.search(&form, self.cells(&form, situation), task, &|| false).best;
            self.memo.insert(&form, kept);
            form.moves(&kept)
        })
    }

    /// The kept cells, when a threat on the board or a lack of choice decides them.
    fn forced(&self, form: &StandardForm, situation: &LineSituation) -> Option<Cells> {
        let candidates = self.cells(form, situation);
        if candidates.len() < 2 {
            return Some(candidates);
        }
        let grid = self.engine.grid(form);
        let (wins, dangers) = (grid.holes(0, 1), grid.holes(1, 1));
        match dangers.len() {
            _ if !wins.is_empty() => Some(wins),
            0 => None,
            1 if dangers & candidates == dangers => Some(dangers),
            // Every candidate loses to the very next move.
            _ => Some(candidates),
        }
    }

    fn candidates(&self, situation: &LineSituation) -> Vec<Move> {
        blocking::candidates(situation.board, situation.mover, self.engine.rules.block)
    }

    fn cells(&self, form: &StandardForm, situation: &LineSituation) -> Cells {
        self.candidates(situation).into_iter().map(|mv| form.cell(mv)).collect()
    }
}

fn unblocked(situation: &LineSituation) -> StandardForm {
    StandardForm::new(&LineSituation { blocked: None, ..*situation })
}
