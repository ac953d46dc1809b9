//! Nim's own pages: the game, its source code, and the project page, which is `docs/reference/nim.md`.

use std::collections::HashMap;

use axum::extract::Query;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Json, Router};
use games::Move;
use games::core::{Appearance, Picture};
use games::nim::Piles;
use minijinja::{Value, context};
use pulldown_cmark::{Options, Parser};
use serde_json::json;

use super::bundle;
use super::pages::SiteKind;
use super::templates::script_json;
use crate::common::keys;
use crate::settings::Layout;

const PROJECT: &str = include_str!(concat!("../../", env!("NIM_PAGE")));

pub fn routes() -> Router {
    Router::new()
        .route("/nim", get(play))
        .route("/api/nim/start", get(start))
        .route("/nim/source", get(source))
        .route("/nim/project", get(project))
        .route("/nim/project.html", get(project_file))
}

async fn play() -> Html<String> {
    SiteKind::Gui.page("nim/nim.html", json!({ "empty": Piles([0; 3]).picture(None) }))
}

/// The `piles` that were typed, or else random ones, with their picture. The page shows these and
/// starts its match at the first move, so that merely opening it writes no log.
async fn start(Query(query): Query<HashMap<String, String>>) -> Json<serde_json::Value> {
    let piles = match query.get("piles").filter(|typed| !typed.trim().is_empty()) {
        None => Ok(Piles::random(&keys::new_seed(), 1)),
        Some(typed) => typed.parse().map(|Layout(stones)| {
            Piles(std::array::from_fn(|pile| stones.get(pile).copied().unwrap_or(0)))
        }),
    };
    Json(match piles {
        Ok(piles) => json!({ "piles": piles.to_string(), "picture": piles.picture(None) }),
        Err(problem) => json!({ "problem": problem.to_string() }),
    })
}

async fn source() -> Html<String> {
    let files = games::nim::SOURCES.map(|(name, text)| context! { name, text });
    SiteKind::Gui.page_with("nim/source.html", json!({}), context! { files => Vec::from(files) })
}

async fn project() -> Html<String> {
    SiteKind::Gui.page_with("nim/project.html", example_games(), context! { article => article() })
}

/// The project page as a download that needs no server.
async fn project_file() -> impl IntoResponse {
    let values = context! { article => article(), data => script_json(&example_games()) };
    let page = bundle::single_file("nim/project-file.html", values);
    ([(header::CONTENT_DISPOSITION, r#"attachment; filename="nim-project.html""#)], Html(page))
}

fn article() -> Value {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(PROJECT, Options::ENABLE_TABLES));
    Value::from_safe_string(html)
}

/// The pictures of each game that the project page has a table for, from its start to its end.
fn example_games() -> serde_json::Value {
    let tables = PROJECT.split("| Leaves |").skip(1);
    let games: Vec<Vec<Picture>> = tables.map(|table| pictures(table.lines().skip(2))).collect();
    json!({ "games": games })
}

/// `rows` begin with those of a game's table.
fn pictures<'a>(rows: impl Iterator<Item = &'a str>) -> Vec<Picture> {
    let mut pictures = Vec::new();
    for (mv @ Move(pile, take), left) in rows.map_while(move_and_piles) {
        if pictures.is_empty() {
            let mut start = left;
            start.0[usize::from(pile)] += take;
            pictures.push(start.picture(None));
        }
        pictures.push(left.picture(Some(mv)));
    }
    pictures
}

/// Reads a row such as `| S1 | 2 | 0 | (1,4,5) | 2 |`: the player, takes, pile, leaves and rule.
fn move_and_piles(row: &str) -> Option<(Move, Piles)> {
    let words = row.split(['|', '(', ',', ')']).skip(2);
    let numbers: Vec<u8> = words.filter_map(|word| word.trim().parse::<u8>().ok()).collect();
    let [take, pile, top, middle, bottom, ..] = numbers[..] else { return None };
    Some((Move(pile, take), Piles([top, middle, bottom])))
}
