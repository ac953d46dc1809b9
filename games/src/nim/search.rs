//! Nim needs no search: the nim-sum decides every position.

use super::{Piles, schemes};
use crate::Move;
use crate::core::{Rules, Search, Searchable, Situation};
use crate::search::threads::SpareThreads;
use crate::search::{Analysis, Assessment, Options, Outlook, Solution, Value};

impl Searchable for Piles {
    fn search(&self, _: &Rules, _: Options) -> Box<dyn Search> {
        Box::new(NimSum)
    }
}

struct NimSum;

impl Search for NimSum {
    fn analyse(&mut self, situation: &Situation<'_>, _: &dyn Fn() -> bool) -> Analysis {
        let piles: Piles = *situation.position_as();
        let (best, value) = match piles.nim_sum() {
            0 => (schemes::nim_sum(piles).into_iter().collect(), Value::Loss),
            _ => (schemes::winning_moves(piles).collect(), Value::Win),
        };
        let (proven_loss, outlook) = (value == Value::Loss, Some(Outlook::Proven(value)));
        Analysis { best, proven_loss, outlook, depth: 0, nodes: 0, interrupted: false }
    }

    fn solve_with(
        &mut self,
        situation: &Situation<'_>,
        _: Option<u64>,
        _: &SpareThreads,
    ) -> Solution {
        let piles: Piles = *situation.position_as();
        let value = if piles.nim_sum() == 0 { Value::Loss } else { Value::Win };
        Solution { value, score: None, best: schemes::nim_sum(piles), nodes: 0 }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let winning = schemes::winning_moves(*situation.position_as());
        let best: Vec<Move> = winning.filter(|mv| among.contains(mv)).collect();
        match best.is_empty() {
            true => Assessment { best: among.into(), outlook: Outlook::Proven(Value::Loss) },
            false => Assessment { best, outlook: Outlook::Proven(Value::Win) },
        }
    }

    fn explanation(&self, situation: &Situation<'_>) -> Option<String> {
        Some(format!("The nim-sum is {}", situation.position_as::<Piles>().nim_sum()))
    }
}
