//! What happens on a connection at a lower level than lines: its opening, its reads and its end.

use std::fmt;

use serde::Serialize;

use crate::common::words::count;

/// One such event. `port` is the player's, and tells connections apart. Pipes have none.
#[derive(Debug, Clone, Copy)]
pub enum Traffic<'a> {
    Opened {
        port: Option<u16>,
    },
    /// One read from the player, after which so many bytes are `unfinished`: they lack a newline.
    Read {
        bytes: usize,
        unfinished: usize,
    },
    /// How the player's next line arrived, unless it had exactly one read to itself.
    LineParts(&'a [LinePart]),
    Closed {
        port: Option<u16>,
        by: Closer,
    },
}

/// What one read brought of a line.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct LinePart {
    pub bytes: usize,
    /// The size of the whole read. It is larger if that brought other lines too.
    pub read: usize,
    /// The microseconds since the line's first read.
    pub after_us: u64,
}

/// What ended a connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closer {
    Referee,
    Player,
    /// The player's system, as when a program ends with bytes unread.
    Reset,
    /// The player's machine stopped answering.
    Network,
    /// Somebody at the Wire page.
    Cut,
}

/// It never holds a player's own text.
impl fmt::Display for Traffic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Traffic::Opened { port: Some(port) } => write!(f, "connected from port {port}"),
            Traffic::Opened { port: None } => f.write_str("connected by stdin and stdout"),
            Traffic::Read { bytes, unfinished } => {
                write!(f, "read {}", count(bytes as u64, "byte"))?;
                if unfinished > 0 {
                    write!(f, "; {unfinished} with no newline yet")
                } else {
                    Ok(())
                }
            }
            Traffic::LineParts(parts) => {
                write!(f, "a line in {}", count(parts.len() as u64, "read"))
            }
            Traffic::Closed { port, by } => {
                f.write_str(match by {
                    Closer::Referee => "closed by the referee",
                    Closer::Player => "closed by the player",
                    Closer::Reset => "reset by the player",
                    Closer::Network => "lost in the network",
                    Closer::Cut => "reset by the cut",
                })?;
                port.map_or(Ok(()), |port| write!(f, " (port {port})"))
            }
        }
    }
}
