//! `report.html`: the tournament's page as one file, with its data inside it.

use std::path::Path;

use minijinja::context;
use serde_json::json;

use super::samples::sample_games;
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::stats::text::text;
use crate::competition::store::folder;
use crate::web::bundle;
use crate::web::templates::script_json;

/// Writes the standings and the report in the folder `out`.
pub fn publish(out: &Path, standings: &Standings, results: &Results) -> anyhow::Result<()> {
    let data = script_json(&json!({ "report": standings, "games": sample_games(results)? }));
    let values = context! { data, plain_text => text(standings) };
    folder::publish(out, standings, bundle::single_file("tournament/report.html", values))
}
