//! Each student's forfeits, and the games in which they came.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use games::core::{GameRecord, Rules, Setup};
use games::{Cause, Ledger, Seat};
use serde::Serialize;
use tokio::sync::Semaphore;

use crate::common::lock;
use crate::competition::plan::schedule::Schedule;
use crate::record::played::{LoggedGames, PlayedGame};
use crate::record::wording::for_people;
use crate::web::error::HttpError;
use crate::web::tournament::samples::{SampleGame, game_from_log};

/// The most forfeits of one student that are listed: a tournament's first, or a table's latest.
const MAX_LISTED: usize = 200;

/// Logs are read for one page at a time, so a class cannot take the cores from its own games.
static READERS: Semaphore = Semaphore::const_new(1);

#[derive(Debug, Clone, Serialize)]
pub struct Forfeit {
    opponents: Vec<String>,
    cause: Cause,
    detail: Option<String>,
    /// The same as people read it.
    detail_words: Option<String>,
    /// The number of its match, and of its game in that. They are what [`Archive::game`] takes.
    batch: u64,
    game: u64,
}

impl Forfeit {
    /// `seat`'s forfeit in a game of match number `batch`, if it had one.
    fn of(
        seat: Seat,
        record: &GameRecord,
        batch: u64,
        names: &[String],
        rules: &Rules,
    ) -> Option<Forfeit> {
        let exit = record.exit_of(seat)?;
        let cause = exit.out.filter(|cause| cause.is_forfeit())?;
        let mut opponents = names.to_vec();
        opponents.remove(seat.index());
        let detail = exit.detail.clone();
        let detail_words = detail.as_ref().map(|detail| for_people(detail, rules));
        Some(Forfeit { opponents, cause, detail, detail_words, batch, game: record.game })
    }
}

/// A game at a practice table, which has no log to read it from.
#[derive(Clone)]
pub struct KeptGame {
    pub batch: u64,
    pub setup: Arc<Setup>,
    pub names: Vec<String>,
    /// The tokens before it.
    pub ledger: Option<Ledger>,
    pub record: GameRecord,
}

/// Where a class's games are found again.
#[derive(Default)]
pub struct Archive {
    /// A tournament's folder, and its batches.
    logs: Mutex<Option<(PathBuf, Arc<Schedule>)>>,
    /// The forfeits at practice tables, by student.
    kept: Mutex<HashMap<String, VecDeque<(Forfeit, KeptGame)>>>,
}

impl Archive {
    pub fn read_from(&self, folder: &Path, schedule: &Arc<Schedule>) {
        *lock(&self.logs) = Some((folder.into(), Arc::clone(schedule)));
    }

    /// Keeps `game` if `student` forfeited it in `seat`.
    pub fn keep_if_forfeited(&self, student: &str, seat: Seat, game: KeptGame) {
        let rules = &game.setup.rules;
        if let Some(forfeit) = Forfeit::of(seat, &game.record, game.batch, &game.names, rules) {
            let mut all = lock(&self.kept);
            let own = all.entry(student.into()).or_default();
            own.push_front((forfeit, game));
            own.truncate(MAX_LISTED);
        }
    }

    pub async fn forfeits(&self, student: String) -> Result<Vec<Forfeit>, HttpError> {
        let Some((folder, schedule)) = lock(&self.logs).clone() else {
            let kept = lock(&self.kept);
            return Ok(kept.get(&student).into_iter().flatten().map(|one| one.0.clone()).collect());
        };
        in_background(move || Ok(forfeits_in_logs(&folder, &schedule, &student))).await
    }

    pub async fn game(&self, batch: u64, game: u64) -> Result<SampleGame, HttpError> {
        let logs = lock(&self.logs).clone();
        let is_it = |kept: &&KeptGame| (kept.batch, kept.record.game) == (batch, game);
        let kept = lock(&self.kept).values().flatten().map(|one| &one.1).find(is_it).cloned();
        let found = in_background(move || match logs {
            Some((folder, schedule)) => game_from_log(&folder, &schedule, batch, game),
            None => kept.map(KeptGame::draw).transpose(),
        });
        found.await?.ok_or(HttpError::GameNotKept)
    }
}

impl KeptGame {
    fn draw(self) -> anyhow::Result<SampleGame> {
        Ok(SampleGame::of(
            self.names,
            &PlayedGame::of(&self.setup, None, self.ledger, self.record)?,
        ))
    }
}

pub async fn in_background<T: Send + 'static>(
    job: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> Result<T, HttpError> {
    let permit = READERS.acquire().await;
    let done = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        job()
    });
    done.await.map_err(anyhow::Error::from).flatten().map_err(HttpError::CannotDo)
}

/// The logs were verified when the folder was opened, or are this run's own. One that has not
/// begun has no games.
fn forfeits_in_logs(folder: &Path, schedule: &Schedule, student: &str) -> Vec<Forfeit> {
    let is_student = |&at: &usize| schedule.plan.players[at].name == student;
    let own = (0..schedule.batches()).filter(|&at| schedule.pairing_of(at).iter().any(is_student));
    let forfeits_in = |batch: u64| {
        let mut games = LoggedGames::open(&folder.join(schedule.log_name(batch))).ok()?;
        let players = games.header.players.iter();
        let seat = players.clone().find(|player| player.name == student)?.seat;
        let names: Vec<_> = players.map(|player| player.name.clone()).collect();
        let records = std::iter::from_fn(move || games.next_record().ok()?);
        let rules = &schedule.plan.setup.rules;
        Some(records.filter_map(move |record| Forfeit::of(seat, &record, batch, &names, rules)))
    };
    own.filter_map(forfeits_in).flatten().take(MAX_LISTED).collect()
}
