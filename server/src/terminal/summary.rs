//! The score of a match as a table for people.

use protocol::text::printable;
use protocol::{PlayerSummary, Summary};

use crate::common::words::{columns, count, thousands};
use crate::record::Digest;
use crate::record::tally::percent;
use crate::record::wording::without_ids;
use crate::terminal::output;

/// Prints `summary` and its log's `digest` on standard output, as JSON or as text.
pub fn print(summary: &Summary, digest: Option<&Digest>, json: bool) {
    let summary = Summary { digest: digest.map(Digest::to_string), ..summary.clone() };
    if json { output::print_json(&summary) } else { output::print(&text(&summary)) }
}

fn text(summary: &Summary) -> String {
    let mut heading = vec!["Seat", "Player", "Wins", "Win %", "Draws", "Losses", "Forfeits"];
    heading.extend(summary.pot.map(|_| "Tokens"));
    let mut text = columns(&heading, 1, summary.players.iter().map(row).collect());
    let Summary { games, draws, draw_percent, first_mover_wins, seconds, .. } = *summary;
    text += &format!(
        "\n{} and {} in {seconds:.2} s\nDraws: {} ({draw_percent:.1}%)\n\
         First mover wins: {} ({:.1}%)\n",
        count(games, "game"),
        count(summary.moves, "move"),
        thousands(draws),
        thousands(first_mover_wins),
        percent(first_mover_wins, games),
    );
    let tokens = |label, amount: Option<i64>| (label, amount.filter(|&n| n != 0).map(thousands));
    let extras = [
        tokens("Left in the pot", summary.pot),
        tokens("Kept by the house", summary.house),
        ("Seed", summary.seed.clone()),
        ("Log", summary.log.clone()),
        ("Digest", summary.digest.clone()),
    ];
    for (label, value) in extras {
        text.extend(value.map(|value| format!("{label}: {}\n", printable(&value))));
    }
    text.extend(summary.stopped.as_ref().map(|why| without_ids(why) + "\n"));
    text
}

fn row(player: &PlayerSummary) -> Vec<String> {
    let mut cells = vec![player.seat.to_string(), player.name.clone(), thousands(player.wins)];
    cells.push(format!("{:.1}", player.win_percent));
    cells.extend([player.draws, player.losses, player.forfeits].map(thousands));
    cells.extend(player.tokens.map(thousands));
    cells
}
