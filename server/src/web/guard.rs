//! The layer around every route: it checks a request's origin, limits its time, and adds the
//! headers that every answer has.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::access::Access;
use super::error::HttpError;

/// The longest that a request may take, its body included.
const REQUEST_TIME: Duration = Duration::from_secs(300);

/// The policy forbids inline scripts and styles, so markup in a name could run nothing.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn check(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let run = access.run.clone();
    let mut response = answer(access, request, next).await.into_response();
    response.headers_mut().insert("referee-run", run);
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn answer(
    access: Arc<Access>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    access.check_origin(request.headers())?;
    request.extensions_mut().insert(access);
    tokio::time::timeout(REQUEST_TIME, next.run(request)).await.map_err(|_| HttpError::TooSlow)
}
