//! The games of a tournament that its pages and its report let a reader step through.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, anyhow};
use games::Ledger;
use games::core::{Cell, Game, GameRecord, Picture, Setup, TurnRecord};
use serde::Serialize;

use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::stats::results::Results;
use crate::competition::store::logs::check_header;
use crate::record::played::PlayedGame;
use crate::record::{Entry, Reader, has_begun, reenact};

/// A game to step through.
#[derive(Debug, Serialize)]
pub struct SampleGame {
    /// The name in each seat.
    players: Vec<String>,
    log: Option<String>,
    /// Its number among its pairing's games.
    number: u64,
    /// The cells that won it.
    line: Vec<[u8; 2]>,
    has_marks: bool,
    /// The words for how it ended, unless that was by a player going out.
    reason_words: Option<&'static str>,
    /// The picture before the first turn.
    start: Picture,
    /// One for each turn.
    steps: Vec<PictureChange>,
    #[serde(flatten)]
    record: GameRecord,
}

/// What one turn does to the picture. Whole pictures would make a report many times larger.
#[derive(Debug, Serialize)]
struct PictureChange {
    /// The words for its move, if it has one.
    deed: Option<String>,
    /// Each cell that changes, after its index.
    cells: Vec<(usize, Cell)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bands: Vec<[[u8; 2]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// The games that `results` has kept, in the order of play.
pub fn sample_games(results: &Results) -> anyhow::Result<Vec<SampleGame>> {
    let (schedule, totals) = (&results.schedule, results.totals());
    let mut kept: Vec<_> = totals.samples.iter().collect();
    kept.sort_by_key(|&(&(number, batch), _)| (batch, number));
    let (mut samples, mut ledger) = (Vec::new(), None);
    for (&(_, batch), record) in kept {
        let batch = schedule.batch(batch);
        // It is a batch's first games that are kept, so each has the ledger of the one before.
        if record.game == 1 {
            ledger = batch.setup.ledger();
        }
        samples.push(draw(schedule, &batch, &mut ledger, record)?);
    }
    Ok(samples)
}

/// Game number `game` of a batch, from its log in the tournament's `folder`. `None` if there is no
/// such batch, or its log does not have that game yet.
pub fn game_from_log(
    folder: &Path,
    schedule: &Schedule,
    batch: u64,
    game: u64,
) -> anyhow::Result<Option<SampleGame>> {
    if batch >= schedule.batches() {
        return Ok(None);
    }
    let (name, batch) = (schedule.log_name(batch), schedule.batch(batch));
    let log = folder.join(&name);
    if !has_begun(&log) {
        return Ok(None);
    }
    let unreadable = || format!("cannot read {name}");
    let file = File::open(&log).with_context(unreadable)?;
    let (header, mut reader) = Reader::open(BufReader::new(file)).with_context(unreadable)?;
    check_header(Path::new(&name), &header, &schedule.plan, &batch)?;
    let mut ledger = batch.setup.ledger();
    while let Some(Entry::Game(record)) = reader.next_entry().with_context(unreadable)? {
        if record.game == game {
            return draw(schedule, &batch, &mut ledger, &record).map(Some);
        }
        // With betting, a game starts from the tokens that the games before it left.
        let earlier = reenact(&batch.setup, ledger, &record, |_| {});
        ledger = earlier.map_err(|flaw| anyhow!("{name}: {flaw}"))?.ledger().cloned();
    }
    Ok(None)
}

/// Plays `record` from `ledger`, which it leaves as it is after the game.
fn draw(
    schedule: &Schedule,
    batch: &Batch,
    ledger: &mut Option<Ledger>,
    record: &GameRecord,
) -> anyhow::Result<SampleGame> {
    let log = schedule.log_name(batch.number);
    let names = batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
    let game = draw_unlogged(&batch.setup, names.collect(), ledger, record);
    let game = game.with_context(|| format!("cannot draw a game of {log}"))?;
    Ok(SampleGame { log: Some(log), number: batch.offset + record.game, ..game })
}

/// The same for a game that is in no tournament's log.
pub fn draw_unlogged(
    setup: &Setup,
    players: Vec<String>,
    ledger: &mut Option<Ledger>,
    record: &GameRecord,
) -> anyhow::Result<SampleGame> {
    let played = PlayedGame::of(setup, ledger.take(), record.clone());
    let played = played.map_err(|flaw| anyhow!("{flaw}"))?;
    *ledger = played.finished.ledger().cloned();
    Ok(SampleGame::of(players, &played))
}

impl SampleGame {
    /// `players` has the name in each seat.
    pub fn of(players: Vec<String>, played: &PlayedGame) -> SampleGame {
        let (game, rules) = (&played.finished, &played.finished.setup().rules);
        let mut pictures: Vec<_> =
            played.turns.iter().chain([game]).map(unplayable_picture).collect();
        let mut record = played.record.clone();
        (record.tokens, record.pot, record.ms) = (None, None, None);
        record.turns = record.turns.iter().map(TurnRecord::without_notes).collect();
        SampleGame {
            players,
            log: None,
            number: record.game,
            line: game.picture().winning_places(),
            has_marks: rules.symbol(record.first).is_some(),
            reason_words: rules.ending_words(&record.reason),
            steps: changes(game, &pictures),
            start: pictures.swap_remove(0),
            record,
        }
    }
}

/// Nobody moves in a report, so it has no use for the moves that could be made.
fn unplayable_picture(game: &Game) -> Picture {
    let mut picture = game.picture();
    for cell in &mut picture.cells {
        (cell.click, cell.label, cell.legal) = (None, None, false);
    }
    picture
}

/// `pictures` are those before each of `game`'s turns, and the one after the last.
fn changes(game: &Game, pictures: &[Picture]) -> Vec<PictureChange> {
    let turns = game.turns().iter().zip(pictures).zip(&pictures[1..]);
    let changes = turns.map(|((turn, before), after)| {
        let changed =
            after.cells.iter().enumerate().filter(|&(at, cell)| before.cells[at] != *cell);
        PictureChange {
            deed: turn.mv.map(|mv| game.position().move_words(mv).deed),
            cells: changed.map(|(at, cell)| (at, cell.clone())).collect(),
            bands: after.bands.clone(),
            note: after.note.clone(),
        }
    });
    changes.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::competition::store::merge::merge;

    #[test]
    fn a_game_from_a_log_is_the_one_that_the_report_shows() {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/tournament-v2");
        let results = merge(std::slice::from_ref(&stored)).unwrap();
        let (schedule, log) = (&*results.schedule, results.schedule.log_name(0));
        let samples = sample_games(&results).unwrap();
        let second = samples
            .iter()
            .find(|one| one.log.as_ref() == Some(&log) && one.record.game == 2)
            .unwrap();

        // The referee is in the middle of writing game 3.
        let folder = tempfile::tempdir().unwrap();
        let text = std::fs::read_to_string(stored.join(&log)).unwrap();
        let begun: String = text.split_inclusive('\n').take(3).chain([r#"{"game":3,"#]).collect();
        std::fs::create_dir(folder.path().join("logs")).unwrap();
        std::fs::write(folder.path().join(&log), begun).unwrap();
        let find =
            |batch, game| json!(game_from_log(folder.path(), schedule, batch, game).unwrap());
        assert_eq!(find(0, 2), json!(second));
        assert!(!find(0, 2).to_string().contains(schedule.batch(0).setup.seed.reveal()));
        for (batch, game) in [(0, 0), (0, 3), (1, 1), (u64::MAX, 1)] {
            assert!(find(batch, game).is_null(), "game {game} of batch {batch}");
        }
    }
}
