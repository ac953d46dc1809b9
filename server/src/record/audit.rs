//! Going through a whole log with the rules: the common part of `verify`, `replay` and `resume`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Context;
use games::Ledger;
use protocol::Summary;

use super::{
    Closing, Digest, Entry, Flaw, Header, LineHasher, LogError, Reader, StopCause, link, reenact,
};
use crate::common::words::{count, thousands};
use crate::record::event::{Event, View};
use crate::record::tally::Tally;
use crate::rules;

/// A log whose games have all been verified.
#[derive(Debug)]
pub struct Audit {
    /// Its first line.
    pub header: Header,
    /// The score of its games.
    pub tally: Tally,
    /// With betting, the tokens after its last game.
    pub ledger: Option<Ledger>,
    /// Its closing line, unless the referee was killed or is still playing.
    pub closing: Option<Closing>,
    /// The number of a torn last line, which was skipped.
    pub torn: Option<u64>,
    /// The size in bytes of the header and the games: where `resume` appends.
    pub length: u64,
    /// The hash of the header and the games.
    pub(crate) hasher: LineHasher,
}

/// As [`audit`], for the file at `path`. The error is a [`LogError`] under the file's name.
pub fn audit_file(path: &Path, view: &mut dyn View) -> anyhow::Result<Audit> {
    audit_file_by(None, path, view)
}

/// As [`audit_file`]. A hosted game is played again by the `rules` that a person has named, if any.
/// Without them, its moves and its result are taken as they are logged.
pub fn audit_file_by(
    rules: Option<&str>,
    path: &Path,
    view: &mut dyn View,
) -> anyhow::Result<Audit> {
    let file = File::open(path).map_err(LogError::Io);
    let audited = file.and_then(|file| audit_by(rules, BufReader::new(file), view, |_| {}));
    audited.with_context(|| path.display().to_string())
}

/// Checks every game of a log, and shows it to `view`. Stops early if the view has a reason to
/// stop.
pub fn audit(input: impl BufRead, view: &mut dyn View) -> Result<Audit, LogError> {
    audit_with_progress(input, view, |_| {})
}

/// As [`audit`], but `on_progress` sees how the log stands after its header and after each game.
pub fn audit_with_progress(
    input: impl BufRead,
    view: &mut dyn View,
    on_progress: impl FnMut(&Audit),
) -> Result<Audit, LogError> {
    audit_by(None, input, view, on_progress)
}

fn audit_by(
    rules: Option<&str>,
    input: impl BufRead,
    view: &mut dyn View,
    on_progress: impl FnMut(&Audit),
) -> Result<Audit, LogError> {
    let (header, reader) = Reader::open(input)?;
    let edited = reader.is_header_edited.then(|| LogError::HeaderEdited { line: reader.line() });
    // The games are still shown, but what is wrong with one may be the header's fault.
    let audited = audit_games(rules, header, reader, view, on_progress);
    edited.map_or(audited, Err)
}

fn audit_games(
    rules: Option<&str>,
    header: Header,
    mut reader: Reader<impl BufRead>,
    view: &mut dyn View,
    mut on_progress: impl FnMut(&Audit),
) -> Result<Audit, LogError> {
    let rules = rules.map(|named| rules::load_as(named, &header.setup.rules)).transpose()?;
    let key = header.game_digest_key();
    let mut audit = Audit {
        tally: Tally::new(&header),
        ledger: header.setup.ledger(),
        header,
        closing: None,
        torn: None,
        length: reader.offset(),
        hasher: LineHasher::default(),
    };
    on_progress(&audit);
    view.event(&Event::MatchStarted { header: &audit.header, tally: &audit.tally });
    while let Some(entry) = reader.next_entry()? {
        let line = reader.line();
        let (due, planned) = (audit.tally.games() + 1, audit.header.setup.games);
        let out_of_place = |problem| Err(LogError::Misplaced { line, game: due, problem });
        match entry {
            Entry::Game(record) if record.game < due => {
                return out_of_place(format!(
                    "it is due here, but game {} comes again",
                    record.game
                ));
            }
            Entry::Game(record) if record.game > due => {
                return out_of_place(format!("it is missing; game {} is here", record.game));
            }
            Entry::Game(_) if due > planned => {
                return out_of_place(format!("the header plans only {}", count(planned, "game")));
            }
            Entry::Game(record) => {
                let is_edited = key.as_ref().is_some_and(|key| !reader.is_sealed(&record, key));
                let wrong = |mut flaw: Flaw| {
                    if is_edited {
                        flaw.problem += "; its digest shows that it was edited";
                    }
                    LogError::Wrong { line, flaw }
                };
                let (setup, ledger) = (&audit.header.setup, audit.ledger.take());
                let mut changes = reader.links().iter().peekable();
                let game = reenact(setup, rules.as_ref(), ledger, &record, |event| {
                    view.event(event);
                    let Event::Turn(game) = event else { return };
                    while let Some(&change) = changes.next_if(|change| change.ply == game.ply()) {
                        view.event(&Event::Link(change));
                    }
                });
                audit.ledger = game.map_err(wrong)?.ledger().cloned();
                if let Some(problem) = link::find_flaw(reader.links(), &record, setup.rules.seats) {
                    return Err(wrong(Flaw { game: due, ply: None, problem }));
                }
                if is_edited {
                    return Err(LogError::GameEdited { line, game: due });
                }
                audit.tally.add(&record);
                audit.length = reader.offset();
                on_progress(&audit);
                view.event(&Event::GameOver { record: &record, tally: &audit.tally });
                if view.reason_to_stop().is_some() {
                    return Ok(audit);
                }
            }
            Entry::Closing(closing) if !audit.can_close_with(&closing) => {
                return out_of_place("it is missing; the log closes as if it was played".into());
            }
            Entry::Closing(Closing { digest: None, .. }) if key.is_some() => {
                return Err(LogError::ClosingEdited { line });
            }
            Entry::Closing(closing) => audit.closing = Some(closing),
            Entry::Torn => audit.torn = Some(line),
        }
    }
    audit.hasher = reader.hasher;
    if audit.closing_digest().is_some_and(|closed_with| *closed_with != audit.digest()) {
        return Err(LogError::Edited { has_game_digests: key.is_some() });
    }
    view.event(&Event::MatchOver(&audit.summary()));
    Ok(audit)
}

impl Audit {
    /// The digest of the header and the games, as they are now.
    pub(crate) fn digest(&self) -> Digest {
        self.hasher.digest()
    }

    /// The digest that the log was closed with, if it has one.
    pub(crate) fn closing_digest(&self) -> Option<&Digest> {
        self.closing.as_ref()?.digest.as_ref()
    }

    /// Whether the games agree with what a closing line says of them.
    fn can_close_with(&self, closing: &Closing) -> bool {
        let claims_over = closing.stopped.is_none() || closing.cause == Some(StopCause::Broke);
        closing.games.is_none_or(|games| games == self.tally.games())
            && closing.planned.is_none_or(|planned| planned == self.header.setup.games)
            && (self.is_over() || !claims_over)
    }

    /// Whether no game is left to play: all are there, or too few players can pay the ante.
    pub fn is_over(&self) -> bool {
        self.tally.games() == self.header.setup.games
            || self.ledger.as_ref().is_some_and(|ledger| ledger.solvent().len() < 2)
    }

    /// The summary as the match gave it, without `log`.
    pub fn summary(&self) -> Summary {
        let incomplete = || {
            let (played, planned) = (thousands(self.tally.games()), self.header.setup.games);
            let planned = count(planned, "game");
            format!("the log is incomplete: it holds {played} of {planned} and no closing line")
        };
        Summary {
            stopped: self
                .closing
                .as_ref()
                .map_or_else(|| Some(incomplete()), |c| c.stopped.clone()),
            seconds: self.closing.as_ref().map_or(0.0, |closing| closing.seconds),
            seed: self.is_over().then(|| self.header.setup.seed.reveal().to_owned()),
            ..self.tally.summary()
        }
    }
}
