//! The names that students have in the logs, and on a leaderboard that hides their own.

use crate::common::keys;

const COLOURS: [&str; 32] = [
    "Amber", "Azure", "Bronze", "Cobalt", "Copper", "Coral", "Crimson", "Cyan", "Emerald",
    "Golden", "Green", "Hazel", "Indigo", "Ivory", "Jade", "Lemon", "Lilac", "Lime", "Magenta",
    "Maroon", "Mint", "Olive", "Orange", "Pearl", "Plum", "Purple", "Ruby", "Saffron", "Scarlet",
    "Silver", "Teal", "Violet",
];

const ANIMALS: [&str; 32] = [
    "Badger", "Beaver", "Bison", "Condor", "Crane", "Dolphin", "Eagle", "Falcon", "Finch", "Fox",
    "Gazelle", "Gecko", "Heron", "Ibis", "Jaguar", "Kestrel", "Koala", "Lark", "Lynx", "Marten",
    "Moose", "Narwhal", "Osprey", "Otter", "Owl", "Panda", "Puffin", "Raven", "Robin", "Swan",
    "Tiger", "Wren",
];

/// A random alias that is not `taken`. It says nothing of a name or of a place in the roster.
pub fn new_alias(taken: &[String]) -> String {
    let all = COLOURS.iter().flat_map(|colour| ANIMALS.map(|animal| format!("{colour} {animal}")));
    let free: Vec<String> = all.filter(|alias| !taken.contains(alias)).collect();
    // Students who have left keep theirs, so the words can run out.
    keys::new_seed().pick("alias", &free).unwrap_or_else(|| format!("Player {}", taken.len()))
}
