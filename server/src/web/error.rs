//! Every reason for which a request is refused.

use std::io;

use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use games::Seat;

use crate::common::words::count;
use crate::competition::ladder::uploads::Refusal;
use crate::settings::BadSetting;

/// A request that is not carried out. Its text is the answer: one line with the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    // Any request.
    #[error(
        "the referee does not answer to this Host; use its IP address, or start it with \
         --http NAME:PORT, or for a ladder behind a proxy with --url"
    )]
    UnknownHost,
    #[error("a page from another site cannot use the referee; open its own address")]
    ForeignOrigin,
    #[error("this needs the control link, which the referee printed when it started")]
    NeedsControlLink,
    #[error("the request took too long; try again")]
    TooSlow,
    #[error("{limit} viewers are connected; try again later")]
    TooManyViewers { limit: usize },
    #[error("{}", .0.body_text())]
    BadPath(#[from] PathRejection),
    #[error("there is no such page; start from /")]
    NoSuchPage,
    #[error("there is no such file")]
    NoSuchFile,
    #[error("there is no such starter; see /join")]
    NoSuchStarter,
    #[error("there is no such wheel; see /join")]
    NoSuchWheel,

    // Starting and controlling a match.
    #[error("there is no such match any more")]
    NoSuchMatch,
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    #[error("{limit} matches are running; stop one under Set up")]
    TooManyMatches { limit: usize },
    #[error("the log folder cannot be made: {0}; run `referee gui --logs FOLDER` with another")]
    NoLogFolder(io::Error),
    #[error("the match cannot start: {0:#}")]
    CannotStart(anyhow::Error),
    #[error("that match is over, or its log has left the log folder")]
    NoSuchStoppedMatch,

    // Taking a seat.
    #[error("seat {0} is not a human or remote seat of this match")]
    NoSuchSeat(u8),
    #[error("seat {0} needs its key; ask whoever runs the match")]
    NeedsKey(Seat),
    #[error("that is not the key of seat {0}; ask whoever runs the match")]
    WrongKey(Seat),
    #[error("seat {0} is taken; choose another, or watch")]
    SeatTaken(Seat),
    #[error("the match is over")]
    MatchOver,
    #[error("this match has several tables, and a browser can play only at a single one")]
    SeveralTables,
    #[error("that seat is a class's: a program takes it, and it is freed from the class's page")]
    SeatOfClass,

    // Answering a turn.
    #[error("it is not the turn of seat {0}")]
    OutOfTurn(Seat),
    #[error("turn {0} is not the one to answer")]
    WrongTurnId(u64),
    #[error(r#"send one of the legal moves as "move", or "yield": true"#)]
    IllegalAnswer,
    #[error("the seat's connection has closed")]
    SeatDisconnected,

    // A class.
    #[error("no class is open")]
    NoClass,
    #[error("a class is open already; close it first")]
    ClassIsOpen,
    #[error("the class has ended")]
    ClassOver,
    #[error("nobody of that name is in this class")]
    NoSuchStudent,
    #[error("this takes at least {}: put each name on a line of its own", count(*least as u64, "player"))]
    TooFewNames { least: usize },
    #[error(
        "{0:?} is a program to launch, and a page runs no command; make it remote, or use \
         `referee tournament` at the terminal"
    )]
    RunsCommand(String),
    #[error("the log folder has no such tournament; pick one from the list")]
    NoSuchTournament,
    #[error("there is no report yet; it is made at the end of a tournament's round")]
    NoReport,
    #[error("that game is not kept")]
    GameNotKept,
    #[error("that is too long for a QR code")]
    TooLongForQr,
    #[error("{0:#}")]
    CannotDo(anyhow::Error),

    // A ladder.
    #[error("this needs a student's key; open your own link, which your teacher has")]
    NeedsStudentKey,
    #[error("that key is not on this ladder, or has been replaced; ask your teacher for your link")]
    WrongStudentKey,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the upload was cut off; try again")]
    CutOff,
    #[error("you have no version {0}")]
    NoSuchVersion(u64),
    #[error("version {0} has not passed its trial, so it cannot play; choose another")]
    VersionCannotPlay(u64),
    #[error("the ladder has no such game")]
    NoSuchLadderGame,
    #[error("only the players of a game get its review; open your own link first")]
    NotOwnGame,
    #[error("that student is not in the roster")]
    NoSuchLadderStudent,
    #[error(
        "the ladder's disk is full, so nothing was stored; tell the teacher, and try again later"
    )]
    DiskFull,
    /// The cause may name the teacher's files, so it is only printed.
    #[error("the ladder's machine has failed; tell the teacher, and try again later")]
    LadderFailed,

    // Replaying a log.
    #[error("there is no such log; pick one from the list, or drop it in again")]
    NoSuchLog,
    #[error("the log has no verified game {0}")]
    NoSuchGame(u64),
    #[error("the referee has no search for this game")]
    NoSearch,
    #[error("the log is over {limit_mib} MiB; use `referee replay --game G`")]
    LogTooLarge { limit_mib: u64 },
    #[error("the log is over {limit_mib} MiB; put it in the log folder")]
    UploadTooLarge { limit_mib: u64 },
    #[error("the log cannot be read: {0}")]
    UnreadableLog(io::Error),
}

impl HttpError {
    fn status(&self) -> StatusCode {
        use HttpError::*;
        match self {
            BadPath(rejection) => rejection.status(),
            CannotDo(error) if error.is::<crate::settings::BadSetting>() => StatusCode::BAD_REQUEST,
            TooFewNames { .. } | RunsCommand(_) | TooLongForQr => StatusCode::BAD_REQUEST,
            NoClass | NoSuchStudent | NoSuchTournament | GameNotKept | NoSuchStoppedMatch => {
                StatusCode::NOT_FOUND
            }
            NoReport | NoSuchVersion(_) | NoSuchLadderGame | NoSuchLadderStudent => {
                StatusCode::NOT_FOUND
            }
            NeedsStudentKey | WrongStudentKey | NotOwnGame | Refused(Refusal::Closed(_)) => {
                StatusCode::FORBIDDEN
            }
            Refused(Refusal::NoName | Refusal::BadName | Refusal::Empty) | CutOff => {
                StatusCode::BAD_REQUEST
            }
            Refused(Refusal::TooLarge(_) | Refusal::NoRoom(_)) => StatusCode::PAYLOAD_TOO_LARGE,
            Refused(Refusal::TooMany { .. }) => StatusCode::TOO_MANY_REQUESTS,
            VersionCannotPlay(_) => StatusCode::CONFLICT,
            DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            LadderFailed => StatusCode::INTERNAL_SERVER_ERROR,
            ClassIsOpen | ClassOver | SeatOfClass => StatusCode::CONFLICT,
            BadSetting(_) | IllegalAnswer => StatusCode::BAD_REQUEST,
            UnknownHost | ForeignOrigin | NeedsControlLink | NeedsKey(_) | WrongKey(_) => {
                StatusCode::FORBIDDEN
            }
            NoSuchPage | NoSuchFile | NoSuchStarter | NoSuchMatch | NoSuchSeat(_) | NoSuchLog
            | NoSearch | NoSuchGame(_) | NoSuchWheel => StatusCode::NOT_FOUND,
            TooSlow => StatusCode::REQUEST_TIMEOUT,
            SeatTaken(_) | MatchOver | SeveralTables | OutOfTurn(_) | WrongTurnId(_)
            | SeatDisconnected => StatusCode::CONFLICT,
            LogTooLarge { .. } | UploadTooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            TooManyMatches { .. } => StatusCode::TOO_MANY_REQUESTS,
            NoLogFolder(_) | CannotStart(_) | CannotDo(_) | UnreadableLog(_) => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
            TooManyViewers { .. } => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status(), self.to_string()).into_response()
    }
}
