//! The [`runner`] asks a format for one [`job`] after another, and plays them at its [`tables`].
//! A teacher can give the format an [`order`] meanwhile.

pub mod job;
pub mod order;
pub mod runner;
pub mod tables;
