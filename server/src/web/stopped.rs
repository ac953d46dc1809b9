//! The routes under `/api/stopped`: the log folder's unfinished matches, and resuming one.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Extension, Json, Router};
use player_agent::{Kind, PlayerSpec};
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Access, MayControl};
use super::error::HttpError;
use super::live::{LiveMatch, Origin};
use super::logs::{LogFolder, games_in};
use super::match_request::MatchRequest;
use super::matches::Matches;
use super::named_games::NamedGames;
use crate::competition::match_keeper::kept_in;
use crate::competition::progress::Progress;
use crate::competition::stopped_match::{Resumption, StoppedMatch};
use crate::competition::store::seats::StoredMatch;
use crate::record::{Reader, is_being_written};
use crate::referee::session::{Humans, Session, SessionOptions};
use crate::settings::{BadSetting, Settings, TableFlags, seconds};

/// The most stopped matches that are listed.
const MAX_LISTED: usize = 10;

struct StoppedMatches {
    matches: Matches,
    folder: PathBuf,
    logs: Arc<LogFolder>,
    /// Held while a match is resumed, so that a second press finds it running.
    resuming: tokio::sync::Mutex<()>,
    progress: Arc<dyn Progress>,
}

/// The body of `POST /api/stopped`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wanted {
    Id(String),
    Log(String),
}

impl Matches {
    /// The routes that list and resume the stopped matches of `folder`, which holds the `logs`.
    pub fn resuming_routes(
        &self,
        folder: PathBuf,
        logs: &Arc<LogFolder>,
        progress: Arc<dyn Progress>,
    ) -> Router {
        let (matches, logs, resuming) = (self.clone(), Arc::clone(logs), Default::default());
        let stopped = Arc::new(StoppedMatches { matches, folder, logs, resuming, progress });
        Router::new().route("/api/stopped", get(list).post(resume)).with_state(stopped)
    }
}

async fn list(
    _: MayControl,
    State(stopped): State<Arc<StoppedMatches>>,
    Extension(access): Extension<Arc<Access>>,
    Extension(named): Extension<NamedGames>,
) -> Result<Json<Vec<Value>>, HttpError> {
    let read = move || {
        let kept = kept_in(&stopped.folder).map_err(HttpError::CannotDo)?;
        let idle = kept.iter().filter(|one| !one.is_private && stopped.running(&one.id).is_none());
        let described = idle.filter_map(|entry| stopped.describe(entry, &access, &named));
        Ok(Json(described.take(MAX_LISTED).collect()))
    };
    off_thread(read).await
}

async fn resume(
    _: MayControl,
    State(stopped): State<Arc<StoppedMatches>>,
    Extension(access): Extension<Arc<Access>>,
    Extension(named): Extension<NamedGames>,
    Json(wanted): Json<Wanted>,
) -> Result<Json<Value>, HttpError> {
    let _turn = stopped.resuming.lock().await;
    let answer = |live: Arc<LiveMatch>| {
        Json(json!({ "id": live.id, "featured": live.origin == Origin::Featured }))
    };
    let is_wanted = |entry: &StoredMatch| match &wanted {
        Wanted::Id(id) => entry.id == *id,
        Wanted::Log(name) => entry.log.as_ref() == Some(name),
    };
    let entry = kept_in(&stopped.folder).map_err(HttpError::CannotDo)?.into_iter().find(is_wanted);
    if let Some(live) = entry.as_ref().and_then(|entry| stopped.running(&entry.id)) {
        return Ok(answer(live));
    }
    let resumption = match (wanted, entry) {
        (Wanted::Log(name), _) | (_, Some(StoredMatch { log: Some(name), .. })) => {
            let (path, _) = stopped.logs.locate(&name).ok_or(HttpError::NoSuchStoppedMatch)?;
            let (access, progress) = (Arc::clone(&access), Arc::clone(&stopped.progress));
            off_thread(move || from_log(path, &access, &named, &*progress)).await?
        }
        (_, Some(entry)) => from_request(entry, &stopped.folder, &access, &named)?,
        (_, None) => return Err(HttpError::NoSuchStoppedMatch),
    };
    stopped.open(resumption, &access).await.map(answer)
}

/// Reading a long log must not hold up the pages.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, HttpError> + Send + 'static,
) -> Result<T, HttpError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| HttpError::CannotDo(error.into()))?
}

impl StoppedMatches {
    async fn open(
        &self,
        resumption: Resumption,
        access: &Access,
    ) -> Result<Arc<LiveMatch>, HttpError> {
        let Resumption { settings, options, entry } = resumption;
        self.matches.make_room().await?;
        let options = SessionOptions { humans: Humans::Browser, may_move_ports: true, ..options };
        let session = Session::open(settings, options).map_err(HttpError::CannotStart)?;
        let seats =
            session.seats().zip(&entry.seats).filter(|((_, kind, _), _)| **kind == Kind::Remote);
        let ports: Vec<_> = seats
            .map(|((place, _, port), kept)| (place.seat, port.address().port(), kept.port))
            .collect();
        let live = self.matches.play(session, entry, &self.folder, access).await?;
        for (seat, now, before) in ports.into_iter().filter(|(_, now, before)| now != before) {
            live.note(seat, &format!("has moved to port {now}, since {before} is in use"));
        }
        Ok(live)
    }

    fn running(&self, first_id: &str) -> Option<Arc<LiveMatch>> {
        self.matches.all().into_iter().find(|live| live.first_id == first_id && !live.is_over())
    }

    /// The match's line in the list. It has none if its log is gone, or another referee has it.
    fn describe(&self, entry: &StoredMatch, access: &Access, named: &NamedGames) -> Option<Value> {
        let (setup, players, games): (_, Vec<_>, _) = match &entry.log {
            Some(name) => {
                let (path, _) =
                    self.logs.locate(name).filter(|(path, _)| !is_being_written(path))?;
                let (header, _) = Reader::open(BufReader::new(File::open(&path).ok()?)).ok()?;
                let players = header.players.into_iter().map(|player| player.name).collect();
                (header.setup, players, games_in(&path).ok()?)
            }
            None => {
                let Settings { setup, players, .. } = requested(entry, access, named).ok()?;
                let name = |player: PlayerSpec| player.name.unwrap_or_else(|| player.kind.label());
                (setup, players.into_iter().map(name).collect(), 0)
            }
        };
        let (id, title, planned) = (&entry.id, setup.rules.to_string(), setup.games);
        let line = json!({ "id": id, "title": title, "players": players, "games": games, "planned": planned });
        (games < planned).then_some(line)
    }
}

/// The settings of a match that never began. Its request is checked as a new one is.
fn requested(
    entry: &StoredMatch,
    access: &Access,
    named: &NamedGames,
) -> Result<Settings, HttpError> {
    let request = entry.request.as_ref().and_then(|json| MatchRequest::deserialize(json).ok());
    let request = request.ok_or(HttpError::NoSuchStoppedMatch)?;
    Ok(request.resolve(access.address().ip(), named)?.0)
}

fn from_request(
    entry: StoredMatch,
    logs: &Path,
    access: &Access,
    named: &NamedGames,
) -> Result<Resumption, HttpError> {
    let pause = seconds(&entry.pause.to_string())?;
    let mut settings = Settings { pause, ..requested(&entry, access, named)? };
    settings.log.move_to(logs);
    let options =
        SessionOptions { earlier_seats: entry.seats.clone(), ..SessionOptions::default() };
    Ok(Resumption { settings, options, entry })
}

/// A log gets no more from the site than a page could ask for: no command, no other rules, and no
/// port on the network unless the site is on it.
fn from_log(
    path: PathBuf,
    access: &Access,
    named: &NamedGames,
    progress: &dyn Progress,
) -> Result<Resumption, HttpError> {
    let refusal = |error: anyhow::Error| BadSetting(format!("{error:#}"));
    let stopped = StoppedMatch::open(&path).map_err(refusal)?;
    if stopped.audit.is_over() {
        return Err(HttpError::MatchOver);
    }
    named.check_includes(&stopped.audit.header.setup.rules)?;
    let players = stopped.players()?;
    let runs_no_command =
        |kind: &Kind| kind.is_built_in() || matches!(kind, Kind::Human | Kind::Remote);
    if let Some((_, seat)) = players.iter().zip(1..).find(|(one, _)| !runs_no_command(&one.kind)) {
        let problem = format!("seat {seat} is a program to launch, and a page runs no command");
        return Err(BadSetting(format!("{problem}; use `referee resume` at the terminal")).into());
    }
    let mut flags = stopped.flags(TableFlags::default()).map_err(refusal)?;
    if flags.bind.is_some_and(|bind| !bind.is_loopback()) {
        if !access.is_public() && players.iter().any(|player| player.kind == Kind::Remote) {
            let problem = "its seats were open to the network, and this site is not";
            return Err(BadSetting(format!("{problem}: start `referee gui --http 0.0.0.0`")).into());
        }
        // The machine may have another address today.
        flags.bind = Some(access.address().ip());
    }
    stopped.version_warning().into_iter().for_each(|line| progress.note(line));
    Ok(stopped.resume(players, &flags).map_err(refusal)?)
}
