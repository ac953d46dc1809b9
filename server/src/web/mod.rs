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
#![allow(dead_code, unused_imports)]

mod address;
pub mod assets;
mod broadcast;
mod frame;
mod guard;
mod site;

pub use address::HttpAddress;
pub use broadcast::Broadcast;
pub use frame::Frame;
pub use guard::{Controller, Gate};
pub use site::Site;

/// A request that is not carried out: its status, and one line that names the cause and the fix.
pub type Refusal = (axum::http::StatusCode, String);
