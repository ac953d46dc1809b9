//! The games of a tournament that its pages and its report let a reader step through.

use std::path::Path;

use anyhow::Context;
use games::Seat;
use games::core::{Game, GameRecord, Picture, Square, TurnRecord};
use games::hosted::Scene;
use serde::Serialize;

use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::stats::results::Results;
use crate::competition::store::logs::check_header;
use crate::record::played::{LoggedGames, PlayedGame};
use crate::record::wording::for_people;
use crate::record::{has_begun, passes};
use crate::web::frame::without_steps;
use crate::web::picture_change::PictureChange;

/// A game to step through.
#[derive(Debug, Serialize)]
pub struct SampleGame {
    /// The name in each seat.
    players: Vec<String>,
    log: Option<String>,
    /// Its number among its pairing's games.
    number: u64,
    /// The cells that won it.
    line: Vec<Square>,
    has_marks: bool,
    /// In a hosted game, each seat's label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<String>,
    /// The words for how it ended, unless that was by a player going out.
    reason_words: Option<&'static str>,
    /// The picture before the first turn.
    start: Picture,
    /// One for each turn.
    steps: Vec<SampleStep>,
    #[serde(flatten)]
    record: GameRecord,
}

#[derive(Debug, Serialize)]
struct SampleStep {
    /// The words for its move, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// What happened, for a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// The seat that had to pass just after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<Seat>,
    #[serde(flatten)]
    change: PictureChange,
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
        let played = PlayedGame::of(&batch.setup, None, ledger, record.clone());
        let played = played.with_context(|| schedule.log_name(batch.number))?;
        ledger = played.finished.ledger().cloned();
        samples.push(SampleGame::in_batch(schedule, &batch, &played));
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
    let mut games = LoggedGames::open(&log).with_context(unreadable)?;
    check_header(Path::new(&name), &games.header, &schedule.plan, &batch)?;
    let played = games.find(|record| record.game == game).with_context(unreadable)?;
    Ok(played.map(|played| SampleGame::in_batch(schedule, &batch, &played)))
}

impl SampleGame {
    fn in_batch(schedule: &Schedule, batch: &Batch, played: &PlayedGame) -> SampleGame {
        let names = batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
        SampleGame {
            log: Some(schedule.log_name(batch.number)),
            number: batch.offset + played.record.game,
            ..SampleGame::of(names.collect(), played)
        }
    }

    /// `players` has the name in each seat.
    pub fn of(players: Vec<String>, played: &PlayedGame) -> SampleGame {
        let (game, rules) = (&played.finished, &played.finished.setup().rules);
        let start = unplayable_picture(played.turns.first().unwrap_or(game));
        let mut record = played.record.clone();
        (record.tokens, record.pot, record.ms, record.start) = (None, None, None, None);
        record.turns = without_steps(record.turns.iter().map(TurnRecord::without_notes));
        SampleGame {
            players,
            log: None,
            number: record.game,
            line: game.picture().winning_squares(),
            has_marks: rules.symbol(record.first).is_some(),
            labels: game.state().scene().map(Scene::labels).unwrap_or_default(),
            reason_words: rules.ending_words(&record.reason),
            steps: steps(played, &start),
            start,
            record,
        }
    }

    /// Leaves out what the log says of each forfeit, since its step says that as people read it.
    pub fn without_logged_details(mut self) -> SampleGame {
        for turn in &mut self.record.turns {
            (turn.detail, turn.not_asked) = (None, None);
        }
        self
    }
}

/// Nobody moves in a report, so it has no use for the moves that could be made.
fn unplayable_picture(game: &Game) -> Picture {
    let mut picture = game.picture();
    picture.moves.clear();
    for cell in &mut picture.cells {
        (cell.click, cell.label, cell.legal) = (None, None, false);
    }
    picture
}

/// A step for each turn, from the picture at the `start`.
fn steps(played: &PlayedGame, start: &Picture) -> Vec<SampleStep> {
    let (game, mut before) = (&played.finished, start.clone());
    let positions = played.turns.iter().chain([game]).skip(1);
    // The record's turns are used, since a student's copy of them lacks what is not theirs to see.
    let steps = played.record.turns.iter().zip(positions).map(|(turn, position)| {
        let after = unplayable_picture(position);
        let change = PictureChange::between(&before, &after);
        before = after;
        SampleStep {
            text: turn.move_text(&**game.state()).map(|text| text.description),
            detail: turn.detail.as_ref().map(|detail| for_people(detail, &game.setup().rules)),
            passed: passes::latest(position),
            change,
        }
    });
    steps.collect()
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
