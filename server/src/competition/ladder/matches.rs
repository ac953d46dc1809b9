//! The log of a ladder's match, and the result that is read from it.
//!
//! A result always comes from the log, whether the match has just ended, was cut off by a crash, or
//! is being verified. So the index cannot count a game in any other way.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::bail;
use games::{Outcome, Seat};

use super::field::Round;
use super::store::{IndexedMatch, Seated};
use crate::common::output_files::LOGS;
use crate::competition::plan::schedule::Batch;
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::score::BatchScore;
use crate::competition::store::logs::{Auditor, header_of, score_so_far};
use crate::record::has_begun;

/// So many logs share a folder.
const LOGS_IN_A_FOLDER: u64 = 1000;

#[derive(Debug, Clone)]
pub struct MatchResult {
    pub round: Round,
    /// For each seat, a letter for each game: `w`, `d` or `l`, or `-` if the seat sat it out.
    pub results: Vec<String>,
    pub digest: String,
}

impl MatchResult {
    pub fn games(&self) -> usize {
        self.results[0].len()
    }
}

/// The log of match `id`, within a ladder's folder.
pub fn log_name(id: u64) -> PathBuf {
    Path::new(LOGS).join(format!("{:03}", id / LOGS_IN_A_FOLDER)).join(format!("{id:06}.jsonl"))
}

/// Has `auditor` check the log of the match `indexed` in `folder`, and returns its result. `None`
/// if it was stopped before it had one.
pub fn read(
    folder: &Path,
    indexed: &IndexedMatch,
    auditor: &mut Auditor<'_>,
) -> anyhow::Result<Option<MatchResult>> {
    let (log, players) = (folder.join(log_name(indexed.id)), indexed.players());
    if !has_begun(&log) {
        return Ok(None);
    }
    let Some(header) = header_of(&log) else { return auditor(&log, &mut ()).map(|_| None) };
    let names = header.players.into_iter().map(|player| player.name);
    if !names.eq(indexed.seats.iter().map(Seated::logged_name)) {
        bail!("{} has other players than match {} of the index", log.display(), indexed.id);
    }
    let places = players.iter().map(|&id| id as usize).collect();
    let batch = Batch { number: indexed.id, offset: 0, players: places, setup: header.setup };
    let mut score = BatchScore::empty(batch, false);
    let audit = auditor(&log, &mut score)?;
    let (score, games) = (score_so_far(score, &audit), audit.tally.games() as usize);
    if games == 0 && !score.is_finished {
        return Ok(None);
    }
    // Games that every seat failed in are not kept, and are lost by all.
    let outcomes_of = |seat: Seat| -> Vec<Outcome> {
        let kept = score.samples.iter().map(|record| record.outcome(seat));
        kept.chain(std::iter::repeat(Outcome::Loss)).take(games).collect()
    };
    let outcomes: Vec<_> = Seat::all(players.len() as u8).map(outcomes_of).collect();
    let results = outcomes.iter().map(|games| games.iter().map(letter).collect()).collect();
    let records = outcomes.iter().map(|games| sum(games)).collect();
    let round = Round { players, records, hash: score.round_hash(), against: score.against };
    Ok(Some(MatchResult { round, results, digest: audit.digest().to_string() }))
}

/// Waits until the disk has the log of match `id`, so that no power cut leaves it behind the index.
pub fn sync(folder: &Path, id: u64) -> std::io::Result<()> {
    folder.join(log_name(id)).ancestors().take(2).try_for_each(|path| File::open(path)?.sync_all())
}

fn letter(outcome: &Outcome) -> char {
    match outcome {
        Outcome::Win => 'w',
        Outcome::Draw => 'd',
        Outcome::Loss => 'l',
        Outcome::SatOut => '-',
    }
}

fn sum(outcomes: &[Outcome]) -> Outcomes {
    let mut record = Outcomes::default();
    outcomes.iter().for_each(|&outcome| record.count(outcome));
    record
}
