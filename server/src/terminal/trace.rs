//! `--trace`: every line on the wire, in a file.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, bail};
use protocol::text::printable;

use crate::record::event::{Event, View};
use crate::terminal::output;

const HEADING: &str = "# referee trace: seconds, seat, < from the referee or > from the player\n";

pub struct Trace {
    /// `None` after a write has failed.
    file: Option<File>,
    began: Instant,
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
        Ok(Trace { file: Some(file), began: Instant::now() })
    }
}

impl View for Trace {
    fn event(&mut self, event: &Event<'_>) {
        let (Event::Wire { place, to_player, line, .. }, Some(file)) = (event, &mut self.file)
        else {
            return;
        };
        let seconds = self.began.elapsed().as_secs_f64();
        let table = (place.table > 0).then(|| format!(" table {}", place.table + 1));
        let (table, arrow) = (table.unwrap_or_default(), if *to_player { '<' } else { '>' });
        let line = format!("{seconds:.6}{table} seat {} {arrow} {}\n", place.seat, printable(line));
        if let Err(error) = file.write_all(line.as_bytes()) {
            output::note(format!("warning: the trace ends here, as it cannot be written: {error}"));
            self.file = None;
        }
    }

    fn wants_wire(&self) -> bool {
        true
    }
}
