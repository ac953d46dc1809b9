//! All that decides a tournament's results. It is stored as `tournament.json`, and two runs
//! belong together exactly when their plans are equal.

pub mod openings;
mod parts;
pub mod request;
pub mod roster;
pub mod schedule;
pub mod shard;
mod version_1;
mod version_2;

use games::core::Setup;
use games::{First, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::competition::stats::sprt::Bounds;
use crate::competition::store::stored::Stored;
use roster::Entrant;

/// A tournament's configuration. Ports, the number of tables and the shard are not part of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// It is written with the file's `format`, as every [`Stored`] version is.
    #[serde(skip_serializing)]
    pub version: Version,
    /// The rules, the games of one pairing, and the seed that every batch's seed comes from.
    #[serde(flatten)]
    pub setup: Setup,
    /// The games in a batch.
    pub batch: u64,
    /// Whether only the pairings with the first player are played.
    pub gauntlet: bool,
    /// Whether it is a gauntlet for grading. The first players then sit at every table, every
    /// pairing has the same seeds, and no player is told those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub graded: bool,
    pub sprt: Option<Bounds>,
    /// Seconds for a move; 0 is no limit.
    pub move_time: f64,
    pub retries: u32,
    pub players: Vec<Entrant>,
    /// Every name that the roster has had, oldest first. It shares out the first move of an odd
    /// game between two, and is empty if there is none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entry_order: Vec<String>,
}

/// How a folder's batches follow from its plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "u64")]
pub enum Version {
    One = 1,
    Two = 2,
    /// It has the batches of version 2, and began when the sandbox and openings were the default.
    Three = 3,
}

impl From<u64> for Version {
    /// [`Stored::load`] has refused any other number.
    fn from(number: u64) -> Version {
        match number {
            1 => Version::One,
            2 => Version::Two,
            _ => Version::Three,
        }
    }
}

impl Stored for Plan {
    const FILE: &str = "tournament.json";
    const FORMAT: &str = "referee-tournament";
    const VERSION: u64 = Version::Three as u64;

    fn version(&self) -> u64 {
        self.version as u64
    }
}

impl Plan {
    pub fn seats(&self) -> usize {
        self.setup.rules.seats.into()
    }

    /// How many of the first players are in every pairing.
    pub fn hosts(&self) -> usize {
        if self.graded { self.seats() - 1 } else { self.gauntlet.into() }
    }

    pub fn has_remote(&self) -> bool {
        self.players.iter().any(Entrant::is_remote)
    }

    /// Whether any of `players` runs on this machine.
    pub fn launches(&self, players: &[usize]) -> bool {
        players.iter().any(|&player| !self.players[player].is_remote())
    }

    /// The ways in which a table's players can follow one another, whoever opens.
    pub fn seating_orders(&self) -> u64 {
        if self.setup.first == First::Rotate { (1..self.seats() as u64).product() } else { 1 }
    }

    /// The same with each opener counted apart: the fewest games that are alike for all.
    pub fn orders_of_play(&self) -> u64 {
        self.seats() as u64 * self.seating_orders()
    }

    pub fn without_players(&self) -> Plan {
        Plan { players: Vec::new(), entry_order: Vec::new(), ..self.clone() }
    }

    /// A hash of everything but the seed.
    fn fingerprint(&self, purpose: &str) -> Seed {
        let mut unseeded = self.clone();
        unseeded.setup.seed = Seed::new("");
        Seed::new(unseeded.as_value().to_string()).derive(purpose)
    }

    /// The settings in which `other` differs, as words for an error. Seeds are never shown.
    pub fn differences(&self, other: &Plan) -> Vec<String> {
        let (here, there) = (self.as_value(), other.as_value());
        let mut found = Vec::new();
        let keys = "players rules piles games first openings book time gauntlet graded sprt \
                    move_time retries batch";
        for key in keys.split(' ').filter(|&key| here[key] != there[key]) {
            let flag = key.replace('_', "-");
            found.push(match key {
                "players" => self.other_players(other),
                "book" => "the openings of --book, or the default ones".into(),
                "rules" => format!("the rules ({} there, {} here)", there[key], here[key]),
                _ => format!("--{flag} ({} there, {} here)", there[key], here[key]),
            });
        }
        if self.version != other.version {
            let (there, here) = (other.version(), self.version());
            found.push(format!("the folder's version ({there} there, {here} here)"));
        }
        if found.is_empty() && self.entry_order != other.entry_order {
            found.push("the order in which players were added".into());
        }
        if self.setup.seed != other.setup.seed {
            found.push("--seed, which is random unless it is given".into());
        }
        found
    }

    fn other_players(&self, other: &Plan) -> String {
        let at = self.players.iter().zip(&other.players).take_while(|(a, b)| a == b).count();
        if let Some((ours, theirs)) = self.players.get(at).zip(other.players.get(at))
            && ours.is_called_as(theirs)
        {
            return format!("the files of {}", ours.name);
        }
        let [there, here] = [other, self].map(|plan| match plan.players.get(at) {
            Some(Entrant { name, player, .. }) => format!("{name}={player}"),
            None => "nobody".into(),
        });
        format!("player {} ({there} there, {here} here)", at + 1)
    }

    /// The same text in every release, for a hash.
    pub fn as_value(&self) -> Value {
        let mut value = serde_json::to_value(self).expect("a plan is plain data");
        value.sort_all_objects();
        value
    }
}
