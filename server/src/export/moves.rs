//! A game as CSV, with a row for each move, to train a player on.

use games::core::{Game, Info};
use games::hosted::Scene;
use games::{Action, Outcome};
use serde_json::Value;

use crate::competition::stats::sheet;
use crate::record::played::PlayedGame;

pub const HEADING: &str =
    "game,ply,seat,position,move,result,reason,opening,blocked,ms,score,depth,nodes,comment\n";

/// A turn on which a player went out has no move, and so no row.
pub fn rows(played: &PlayedGame) -> String {
    let record = &played.record;
    let rows = played.turns.iter().zip(&record.turns).filter_map(|(before, turn)| {
        let result = match record.outcome(turn.seat) {
            Outcome::Win => "1",
            Outcome::Draw => "0.5",
            Outcome::Loss | Outcome::SatOut => "0",
        };
        let Info { score, depth, nodes, comment, .. } = *turn.info.clone().unwrap_or_default();
        Some(vec![
            record.game.to_string(),
            before.ply().to_string(),
            turn.seat.to_string(),
            text(&position(before)),
            move_cell(turn.mv.as_ref()?),
            result.into(),
            record.reason.as_str().into(),
            u8::from(before.ply() < played.finished.opening()).to_string(),
            cell(turn.blocked.as_ref().map(move_cell)),
            cell(turn.ms),
            cell(score),
            cell(depth),
            cell(nodes),
            cell(comment.as_deref().map(text)),
        ])
    });
    sheet::plain_rows(rows)
}

/// The state on one line. In a hosted game with no board, that is what its rules display.
fn position(game: &Game) -> String {
    let display = game.state().scene().and_then(Scene::display);
    display.map_or_else(|| game.state().view().to_line(), |lines| lines.join("/"))
}

/// A list of numbers has spaces between them, or a spreadsheet would read a date. Any other move is
/// its JSON.
fn move_cell(action: &Action) -> String {
    match action.to_json() {
        Value::Array(numbers) if numbers.iter().all(Value::is_u64) => {
            numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
        }
        json => text(&json.to_string()),
    }
}

/// A game's or a player's own text, which a spreadsheet must not run as a formula.
fn text(text: &str) -> String {
    sheet::as_text(&protocol::text::printable(text))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
