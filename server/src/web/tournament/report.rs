//! A tournament's report: the data of its page, and `report.html`, which has that data inside it.

use std::path::Path;

use minijinja::context;
use serde::Serialize;
use serde_json::json;

use super::samples::{SampleGame, sample_games};
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::stats::text::text;
use crate::competition::store::folder;
use crate::web::bundle;
use crate::web::templates::script_json;

/// It holds no seed and no key.
#[derive(Serialize)]
pub struct Report {
    #[serde(rename = "report")]
    pub standings: Standings,
    games: Vec<SampleGame>,
}

impl Report {
    pub fn new(standings: &Standings, results: &Results) -> anyhow::Result<Report> {
        let games = sample_games(results)?.into_iter().map(SampleGame::without_logged_details);
        Ok(Report { standings: standings.clone(), games: games.collect() })
    }

    /// The page as one file, which needs no referee.
    pub fn single_file(&self) -> String {
        let (data, plain_text) = (script_json(&json!(self)), text(&self.standings));
        bundle::single_file("tournament/report.html", context! { data, plain_text })
    }

    /// Writes the standings and the report in the folder `out`.
    pub fn write(&self, out: &Path) -> anyhow::Result<()> {
        folder::publish(out, &self.standings, self.single_file())
    }
}

/// Writes the standings and the report of `results` in the folder `out`.
pub fn publish(out: &Path, standings: &Standings, results: &Results) -> anyhow::Result<()> {
    Report::new(standings, results)?.write(out)
}
