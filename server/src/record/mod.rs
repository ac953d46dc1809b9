//! What a match leaves behind: its [`event`]s, its [`tally`], and its log, which is a header, one
//! line for each game, and a closing line.

mod audit;
pub mod chart;
mod digest;
pub mod event;
mod exclusive;
mod folder;
mod lines;
pub mod link;
pub mod passes;
pub mod played;
mod reader;
mod reenact;
mod sentences;
pub mod tally;
pub mod traffic;
mod verdict;
pub mod views;
pub mod wording;
mod writer;

pub use audit::{Audit, audit, audit_file, audit_file_by, audit_with_progress};
pub(crate) use digest::{Digest, LineHasher};
pub use exclusive::is_being_written;
pub use folder::{log_metadata, logs_in};
pub(crate) use lines::StopCause;
pub use lines::{
    Closing, FORMAT, Header, LoggedPlayer, MOVE_TIME, Submissions, TableSettings, VERSION,
};
pub use reader::{Entry, LogError, Reader};
pub use reenact::{Flaw, reenact};
pub use verdict::Verdict;
pub use writer::{
    DEFAULT_FOLDER, LogTarget, LogWriter, PendingLog, WriteError, folder_of, has_begun,
    remove_if_not_begun,
};
