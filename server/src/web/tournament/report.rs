//! `report.html`: the live page, with its styles, scripts and data inside it.

use games::{GameRecord, Move, Phase, Reason};
use serde::Serialize;

use crate::record::reenact;
use crate::tournament::stats::results::Results;
use crate::tournament::stats::standings::Standings;
use crate::tournament::stats::text::text;
use crate::web::assets;

/// The page's modules, but for the one that talks to a running referee.
const MODULES: [&str; 5] =
    ["dom.js", "board.js", "tournament-tables.js", "tournament-games.js", "tournament-page.js"];

/// A game to step through.
#[derive(Debug, Serialize)]
pub struct Sample {
    /// The name in each seat.
    players: Vec<String>,
    log: String,
    /// Its number among its pairing's games.
    number: u64,
    /// The cells of the winning line.
    line: Vec<Move>,
    #[serde(flatten)]
    record: GameRecord,
}

/// The games that `results` has kept, in the order of play.
pub fn samples(results: &Results) -> Vec<Sample> {
    let schedule = &results.schedule;
    let mut kept: Vec<_> = results.samples.iter().collect();
    kept.sort_by_key(|&(&(number, batch), _)| (batch, number));
    let sample = |(&(number, batch), record): (&(u64, u64), &GameRecord)| {
        let (log, batch) = (schedule.log_name(batch), schedule.batch(batch));
        let players = batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
        // Without the ledger, since tokens have no say in where the marks are.
        let bare = GameRecord { tokens: None, pot: None, ms: None, ..record.clone() };
        let game = reenact(&batch.setup, None, &bare, |_| {}).ok();
        let line = game.and_then(|game| match game.phase() {
            Phase::Over { reason: Reason::Line, .. } => {
                Some(game.position().board()?.winning_cells(game.last()?))
            }
            _ => None,
        });
        let (players, line) = (players.collect(), line.unwrap_or_default());
        Sample { players, log, number, line, record: bare }
    };
    kept.into_iter().map(sample).collect()
}

/// The whole report.
pub fn page(standings: &Standings, results: &Results) -> String {
    let data = serde_json::json!({ "report": standings, "games": samples(results) });
    // An import map lets the modules keep their own scopes with no build step.
    let source = |name| data_url("text/javascript", &assets::text(name).replace("\"./", "\""));
    let imports: serde_json::Map<_, _> =
        MODULES.into_iter().map(|name| (name.into(), source(name).into())).collect();
    let inside = format!(
        "<style>\n{}{}</style>\n{}\n<script type=\"importmap\">{}</script>\n\
         <script type=\"module\">import {{ showReport }} from \"tournament-page.js\"; \
         showReport();</script>\n",
        assets::text("style.css"),
        assets::text("tournament.css"),
        assets::data_element("data", &data),
        serde_json::json!({ "imports": imports }),
    );
    let plain = format!("<noscript><pre>{}</pre></noscript>\n", assets::escape(&text(standings)));
    let icon = data_url("image/svg+xml", &assets::text("icon.svg"));
    let line = |line: &str| match line.trim() {
        "</head>" => format!("{inside}{line}\n"),
        "</main>" => format!("{plain}{line}\n"),
        _ if line.contains("/assets/icon.svg") => line.replace("/assets/icon.svg", &icon) + "\n",
        _ if line.contains("/assets/") => String::new(),
        _ => format!("{line}\n"),
    };
    assets::text("tournament.html").lines().map(line).collect()
}

fn data_url(kind: &str, text: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_graphic() && !b"%#?\"<>&\\".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("data:{kind};charset=utf-8,{}", text.bytes().map(spell).collect::<String>())
}
