//! The options after `mcts:`.

use std::fmt;
use std::str::FromStr;

use super::SpecError;

/// How much the `mcts` player searches for each move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mcts {
    /// As much as its usual level does.
    Usual,
    /// From 1 to 5.
    Level(u8),
    /// This many random games.
    Playouts(u64),
}

impl Mcts {
    /// The name and the value of its option, if it has one.
    pub(super) fn option(self) -> Option<(&'static str, u64)> {
        match self {
            Mcts::Usual => None,
            Mcts::Level(number) => Some(("level", number.into())),
            Mcts::Playouts(count) => Some(("playouts", count)),
        }
    }
}

impl FromStr for Mcts {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Mcts, SpecError> {
        let mut effort = Mcts::Usual;
        for option in text.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let refuse = |fix| SpecError(format!("mcts cannot use {option:?}: {fix}"));
            let lower = option.to_ascii_lowercase();
            let (key, value) = lower.split_once('=').unwrap_or((&lower, ""));
            effort = match (key.trim(), value.trim(), effort) {
                ("level", number, Mcts::Usual | Mcts::Level(_)) => {
                    let number = number.parse().ok().filter(|number| (1..=5).contains(number));
                    Mcts::Level(number.ok_or_else(|| refuse("give a level from 1 to 5"))?)
                }
                ("playouts", count, Mcts::Usual | Mcts::Playouts(_)) => {
                    let count = count.parse().ok().filter(|&count| count > 0);
                    Mcts::Playouts(count.ok_or_else(|| refuse("give 1 or more playouts"))?)
                }
                _ => return Err(refuse("it takes one option, level=L or playouts=N")),
            };
        }
        Ok(effort)
    }
}

impl fmt::Display for Mcts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("mcts")?;
        self.option().map_or(Ok(()), |(name, value)| write!(f, ":{name}={value}"))
    }
}
