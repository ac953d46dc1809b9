//! The listening socket, and the connections that it accepts.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::access::Access;
use super::address::HttpAddress;
use super::error::HttpError;
use super::public_url::PublicUrl;
use super::wheels::WheelFolder;
use super::{assets, guard};
use crate::net::addresses;

/// The most bytes in a request's headers, and in its JSON body.
const MAX_REQUEST: usize = 16 * 1024;

/// The most HTTP connections at once. WebSockets are counted separately.
const MAX_CONNECTIONS: usize = 1024;

/// How long a connection may take to send a request's headers, or lie idle.
const IDLE_TIME: Duration = Duration::from_secs(20);

/// How many bytes the system may buffer for a browser that is not reading.
const SEND_BUFFER: usize = 64 * 1024;

/// A port that is open for browsers.
pub struct Site {
    listener: TcpListener,
    access: Arc<Access>,
    wheels: Option<WheelFolder>,
}

impl Site {
    /// Listens on `address`, on the current runtime.
    pub fn open(address: &HttpAddress) -> anyhow::Result<Site> {
        let listener = addresses::listen(address.socket, "--http")?;
        let access = Access::new(listener.local_addr()?, address.name.clone());
        Ok(Site { listener, access: Arc::new(access), wheels: None })
    }

    /// Has it offer these `wheels` for download.
    pub fn offering(self, wheels: Option<WheelFolder>) -> Site {
        Site { wheels, ..self }
    }

    /// Gives it the control link's `secret` from an earlier run, and the `url` of its proxy.
    pub fn lasting(self, secret: String, url: Option<PublicUrl>) -> Site {
        Site { access: Arc::new(self.access.lasting(secret, url)), ..self }
    }

    pub fn access(&self) -> &Arc<Access> {
        &self.access
    }

    /// Serves `routes` behind the guard, with the assets, the wheels and `/api/site`. Dropping the
    /// task that is returned closes the port.
    pub fn serve(self, routes: Router) -> JoinSet<()> {
        let routes = routes
            .route("/assets/{*name}", get(async |Path(name): Path<String>| assets::serve(&name)))
            .route("/favicon.ico", get(async || assets::serve("lib/icon.svg")))
            .route("/enter/{ticket}", get(enter))
            .merge(self.wheels.clone().map(WheelFolder::routes).unwrap_or_default())
            .route("/api/site", get(describe).with_state(self.wheels))
            .fallback(async || HttpError::NoSuchPage)
            .layer(DefaultBodyLimit::max(MAX_REQUEST))
            .layer(middleware::from_fn_with_state(self.access, guard::check));
        JoinSet::from_iter([accept_connections(self.listener, routes)])
    }
}

async fn enter(Extension(access): Extension<Arc<Access>>, Path(ticket): Path<String>) -> Redirect {
    Redirect::to(&access.redeem(&ticket))
}

/// What a page needs to know of the site, and of its own rights.
async fn describe(
    State(wheels): State<Option<WheelFolder>>,
    Extension(access): Extension<Arc<Access>>,
    headers: HeaderMap,
) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "public": access.is_public(),
        "links": access.public_links(""),
        "control": access.may_control(&headers),
        "owner": access.is_owner(&headers),
        "wheels": wheels.map(|folder| folder.names()).unwrap_or_default(),
    }))
}

/// `axum::serve` would do, but it has no limit on connections or on the time for headers.
async fn accept_connections(listener: TcpListener, routes: Router) {
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(MAX_REQUEST);
    let mut connections = JoinSet::new();
    loop {
        while connections.try_join_next().is_some() {}
        if connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER);
        let service = TowerToHyperService::new(routes.clone());
        connections.spawn(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    }
}
