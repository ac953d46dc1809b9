//! One match. A [`session`] opens its ports and its log, each [`table`] plays games, an
//! [`exchange`] judges one turn's lines, and the [`scorer`] logs and counts the results.

pub mod control;
pub mod exchange;
pub mod scorer;
pub mod session;
pub mod table;
