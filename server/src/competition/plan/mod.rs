//! All that decides a tournament's results. It is stored as `tournament.json`, and two runs
//! belong together exactly when their plans are equal.

pub mod canvas;
pub mod class_list;
pub mod cut_names;
mod name_columns;
pub mod name_list;
pub mod openings;
mod parts;
pub mod request;
pub mod roster;
pub mod rows;
pub mod schedule;
pub mod shard;
mod version_1;
mod version_2;

use games::core::Setup;
use games::{First, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::competition::formats::gauntlet::Gauntlet;
use crate::competition::formats::grading::Grading;
use crate::competition::formats::round_robin::RoundRobin;
use crate::competition::formats::scheduled::ScheduledFormat;
use crate::competition::formats::sprt::Sprt;
use crate::competition::stats::sprt::Bounds;
use crate::competition::stats::target::Target;
use crate::competition::store::stored::{Readers, Stored};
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
    /// These three name the format; see [`Plan::format`].
    pub gauntlet: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub graded: bool,
    pub sprt: Option<Bounds>,
    /// In a grading, when each student has played enough. They change no game, so a folder's
    /// targets can be replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    /// Seconds for a move; 0 is no limit.
    pub move_time: f64,
    pub retries: u32,
    pub players: Vec<Entrant>,
    /// Every name that the roster has had, oldest first. When two players have an odd number of
    /// games, it decides who opens the extra one. Otherwise it is empty.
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
    /// Only a grading has it. Its opponents are all alike, so it has one seating order.
    Four = 4,
}

impl From<u64> for Version {
    /// [`Stored::load`] has refused any other number.
    fn from(number: u64) -> Version {
        match number {
            1 => Version::One,
            2 => Version::Two,
            3 => Version::Three,
            _ => Version::Four,
        }
    }
}

impl Stored for Plan {
    const FILE: &str = "tournament.json";
    const FORMAT: &str = "referee-tournament";
    const VERSION: u64 = Version::Four as u64;
    const READERS: Readers = Readers::Owner;

    fn version(&self) -> u64 {
        self.version as u64
    }
}

impl Plan {
    pub fn format(&self) -> Box<dyn ScheduledFormat> {
        match self.sprt {
            _ if self.graded => Box::new(Grading { targets: self.targets.clone() }),
            Some(bounds) => Box::new(Sprt { bounds, is_gauntlet: self.gauntlet }),
            None if self.gauntlet => Box::new(Gauntlet),
            None => Box::new(RoundRobin),
        }
    }

    /// Whether the format has a sequential test, so that a pairing's games are only an upper limit.
    pub fn can_stop_early(&self) -> bool {
        self.format().sequential_test(self.seats()).is_some()
    }

    pub fn seats(&self) -> usize {
        self.setup.rules.seats.into()
    }

    /// How many of the first players are in every pairing.
    pub fn hosts(&self) -> usize {
        self.format().hosts(self.seats())
    }

    pub fn has_remote(&self) -> bool {
        self.players.iter().any(Entrant::is_remote)
    }

    /// Whether any player is an outside program.
    pub fn has_programs(&self) -> bool {
        self.players.iter().any(|one| one.spec().is_ok_and(|spec| spec.kind.is_outside()))
    }

    /// Whether its programs have played since before the sandbox was the default.
    pub fn predates_sandbox(&self) -> bool {
        self.version < Version::Three && self.has_programs()
    }

    /// Whether any of `players` runs on this machine.
    pub fn launches(&self, players: &[usize]) -> bool {
        players.iter().any(|&player| !self.players[player].is_remote())
    }

    /// The ways in which a table's players can follow one another, whoever opens.
    pub fn seating_orders(&self) -> u64 {
        let has_orders = self.setup.first == First::Rotate && self.version != Version::Four;
        if has_orders { (1..self.seats() as u64).product() } else { 1 }
    }

    /// The seating orders times the openers: the fewest games that are fair to every player.
    pub fn orders_of_play(&self) -> u64 {
        self.seats() as u64 * self.seating_orders()
    }

    /// Sets [`Plan::entry_order`]: the `earlier` names, and then those that are new.
    fn extend_entry_order(&mut self, earlier: &[String]) {
        let has_odd_game = self.seats() == 2 && self.setup.games % 2 == 1;
        if has_odd_game && self.hosts() == 0 && self.setup.first == First::Rotate {
            let names = self.players.iter().map(|player| &player.name);
            let new = names.filter(|name| !earlier.contains(name));
            self.entry_order = earlier.iter().chain(new).cloned().collect();
        }
    }

    /// Makes its built-in players those of this release. If one has a new version, it plays its games
    /// again, as a program does whose files have changed.
    pub fn use_current_built_ins(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.is_built_in()) {
            let version = player.spec().ok().and_then(|spec| spec.kind.version(&self.setup.rules));
            player.files = version.map(|version| format!("version-{version}"));
        }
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

    /// The settings in which `other` differs, worded for an error message. Seeds are never shown.
    pub fn differences(&self, other: &Plan) -> Vec<String> {
        let (here, there) = (self.as_value(), other.as_value());
        let mut found = Vec::new();
        let keys = "players rules piles games first openings book time gauntlet graded sprt \
                    move_time retries batch";
        for key in keys.split(' ').filter(|&key| here[key] != there[key]) {
            let flag = key.replace('_', "-");
            found.push(match key {
                "players" => self.first_different_player(other),
                "book" => "the openings of --book, or the default ones".into(),
                "rules" if self.has_edited_rules(other) => {
                    "its game: the rules have been edited, so the games there do not count".into()
                }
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

    /// Whether the two have one hosted game with the same parameters, but not the same code.
    fn has_edited_rules(&self, other: &Plan) -> bool {
        let games = self.setup.rules.hosted().zip(other.setup.rules.hosted());
        games.is_some_and(|(a, b)| a.name == b.name && a.params == b.params && a.hash != b.hash)
    }

    fn first_different_player(&self, other: &Plan) -> String {
        let at = self.players.iter().zip(&other.players).take_while(|(a, b)| a == b).count();
        if let Some((ours, theirs)) = self.players.get(at).zip(other.players.get(at))
            && ours.has_name_and_kind_of(theirs)
        {
            return match ours.is_built_in() {
                true => format!("the version of {}: use one release for every shard", ours.name),
                false => format!("the files of {}", ours.name),
            };
        }
        let [there, here] = [other, self].map(|plan| match plan.players.get(at) {
            Some(Entrant { name, player, .. }) => format!("{name}={player}"),
            None => "nobody".into(),
        });
        format!("player {} ({there} there, {here} here)", at + 1)
    }

    /// The plan as JSON with sorted keys. It is hashed, so it must be the same in every release.
    pub fn as_value(&self) -> Value {
        let mut value = serde_json::to_value(self).expect("a plan is plain data");
        value.sort_all_objects();
        value
    }
}

#[cfg(test)]
impl Plan {
    /// A round robin of `random` players called `p0`, `p1` and so on.
    pub fn example(players: usize, seats: u8, games: u64) -> Plan {
        let mut rules = games::core::Rules::new(games::core::GAMES[0], &[]);
        rules.seats = seats;
        let entrant = |n| Entrant::new(format!("p{n}"), "random".into());
        Plan {
            setup: Setup::new(rules, games, Seed::new("s")),
            version: Version::Two,
            entry_order: Vec::new(),
            batch: 0,
            gauntlet: false,
            graded: false,
            sprt: None,
            targets: Vec::new(),
            move_time: 10.0,
            retries: 2,
            players: (0..players).map(entrant).collect(),
        }
    }
}
