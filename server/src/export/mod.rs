//! Logged games in the formats of other programs. docs/logs.md describes them.

pub mod moves;
pub mod sgf;
