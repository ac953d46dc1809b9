//! The batches of a folder of version 2 or 3, which are known by their players and their part.
//!
//! Nothing here depends on who else is in the roster, so a player can be added or replaced and
//! every other batch stays as it is. A change would make folders disagree with their own logs.

use games::{First, Seed};

use super::schedule::Schedule;

/// The step from one seating order to the next. It shares no factor with any number of orders, so
/// a cycle meets each once; and it is large, so a cycle that is cut short meets unlike ones.
const ORDER_STEP: u64 = 24_989;

/// The most characters of a player's name in a log's, and the most bytes for all its players.
const NAME_CHARS: usize = 12;
const NAMES_BYTES: usize = 180;

impl Schedule {
    /// The players of batch `number`, in an order that the roster's does not change, unless that
    /// one has a meaning: with `--first`, and for the first player of a gauntlet.
    fn lineup(&self, number: u64) -> Vec<usize> {
        let (plan, mut players) = (&self.plan, self.pairing_of(number).to_vec());
        if plan.setup.first == First::Rotate {
            players[plan.hosts()..].sort_by_key(|&at| &plan.players[at].name);
        }
        players
    }

    /// A hash of the names, the commands and the files of a `lineup`. It is no secret.
    fn identity(&self, lineup: &[usize]) -> Seed {
        let entrants = lineup.iter().map(|&at| &self.plan.players[at]);
        let texts: Vec<Vec<_>> = entrants
            .map(|one| [&one.name, &one.player].into_iter().chain(&one.files).collect())
            .collect();
        Seed::new(serde_json::json!(texts).to_string()).derive("pairing")
    }

    /// What a `lineup` draws its coins and its seating from. Students are graded alike.
    fn identity_for_chance(&self, lineup: &[usize]) -> Seed {
        self.identity(if self.plan.graded { &[] } else { lineup })
    }

    /// The batches of a cycle, in every pairing, start their games alike. Coins cannot be shared:
    /// a batch's seed is revealed at its end, and would give away those of the next.
    pub(super) fn seed_in_version_2(&self, number: u64) -> Seed {
        let (seed, part) = (&self.plan.setup.seed, self.part_of(number));
        let pairing = self.identity_for_chance(&self.lineup(number));
        let own = seed.derive(format_args!("batch/{}/{}", pairing.reveal(), part + 1));
        own.with_starts(&seed.derive(format_args!("starts/{}", part / self.parts.orders + 1)))
    }

    pub(super) fn seating_in_version_2(&self, number: u64) -> Vec<usize> {
        let (plan, mut players) = (&self.plan, self.lineup(number));
        if plan.setup.first != First::Rotate {
            return players;
        }
        if let Some(opener) = self.opener_of_odd_game(number) {
            players.sort_by_key(|&at| at != opener);
            return players;
        }
        // Each pairing begins at its own seating, so that no name is favoured in a short
        // tournament. The first player of a gauntlet meets all the others alike.
        let (part, orders, seats) = (self.part_of(number), self.parts.orders, players.len());
        let identity = self.identity_for_chance(&players);
        let first_seat = if plan.gauntlet { 0 } else { identity.draw("seat", seats as u64) };
        reorder(&mut players[1..], (identity.draw("order", orders) + part * ORDER_STEP) % orders);
        players.rotate_right((first_seat + part / orders) as usize % seats);
        players
    }

    /// Who gets seat 1, and so opens once more, in a batch of two with an odd number of games.
    /// Each player gets that favour against every second player in the order of entry.
    fn opener_of_odd_game(&self, number: u64) -> Option<usize> {
        let (&[one, other], 1) = (self.pairing_of(number), self.games_in(number) % 2) else {
            return None;
        };
        let entry = |at: usize| {
            self.plan.entry_order.iter().position(|name| *name == self.plan.players[at].name)
        };
        let (a, b) = entry(one).zip(entry(other))?;
        Some(if (a < b) == ((a + b) % 2 == 1) { one } else { other })
    }

    pub(super) fn file_in_version_2(&self, number: u64) -> String {
        format!("{:03}-{}", self.part_of(number) + 1, self.file_ending(number))
    }

    /// What follows the part in the name of each log of this batch's pairing.
    pub(super) fn file_ending(&self, number: u64) -> String {
        let lineup = self.lineup(number);
        let short =
            |&at: &usize| short_name(&self.plan.players[at].name, NAMES_BYTES / lineup.len());
        let names: Vec<String> = lineup.iter().map(short).collect();
        format!("{}.{}.jsonl", names.join("-"), &self.identity(&lineup).reveal()[..12])
    }
}

/// Puts `players` in order number `index`, of all that there are.
fn reorder(players: &mut [usize], mut index: u64) {
    for at in 0..players.len() {
        let choices = (players.len() - at) as u64;
        players.swap(at, at + (index % choices) as usize);
        index /= choices;
    }
}

/// The start of `name`, as a file may be called.
///
/// Only ASCII has characters that a file system or a shell minds, so all others stay as they are.
/// To ask which of them are letters would tie the names to one version of Unicode.
fn short_name(name: &str, max_bytes: usize) -> String {
    let kept =
        name.chars().filter(|c| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace()));
    let mut short: String = kept.take(NAME_CHARS).map(|c| c.to_ascii_lowercase()).collect();
    while short.len() > max_bytes {
        short.pop();
    }
    if short.is_empty() { "player".into() } else { short }
}
