//! The names of what a tournament, a grading or a ladder writes in its output folder.
//!
//! They are kept together because a bot may be in that same folder, and its snapshot must leave
//! them out.

/// A folder that has one of these is a tournament's, a grading's or a ladder's.
pub const MARKERS: [&str; 4] =
    ["tournament.json", "grading.json", "shards/plan.lock", LADDER_DATABASE];

pub const BOTS: &str = "bots";
pub const CONTROL_LINK: &str = "control-link.txt";
pub const FEEDBACK: &str = "feedback";
pub const FINAL: &str = "final";
pub const FINAL_ROUND: &str = "final-round";
pub const GAMES: &str = "games";
pub const GRADEBOOK: &str = "grades.csv";
pub const GRADESCOPE: &str = "results.json";
pub const HANDOUT: &str = "seats.csv";
pub const HISTORY: &str = "history";
pub const IMPORT: &str = "import.csv";
pub const LADDER_DATABASE: &str = "ladder.sqlite";
pub const LOGS: &str = "logs";
pub const OUTPUT: &str = "output";
pub const REPORT: &str = "report.html";
pub const RETIRED: &str = "retired";
pub const REVIEWS: &str = "reviews";
pub const SHARDS: &str = "shards";
pub const STANDINGS_CSV: &str = "standings.csv";
pub const STANDINGS_JSON: &str = "standings.json";
pub const STUDENTS: &str = "students.csv";
pub const UPLOADS: &str = "uploads";

/// A file that starts with its `"format"` is recognised by that, and need not be listed.
pub const ALL: [&str; 24] = [
    BOTS,
    CONTROL_LINK,
    FEEDBACK,
    FINAL,
    FINAL_ROUND,
    GAMES,
    GRADEBOOK,
    GRADESCOPE,
    HANDOUT,
    HISTORY,
    IMPORT,
    LADDER_DATABASE,
    // SQLite keeps these two beside a database that is open.
    "ladder.sqlite-shm",
    "ladder.sqlite-wal",
    LOGS,
    OUTPUT,
    REPORT,
    RETIRED,
    REVIEWS,
    SHARDS,
    STANDINGS_CSV,
    STANDINGS_JSON,
    STUDENTS,
    UPLOADS,
];
