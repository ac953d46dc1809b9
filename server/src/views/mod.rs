//! The views for a terminal and for files.

mod boards;
mod console;
pub mod summary;
mod trace;

pub use boards::Boards;
pub use console::Console;
pub use trace::Trace;
