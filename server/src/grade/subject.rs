//! Which assignment a gradebook's marks are for, so that an override never counts in another.

use serde::{Deserialize, Serialize};

use super::assignment::Assignment;
use super::gauntlet::Gauntlet;
use super::import::Import;
use crate::settings::BadSetting;

/// An assignment's file has no name of its own, and may be edited freely. These tell two apart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    game: String,
    /// The heading of Canvas's column, once there has been an import for one.
    column: Option<String>,
}

impl Subject {
    /// That of a run which makes this `import`, in a folder that had the `earlier` one.
    pub fn of(
        assignment: &Assignment,
        import: Option<&Import>,
        earlier: Option<&Subject>,
    ) -> Result<Subject, BadSetting> {
        let game = Gauntlet::all(assignment)?[0].rules().game().to_owned();
        let kept = earlier.filter(|earlier| earlier.game == game).and_then(|it| it.column.clone());
        Ok(Subject { game, column: import.and_then(|import| import.column.clone()).or(kept) })
    }

    /// What this was for, in words, if the run with the subject `now` and this `import` is for
    /// another assignment.
    pub fn other_than(&self, now: &Subject, import: Option<&Import>) -> Option<String> {
        if self.game != now.game {
            return Some(format!("the game {}", self.game));
        }
        // A column that the export lacks was renamed, or is the same assignment in another course.
        let is_beside = |column: &&String| import.is_some_and(|it| it.headings.contains(column));
        let other = self.column.as_ref().filter(|_| self.column != now.column).filter(is_beside);
        other.map(|column| format!("the column {column:?}"))
    }
}
