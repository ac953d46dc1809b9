//! The list of players, from `--player` flags and from a spreadsheet's CSV.

use std::path::{Path, PathBuf};

use csv::StringRecord;
use player_agent::{Kind, PlayerSpec};
use protocol::text::{MAX_NAME, checked_name, shortened};
use serde::{Deserialize, Serialize};

use super::name_columns::NameColumns;
use super::name_list::{self, Named};
use super::rows::{self, BadRow, Row, SEPARATORS, cell};
use crate::common::text_file;
use crate::settings::{BadSetting, FileFolder};

/// The most players in a tournament.
pub const MAX_PLAYERS: usize = 400;

/// A player, with a name that no other has.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// Its kind, as `--player` takes it.
    pub player: String,
    /// For a launched program, which version of its files plays. It is `None` for a submission,
    /// whose kind says that, and for the files that a folder older than version 3 began with.
    /// For a built-in player it is [`Kind::version`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// See [`PlayerSpec::base`].
    #[serde(skip)]
    pub base: Option<PathBuf>,
}

/// Where its files are found on this run does not make it another player.
impl PartialEq for Entrant {
    fn eq(&self, other: &Entrant) -> bool {
        self.has_name_and_kind_of(other) && self.files == other.files
    }
}

impl Entrant {
    pub fn new(name: String, player: String) -> Entrant {
        Entrant { name, player, files: None, base: None }
    }

    /// Whether `other` has the same name and kind, whatever its files hold.
    pub fn has_name_and_kind_of(&self, other: &Entrant) -> bool {
        (&self.name, &self.player) == (&other.name, &other.player)
    }

    pub fn is_built_in(&self) -> bool {
        self.spec().is_ok_and(|spec| spec.kind.is_built_in())
    }

    /// A remote player, with a name that was typed.
    pub fn remote(name: &str) -> Result<Entrant, BadSetting> {
        let name = checked_name(name).map_err(BadSetting::new)?;
        let name = name.ok_or_else(|| BadSetting::new("a student needs a name; type one"))?;
        Ok(Entrant::new(name, Kind::Remote.to_string()))
    }

    /// Two names that differ only in case are the same.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    pub fn spec(&self) -> Result<PlayerSpec, BadSetting> {
        let spec: PlayerSpec = self.player.parse().map_err(BadSetting::new)?;
        Ok(PlayerSpec { name: Some(self.name.clone()), base: self.base.clone(), ..spec })
    }

    pub fn is_remote(&self) -> bool {
        self.player == "remote"
    }
}

/// A player, and where it was given, for errors.
pub(super) type Listed = (String, PlayerSpec);

/// The players `given` as flags, then those in `file`.
pub fn gather(given: &[PlayerSpec], file: Option<&Path>) -> Result<Vec<Entrant>, BadSetting> {
    let flag = |(spec, n): (&PlayerSpec, u32)| (format!("--player number {n}"), spec.clone());
    let mut rows: Vec<Listed> = given.iter().zip(1..).map(flag).collect();
    if let Some(path) = file {
        let text = text_file::read(path).map_err(BadSetting::new)?;
        rows.extend(parse(&text, &FileFolder::of(path)).map_err(|problem| problem.in_file(path))?);
    }
    let entrants = name_everyone(&rows)?;
    refuse_namesakes(&rows)?;
    Ok(entrants)
}

/// One student of a class.
#[derive(Debug, Clone)]
pub struct Enrolled {
    pub name: String,
    /// See [`Named::identifiers`].
    pub identifiers: Vec<String>,
}

/// The students in the roster at `path`. Two may have one name, if their rows tell them apart.
pub fn students(path: &Path) -> Result<Vec<Enrolled>, BadSetting> {
    let text = text_file::read(path).map_err(BadSetting::new)?;
    read_students(&text, &FileFolder::of(path)).map_err(|problem| problem.in_file(path))
}

fn read_students(text: &str, folder: &FileFolder) -> Result<Vec<Enrolled>, BadSetting> {
    if let Some(listed) = parse_with_players(text, folder)? {
        let student = |Entrant { name, .. }| Enrolled { name, identifiers: Vec::new() };
        return Ok(name_everyone(&listed)?.into_iter().map(student).collect());
    }
    let mut named = name_list::read(text)?;
    // Their order may change from one export to the next, so no other cell can tell them apart.
    named.iter_mut().for_each(|one| one.cells = one.identifiers());
    name_everyone(&remote_players(&named))?;
    Ok(named.into_iter().map(|one| Enrolled { name: one.name, identifiers: one.cells }).collect())
}

/// A tournament knows a program by its text, so one text cannot stand for files in two folders.
fn refuse_namesakes(rows: &[Listed]) -> Result<(), BadSetting> {
    for (at, (place, spec)) in rows.iter().enumerate() {
        let is_namesake = |(_, other): &&Listed| other.kind == spec.kind && other.base != spec.base;
        if let Some((first, other)) = rows[..at].iter().find(is_namesake) {
            return Err(BadSetting(format!(
                "{first} and {place} are both {}, but one is {} and the other {}: write one of \
                 them with a longer path",
                spec.kind,
                other.located(),
                spec.located()
            )));
        }
    }
    Ok(())
}

/// Gives a name to each player that has none, and refuses a name that is used twice.
pub(super) fn name_everyone(rows: &[Listed]) -> Result<Vec<Entrant>, BadSetting> {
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
        let same_name = rows[..at].iter().find(|(_, earlier)| folded(earlier) == folded(spec));
        let name = match (&spec.name, same_name) {
            (Some(name), Some((first, _))) => {
                return Err(BadSetting(format!(
                    "{place} repeats the name {name:?} from {first}: give each player its own, \
                     as with an initial"
                )));
            }
            (Some(name), None) => name.clone(),
            (None, _) => unused_name(&spec.kind.label(), &mut taken),
        };
        entrants
            .push(Entrant { base: spec.base.clone(), ..Entrant::new(name, spec.kind.to_string()) });
    }
    Ok(entrants)
}

/// `label`, or failing that `label #2`, `label #3` and so on. `taken` is in lower case.
pub fn unused_name(label: &str, taken: &mut Vec<String>) -> String {
    let stem = shortened(label, MAX_NAME - 5);
    let (mut name, mut copy) = (label.to_owned(), 1);
    while taken.contains(&name.to_lowercase()) {
        copy += 1;
        name = format!("{stem} #{copy}");
    }
    taken.push(name.to_lowercase());
    name
}

/// Reads a roster. If it has no `player` column, its players are remote.
pub(super) fn parse(text: &str, folder: &FileFolder) -> Result<Vec<Listed>, BadSetting> {
    match parse_with_players(text, folder)? {
        Some(listed) => Ok(listed),
        None => Ok(remote_players(&name_list::read(text)?)),
    }
}

/// Two students of one name are told apart by a number. A row that is there twice keeps its name,
/// and so is refused as a repeat.
fn remote_players(students: &[Named]) -> Vec<Listed> {
    let mut taken: Vec<String> = students.iter().map(|one| one.name.to_lowercase()).collect();
    let player = |(at, Named { row, name, cells }): (usize, &Named)| {
        // A roster past the limit is refused, however its names are numbered.
        let earlier = if at < MAX_PLAYERS { &students[..at] } else { &[] };
        let is_namesake = earlier.iter().any(|one| one.name.to_lowercase() == name.to_lowercase())
            && earlier.iter().all(|one| one.cells != *cells);
        let name = if is_namesake { unused_name(name, &mut taken) } else { name.clone() };
        (format!("row {row}"), PlayerSpec::new(Some(name), Kind::Remote))
    };
    students.iter().enumerate().map(player).collect()
}

/// Reads a roster with a `player` column. Its separator is whichever one makes a row with the
/// headings; `None` if none does.
fn parse_with_players(text: &str, folder: &FileFolder) -> Result<Option<Vec<Listed>>, BadSetting> {
    if text.starts_with("PK\x03\x04") {
        return Err(BadSetting::new("this is a workbook; in the spreadsheet, save it as CSV"));
    }
    for separator in SEPARATORS {
        let rows = rows::read(text, separator);
        let headings = |(at, row): (usize, &Row)| Some((at, Columns::find(&row.cells)?));
        if let Some((at, columns)) = rows.iter().enumerate().find_map(headings) {
            let read = |row: &Row| {
                let spec = columns
                    .check_quotes(row, folder)
                    .and_then(|()| columns.read(&row.cells, folder));
                let spec = spec.map_err(|why| why.at(row));
                spec.map(|spec| spec.map(|spec| (format!("row {}", row.number), spec))).transpose()
            };
            return rows[at..].iter().filter_map(read).collect::<Result<_, _>>().map(Some);
        }
    }
    // A quote in a title can swallow the headings.
    for row in SEPARATORS.into_iter().flat_map(|separator| rows::read(text, separator)) {
        if row.lines_as_rows().any(|cells| Columns::find(&cells).is_some()) {
            return Err(BadRow::OpenQuote.at(&row));
        }
    }
    Ok(None)
}

/// Where the columns that matter are.
struct Columns {
    name: NameColumns,
    player: usize,
    width: usize,
}

impl Columns {
    fn find(cells: &StringRecord) -> Option<Columns> {
        let at = |word| (0..cells.len()).find(|&at| cell(cells, at).eq_ignore_ascii_case(word));
        let player = at("player")?;
        let name = at("name").map(NameColumns::Whole).or_else(|| NameColumns::find(cells))?;
        Some(Columns { name, player, width: cells.len() })
    }

    fn check_quotes(&self, row: &Row, folder: &FileFolder) -> Result<(), BadRow> {
        // A cell may hold line breaks, but then only one of the row's lines names a player.
        let is_a_row = |cells: &StringRecord| {
            Columns::find(cells).is_some()
                || PlayerSpec::from_text(cell(cells, self.player), folder.path()).is_ok()
        };
        row.check_quotes(is_a_row)
    }

    /// The player on a row; `None` for a row that has none, or that repeats the headings.
    fn read(
        &self,
        cells: &StringRecord,
        folder: &FileFolder,
    ) -> Result<Option<PlayerSpec>, BadRow> {
        let name = checked_name(&self.name.name_in(cells).replace(['\n', '\t'], " "))?;
        let player = cell(cells, self.player);
        if (name.is_none() && player.is_empty()) || Columns::find(cells).is_some() {
            return Ok(None);
        }
        if player.is_empty() {
            return Err(BadRow::NoPlayer(name.unwrap_or_default()));
        }
        // Otherwise `alphabeta:nodes=50,depth=2` would silently lose its second option.
        if player.contains(':') && (self.width..cells.len()).any(|at| !cell(cells, at).is_empty()) {
            return Err(BadRow::ExtraCells);
        }
        let spec = PlayerSpec::from_text(player, folder.path())?;
        Ok(Some(folder.locate(PlayerSpec { name: name.or(spec.name), ..spec })?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, BadSetting> {
        let entrants = name_everyone(&parse(text, &FileFolder::default())?)?;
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
    fn a_quote_left_open_is_refused_at_its_row() {
        for (text, row) in [
            ("name,player,notes\na,random,ok\nb,random,\"late\nc,random,ok\nd,random,ok\n", 3),
            ("name;player;notes\na;random;\"two\nlines\"\n\n\"b;random\nc;random", 4),
            ("name,player\na,random\nb,\"cmd:python3 b.py\nc,random\n", 3),
            ("name,player,notes\na,random,\"say \"\"hi\"\"\nb,random", 2),
            ("name,player,\"notes\na,random\nb,random", 1),
            ("\n\"Period 3\nname\tplayer\na\trandom\nb\trandom", 2),
        ] {
            let error = read(text).unwrap_err().0;
            assert!(error.starts_with(&format!("row {row} opens a quote")), "{text}: {error}");
        }
    }

    #[test]
    fn two_stray_quotes_do_not_swallow_the_rows_between_them() {
        for rows in [
            "b,random,\"late\nc,random,ok\nd,random,\"late too\ne,random",
            "b,random,\"late\nc,random,a 13\"\ne,random",
            "b,random,\"late\n\"Lee, Ann\",remote\ne,random",
            "\"b,random\nc\",random",
            "b,\"cmd:python3 b.py\nc,cmd:python3 c.py\"",
        ] {
            let error = read(&format!("name,player,notes\na,random\n{rows}")).unwrap_err().0;
            assert!(error.starts_with("row 3 has a quote (\") that runs on"), "{rows}: {error}");
        }
    }

    #[test]
    fn quotes_that_swallow_nothing_are_read() {
        let rows =
            "a,random,\"late,\nsick, and\n\nso on\"\nb,remote,a 13\" screen\nc,random,\"\"\"\"";
        let names = read(&format!("name,player,\"long\nnotes\"\n{rows}")).unwrap();
        assert_eq!(names, ["a=random", "b=remote", "c=random"]);
    }

    #[test]
    fn players_with_no_name_are_numbered() {
        let names = read("name,player\n,random\nRandom #2,remote\n,random").unwrap();
        assert_eq!(names, ["random=random", "Random #2=remote", "random #3=random"]);
    }
}
