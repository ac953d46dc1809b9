//! The match log: a header, one line for each game, and a closing line.

mod audit;
mod lines;
mod reader;
mod reenact;
mod writer;

pub use audit::{Audit, audit, audit_file};
pub use lines::{Closing, Conduct, Header, LoggedPlayer, VERSION};
pub use reader::{Entry, LogError, Reader};
pub use reenact::{Flaw, reenact};
pub(crate) use writer::{DEFAULT_FOLDER, LogWriter};
