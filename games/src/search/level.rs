//! Opponents in steps, from just above a random player to the full search.

use std::ops::RangeInclusive;

/// How a player of one level is weakened. docs/reference/players.md has each level's strength.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The percentage of its moves that are random.
    pub random_moves: u64,
    /// The most moves that it looks ahead for the others.
    pub depth: Option<u8>,
}

/// A game's levels below the highest, each as its percentage of random moves and its depth.
pub type LevelTable = [(u64, u8); 7];

/// For a game that has no levels of its own. Where a short search is already perfect, only the
/// random moves tell two levels apart, so every level has some.
pub(crate) const DEFAULT_LEVELS: LevelTable =
    [(80, 1), (55, 1), (35, 2), (22, 2), (13, 3), (7, 4), (3, 6)];

impl Level {
    /// Every level's number.
    pub const NUMBERS: RangeInclusive<u8> = 1..=8;

    /// The level with this `number` in `levels`. The highest is not weakened.
    pub fn on(levels: &LevelTable, number: u8) -> Level {
        match levels.get(usize::from(number.saturating_sub(1))) {
            Some(&(random_moves, depth)) => Level { random_moves, depth: Some(depth) },
            None => Level { random_moves: 0, depth: None },
        }
    }
}
