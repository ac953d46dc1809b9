//! The few games of a tournament that its page and its report let a reader step through.

use anyhow::anyhow;
use games::core::{Cell, Game, GameRecord, Picture};
use serde::Serialize;

use crate::record::event::Event;
use crate::record::reenact;
use crate::tournament::stats::results::Results;

/// A game to step through.
#[derive(Debug, Serialize)]
pub struct SampleGame {
    /// The name in each seat.
    players: Vec<String>,
    log: String,
    /// Its number among its pairing's games.
    number: u64,
    /// The cells that won it.
    line: Vec<[u8; 2]>,
    has_marks: bool,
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
    for (&(number, batch), record) in kept {
        let (log, batch) = (schedule.log_name(batch), schedule.batch(batch));
        // It is a batch's first games that are kept, so each has the ledger of the one before.
        let before = if record.game == 1 { batch.setup.ledger() } else { ledger.take() };
        let mut pictures = Vec::new();
        let played = reenact(&batch.setup, before, record, |event| {
            if let Event::Turn(game) = event {
                pictures.push(unplayable_picture(game));
            }
        });
        let game = played.map_err(|flaw| anyhow!("cannot draw {log} for the report: {flaw}"))?;
        ledger = game.ledger().cloned();
        let end = unplayable_picture(&game);
        let line = end.winning_places();
        pictures.push(end);
        let names = batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
        let mut record = record.clone();
        (record.tokens, record.pot, record.ms) = (None, None, None);
        samples.push(SampleGame {
            players: names.collect(),
            log,
            number,
            line,
            has_marks: batch.setup.rules.symbol(record.first).is_some(),
            steps: changes(&game, &pictures),
            start: pictures.swap_remove(0),
            record,
        });
    }
    Ok(samples)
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
