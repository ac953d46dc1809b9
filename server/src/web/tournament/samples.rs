//! The few games of a tournament that its page and its report let a reader step through.

use games::{GameRecord, Move, Phase, Reason};
use serde::Serialize;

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
    /// The cells of the winning line.
    line: Vec<Move>,
    #[serde(flatten)]
    record: GameRecord,
}

/// The games that `results` has kept, in the order of play.
pub fn sample_games(results: &Results) -> Vec<SampleGame> {
    let schedule = &results.schedule;
    let mut kept: Vec<_> = results.samples.iter().collect();
    kept.sort_by_key(|&(&(number, batch), _)| (batch, number));
    let sample = |(&(number, batch), record): (&(u64, u64), &GameRecord)| {
        let (log, batch) = (schedule.log_name(batch), schedule.batch(batch));
        let players = batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
        // Without the ledger, since tokens have no say in where the marks are.
        let bare = GameRecord { tokens: None, pot: None, ms: None, ..record.clone() };
        let game = reenact(&batch.setup, None, &bare, |_| {}).ok();
        let line = game.and_then(|game| match game.phase() {
            Phase::Over { reason: Reason::Line, .. } => {
                Some(game.position().board()?.winning_cells(game.last()?))
            }
            _ => None,
        });
        let (players, line) = (players.collect(), line.unwrap_or_default());
        SampleGame { players, log, number, line, record: bare }
    };
    kept.into_iter().map(sample).collect()
}
