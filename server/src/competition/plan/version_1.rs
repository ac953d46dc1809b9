//! The batches of a version 1 folder, which are known by their numbers.
//!
//! Such a folder carries on as it began, so nothing here may change.

use games::{First, Seed};

use super::schedule::Schedule;

impl Schedule {
    pub(super) fn seed_in_version_1(&self, number: u64) -> Seed {
        self.plan.setup.seed.derive(format_args!("batch/{}", number + 1))
    }

    pub(super) fn seating_in_version_1(&self, number: u64) -> Vec<usize> {
        let (mut players, seed) =
            (self.pairing_of(number).to_vec(), self.seed_in_version_1(number));
        match players[..] {
            _ if self.plan.setup.first != First::Rotate => {}
            [a, b] if self.games_in(number) % 2 == 1 && (a + b) % 2 == 0 => players.swap(0, 1),
            [_, _] => {}
            _ => {
                for at in 1..players.len() {
                    players.swap(at, seed.draw(format_args!("seat/{at}"), at as u64 + 1) as usize);
                }
            }
        }
        players
    }

    pub(super) fn file_in_version_1(&self, number: u64) -> String {
        let width = self.batches().to_string().len().max(3);
        let mut name = format!("{:0width$}", number + 1);
        for &player in self.pairing_of(number) {
            let letters = self.plan.players[player].name.chars();
            let short: String = letters.filter(char::is_ascii_alphanumeric).take(12).collect();
            name += &match short.is_empty() {
                true => format!("-player{}", player + 1),
                false => format!("-{}", short.to_ascii_lowercase()),
            };
        }
        name + ".jsonl"
    }
}
