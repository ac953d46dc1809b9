//! Nim's own pages: the game, its source code, and the project page, which is `docs/nim.md`.

use axum::Router;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use pulldown_cmark::{Options, Parser};
use serde_json::json;

use super::assets::{self, escape};
use super::pages::Host;

const PROJECT: &str = include_str!(concat!("../../", env!("NIM_PAGE")));

/// The scripts of the project page, each after those that it imports.
const SCRIPTS: [&str; 3] = ["dom.js", "board.js", "nim-steps.js"];

pub fn routes() -> Router {
    Router::new()
        .route("/nim", get(async || Host::Gui.named("Nim", "nim", json!({}))))
        .route("/nim/source", get(source))
        .route("/nim/project", get(project))
        .route("/nim/project.html", get(project_file))
}

fn article() -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(PROJECT, Options::ENABLE_TABLES));
    html
}

fn reading_page(script: &str, article: &str) -> Html<String> {
    let main = assets::text("nim-reading.html").replace("{{article}}", article);
    Host::Gui.page("Nim", script, &main, json!({}))
}

async fn source() -> Html<String> {
    let files = games::nim::SOURCES.map(|(name, text)| {
        format!("<h2>{name}</h2><pre tabindex=\"0\"><code>{}</code></pre>", escape(text))
    });
    let heading =
        "<h1>The source code of Nim</h1><p>This program was compiled from these files.</p>";
    reading_page("page", &format!("{heading}{}", files.concat()))
}

async fn project() -> Html<String> {
    reading_page("nim-project", &article())
}

/// The project page as one file that needs no server.
async fn project_file() -> impl IntoResponse {
    let modules = SCRIPTS.map(assets::text).concat();
    let script: Vec<_> = modules.lines().filter(|line| !line.starts_with("import ")).collect();
    let page = assets::text("nim-file.html")
        .replace("{{style}}", &["style.css", "pages.css"].map(assets::text).concat())
        .replace("{{script}}", &script.join("\n"))
        .replace("{{article}}", &article());
    ([(header::CONTENT_DISPOSITION, r#"attachment; filename="nim-project.html""#)], Html(page))
}
