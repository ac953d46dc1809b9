//! All that decides a tournament's results. It is stored as `tournament.json`, and two runs
//! belong together exactly when their plans are equal.

pub mod roster;
pub mod schedule;

use games::Seed;
use games::core::Setup;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tournament::stats::sprt::Bounds;
use crate::tournament::store::stored::Stored;
use roster::Entrant;

/// A tournament's configuration. Ports, the number of tables and the shard are not part of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The rules, the games of one pairing, and the seed that every batch's seed comes from.
    #[serde(flatten)]
    pub setup: Setup,
    /// The games in a batch.
    pub batch: u64,
    /// Whether only the pairings with the first player are played.
    pub gauntlet: bool,
    pub sprt: Option<Bounds>,
    /// Seconds for a move; 0 is no clock.
    pub move_time: f64,
    pub retries: u32,
    pub players: Vec<Entrant>,
}

impl Stored for Plan {
    const FILE: &str = "tournament.json";
    const FORMAT: &str = "referee-tournament";
}

impl Plan {
    pub fn seats(&self) -> usize {
        self.setup.rules.seats.into()
    }

    pub fn has_remote(&self) -> bool {
        self.players.iter().any(Entrant::is_remote)
    }

    /// A hash of everything but the seed. It names the default folder, and it is the seed when
    /// none is given and no player is remote, so that machines agree without talking.
    pub fn fingerprint(&self, purpose: &str) -> Seed {
        let mut unseeded = self.clone();
        unseeded.setup.seed = Seed::new("");
        Seed::new(unseeded.as_value().to_string()).derive(purpose)
    }

    /// The settings in which `other` differs, as words for an error. Seeds are never shown.
    pub fn differences(&self, other: &Plan) -> Vec<String> {
        let (here, there) = (self.as_value(), other.as_value());
        let mut found = Vec::new();
        let keys = "players rules piles games first openings gauntlet sprt move_time retries batch";
        for key in keys.split(' ').filter(|&key| here[key] != there[key]) {
            let flag = key.replace('_', "-");
            found.push(match key {
                "players" => self.other_players(other),
                "rules" => format!("the rules ({} there, {} here)", there[key], here[key]),
                _ => format!("--{flag} ({} there, {} here)", there[key], here[key]),
            });
        }
        // A seed that follows from the other settings differs whenever they do.
        if found.is_empty() && self != other {
            found.push("--seed".into());
        }
        found
    }

    fn other_players(&self, other: &Plan) -> String {
        let at = self.players.iter().zip(&other.players).take_while(|(a, b)| a == b).count();
        let [there, here] = [other, self].map(|plan| match plan.players.get(at) {
            Some(Entrant { name, player }) => format!("{name}={player}"),
            None => "nobody".into(),
        });
        format!("player {} ({there} there, {here} here)", at + 1)
    }

    fn as_value(&self) -> Value {
        let mut value = serde_json::to_value(self).expect("a plan is plain data");
        value.sort_all_objects();
        value
    }
}
