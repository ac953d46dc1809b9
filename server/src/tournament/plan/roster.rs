//! The list of players, from `--player` flags and from a spreadsheet's CSV.

use std::path::Path;

use csv::StringRecord;
use player_agent::{Kind, PlayerSpec, SpecError};
use protocol::text::{MAX_NAME, clean_name};
use serde::{Deserialize, Serialize};

use crate::common::text_file;
use crate::settings::BadSetting;

/// The most players in a tournament.
pub const MAX_PLAYERS: usize = 256;

/// A player, with a name that no other has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// Its kind, as `--player` takes it.
    pub player: String,
}

impl Entrant {
    pub fn is_remote(&self) -> bool {
        self.player == "remote"
    }
}

/// A player, and where it was given, for errors.
type Listed = (String, PlayerSpec);

/// What is wrong with one row of a roster. The text follows the row's number in a sentence.
#[derive(Debug, thiserror::Error)]
enum BadRow {
    #[error("has no player for {0:?}: give one, such as remote")]
    NoPlayer(String),
    #[error("has more cells than the headings: put its player in quotes")]
    ExtraCells,
    #[error("is wrong: {0}")]
    Player(#[from] SpecError),
}

/// The players `given` as flags, then those in `file`.
pub fn gather(given: &[PlayerSpec], file: Option<&Path>) -> Result<Vec<Entrant>, BadSetting> {
    let flag = |(spec, n): (&PlayerSpec, u32)| (format!("--player number {n}"), spec.clone());
    let mut rows: Vec<Listed> = given.iter().zip(1..).map(flag).collect();
    if let Some(path) = file {
        let text = text_file::read(path).map_err(BadSetting::new)?;
        rows.extend(parse(&text).map_err(|problem| problem.in_file(path))?);
    }
    name_everyone(&rows)
}

fn name_everyone(rows: &[Listed]) -> Result<Vec<Entrant>, BadSetting> {
    if rows.len() > MAX_PLAYERS {
        let count = rows.len();
        return Err(BadSetting(format!(
            "{count} players are past the limit of {MAX_PLAYERS}: split them up"
        )));
    }
    let folded = |spec: &PlayerSpec| spec.name.as_ref().map(|name| name.to_lowercase());
    let mut taken: Vec<String> = rows.iter().filter_map(|(_, spec)| folded(spec)).collect();
    let mut entrants = Vec::new();
    for (at, (place, spec)) in rows.iter().enumerate() {
        if spec.kind == Kind::Human {
            return Err(BadSetting(format!(
                "{place} is a human, who has no terminal in a tournament: enter it as remote, \
                 and join with `referee agent --player human --again`"
            )));
        }
        let twin = rows[..at].iter().find(|(_, earlier)| folded(earlier) == folded(spec));
        let name = match (&spec.name, twin) {
            (Some(name), Some((first, _))) => {
                return Err(BadSetting(format!(
                    "{place} repeats the name {name:?} from {first}: give each player its own"
                )));
            }
            (Some(name), None) => name.clone(),
            (None, _) => unused(&spec.kind.label(), &mut taken),
        };
        entrants.push(Entrant { name, player: spec.kind.to_string() });
    }
    Ok(entrants)
}

/// `label`, or failing that `label #2`, `label #3` and so on.
fn unused(label: &str, taken: &mut Vec<String>) -> String {
    let stem: String = label.chars().take(MAX_NAME - 5).collect();
    let (mut name, mut copy) = (label.to_owned(), 1);
    while taken.contains(&name.to_lowercase()) {
        copy += 1;
        name = format!("{stem} #{copy}");
    }
    taken.push(name.to_lowercase());
    name
}

/// Reads a roster. Its separator is whichever one makes a row with both headings.
fn parse(text: &str) -> Result<Vec<Listed>, BadSetting> {
    if text.starts_with("PK\x03\x04") {
        return Err(BadSetting::new("this is a workbook; in the spreadsheet, save it as CSV"));
    }
    for separator in *b",;\t|" {
        let mut rows = records(text, separator);
        if let Some(columns) = rows.find_map(|(_, cells)| Columns::find(&cells)) {
            let read = |(row, cells)| {
                let spec =
                    columns.read(&cells).map_err(|why| BadSetting(format!("row {row} {why}")));
                spec.map(|spec| spec.map(|spec| (format!("row {row}"), spec))).transpose()
            };
            return rows.filter_map(read).collect();
        }
    }
    Err(BadSetting::new(
        "no row has the two headings `name` and `player`; add one above the players",
    ))
}

/// Each row that is not empty, with the number that a spreadsheet shows beside it.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    let mut row = 0;
    // Reading from a string into a flexible record cannot fail.
    reader.from_reader(text.as_bytes()).into_records().flatten().map(move |cells| {
        let start = cells.position().map_or(0, |position| position.byte() as usize);
        row += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        (row, cells)
    })
}

/// Where the two columns that matter are.
struct Columns {
    name: usize,
    player: usize,
    width: usize,
}

/// A cell's text. The CSV reader leaves the quotes on one that follows a space.
fn cell(cells: &StringRecord, column: usize) -> &str {
    let raw = cells.get(column).unwrap_or_default();
    let quoted = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| raw.starts_with(' ')).unwrap_or(raw).trim()
}

impl Columns {
    fn find(cells: &StringRecord) -> Option<Columns> {
        let at = |word| (0..cells.len()).find(|&at| cell(cells, at).eq_ignore_ascii_case(word));
        Some(Columns { name: at("name")?, player: at("player")?, width: cells.len() })
    }

    /// The player on a row; `None` for a row that has none, or that repeats the headings.
    fn read(&self, cells: &StringRecord) -> Result<Option<PlayerSpec>, BadRow> {
        let name = clean_name(&cell(cells, self.name).replace(['\n', '\t'], " "));
        let player = cell(cells, self.player);
        if (name.is_none() && player.is_empty()) || Columns::find(cells).is_some() {
            return Ok(None);
        }
        if player.is_empty() {
            return Err(BadRow::NoPlayer(name.unwrap_or_default()));
        }
        // Else `alphabeta:nodes=50,depth=2` would silently lose its second option.
        if player.contains(':') && (self.width..cells.len()).any(|at| !cell(cells, at).is_empty()) {
            return Err(BadRow::ExtraCells);
        }
        let spec: PlayerSpec = player.parse()?;
        Ok(Some(PlayerSpec { name: name.or(spec.name), kind: spec.kind }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, BadSetting> {
        let entrants = name_everyone(&parse(text)?)?;
        Ok(entrants.iter().map(|one| format!("{}={}", one.name, one.player)).collect())
    }

    #[test]
    fn a_roster_reads_the_same_however_it_was_saved() {
        for text in [
            "name,player\n\"Lee, Ann\",remote\nBo,cmd:python3 bo.py",
            "Period 3, room 12\n\nID;Player ; NAME\n1;REMOTE;Lee, Ann\n;;\n2;cmd:python3 bo.py;Bo\n",
            "sep=\t\nName\tPlayer\tNotes\n\"Lee,\nAnn\"\tremote\t\"a\nb\"\nBo\u{a0}\tcmd:python3 bo.py\n",
            "name, player\n\"Lee, Ann\", \"remote\"\nname, player\nBo, cmd:python3 bo.py,,\n",
        ] {
            assert_eq!(read(text).unwrap(), ["Lee, Ann=remote", "Bo=cmd:python3 bo.py"], "{text}");
        }
    }

    #[test]
    fn an_error_names_the_row_that_the_spreadsheet_shows() {
        let error = |rows| read(&format!("Title\n\nname,player\n{rows}")).unwrap_err().0;
        let twice = error("Ann,remote,\"two\nlines\"\n\n\nann,random");
        assert!(twice.starts_with("row 7 repeats the name \"ann\" from row 4"), "{twice}");
        assert!(error("Ann,\n").starts_with("row 4 has no player for \"Ann\""));
        assert!(error("Ann,alphabeta:nodes=5,depth=2").starts_with("row 4 has more cells"));
        assert!(error("Ann,remot").starts_with("row 4 is wrong"));
    }

    #[test]
    fn players_with_no_name_are_numbered() {
        let names = read("name,player\n,random\nRandom #2,remote\n,random").unwrap();
        assert_eq!(names, ["random=random", "Random #2=remote", "random #3=random"]);
    }
}
