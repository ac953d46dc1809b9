//! A tournament on disk: one [`folder`], its [`stored`] files, and the [`merge`] of several.

pub mod folder;
pub mod merge;
pub mod stored;
