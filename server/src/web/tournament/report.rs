//! `report.html`: the tournament's page as one file, with its data inside it.

use minijinja::context;
use serde_json::json;

use super::samples::sample_games;
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::stats::text::text;
use crate::web::bundle;
use crate::web::templates::script_json;

/// The whole report.
pub fn report(standings: &Standings, results: &Results) -> anyhow::Result<String> {
    let data = script_json(&json!({ "report": standings, "games": sample_games(results)? }));
    let values = context! { data, plain_text => text(standings) };
    Ok(bundle::single_file("tournament/report.html", values))
}
