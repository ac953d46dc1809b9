//! The browser: an HTTP server for the pages in `server/web/`, which are built into the program.
//!
//! A command opens a [`Site`] and gives it routes: [`gui`], [`one_match`], [`one_class`] or a
//! ladder's.
//! Every route is then behind the checks in `guard`. A handler that takes a `MayControl` runs only
//! for whoever may start and stop things.
//!
//! A page is a template and a script. The script follows a `Publisher` over a WebSocket, and draws
//! each state that it is sent.

// Serving.
mod access;
mod address;
mod error;
mod guard;
mod public_url;
mod publisher;
mod site;
mod websocket;

// Making pages.
mod assets;
mod bundle;
mod named_games;
mod nim;
mod pages;
mod presets;
mod qr;
mod starters;
mod templates;
mod wheels;

// What the pages show.
mod class;
mod feedback;
mod frame;
mod ladder;
mod live;
mod logs;
mod match_request;
mod match_routes;
mod matches;
mod picture_change;
mod reports;
mod review;
mod stopped;
mod tournament;
mod wire;

// Asking a site.
pub mod client;

use std::path::PathBuf;
use std::sync::Arc;

use axum::{Extension, Router};

use crate::competition::progress::Progress;
pub use access::Access;
pub use address::HttpAddress;
pub use class::{Classroom, LivePractice, LiveTournament};
pub use feedback::feedback;
pub use ladder::{LadderSite, SiteThread, TEACHER_PAGE};
pub use live::{LiveMatch, Origin};
pub use matches::Matches;
pub use named_games::NamedGames;
pub use public_url::PublicUrl;
pub use site::Site;
pub use tournament::publish;
pub use wheels::WheelFolder;

use logs::LogFolder;
use pages::SiteKind;

/// Every route of `referee gui`, whose logs are in `folder`. It offers the `named` games too.
/// `first_port` is the value of `--port`. `progress` is told what the teacher should know of a
/// stored class or match that is opened again.
pub fn gui(
    classroom: &Classroom,
    folder: PathBuf,
    named: NamedGames,
    first_port: Option<u64>,
    progress: Arc<dyn Progress>,
) -> Router {
    let (logs, matches) = (LogFolder::new(folder.clone()), &classroom.matches);
    Router::new()
        .merge(classroom.routes())
        .merge(classroom.opening_routes(
            folder.clone(),
            named.clone(),
            first_port,
            Arc::clone(&progress),
        ))
        .merge(reports::routes(classroom.latest_report.clone(), Some(folder.clone())))
        .merge(matches.routes())
        .merge(matches.resuming_routes(folder.clone(), &logs, progress))
        .merge(matches.starting_routes(folder, first_port))
        .merge(logs::routes(&logs))
        .merge(pages::routes(SiteKind::Gui))
        .merge(pages::replay_route(logs))
        .merge(pages::choosing_routes(&named))
        .merge(nim::routes())
        .layer(Extension(named))
}

/// The routes of `--http` on one match. They start no other, and read no file.
pub fn one_match(live: &Arc<LiveMatch>) -> Router {
    let matches = Matches::default();
    matches.add(live);
    matches.routes().merge(pages::routes(SiteKind::OneMatch))
}

/// The routes of `--http` on a tournament, or on practice tables. They open no other class.
pub fn one_class(classroom: &Classroom) -> Router {
    let pages = pages::routes(SiteKind::Class);
    classroom
        .routes()
        .merge(reports::routes(classroom.latest_report.clone(), None))
        .merge(classroom.matches.routes())
        .merge(pages)
}
