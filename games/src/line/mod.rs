//! The line game: K marks in a row, column or diagonal of an N×N board.

pub mod blocking;
mod board;

pub use board::Board;
