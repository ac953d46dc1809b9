//! The batches of a version 1 folder, which are known by their numbers.
//!
//! Such a folder resumes as it began, so nothing here may change.

use games::{First, Seed};

use super::Plan;

pub fn seed(plan: &Plan, number: u64) -> Seed {
    plan.setup.seed.derive(format_args!("batch/{}", number + 1))
}

pub fn seating(plan: &Plan, number: u64, pairing: &[usize], games: u64) -> Vec<usize> {
    let (mut players, seed) = (pairing.to_vec(), seed(plan, number));
    match players[..] {
        _ if plan.setup.first != First::Rotate => {}
        [a, b] if games % 2 == 1 && (a + b) % 2 == 0 => players.swap(0, 1),
        [_, _] => {}
        _ => {
            for at in 1..players.len() {
                players
                    .swap(at, seed.random_below(format_args!("seat/{at}"), at as u64 + 1) as usize);
            }
        }
    }
    players
}

/// The name of the log of batch `number`, out of so many `batches`.
pub fn file(plan: &Plan, number: u64, pairing: &[usize], batches: u64) -> String {
    let width = batches.to_string().len().max(3);
    let mut name = format!("{:0width$}", number + 1);
    for &player in pairing {
        let letters = plan.players[player].name.chars();
        let short: String = letters.filter(char::is_ascii_alphanumeric).take(12).collect();
        name += &match short.is_empty() {
            true => format!("-player{}", player + 1),
            false => format!("-{}", short.to_ascii_lowercase()),
        };
    }
    name + ".jsonl"
}
