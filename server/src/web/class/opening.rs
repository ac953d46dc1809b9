//! Opening a class from a page.
//!
//! All that can refuse a request comes before the class that is open is closed. So a slip in the
//! form costs the lesson nothing.
//!
//! No request may run a command. So whatever a roster or a stored tournament says, each of its
//! players must pass [`check_runs_no_command`] before anything starts, and a stored hosted game
//! must be one of the [`NamedGames`].

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use player_agent::{Kind, PlayerSpec};
use serde::Deserialize;
use serde_json::{Value, json};

use super::classroom::Classroom;
use super::live_class::ClassKind;
use super::practice::LivePractice;
use super::stored::{ClassSettings, StoredClass, folders_with, is_finished, settings_from_files};
use super::tournament::LiveTournament;
use crate::common::{keys, text_file};
use crate::competition::formats::practice::Practice;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::{Plan, class_list};
use crate::competition::progress::Progress;
use crate::competition::run::runner::Runner;
use crate::competition::store::seats::StoredSeats;
use crate::competition::store::stored::Stored;
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::{Prepared, check_playable};
use crate::competition::tournament::scheduler::Tournament;
use crate::net::IfTaken;
use crate::settings::{BadSetting, MatchFlags, TableFlags};
use crate::web::access::IsOwner;
use crate::web::error::HttpError;
use crate::web::match_request::MatchRequest;
use crate::web::named_games::NamedGames;

/// The most stored classes that are listed, the newest first.
const MAX_LISTED: usize = 20;

/// The settings that may differ each time that a tournament is opened. Its plan has the rest.
const RUN_SETTINGS: [&str; 2] = ["pause", "seat_keys"];

/// The body of `POST /api/class`.
#[derive(Deserialize)]
struct OpenRequest {
    /// Whether a class that is open is closed to make room.
    #[serde(default)]
    replace: bool,
    #[serde(flatten)]
    class: ClassRequest,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum ClassRequest {
    /// The `players` of `settings` take part too.
    Tournament { names: String, settings: ClassSettings },
    /// The `players` of `settings` are the opponents at every table.
    Practice { names: String, settings: ClassSettings },
    /// A class in the log folder, as it was. Of `settings`, only [`RUN_SETTINGS`] apply.
    Stored {
        folder: String,
        #[serde(default)]
        settings: ClassSettings,
    },
}

/// A class whose request has been checked. Nothing is open or written yet.
enum Checked {
    Practice { practice: Box<Practice>, names: Vec<String>, settings: ClassSettings },
    Tournament(Box<CheckedTournament>),
}

struct CheckedTournament {
    schedule: Schedule,
    folder: PathBuf,
    flags: TableFlags,
    settings: ClassSettings,
    has_started: bool,
}

/// What a site opens its classes with.
#[derive(Clone)]
struct Opener {
    classroom: Classroom,
    logs: PathBuf,
    named: NamedGames,
    /// The value of `--port`.
    first_port: Option<u64>,
    /// It is told why a stored tournament has games to play again.
    progress: Arc<dyn Progress>,
}

impl Classroom {
    /// The routes that open a class, which is kept in `logs`.
    pub fn opening_routes(
        &self,
        logs: PathBuf,
        named: NamedGames,
        first_port: Option<u64>,
        progress: Arc<dyn Progress>,
    ) -> Router {
        Router::new()
            .route("/api/class", post(open))
            .route("/api/class/check", post(check))
            .route("/api/class/roster", post(read_roster))
            .route("/api/class/stored", get(list_stored))
            .route("/api/class/recent", get(list_recent))
            .layer(DefaultBodyLimit::max(text_file::MAX_BYTES as usize))
            .with_state(Opener { classroom: self.clone(), logs, named, first_port, progress })
    }
}

fn check_runs_no_command(players: &[Entrant]) -> Result<(), HttpError> {
    let is_safe = |kind: Kind| kind == Kind::Remote || kind.is_built_in();
    match players.iter().find(|one| !one.spec().is_ok_and(|spec| is_safe(spec.kind))) {
        Some(player) => Err(HttpError::RunsCommand(player.name.clone())),
        None => Ok(()),
    }
}

/// The players in a file that was dropped on the page, for the teacher to look over.
async fn read_roster(_: IsOwner, file: Bytes) -> Result<Json<Vec<Entrant>>, HttpError> {
    let players = class_list::of_class(&text_file::decode(&file), &[])?;
    check_runs_no_command(&players)?;
    Ok(Json(players))
}

async fn list_stored(_: IsOwner, State(opener): State<Opener>) -> Json<Value> {
    let listed = folders_with(Plan::FILE, &opener.logs).into_iter().filter_map(|name| {
        let folder = opener.logs.join(&name);
        let plan = Plan::load(&folder).ok()??;
        check_runs_no_command(&plan.players).ok()?;
        Some(json!({
            "folder": name,
            "title": plan.setup.rules.to_string(),
            "players": plan.players.len(),
            "finished": is_finished(&folder, &plan),
            "open": opener.classroom.is_open_in(&folder),
        }))
    });
    Json(listed.take(MAX_LISTED).collect())
}

async fn list_recent(_: IsOwner, State(opener): State<Opener>) -> Json<Value> {
    let listed = folders_with(StoredClass::FILE, &opener.logs).into_iter().filter_map(|name| {
        let folder = opener.logs.join(&name);
        let StoredClass { kind, title, names, .. } = StoredClass::load(&folder).ok()??;
        let open = opener.classroom.is_open_in(&folder);
        Some(json!({ "folder": name, "kind": kind, "title": title, "names": names, "open": open }))
    });
    Json(listed.take(MAX_LISTED).collect())
}

/// Lets a page say what is wrong with its form before it asks about closing the open class.
async fn check(
    _: IsOwner,
    State(opener): State<Opener>,
    Json(request): Json<OpenRequest>,
) -> Result<StatusCode, HttpError> {
    opener.check(request.class).await.map(|_| StatusCode::NO_CONTENT)
}

async fn open(
    _: IsOwner,
    State(opener): State<Opener>,
    Json(OpenRequest { replace, class }): Json<OpenRequest>,
) -> Result<StatusCode, HttpError> {
    // In a task of its own, it never stops between two classes because the page has disconnected.
    let opening = tokio::spawn(async move {
        let _opening = opener.classroom.opening.lock().await;
        if opener.classroom.has_class() && !replace {
            return Err(HttpError::ClassIsOpen);
        }
        let checked = opener.check(class).await?;
        opener.open(checked).await.map_err(HttpError::CannotDo)
    });
    opening.await.map_err(|error| HttpError::CannotDo(error.into()))??;
    Ok(StatusCode::CREATED)
}

impl Opener {
    async fn check(&self, request: ClassRequest) -> Result<Checked, HttpError> {
        StoredSeats::load(&self.logs).map_err(HttpError::CannotDo)?;
        match request {
            ClassRequest::Practice { names, settings } => {
                let students = class_list::of_class(&names, &[])?;
                check_runs_no_command(&students)?;
                let students = students.into_iter().filter(Entrant::is_remote);
                self.check_practice(students.map(|student| student.name).collect(), settings)
            }
            ClassRequest::Tournament { names, settings } => {
                self.check_new_tournament(&names, settings).await
            }
            ClassRequest::Stored { folder, settings } => self.check_stored(&folder, settings),
        }
    }

    fn flags_of(&self, settings: &ClassSettings) -> Result<MatchFlags, BadSetting> {
        let request: MatchRequest = serde_json::from_value(json!(settings))
            .map_err(|error| BadSetting(format!("the settings cannot be read: {error}")))?;
        let mut flags =
            request.flags_for_class(self.classroom.access.address().ip(), &self.named)?;
        flags.table.port = self.first_port;
        Ok(flags)
    }

    fn check_practice(
        &self,
        names: Vec<String>,
        settings: ClassSettings,
    ) -> Result<Checked, HttpError> {
        let mut flags = self.flags_of(&settings)?;
        if names.is_empty() {
            return Err(HttpError::TooFewNames { least: 1 });
        }
        if flags.game.player.is_empty() {
            // A preset may have a human of its own, who cannot sit at thirty tables.
            flags.game.player.push(flags.game.usual_player());
        }
        flags.game.player.insert(0, PlayerSpec::new(None, Kind::Remote));
        let mut practice = Box::new(Practice::new(&flags, IfTaken::UseAnother)?);
        practice.course = Some(self.logs.clone());
        practice.make_room(names.len()).map_err(HttpError::CannotDo)?;
        practice.keep_scores_in(&self.logs).map_err(HttpError::CannotDo)?;
        Ok(Checked::Practice { practice, names, settings })
    }

    async fn check_new_tournament(
        &self,
        names: &str,
        mut settings: ClassSettings,
    ) -> Result<Checked, HttpError> {
        let MatchFlags { game, table: flags, .. } = self.flags_of(&settings)?;
        let players = class_list::of_class(names, &game.player)?;
        check_runs_no_command(&players)?;
        let request = Request::new(&game, &flags, players)?;
        let seats = request.plan.seats();
        if request.plan.players.len() < seats {
            return Err(HttpError::TooFewNames { least: seats });
        }
        let date = jiff::Zoned::now().strftime("%Y%m%d-%H%M");
        let folder = self.logs.join(format!("class-{date}-{}", &keys::new_key()[..4]));
        settings.retain(|key, _| RUN_SETTINGS.contains(&key.as_str()));
        // Making openings for an unusual board takes seconds.
        let lay_out = move || {
            check_playable(&request, &folder, &flags)?;
            let schedule = request.schedule(&folder)?;
            anyhow::Ok(CheckedTournament { schedule, folder, flags, settings, has_started: false })
        };
        let laid_out = async { tokio::task::spawn_blocking(lay_out).await? };
        Ok(Checked::Tournament(Box::new(laid_out.await.map_err(HttpError::CannotDo)?)))
    }

    fn check_stored(&self, name: &str, changes: ClassSettings) -> Result<Checked, HttpError> {
        let is_listed = |file| folders_with(file, &self.logs).iter().any(|one| one == name);
        if !is_listed(Plan::FILE) && !is_listed(StoredClass::FILE) {
            return Err(HttpError::NoSuchTournament);
        }
        let folder = self.logs.join(name);
        let stored = StoredClass::load(&folder).map_err(HttpError::CannotDo)?;
        let mut settings =
            stored.as_ref().map_or_else(|| settings_from_files(&folder), |s| s.settings.clone());
        let applies = |(key, value): &(String, Value)| {
            RUN_SETTINGS.contains(&key.as_str()) && !value.is_null()
        };
        settings.extend(changes.into_iter().filter(applies));
        if let Some(StoredClass { kind: ClassKind::Practice, names, .. }) = stored {
            let students = names.iter().filter_map(|name| Entrant::remote(name).ok());
            return self.check_practice(students.map(|student| student.name).collect(), settings);
        }
        let plan = Plan::load(&folder).map_err(HttpError::CannotDo)?;
        let mut plan = plan.ok_or(HttpError::NoSuchTournament)?;
        plan.use_current_built_ins();
        check_runs_no_command(&plan.players)?;
        self.named.check_includes(&plan.setup.rules)?;
        let move_time = Duration::try_from_secs_f64(plan.move_time).ok();
        let retries = Some(plan.retries.into());
        let flags = TableFlags { move_time, retries, ..self.flags_of(&settings)?.table };
        let (schedule, has_started) = (Schedule::new(plan)?, stored.is_some_and(|s| s.has_started));
        let checked = CheckedTournament { schedule, folder, flags, settings, has_started };
        Ok(Checked::Tournament(Box::new(checked)))
    }

    /// Opens the class, in place of any that is open.
    async fn open(&self, checked: Checked) -> anyhow::Result<()> {
        StoredSeats::check_writable(&self.logs)
            .map_err(|error| anyhow!("{error:#}; run `referee gui --logs FOLDER` with another"))?;
        match checked {
            Checked::Practice { mut practice, names, settings } => {
                self.classroom.close().await;
                // The class that has just closed may have added to these scores.
                practice.keep_scores_in(&self.logs)?;
                practice.open_tables(names.into_iter().map(Some).collect())?;
                let runner = Runner::new(*practice);
                let live = LivePractice::new(&self.classroom, &runner, Some(settings));
                tokio::spawn(live.play(runner));
                Ok(())
            }
            Checked::Tournament(checked) => self.open_tournament(*checked).await,
        }
    }

    async fn open_tournament(&self, checked: CheckedTournament) -> anyhow::Result<()> {
        let CheckedTournament { schedule, folder, flags, settings, has_started } = checked;
        if self.classroom.is_open_in(&folder) {
            return Ok(());
        }
        let progress = Arc::clone(&self.progress);
        let prepare = move || {
            StoredSeats::load(&folder)?;
            Prepared::without_programs(schedule, folder, flags, &*progress)
        };
        let mut prepared = tokio::task::spawn_blocking(prepare).await??;
        prepared.settings.table_limits(&prepared.results)?;
        prepared.course = Some(self.logs.clone());
        self.classroom.close().await;

        let mut tournament =
            Tournament::new(prepared, Supervision::StaysOpen, IfTaken::UseAnother, Arc::new(()))?;
        tournament.is_in_lobby &= !has_started;
        let mut runner = Runner::new(tournament);
        let live = LiveTournament::new(&self.classroom, &runner, Some(settings));
        // The pages are told of an error.
        tokio::spawn(async move { live.play(&mut runner).await });
        Ok(())
    }
}
