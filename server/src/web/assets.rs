//! The files of `server/web/`, which are built into the program.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct Files;

/// The answer to a request for the file `name`.
pub fn file(name: &str) -> Response {
    let Some(file) = Files::get(name) else {
        return (StatusCode::NOT_FOUND, "there is no such file").into_response();
    };
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    ([(header::CONTENT_TYPE, kind)], file.data).into_response()
}

/// The text of the file `name`, to put inside a page.
///
/// # Panics
/// If there is no such file: the name is ours, never a request's.
pub fn text(name: &str) -> String {
    let file = Files::get(name).unwrap_or_else(|| panic!("web/{name} is built in"));
    String::from_utf8_lossy(&file.data).into_owned()
}

/// `text` as it is written in HTML, between tags or inside quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// An element that carries `value` to a page's script. No text in it can end the element.
pub fn data_element(id: &str, value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).expect("page data has only string keys");
    format!(
        r#"<script type="application/json" id="{id}">{}</script>"#,
        json.replace('<', "\\u003c")
    )
}
