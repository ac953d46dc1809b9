//! A tournament on disk: one [`folder`] with its [`logs`] and its [`stored`] files, and the
//! [`merge`] of several.

pub mod departures;
pub mod folder;
pub mod latecomers;
pub mod logs;
pub mod merge;
pub mod output;
pub mod programs;
pub mod scores;
pub mod seats;
pub mod stored;
