//! The latest lines on the wire, with their sizes and round-trip times, and what lay between them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use games::Seat;
use serde::Serialize;
use serde_json::{Value, json};

use crate::common::keys::REDACTED;
use crate::net::Links;
use crate::record::event::Event;
use crate::record::link::{Link, LinkAction};
use crate::record::traffic::{LinePart, Traffic};
use crate::referee::session::Session;

/// How many lines and how many notes are kept, and how many bytes of each line.
const MAX_LINES: usize = 100;
const MAX_NOTES: usize = 50;
const MAX_TEXT: usize = 4096;

/// Who follows the wire. While a match runs, a move's `info` is shown only to its player and to the
/// site's owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Onlooker {
    Anyone,
    Player(Seat),
    Owner,
}

#[derive(Clone, Serialize)]
pub struct WireHistory {
    lines: VecDeque<WireLine>,
    /// The lines and the bytes of the whole match.
    count: u64,
    bytes: u64,
    notes: VecDeque<WireNote>,
    seats: Vec<WireSeat>,
    /// The match's links, if they can be changed. A change comes back here as an event, so this
    /// history must not be locked meanwhile.
    #[serde(rename = "links_can_change", serialize_with = "super::seat::is_some")]
    pub live_links: Option<Arc<Links>>,
}

#[derive(Clone, Serialize)]
struct WireLine {
    /// From 1, so that a page sees what it has missed.
    number: u64,
    seat: Seat,
    to_player: bool,
    text: String,
    bytes: usize,
    /// For an answer, the microseconds since the line that asked for it.
    round_trip_us: Option<u64>,
    /// For a player's line, the reads that brought it, unless it had exactly one to itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<LinePart>,
}

/// Something that happened to a connection or its link.
#[derive(Clone, Serialize)]
struct WireNote {
    /// From 1.
    number: u64,
    /// The number of the line that it came after, or 0.
    after: u64,
    seat: Seat,
    kind: NoteKind,
    text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum NoteKind {
    Connected,
    Joined,
    Closed,
    Link,
}

#[derive(Clone, Serialize)]
struct WireSeat {
    seat: Seat,
    link: Link,
    link_words: String,
    frozen: bool,
    /// The bytes that have been read since the player's last newline.
    unfinished: usize,
    /// When it was sent a line that it has yet to answer.
    #[serde(skip)]
    asked: Option<Instant>,
    /// How its next line arrived.
    #[serde(skip)]
    parts: Vec<LinePart>,
}

impl WireHistory {
    pub fn new(session: &Session) -> WireHistory {
        let seat = |(seat, &link): (Seat, &Link)| WireSeat {
            seat,
            link,
            link_words: link.to_string(),
            frozen: false,
            unfinished: 0,
            asked: None,
            parts: Vec::new(),
        };
        WireHistory {
            lines: VecDeque::new(),
            count: 0,
            bytes: 0,
            notes: VecDeque::new(),
            seats: Seat::all(Seat::MAX).zip(&session.settings().links).map(seat).collect(),
            live_links: session.live_links(),
        }
    }

    /// The same, without each `info` that `onlooker` may not see.
    pub fn seen_by(mut self, onlooker: Onlooker) -> WireHistory {
        for line in &mut self.lines {
            if ![Onlooker::Owner, Onlooker::Player(line.seat)].contains(&onlooker) {
                leave_out_info(&mut line.text, line.to_player);
            }
        }
        self
    }

    pub fn apply(&mut self, event: &Event<'_>) {
        match *event {
            Event::Wire { place, to_player, line, bytes } if place.table == 0 => {
                self.add_line(place.seat, to_player, line, bytes);
            }
            Event::Traffic { place, what } if place.table == 0 => {
                self.add_traffic(place.seat, what)
            }
            Event::Seat { place, name: Some(name) } if place.table == 0 => {
                self.add_note(place.seat, NoteKind::Joined, format!("joined as {name}"));
            }
            Event::Link(change) => self.change_link(change.seat, change.action),
            _ => {}
        }
    }

    fn add_traffic(&mut self, seat: Seat, what: Traffic<'_>) {
        let state = &mut self.seats[seat.index()];
        match what {
            Traffic::Read { unfinished, .. } => state.unfinished = unfinished,
            Traffic::LineParts(parts) => state.parts = parts.to_vec(),
            Traffic::Opened { .. } => self.add_note(seat, NoteKind::Connected, what.to_string()),
            Traffic::Closed { .. } => {
                state.unfinished = 0;
                self.add_note(seat, NoteKind::Closed, what.to_string());
            }
        }
    }

    fn change_link(&mut self, seat: Seat, action: LinkAction) {
        let state = &mut self.seats[seat.index()];
        match action {
            LinkAction::Set(link) => (state.link, state.link_words) = (link, link.to_string()),
            LinkAction::Freeze => state.frozen = true,
            LinkAction::Thaw => state.frozen = false,
            LinkAction::Cut | LinkAction::Unknown => {}
        }
        self.add_note(seat, NoteKind::Link, action.to_string());
    }

    fn add_note(&mut self, seat: Seat, kind: NoteKind, text: String) {
        let number = self.notes.back().map_or(1, |latest| latest.number + 1);
        if self.notes.len() == MAX_NOTES {
            self.notes.pop_front();
        }
        self.notes.push_back(WireNote { number, after: self.count, seat, kind, text });
    }

    /// Adds a line, in the memory of the oldest.
    fn add_line(&mut self, seat: Seat, to_player: bool, line: &str, bytes: usize) {
        let WireSeat { asked, parts, .. } = &mut self.seats[seat.index()];
        let parts = if to_player { Vec::new() } else { std::mem::take(parts) };
        let round_trip = asked.take_if(|_| !to_player).map(|asked| asked.elapsed());
        let asks =
            [r#"{"type":"turn""#, r#"{"type":"welcome""#].iter().any(|s| line.starts_with(s));
        if to_player && asks {
            *asked = Some(Instant::now());
        }
        let oldest = (self.lines.len() == MAX_LINES).then(|| self.lines.pop_front()).flatten();
        let mut text = oldest.map(|line| line.text).unwrap_or_default();
        let kept = (0..=MAX_TEXT.min(line.len())).rfind(|&at| line.is_char_boundary(at));
        text.clear();
        text.push_str(&line[..kept.unwrap_or(0)]);
        text.extend((line.len() > MAX_TEXT).then_some('…'));
        if to_player {
            redact_own_seed(&mut text);
        }
        self.count += 1;
        self.bytes += bytes as u64;
        let round_trip_us = round_trip.map(|time| time.as_micros() as u64);
        let number = self.count;
        let line = WireLine { number, seat, to_player, text, bytes, round_trip_us, parts };
        self.lines.push_back(line);
    }
}

/// Takes the `info` out of a player's line. A line that cannot be read, or that an error quotes, is
/// cut short there.
fn leave_out_info(line: &mut String, to_player: bool) {
    let Some(at) = ["info\"", "info\\\"", "info'"].iter().filter_map(|name| line.find(name)).min()
    else {
        return;
    };
    match serde_json::from_str::<serde_json::Map<String, Value>>(line) {
        Ok(mut message) if !to_player => {
            if message.remove("info").is_some() {
                // The type leads, as it does in every other line.
                let mut fields = Vec::from_iter(message);
                fields.sort_by_key(|(name, _)| name != "type");
                let fields = fields.iter().map(|(name, value)| format!("{}:{value}", json!(name)));
                *line = format!("{{{}}}", fields.collect::<Vec<_>>().join(","));
            }
        }
        Ok(message) if message.get("type").is_none_or(|kind| kind != "error") => {}
        _ => line.replace_range(at.., "…"),
    }
}

/// Redacts the seed of a `start`. Anybody can watch the wire, and an opponent that knew the seed
/// could predict all of that player's random choices.
fn redact_own_seed(line: &mut String) {
    const FIELD: &str = r#""seed":""#;
    if line.starts_with(r#"{"type":"start""#)
        && let Some(from) = line.find(FIELD).map(|at| at + FIELD.len())
        && let Some(length) = line[from..].find('"')
    {
        line.replace_range(from..from + length, REDACTED);
    }
}
