//! The wheels that a site offers, from which a student installs `referee`.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;
use std::str::FromStr;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

use super::error::HttpError;
use crate::settings::BadSetting;

/// The folder that `--wheels` names. It is read at each request, so a wheel can be replaced while a
/// class runs.
#[derive(Debug, Clone)]
pub struct WheelFolder(PathBuf);

impl FromStr for WheelFolder {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Self, BadSetting> {
        let folder = WheelFolder(text.into());
        let problem = match fs::read_dir(text) {
            Ok(_) if !folder.names().is_empty() => return Ok(folder),
            Ok(_) => "it holds no referee-*.whl".into(),
            Err(_) if folder.0.is_file() => "it is a file".into(),
            Err(error) => format!("it cannot be read ({error})"),
        };
        let fix = "give the folder of the wheels, which `cargo xtask wheels` builds";
        Err(BadSetting(format!("{problem}: {fix}")))
    }
}

impl WheelFolder {
    /// The name of each wheel, the newest first.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let wheels = entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|name| is_our_wheel(name))?;
            // This follows no link, which could lead to any file.
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((Reverse(metadata.modified().ok()), name))
        });
        let mut wheels: Vec<_> = wheels.collect();
        wheels.sort();
        wheels.into_iter().map(|(_, name)| name).collect()
    }

    pub fn routes(self) -> Router {
        Router::new().route("/wheels/{file}", get(download)).with_state(self)
    }
}

/// Whether pip would take `name` for a wheel of ours. It is then safe in a command and a header.
fn is_our_wheel(name: &str) -> bool {
    name.starts_with("referee-")
        && name.ends_with(".whl")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
}

async fn download(
    State(folder): State<WheelFolder>,
    Path(file): Path<String>,
) -> Result<impl IntoResponse, HttpError> {
    let name = folder.names().into_iter().find(|name| *name == file);
    let path = folder.0.join(name.ok_or(HttpError::NoSuchWheel)?);
    // It is sent in pieces, since a whole class asks for it at once.
    let opened = tokio::fs::File::open(path).await.map_err(|_| HttpError::NoSuchWheel)?;
    let length = opened.metadata().await.map_err(|_| HttpError::NoSuchWheel)?.len();
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\"")),
    ];
    Ok((headers, axum::body::Body::from_stream(tokio_util::io::ReaderStream::new(opened))))
}
