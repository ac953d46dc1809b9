//! The options after `alphabeta:`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use games::search::level::Level;

use super::SpecError;

/// How the `alphabeta` player searches. The default is its full strength.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AlphaBeta {
    pub(crate) level: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u8>,
    pub(crate) plain: bool,
    pub(crate) time: Option<Duration>,
    pub(crate) yields: Yield,
}

/// When the player gives up a game.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Yield {
    /// With betting, when every move lets the next player win at once.
    #[default]
    Hopeless,
    /// As soon as best play is proven to beat it.
    Proven,
    Never,
}

impl AlphaBeta {
    /// Whether the search in Python can do this. The other options are for our own search.
    pub(crate) fn has_only_a_depth(&self) -> bool {
        *self == AlphaBeta { depth: self.depth, ..AlphaBeta::default() }
    }
}

impl FromStr for AlphaBeta {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<AlphaBeta, SpecError> {
        let mut options = AlphaBeta::default();
        for option in text.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let refuse = |fix| SpecError(format!("alphabeta cannot use {option:?}: {fix}"));
            let lower = option.to_ascii_lowercase();
            let (key, value) = lower.split_once('=').unwrap_or((&lower, ""));
            match (key.trim(), value.trim()) {
                ("plain", "") => options.plain = true,
                ("level", number) => {
                    let number = number.parse().ok().filter(|one| Level::NUMBERS.contains(one));
                    options.level = Some(number.ok_or_else(|| refuse("give a level from 1 to 8"))?);
                }
                ("nodes", count) => {
                    let count = count.parse().ok().filter(|&count| count > 0);
                    options.nodes = Some(count.ok_or_else(|| refuse("give 1 or more nodes"))?);
                }
                ("depth", moves) => {
                    let moves = moves.parse().ok().filter(|&moves| moves > 0);
                    options.depth = Some(moves.ok_or_else(|| refuse("give 1 to 255 moves"))?);
                }
                ("time", seconds) => {
                    let time = super::seconds(seconds).ok().filter(|time| !time.is_zero());
                    options.time = Some(time.ok_or_else(|| refuse("give seconds above 0"))?);
                }
                ("yield", "proven") => options.yields = Yield::Proven,
                ("yield", "never") => options.yields = Yield::Never,
                _ => {
                    return Err(refuse(
                        "its options are level=L, nodes=N, depth=D, time=SECONDS, plain, \
                         yield=proven and yield=never",
                    ));
                }
            }
        }
        Ok(options)
    }
}

impl fmt::Display for AlphaBeta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = [
            self.level.map(|number| format!("level={number}")),
            self.nodes.map(|count| format!("nodes={count}")),
            self.depth.map(|moves| format!("depth={moves}")),
            self.time.map(|time| format!("time={}", time.as_secs_f64())),
            self.plain.then(|| "plain".into()),
            (self.yields == Yield::Proven).then(|| "yield=proven".into()),
            (self.yields == Yield::Never).then(|| "yield=never".into()),
        ];
        f.write_str("alphabeta")?;
        for (index, option) in options.iter().flatten().enumerate() {
            write!(f, "{}{option}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}
