//! The `referee` program as its users run it. One test binary, so that it is linked once.

mod bridges;
mod check;
mod matches;
mod solve;
mod starters;
mod support;
