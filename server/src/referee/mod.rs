//! One match. A [`session`] opens its ports and its log, and each [`table`] plays games with the
//! [`game_loop`]. An [`exchange`] judges one turn's lines, and the [`scorer`] logs and counts the
//! results. [`control`] stops or pauses a match from outside.

pub mod control;
pub mod exchange;
pub mod failure;
pub mod game_loop;
mod news;
mod options;
mod report;
pub mod scorer;
pub mod session;
pub mod table;
