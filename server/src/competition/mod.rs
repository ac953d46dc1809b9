//! Many players, many matches, one table of standings.
//!
//! The unit of work is a batch: some games of one pairing, played as an ordinary match with its
//! own seed and log. The logs are the only record of results, so carrying on after a crash and
//! merging shards are the same job as reading a folder.

pub mod plan;
pub mod run;
pub mod stats;
pub mod store;
