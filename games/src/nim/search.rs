//! Nim needs no search: the nim-sum decides every position.

use super::{Piles, schemes};
use crate::Move;
use crate::core::{Rules, Search, Searchable, Situation};
use crate::search::{Analysis, Assessment, Options, Outlook, Solution, Value};

impl Searchable for Piles {
    fn search(&self, _: &Rules, _: Options) -> Box<dyn Search> {
        Box::new(NimSum)
    }
}

struct NimSum;

impl Search for NimSum {
    fn analyse(&mut self, situation: &Situation<'_>, _: &dyn Fn() -> bool) -> Analysis {
        let piles = piles(situation);
        match piles.nim_sum() {
            0 => Analysis::immediate(schemes::nim_sum(piles).into_iter().collect(), Value::Loss),
            _ => Analysis::immediate(schemes::winning_moves(piles).collect(), Value::Win),
        }
    }

    fn solve(&mut self, situation: &Situation<'_>, _: Option<u64>) -> Solution {
        let piles = piles(situation);
        let value = if piles.nim_sum() == 0 { Value::Loss } else { Value::Win };
        Solution { value, score: None, best: schemes::nim_sum(piles), nodes: 0 }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let winning = schemes::winning_moves(piles(situation));
        let best: Vec<Move> = winning.filter(|mv| among.contains(mv)).collect();
        match best.is_empty() {
            true => Assessment { best: among.into(), outlook: Outlook::Proven(Value::Loss) },
            false => Assessment { best, outlook: Outlook::Proven(Value::Win) },
        }
    }

    fn explanation(&self, situation: &Situation<'_>) -> Option<String> {
        Some(format!("The nim-sum is {}", piles(situation).nim_sum()))
    }
}

/// A situation of another game has no stones.
fn piles(situation: &Situation<'_>) -> Piles {
    situation.position.downcast().copied().unwrap_or(Piles([0; 3]))
}
