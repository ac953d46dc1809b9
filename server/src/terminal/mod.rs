//! What people read at a terminal: the views of a match, and all other printing.

mod boards;
mod console;
pub mod grades;
pub mod output;
mod progress;
pub mod summary;
mod trace;

pub use boards::{Boards, seat_name};
pub use console::Console;
pub use progress::ProgressBar;
pub use trace::Trace;
