//! Many players, many matches, one table of standings.
//!
//! The unit of work is a batch: some games of one pairing, played as an ordinary match with its
//! own seed and log. The logs are the only record of results, so carrying on after a crash and
//! merging shards are the same job as reading a folder.
//!
//! | Step | Modules |
//! |---|---|
//! | Who plays what | [`roster`], [`plan`], [`schedule`] |
//! | Playing | [`director`], with `queue`, `batch`, `health` and [`lobby`] |
//! | Keeping | [`folder`], [`merge`] |
//! | Counting | `score`, [`results`], `distinct`, `rating`, [`sprt`] |
//! | Showing | [`standings`], `duel`, [`text`], [`sheet`], `report`, [`live`], `progress` |

mod batch;
pub mod director;
mod distinct;
mod duel;
pub mod folder;
mod health;
pub mod live;
pub mod lobby;
pub mod merge;
pub mod plan;
mod progress;
mod queue;
mod rating;
mod report;
pub mod results;
pub mod roster;
pub mod schedule;
mod score;
pub mod sheet;
pub mod sprt;
pub mod standings;
mod stored;
pub mod text;
