//! The match log: a header, one line for each game, and a closing line.

use std::io::BufRead;
use std::path::Path;

use games::{Game, GameRecord, Ledger, Setup};
use protocol::Summary;
use serde::{Deserialize, Serialize};

use super::event::{Adapter, Event, View, tell_turn};
use super::tally::Tally;
use crate::record;
pub use crate::record::{Closing, Conduct, Flaw, LogError, LoggedPlayer, VERSION};

/// The first line: all that `verify` and `resume` need. It never holds a seat's key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    format: String,
    version: u64,
    /// The rules, the seed and the schedule.
    #[serde(flatten)]
    pub setup: Setup,
    /// The players, in seat order.
    pub players: Vec<LoggedPlayer>,
    /// How the match was run.
    #[serde(default)]
    pub settings: Conduct,
}

impl Header {
    /// The header of a new log.
    pub fn new(setup: Setup, players: Vec<LoggedPlayer>, settings: Conduct) -> Header {
        Header { format: record::FORMAT.into(), version: VERSION, setup, players, settings }
    }

    pub(super) fn to_core(&self) -> record::Header {
        record::Header::new(self.setup.to_core(), self.players.clone(), self.settings.clone())
    }

    pub(super) fn from_core(header: &record::Header) -> Result<Header, LogError> {
        let setup = Setup::from_core(&header.setup).ok_or_else(|| of_a_later_game(1))?;
        Ok(Header::new(setup, header.players.clone(), header.settings.clone()))
    }
}

fn of_a_later_game(line: u64) -> LogError {
    let problem = "it is not of a game that this interface knows".into();
    LogError::Damaged { line, problem }
}

/// A line after the header.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// A finished game.
    Game(GameRecord),
    /// The end of the match.
    Closing(Closing),
    /// A last line that was cut off while it was being written.
    Torn,
}

/// The lines of a log.
#[derive(Debug)]
pub struct Reader<R>(record::Reader<R>);

impl<R: BufRead> Reader<R> {
    /// Reads the header, and checks that it describes a match.
    pub fn open(input: R) -> Result<(Header, Reader<R>), LogError> {
        let (header, reader) = record::Reader::open(input)?;
        Ok((Header::from_core(&header)?, Reader(reader)))
    }

    /// The next entry; `None` at the end of the file.
    pub fn next_entry(&mut self) -> Result<Option<Entry>, LogError> {
        let Some(entry) = self.0.next_entry()? else { return Ok(None) };
        Ok(Some(match entry {
            record::Entry::Game(game) => Entry::Game(
                GameRecord::from_core(&game).ok_or_else(|| of_a_later_game(self.line()))?,
            ),
            record::Entry::Closing(closing) => Entry::Closing(closing),
            record::Entry::Torn => Entry::Torn,
        }))
    }

    /// The number of the latest line, from 1.
    pub fn line(&self) -> u64 {
        self.0.line()
    }

    /// How many bytes have been read: where the next line starts.
    pub fn offset(&self) -> u64 {
        self.0.offset()
    }
}

/// A log whose games are all right.
#[derive(Debug)]
#[non_exhaustive]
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
}

impl Audit {
    /// Whether no game is left to play: all are there, or too few players can pay the ante.
    pub fn is_over(&self) -> bool {
        self.to_core().is_over()
    }

    /// The summary as the match gave it, but for `log`.
    pub fn summary(&self) -> Summary {
        self.to_core().summary()
    }

    fn to_core(&self) -> record::Audit {
        record::Audit {
            header: self.header.to_core(),
            tally: self.tally.0.clone(),
            ledger: self.ledger.clone(),
            closing: self.closing.clone(),
            torn: self.torn,
            length: self.length,
            hasher: Default::default(),
        }
    }

    fn from_core(audit: record::Audit) -> Result<Audit, LogError> {
        let record::Audit { header, tally, ledger, closing, torn, length, .. } = audit;
        let (header, tally) = (Header::from_core(&header)?, Tally(tally));
        Ok(Audit { header, tally, ledger, closing, torn, length })
    }
}

/// As [`audit`], for the file at `path`. The error names the file.
pub fn audit_file(path: &Path, view: &mut dyn View) -> anyhow::Result<Audit> {
    let audit = record::audit_file(path, &mut Adapter::new(view))?;
    Audit::from_core(audit).map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))
}

/// Checks every game of a log, and shows it to `view`. Stops early if the view has had enough.
pub fn audit(input: impl BufRead, view: &mut dyn View) -> Result<Audit, LogError> {
    Audit::from_core(record::audit(input, &mut Adapter::new(view))?)
}

/// Plays `record` from `ledger`, which the game before it left, and gives the finished game.
///
/// `tell` gets `GameStarted`, then `Turn` and `Played` for each ply.
pub fn reenact<'a>(
    setup: &'a Setup,
    ledger: Option<Ledger>,
    record: &GameRecord,
    mut tell: impl FnMut(&Event<'_>),
) -> Result<Game<'a>, Flaw> {
    let pass_on = |event: &record::event::Event<'_>| tell_turn(event, setup, &mut tell);
    let game = record::reenact(&setup.to_core(), ledger, &record.to_core(), pass_on)?;
    Ok(Game::from_core(setup, game).expect("a released setup gives a released game"))
}
