//! Validating a caller's first line, and the reasons for rejecting a caller.

use games::Seat;
use protocol::message::ToPlayer;
use protocol::text::excerpt;
use protocol::{BadMessage, ErrorCode, Hello, LineTooLong, Mistake, ToReferee};

use crate::common::keys;

const EXPECTED: &str = r#"the first line must be {"type":"hello","protocol":1}"#;

/// Why a caller does not get a seat, or does not keep it.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Rejection {
    #[error("{EXPECTED}")]
    NotHello,
    #[error("{problem}; {EXPECTED}, not: {sent}")]
    Malformed { problem: BadMessage, sent: String },
    #[error(transparent)]
    WrongProtocol(BadMessage),
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
    #[error(
        "this port is for players, not for browsers or HTTP; \
         `referee gui` or --http gives a page to open"
    )]
    Http,
    #[error(r#"this seat has a key: send it as "key" in hello, or with --key"#)]
    NoKey,
    #[error("that is not this seat's key: the referee printed it beside the port")]
    WrongKey,
    #[error("another player is waiting for this seat")]
    AnotherIsWaiting,
    #[error("seat {0} is taken; try another seat's port")]
    SeatTaken(Seat),
    #[error("a newer connection with this seat's key took its place")]
    Replaced,
    #[error("whoever runs the match has freed this seat for another player")]
    Freed,
}

impl Rejection {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::NotHello | Self::Malformed { .. } | Self::Http => ErrorCode::BadMessage,
            Self::WrongProtocol(_) => ErrorCode::BadProtocol,
            Self::TooLong(_) => ErrorCode::LineTooLong,
            // After `seat_taken`, a player with no key would come straight back to a freed seat.
            Self::NoKey | Self::WrongKey | Self::Freed => ErrorCode::BadKey,
            Self::AnotherIsWaiting | Self::SeatTaken(_) | Self::Replaced => ErrorCode::SeatTaken,
        }
    }

    /// Whether the caller's own first line was at fault, and not the state of the seat.
    pub fn is_for_a_bad_hello(&self) -> bool {
        !matches!(self, Self::AnotherIsWaiting | Self::SeatTaken(_) | Self::Replaced | Self::Freed)
    }

    /// The `error` that tells the caller.
    pub fn message(&self) -> ToPlayer {
        let (code, message) = (self.code(), self.to_string());
        ToPlayer::Error(Mistake { code, message, retries_left: None })
    }
}

/// Parses the first line of a caller to a seat that has this `key`.
pub(super) fn parse(line: &[u8], key: Option<&str>) -> Result<Hello, Rejection> {
    let hello = match ToReferee::decode(line) {
        Ok(ToReferee::Hello(hello)) => hello,
        Ok(_) => return Err(Rejection::NotHello),
        Err(bad) if bad.code == ErrorCode::BadProtocol => {
            return Err(Rejection::WrongProtocol(bad));
        }
        Err(_) if line.ends_with(b" HTTP/1.1") || line.ends_with(b" HTTP/1.0") => {
            return Err(Rejection::Http);
        }
        Err(problem) => {
            let sent = excerpt(keys::redact(line, key).as_bytes());
            return Err(Rejection::Malformed { problem, sent });
        }
    };
    match (key, &hello.key) {
        (Some(_), None) => Err(Rejection::NoKey),
        (Some(key), Some(given)) if !keys::matches(key, given) => Err(Rejection::WrongKey),
        _ => Ok(hello),
    }
}
