//! The players of a class, as a teacher pastes or drops them on a page.

use player_agent::{Kind, PlayerSpec};
use protocol::text::clean_name;

use super::roster::{Entrant, Listed, SEPARATORS, cell, name_everyone, parse_under_headings};
use super::rows::{self, Row};
use crate::settings::{BadSetting, FileFolder};

/// The players in `text`, and then `more`. The text is a roster, or a sheet with a `name` column,
/// or just a name on each line. A player that is only named is remote.
pub fn of_class(text: &str, more: &[PlayerSpec]) -> Result<Vec<Entrant>, BadSetting> {
    let mut listed = match parse_under_headings(text, &FileFolder::default())? {
        Some(listed) => listed,
        None => names(text)?,
    };
    listed.extend(more.iter().map(|spec| (format!("the player {spec}"), spec.clone())));
    name_everyone(&listed)
}

fn names(text: &str) -> Result<Vec<Listed>, BadSetting> {
    // A tab is tried before a comma, which a name such as `Lee, Ann` may have in it.
    for separator in SEPARATORS.into_iter().rev() {
        let rows = rows::read(text, separator);
        let heading = |(at, row): (usize, &Row)| {
            let is_it = |&column: &usize| cell(&row.cells, column).eq_ignore_ascii_case("name");
            Some((at, (0..row.cells.len()).find(is_it)?))
        };
        if let Some((at, column)) = rows.iter().enumerate().find_map(heading) {
            let name = |row: &Row| cell(&row.cells, column).into();
            return remote_players(&rows[at + 1..], rows[at].cells.len(), name);
        }
    }
    // A first name and a family name that are copied from two columns have a tab between them.
    let whole_row = |row: &Row| row.cells.iter().map(str::trim).collect::<Vec<_>>().join(" ");
    remote_players(&rows::read(text, b'\t'), 1, whole_row)
}

/// A remote player for each of `rows` that has a `name`. A whole row has `width` cells.
fn remote_players(
    rows: &[Row],
    width: usize,
    name: impl Fn(&Row) -> String,
) -> Result<Vec<Listed>, BadSetting> {
    let mut listed = Vec::new();
    for row in rows {
        row.check_quotes(|cells| cells.len() >= width).map_err(|why| why.at(row))?;
        if let name @ Some(_) = clean_name(&name(row).replace(['\n', '\t'], " ")) {
            listed.push((format!("row {}", row.number), PlayerSpec::new(name, Kind::Remote)));
        }
    }
    Ok(listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, BadSetting> {
        Ok(of_class(text, &[])?.iter().map(|one| format!("{}={}", one.name, one.player)).collect())
    }

    #[test]
    fn names_read_the_same_as_lines_as_a_column_or_as_a_roster() {
        for text in [
            "Lee, Ann\n\n  Bo Yu  \n",
            "\"Lee, Ann\"\nBo\tYu",
            "NAME\nLee, Ann\nBo Yu",
            "Period 3\nID,Name,Email\n1,\"Lee, Ann\",a@example.org\n,,\n2,Bo Yu,",
            "ID;Name;Notes\n1;\"Lee,\nAnn\";\n2;Bo\tYu;\"two\nlines\"",
            "name;player\nLee, Ann;remote\nBo Yu;remote",
        ] {
            assert_eq!(read(text).unwrap(), ["Lee, Ann=remote", "Bo Yu=remote"], "{text}");
        }
    }

    #[test]
    fn a_name_is_never_read_as_a_player() {
        assert_eq!(read("random\ncmd:ls").unwrap(), ["random=remote", "cmd:ls=remote"]);
    }

    #[test]
    fn a_name_twice_or_a_stray_quote_is_refused_at_its_row() {
        assert!(read("Ann\n\nann").unwrap_err().0.starts_with("row 3 repeats the name"));
        for text in ["Ann\n\"Bo\nCy", "name,id\n\"Bo,1\nCy,2"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 opens a quote"), "{text}");
        }
        for text in ["Ann\n\"Bo\nCy\"\nDi", "name,notes\nBo,\"late\nCy,a 13\"\nDi,"] {
            assert!(read(text).unwrap_err().0.starts_with("row 2 has a quote"), "{text}");
        }
    }
}
