//! The released names.

/// What a match tells whoever is watching.
pub mod event {
    pub use crate::record::event::{Event, Place, View};
}

/// The match log.
pub mod log {
    pub use crate::record::{
        Audit, Closing, Conduct, Entry, Flaw, Header, LogError, LoggedPlayer, Reader, VERSION,
        audit, audit_file, reenact,
    };
}

/// The running score.
pub mod tally {
    pub use crate::record::tally::{Tally, percent};
}
