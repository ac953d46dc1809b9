//! The browser: an HTTP server for the pages in `server/web/`, which are built into the program.
//!
//! # Serving pages of one's own
//!
//! Take an [`HttpAddress`] as a flag, and inside the runtime:
//!
//! ```text
//! let site = Site::open(&address)?;          // listens, or says why it cannot
//! site.announce("/");                        // the links, on stderr
//! let _serving = site.serve(Router::new()    // serves until this is dropped
//!     .route("/", get(|| async { assets::file("lobby.html") }))
//!     .route("/api/round", post(|_: Controller| async { ... })));
//! ```
//!
//! Every route is then behind the Host and Origin checks and the limits, and every answer has the
//! security headers, which forbid inline scripts and styles. `/assets/NAME` (any file in
//! `server/web/`) and `/api/site` come with it. A handler that takes a [`Controller`] runs only
//! for whoever may start and stop things; `call` in `api.js` sends the proof. A [`Broadcast`]
//! feeds any number of WebSockets with the latest of something, and `follow` in `api.js` reads
//! it. A [`Frame`] is a position as `board.js` draws it.

mod address;
pub mod assets;
mod broadcast;
mod chart;
mod frame;
mod guard;
mod live;
mod logs;
mod matches;
mod nim;
mod order;
mod pages;
mod site;
pub mod tournament;

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;

pub use address::HttpAddress;
pub use broadcast::Broadcast;
pub use frame::Frame;
pub use guard::{Controller, Gate};
pub use live::Live;
pub use matches::Matches;
pub use pages::starter;
pub use site::Site;

use pages::Host;

/// A request that is not carried out: its status, and one line that names the cause and the fix.
pub type Refusal = (axum::http::StatusCode, String);

/// Every route of `referee gui`, whose logs are in `folder`.
pub fn gui(matches: &Matches, folder: PathBuf) -> Router {
    let logs = logs::Logs::new(folder.clone());
    let api = matches.routes().merge(matches.starting_routes(folder)).merge(logs.routes());
    api.merge(Host::Gui.routes()).merge(pages::replay_route(logs)).merge(nim::routes())
}

/// The routes of `--http` on one match. They start no other, and read no file.
pub fn one_match(live: &Arc<Live>) -> Router {
    let matches = Matches::default();
    matches.add(live);
    matches.routes().merge(Host::Match.routes())
}
