//! Logged games in the formats of other programs. docs/reference/logs.md describes them.

pub mod moves;
pub mod sgf;
