//! The files of `server/web/`, which are built into the program.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::error::HttpError;

#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct EmbeddedFiles;

/// One file. They are all text.
pub struct Asset {
    pub media_type: String,
    pub text: String,
}

/// The file at `path`, such as `lib/dom.js`.
pub fn find(path: &str) -> Option<Asset> {
    let file = EmbeddedFiles::get(path)?;
    let text = String::from_utf8_lossy(&file.data).into_owned();
    Some(Asset { media_type: file.metadata.mimetype().into(), text })
}

/// The answer to a request for the file at `path`.
pub fn serve(path: &str) -> Result<Response, HttpError> {
    let Asset { media_type, text } = find(path).ok_or(HttpError::NoSuchFile)?;
    Ok(([(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))], text).into_response())
}
