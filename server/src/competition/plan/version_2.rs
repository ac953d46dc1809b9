//! The batches of a folder of version 2 or later, which are known by their players and their part.
//!
//! Nothing here depends on who else is in the roster, so a player can be added or replaced and
//! every other batch stays as it is. A change would make folders disagree with their own logs.

use games::{First, Seed};

use super::Plan;
use super::parts::Parts;

/// The step from one seating order to the next. It shares no factor with any number of orders, so
/// a cycle meets each once; and it is large, so a cycle that is cut short meets very different
/// ones.
const ORDER_STEP: u64 = 24_989;

/// The most characters of a player's name in a log's, and the most bytes for all its players.
const NAME_CHARS: usize = 12;
const NAMES_BYTES: usize = 180;

/// One batch: a `part` of the games of a `pairing`.
pub struct PairingPart<'a> {
    pub plan: &'a Plan,
    pub parts: Parts,
    pub pairing: &'a [usize],
    pub part: u64,
}

impl PairingPart<'_> {
    /// Its players sorted by name, so that the order of the roster makes no difference. That order
    /// is kept where it has a meaning: with `--first`, and for the hosts of a gauntlet.
    fn lineup(&self) -> Vec<usize> {
        let (plan, mut players) = (self.plan, self.pairing.to_vec());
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

    /// What the coin flips and the seating of a `lineup` are derived from.
    fn random_source(&self, lineup: &[usize]) -> Seed {
        self.identity(if self.plan.format().shares_seeds() { &[] } else { lineup })
    }

    /// The batches of a cycle, in every pairing, start their games alike. Coin flips cannot be
    /// shared: a batch's seed is revealed at its end, and would give away those of the next.
    pub fn seed(&self) -> Seed {
        let (seed, part) = (&self.plan.setup.seed, self.part);
        let pairing = self.random_source(&self.lineup());
        let own = seed.derive(format_args!("batch/{}/{}", pairing.reveal(), part + 1));
        own.with_starts(&seed.derive(format_args!("starts/{}", part / self.parts.orders + 1)))
    }

    pub fn seating(&self) -> Vec<usize> {
        let (plan, mut players) = (self.plan, self.lineup());
        if plan.setup.first != First::Rotate {
            return players;
        }
        if let Some(opener) = self.opener_of_odd_game() {
            players.sort_by_key(|&at| at != opener);
            return players;
        }
        // Each pairing begins at its own seating, so that no name is favoured in a short
        // tournament. The first player of a gauntlet meets all the others alike.
        let (part, orders, seats) = (self.part, self.parts.orders, players.len());
        let identity = self.random_source(&players);
        let first_seat =
            if plan.hosts() > 0 { 0 } else { identity.random_below("seat", seats as u64) };
        reorder(
            &mut players[1..],
            (identity.random_below("order", orders) + part * ORDER_STEP) % orders,
        );
        players.rotate_right((first_seat + part / orders) as usize % seats);
        players
    }

    /// Who gets seat 1, and so opens once more, in a batch of two with an odd number of games.
    /// Each player gets that favour against every second player in the order of entry.
    fn opener_of_odd_game(&self) -> Option<usize> {
        let (&[one, other], 1) = (self.pairing, self.parts.games_in(self.part) % 2) else {
            return None;
        };
        let entry = |at: usize| {
            self.plan.entry_order.iter().position(|name| *name == self.plan.players[at].name)
        };
        let (a, b) = entry(one).zip(entry(other))?;
        Some(if (a < b) == ((a + b) % 2 == 1) { one } else { other })
    }

    pub fn file(&self) -> String {
        format!("{:03}-{}", self.part + 1, self.file_ending())
    }

    /// What follows the part in the name of each log of this batch's pairing.
    pub fn file_ending(&self) -> String {
        let lineup = self.lineup();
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

/// The start of `name`, in a form that is safe in a file name.
///
/// Only ASCII has characters that are special to a file system or a shell, so all others stay as
/// they are. To ask which of them are letters would tie the names to one version of Unicode.
fn short_name(name: &str, max_bytes: usize) -> String {
    let kept =
        name.chars().filter(|c| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace()));
    let mut short: String = kept.take(NAME_CHARS).map(|c| c.to_ascii_lowercase()).collect();
    while short.len() > max_bytes {
        short.pop();
    }
    if short.is_empty() { "player".into() } else { short }
}
