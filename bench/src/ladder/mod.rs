//! The ladder's sections: how soon an upload plays, how good its ratings are, and what age and a
//! crowd cost it.

pub mod age;
pub mod ratings;
mod running;
mod semester;
mod simulation;
pub mod viewers;
pub mod waiting;
