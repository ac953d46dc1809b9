//! Writing CSV that a spreadsheet reads correctly, and never as a formula.

use super::account::{Forfeits, Outcomes};
use super::ranking::Row;
use super::standings::{Reliability, Standings};

const HEADING: &str = "rank,name,points,games,wins,draws,losses,forfeits,elo,elo_error,tokens,\
                       unplayed,ms_per_move,illegal,timeout,disconnect,not_asked,fault,\
                       forfeit_wins,ranked";

/// One row for each player, best first.
pub fn standings(all: &Standings) -> String {
    let cells = |(row, reliability): (&Row, &Reliability)| {
        let Outcomes { wins, draws, losses } = row.record;
        let Forfeits { illegal, timeout, disconnect, not_asked } = reliability.forfeits;
        let number = |value: Option<f64>| value.map(|v| v.to_string()).unwrap_or_default();
        let mut cells = vec![row.rank.to_string(), as_text(&row.name), row.points.to_string()];
        cells.extend([row.games, wins, draws, losses, row.forfeits].map(|n| n.to_string()));
        cells.extend([Some(row.elo), row.elo_error, row.tokens].map(number));
        cells.extend([row.unplayed.to_string(), number(reliability.ms_per_move)]);
        cells.extend([illegal, timeout, disconnect, not_asked].map(|n| n.to_string()));
        cells.push(as_text(reliability.fault_words.as_deref().unwrap_or_default()));
        cells.extend([row.forfeit_wins.to_string(), row.ranked.to_string()]);
        cells
    };
    table(HEADING, all.standings.iter().zip(&all.reliability).map(cells))
}

/// `text`, after an apostrophe wherever a spreadsheet would take it for a formula. That is at its
/// start, and also after a semicolon, where a spreadsheet in much of Europe starts a new cell.
pub fn as_text(text: &str) -> String {
    let guard = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// `cell` without the apostrophes of [`as_text`], which some spreadsheets save and others drop.
pub fn unguarded(cell: &str) -> String {
    let parts = cell.split(';');
    let plain =
        parts.map(|part| part.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(part));
    plain.collect::<Vec<_>>().join(";")
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@'])
}

/// `cells` under a `heading`, which is the column names with commas between them.
pub fn table(heading: &str, cells: impl Iterator<Item = Vec<String>>) -> String {
    rows([heading.split(',').map(String::from).collect()].into_iter().chain(cells))
}

/// `rows` as a whole file. Excel needs a byte order mark (BOM) to read anything but ASCII.
pub fn rows(rows: impl Iterator<Item = Vec<String>>) -> String {
    let text = plain_rows(rows);
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

/// The same with no BOM, for a part of a file.
pub fn plain_rows(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows are of one length, and go into memory");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
