//! A seat's link: how its connection is degraded on purpose, and what a log keeps of that.

use std::fmt;

use games::core::GameRecord;
use games::{Cause, Seat};
use serde::{Deserialize, Serialize};

use crate::common::words::{count, list};

/// What is done to the bytes of a connection, in each direction. Zero turns a part off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    /// The seconds that bytes take to cross.
    #[serde(skip_serializing_if = "is_zero")]
    pub delay: f64,
    /// The most seconds by which one crossing is quicker or slower than that.
    #[serde(skip_serializing_if = "is_zero")]
    pub jitter: f64,
    /// The most bytes in one write.
    #[serde(skip_serializing_if = "is_zero")]
    pub split: u64,
    /// Bytes a second.
    #[serde(skip_serializing_if = "is_zero")]
    pub rate: u64,
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The part of a [`Link`] that has a value which it cannot take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadLink {
    #[error("delay is the seconds each way, from 0 to {}, such as 0.05", Link::MAX_SECONDS)]
    Delay,
    #[error("jitter is in seconds, from 0 to {}, such as 0.01", Link::MAX_SECONDS)]
    Jitter,
    #[error("split is the most bytes in one write, from 1 to {}, or 0 for any", Link::MAX_SPLIT)]
    Split,
    #[error("rate is a whole number of bytes a second, up to a billion, or 0 for no limit")]
    Rate,
}

impl Link {
    const MAX_SECONDS: f64 = 60.0;
    const MAX_SPLIT: u64 = 65_536;
    const MAX_RATE: u64 = 1_000_000_000;

    /// Whether it leaves a connection as it is.
    pub fn is_perfect(&self) -> bool {
        is_zero(self)
    }

    /// Gives the link back, if every part is within its limits.
    pub fn checked(self) -> Result<Link, BadLink> {
        let seconds = 0.0..=Link::MAX_SECONDS;
        match self {
            Link { delay, .. } if !seconds.contains(&delay) => Err(BadLink::Delay),
            Link { jitter, .. } if !seconds.contains(&jitter) => Err(BadLink::Jitter),
            Link { split, .. } if split > Link::MAX_SPLIT => Err(BadLink::Split),
            Link { rate, .. } if rate > Link::MAX_RATE => Err(BadLink::Rate),
            _ => Ok(self),
        }
    }
}

/// As in "a delay of 0.05 s each way and 2,000 bytes a second".
impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Link { delay, jitter, split, rate } = *self;
        let parts = [
            (delay > 0.0).then(|| format!("a delay of {delay} s each way")),
            (jitter > 0.0).then(|| format!("a jitter of {jitter} s")),
            (split > 0).then(|| format!("at most {} a write", count(split, "byte"))),
            (rate > 0).then(|| format!("a rate of {} a second", count(rate, "byte"))),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        f.write_str(&if parts.is_empty() { "no delay and no limits".into() } else { list(&parts) })
    }
}

/// The link that a seat starts with, as a log's header has it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SeatLink {
    pub seat: Seat,
    #[serde(flatten)]
    pub link: Link,
}

/// Something that is done to a seat's link.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum LinkAction {
    /// From now on it is this link.
    Set(Link),
    /// Nothing crosses until it is thawed, and nothing is lost.
    Freeze,
    Thaw,
    /// The connection is reset. The player may join again.
    Cut,
    /// A later release wrote an action that this one does not have.
    #[serde(other)]
    Unknown,
}

/// The text follows "seat 1's" in a sentence.
impl fmt::Display for LinkAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkAction::Set(link) => write!(f, "link has {link}"),
            LinkAction::Freeze => f.write_str("link is frozen"),
            LinkAction::Thaw => f.write_str("link is thawed"),
            LinkAction::Cut => f.write_str("connection is cut"),
            LinkAction::Unknown => f.write_str("link is changed"),
        }
    }
}

/// One entry of a game's `links`. A game starts from perfect links, so those that it inherits
/// come first, at ply 0, and it can be read without the games before it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LinkChange {
    /// How many turns of the game had been played.
    pub ply: usize,
    pub seat: Seat,
    #[serde(flatten)]
    pub action: LinkAction,
}

/// The line of a game that had links. Readers that know nothing of them ignore the field.
#[derive(Serialize)]
pub struct GameWithLinks<'a> {
    #[serde(flatten)]
    pub record: &'a GameRecord,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub links: &'a [LinkChange],
}

/// The `links` in the `line` of a game.
pub(super) fn read_changes(line: &[u8]) -> serde_json::Result<Vec<LinkChange>> {
    #[derive(Deserialize)]
    struct Line {
        links: Option<Vec<LinkChange>>,
    }
    // Most games have none, and should not be parsed twice.
    if !std::str::from_utf8(line).is_ok_and(|text| text.contains(r#""links""#)) {
        return Ok(Vec::new());
    }
    Ok(serde_json::from_slice::<Line>(line)?.links.unwrap_or_default())
}

/// Why `changes` cannot have been made in the game of `record`, with this many `seats`.
pub(super) fn find_flaw(changes: &[LinkChange], record: &GameRecord, seats: u8) -> Option<String> {
    if !changes.is_sorted_by_key(|change| change.ply) {
        return Some("its \"links\" are not in the order of the turns".into());
    }
    changes.iter().find_map(|&LinkChange { ply, seat, action }| match action {
        _ if seat.number() > seats => Some(format!("it has no seat {seat}, which \"links\" names")),
        _ if ply >= record.turns.len() => {
            Some(format!("it has no turn {}, which \"links\" names", ply.saturating_add(1)))
        }
        LinkAction::Set(link) => link.checked().err().map(|bad| format!("in \"links\", {bad}")),
        _ => None,
    })
}

/// Adds to each timeout in `record` what the player's link was during that turn, unless perfect.
pub fn explain_timeouts(record: &mut GameRecord, changes: &[LinkChange]) {
    for (ply, turn) in record.turns.iter_mut().enumerate() {
        let (Some(Cause::Timeout), Some(detail)) = (turn.out, &mut turn.detail) else { continue };
        let (mut link, mut was_frozen) = (Link::default(), false);
        for change in changes.iter().filter(|one| one.seat == turn.seat && one.ply <= ply) {
            match change.action {
                LinkAction::Set(new) => link = new,
                LinkAction::Freeze => was_frozen = true,
                // One during the turn itself came too late.
                LinkAction::Thaw if change.ply < ply => was_frozen = false,
                _ => {}
            }
        }
        detail.extend(possible_cause(link, was_frozen));
    }
}

/// What to add to a report of a player's trouble, if its link may be the cause.
pub fn possible_cause(link: Link, is_frozen: bool) -> Option<String> {
    match is_frozen {
        true => Some("; its link was frozen from the Wire page".into()),
        false => (!link.is_perfect()).then(|| format!("; its link had {link}")),
    }
}
