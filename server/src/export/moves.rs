//! A game as CSV, with a row for each move, to train a player on.

use games::core::{Info, Position};
use games::{Move, Outcome};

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
            position(before.position()),
            pair(turn.mv?),
            result.into(),
            record.reason.as_str().into(),
            u8::from(before.ply() < played.finished.opening()).to_string(),
            cell(turn.blocked.map(pair)),
            cell(turn.ms),
            cell(score),
            cell(depth),
            cell(nodes),
            cell(comment.map(|text| sheet::as_text(&protocol::text::printable(&text)))),
        ])
    });
    sheet::plain_rows(rows)
}

/// As the wire has it. Numbers have spaces between them, or a spreadsheet would read a date.
fn position(position: &dyn Position) -> String {
    let mut board = None;
    position.board_into(&mut board);
    let piles = || position.piles().unwrap_or_default().iter().map(u8::to_string);
    board.map_or_else(|| piles().collect::<Vec<_>>().join(" "), |rows| rows.join("/"))
}

fn pair(Move(first, second): Move) -> String {
    format!("{first} {second}")
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
