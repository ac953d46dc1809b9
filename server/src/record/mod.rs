//! What a match leaves behind: its [`event`]s, its [`tally`], and its log, which is a header, one
//! line for each game, and a closing line.

mod audit;
pub mod event;
mod lines;
mod reader;
mod reenact;
mod sentences;
pub mod tally;
pub mod views;
mod writer;

pub use audit::{Audit, audit, audit_file};
pub(crate) use lines::StopCause;
pub use lines::{Closing, Conduct, FORMAT, Header, LoggedPlayer, MOVE_TIME, VERSION};
pub use reader::{Entry, LogError, Reader};
pub use reenact::{Flaw, reenact};
pub(crate) use writer::{DEFAULT_FOLDER, LogWriter, WriteError};
