//! The names of what a tournament or a grading writes in its output folder.
//!
//! They are kept together because a bot may be in that same folder, and its snapshot must leave
//! them out.

/// A folder that has one of these is a tournament's or a grading's.
pub const MARKERS: [&str; 3] = ["tournament.json", "grading.json", "shards/plan.lock"];

pub const BOTS: &str = "bots";
pub const FEEDBACK: &str = "feedback";
pub const GAMES: &str = "games";
pub const GRADEBOOK: &str = "grades.csv";
pub const GRADESCOPE: &str = "results.json";
pub const HANDOUT: &str = "seats.csv";
pub const HISTORY: &str = "history";
pub const IMPORT: &str = "import.csv";
pub const LOGS: &str = "logs";
pub const OUTPUT: &str = "output";
pub const REPORT: &str = "report.html";
pub const RETIRED: &str = "retired";
pub const REVIEWS: &str = "reviews";
pub const SHARDS: &str = "shards";
pub const STANDINGS_CSV: &str = "standings.csv";
pub const STANDINGS_JSON: &str = "standings.json";

/// A file that starts with its `"format"` is recognised by that, and need not be listed.
pub const ALL: [&str; 16] = [
    BOTS,
    FEEDBACK,
    GAMES,
    GRADEBOOK,
    GRADESCOPE,
    HANDOUT,
    HISTORY,
    IMPORT,
    LOGS,
    OUTPUT,
    REPORT,
    RETIRED,
    REVIEWS,
    SHARDS,
    STANDINGS_CSV,
    STANDINGS_JSON,
];
