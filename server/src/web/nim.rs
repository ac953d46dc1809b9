//! Nim's own pages: the game, its source code, and the project page, which is `docs/nim.md`.

use axum::Router;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use minijinja::{Value, context};
use pulldown_cmark::{Options, Parser};
use serde_json::json;

use super::bundle;
use super::pages::SiteKind;

const PROJECT: &str = include_str!(concat!("../../", env!("NIM_PAGE")));

pub fn routes() -> Router {
    Router::new()
        .route("/nim", get(async || SiteKind::Gui.page("nim/nim.html", json!({}))))
        .route("/nim/source", get(source))
        .route("/nim/project", get(project))
        .route("/nim/project.html", get(project_file))
}

async fn source() -> Html<String> {
    let files = games::nim::SOURCES.map(|(name, text)| context! { name, text });
    SiteKind::Gui.page_with("nim/source.html", json!({}), context! { files => Vec::from(files) })
}

async fn project() -> Html<String> {
    SiteKind::Gui.page_with("nim/project.html", json!({}), context! { article => article() })
}

/// The project page as a download that needs no server.
async fn project_file() -> impl IntoResponse {
    let page = bundle::single_file("nim/project-file.html", context! { article => article() });
    ([(header::CONTENT_DISPOSITION, r#"attachment; filename="nim-project.html""#)], Html(page))
}

fn article() -> Value {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(PROJECT, Options::ENABLE_TABLES));
    Value::from_safe_string(html)
}
