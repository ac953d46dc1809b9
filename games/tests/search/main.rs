//! The search against slow references that are plainly right, and in seeded matches.

extern crate referee_games as games;

mod arena;
mod chances;
mod determinism;
mod exactness;
mod positions;
mod reference;
mod strength;
