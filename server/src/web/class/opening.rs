//! Opening a class from a page.
//!
//! No request may run a command. So whatever a roster or a stored tournament says, each of its
//! players must pass [`check_runs_no_command`] before anything starts, and a stored hosted game
//! must be one of the [`NamedGames`].

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use player_agent::{Kind, PlayerSpec};
use serde::Deserialize;
use serde_json::{Value, json};

use super::classroom::Classroom;
use super::practice::LivePractice;
use super::tournament::LiveTournament;
use crate::common::{keys, text_file};
use crate::competition::formats::practice::Practice;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::{Plan, class_list};
use crate::competition::run::runner::Runner;
use crate::competition::store::stored::Stored;
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::prepare::Prepared;
use crate::competition::tournament::scheduler::Tournament;
use crate::net::IfTaken;
use crate::settings::{MatchFlags, TableFlags};
use crate::web::access::IsOwner;
use crate::web::error::HttpError;
use crate::web::match_request::MatchRequest;
use crate::web::named_games::NamedGames;

/// The most stored tournaments that are listed, the newest first.
const MAX_LISTED: usize = 20;

/// The body of `POST /api/class`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum ClassRequest {
    /// The `players` of `settings` take part too.
    Tournament { names: String, settings: MatchRequest },
    /// The `players` of `settings` are the opponents at every table.
    Practice { names: String, settings: MatchRequest },
    /// A tournament in the log folder. Of `settings`, only the pause and the keys apply.
    Stored { folder: String, settings: MatchRequest },
}

impl Classroom {
    /// The routes that open a class, whose tournaments go in `logs`.
    pub fn opening_routes(&self, logs: PathBuf) -> Router {
        Router::new()
            .route("/api/class", post(open))
            .route("/api/class/roster", post(read_roster))
            .route("/api/class/stored", get(list_stored))
            .layer(DefaultBodyLimit::max(text_file::MAX_BYTES as usize))
            .with_state((self.clone(), logs))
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

/// The names of the tournament folders directly in `logs`, the newest first. Symbolic links are
/// left out, since they could lead anywhere.
pub(super) fn stored_in(logs: &Path) -> Vec<String> {
    let entries = fs::read_dir(logs).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let dated = folders.filter_map(|entry| {
        let made = fs::metadata(entry.path().join(Plan::FILE)).ok()?.modified().ok()?;
        Some((std::cmp::Reverse(made), entry.file_name().into_string().ok()?))
    });
    let mut dated: Vec<_> = dated.collect();
    dated.sort();
    dated.into_iter().map(|(_, name)| name).collect()
}

async fn list_stored(_: IsOwner, State((_, logs)): State<(Classroom, PathBuf)>) -> Json<Value> {
    let listed = stored_in(&logs).into_iter().filter_map(|name| {
        let plan = Plan::load(&logs.join(&name)).ok()??;
        check_runs_no_command(&plan.players).ok()?;
        let (title, players) = (plan.setup.rules.to_string(), plan.players.len());
        Some(json!({ "folder": name, "title": title, "players": players }))
    });
    Json(listed.take(MAX_LISTED).collect())
}

async fn open(
    _: IsOwner,
    State((classroom, logs)): State<(Classroom, PathBuf)>,
    Extension(named): Extension<NamedGames>,
    Json(request): Json<ClassRequest>,
) -> Result<StatusCode, HttpError> {
    let _opening = classroom.opening.lock().await;
    if classroom.has_class() {
        return Err(HttpError::ClassIsOpen);
    }
    let flags_of =
        |settings: &MatchRequest| settings.flags_for_class(classroom.access.address().ip(), &named);
    match request {
        ClassRequest::Practice { names, settings } => {
            open_practice(&classroom, &names, flags_of(&settings)?)?;
        }
        ClassRequest::Tournament { names, settings } => {
            let MatchFlags { game, table, .. } = flags_of(&settings)?;
            let players = class_list::of_class(&names, &game.player)?;
            let request = Request::new(&game, &table, players)?;
            let seats = request.plan.seats();
            if request.plan.players.len() < seats {
                return Err(HttpError::TooFewNames { least: seats });
            }
            let date = jiff::Zoned::now().strftime("%Y%m%d-%H%M");
            let folder = logs.join(format!("class-{date}-{}", &keys::new_key()[..4]));
            // Making openings for an unusual board takes seconds.
            let lay_out = move || anyhow::Ok((request.schedule(&folder)?, folder));
            let laid_out = async { tokio::task::spawn_blocking(lay_out).await? };
            let (schedule, folder) = laid_out.await.map_err(HttpError::CannotDo)?;
            open_tournament(&classroom, schedule, folder, table).await?;
        }
        ClassRequest::Stored { folder, settings } => {
            let folder = stored_in(&logs).contains(&folder).then(|| logs.join(folder));
            let folder = folder.ok_or(HttpError::NoSuchTournament)?;
            let plan = Plan::load(&folder).map_err(HttpError::CannotDo)?;
            let plan = plan.ok_or(HttpError::NoSuchTournament)?;
            named.check_includes(&plan.setup.rules)?;
            let move_time = Duration::try_from_secs_f64(plan.move_time).ok();
            let retries = Some(plan.retries.into());
            let table = TableFlags { move_time, retries, ..flags_of(&settings)?.table };
            open_tournament(&classroom, Schedule::new(plan)?, folder, table).await?;
        }
    }
    Ok(StatusCode::CREATED)
}

async fn open_tournament(
    classroom: &Classroom,
    schedule: Schedule,
    folder: PathBuf,
    flags: TableFlags,
) -> Result<(), HttpError> {
    check_runs_no_command(&schedule.plan.players)?;
    let open = async {
        let prepare = move || Prepared::without_programs(schedule, folder, flags);
        let prepared = tokio::task::spawn_blocking(prepare).await??;
        Tournament::new(prepared, Supervision::StaysOpen, IfTaken::UseAnother, Arc::new(()))
    };
    let mut runner = Runner::new(open.await.map_err(HttpError::CannotDo)?);
    let live = LiveTournament::new(classroom, &runner);
    // The pages are told of an error.
    tokio::spawn(async move { live.play(&mut runner).await });
    Ok(())
}

fn open_practice(
    classroom: &Classroom,
    names: &str,
    mut flags: MatchFlags,
) -> Result<(), HttpError> {
    let mut students = class_list::of_class(names, &[])?;
    check_runs_no_command(&students)?;
    students.retain(Entrant::is_remote);
    if students.is_empty() {
        return Err(HttpError::TooFewNames { least: 1 });
    }
    if flags.game.player.is_empty() {
        // A preset may have a human of its own, who cannot sit at thirty tables.
        flags.game.player.push(flags.game.usual_player());
    }
    flags.game.player.insert(0, PlayerSpec::new(None, Kind::Remote));
    let names = students.into_iter().map(|student| Some(student.name)).collect();
    let practice = Practice::open(names, &flags, IfTaken::UseAnother);
    let runner = Runner::new(practice.map_err(HttpError::CannotDo)?);
    tokio::spawn(LivePractice::new(classroom, &runner).play(runner));
    Ok(())
}
