//! The `referee` program as its users run it. One test binary, so that it is linked once.

mod matches;
mod solve;
mod support;
