//! What one turn does to a picture. Whole pictures would make a long game many times larger.

use games::core::{Cell, Picture, Square};
use serde::Serialize;

/// `pictureAfter` in `lib/picture-change.js` puts the pictures together again.
#[derive(Debug, Serialize)]
pub struct PictureChange {
    /// The rows and the columns, if they are not as before. Every cell is then listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u8; 2]>,
    /// Each cell that changes, after its index.
    cells: Vec<(usize, Cell)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bands: Vec<[Square; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chance: Vec<String>,
}

impl PictureChange {
    pub fn between(before: &Picture, after: &Picture) -> PictureChange {
        let size =
            Some([after.rows, after.columns]).filter(|&size| size != [before.rows, before.columns]);
        let has_changed =
            |&(at, cell): &(usize, &Cell)| size.is_some() || before.cells[at] != *cell;
        let changed = after.cells.iter().enumerate().filter(has_changed);
        PictureChange {
            size,
            cells: changed.map(|(at, cell)| (at, cell.clone())).collect(),
            bands: after.bands.clone(),
            note: after.note.clone(),
            chance: after.chance.clone(),
        }
    }
}
