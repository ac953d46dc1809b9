//! `--trace`: every line on the wire, in a file. Connections, reads and link changes are in
//! comments, which start with `#` as the heading does, and never hold a player's own text.

use std::fmt::Arguments;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, bail};
use protocol::text::printable;

use crate::common::lock;
use crate::record::event::{Event, Place, View};
use crate::record::traffic::Traffic;
use crate::terminal::output;

const HEADING: &str = "# referee trace: seconds, seat, < from the referee or > from the player\n";

pub struct Trace {
    /// `None` after a write has failed.
    file: Arc<Mutex<Option<File>>>,
    began: Instant,
    /// The practice table that all its lines are labelled with.
    table: Option<u64>,
}

impl Trace {
    /// Starts a trace at `path`. It replaces an earlier trace, but no other file.
    pub fn create(path: &Path) -> anyhow::Result<Trace> {
        let name = path.display();
        if path.is_file() {
            let mut start = Vec::new();
            File::open(path)?.take(HEADING.len() as u64).read_to_end(&mut start)?;
            if !HEADING.as_bytes().starts_with(&start) {
                bail!("{name} exists and is not a trace; choose another --trace");
            }
        }
        let file = File::create(path).and_then(|mut file| {
            file.write_all(HEADING.as_bytes())?;
            Ok(file)
        });
        let file = file.with_context(|| format!("cannot write the trace {name}"))?;
        Ok(Trace { file: Arc::new(Mutex::new(Some(file))), began: Instant::now(), table: None })
    }

    /// A view for one practice table, which shares this file and its clock.
    pub fn at_table(&self, number: u64) -> Trace {
        Trace { file: Arc::clone(&self.file), began: self.began, table: Some(number) }
    }

    fn comment(&self, place: Place, text: impl std::fmt::Display) {
        self.write("# ", place, format_args!("{text}"));
    }

    fn write(&self, start: &str, place: Place, text: Arguments<'_>) {
        // Taken before the time is read, so that the times of many tables are in order.
        let mut slot = lock(&self.file);
        let Some(file) = slot.as_mut() else { return };
        let seconds = self.began.elapsed().as_secs_f64();
        let table = self.table.or((place.table > 0).then_some(place.table as u64 + 1));
        let table = table.map(|number| format!(" table {number}")).unwrap_or_default();
        let line = format!("{start}{seconds:.6}{table} seat {} {text}\n", place.seat);
        if let Err(error) = file.write_all(line.as_bytes()) {
            output::note(format!("warning: the trace ends here, as it cannot be written: {error}"));
            *slot = None;
        }
    }
}

impl View for Trace {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::Wire { place, to_player, line, .. } => {
                let arrow = if to_player { '<' } else { '>' };
                self.write("", place, format_args!("{arrow} {}", printable(line)));
            }
            // Each of those reads has had a comment of its own.
            Event::Traffic { what: Traffic::LineParts(_), .. } => {}
            Event::Traffic { place, what } => self.comment(place, what),
            Event::Seat { place, name: Some(_) } => self.comment(place, "joined"),
            Event::Link(change) => {
                self.comment(Place { table: 0, seat: change.seat }, change.action)
            }
            _ => {}
        }
    }

    fn wants_wire(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use games::Seat;

    use super::*;

    #[test]
    fn practice_tables_share_a_file_and_label_their_lines() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let trace = Trace::create(file.path()).unwrap();
        let place = Place { table: 0, seat: Seat::FIRST };
        trace.at_table(1).event(&Event::Seat { place, name: Some("ada") });
        trace.at_table(7).event(&Event::Wire { place, to_player: false, line: "{}", bytes: 3 });
        let text = std::fs::read_to_string(file.path()).unwrap();
        let ends: Vec<_> = text.lines().filter_map(|l| Some(l.split_once(" table ")?.1)).collect();
        assert_eq!(ends, ["1 seat 1 joined", "7 seat 1 > {}"]);
    }
}
