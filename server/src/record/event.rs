//! What a match tells whoever is watching.
//!
//! Live play and replay send the same events, so a [`View`] cannot tell them apart. The events
//! of games come in the order of the log, however many tables are playing.

use std::path::Path;
use std::time::Duration;

use games::Seat;
use games::core::{Game, GameRecord};
use protocol::Summary;

use crate::record::Header;
use crate::record::link::LinkChange;
use crate::record::tally::Tally;
use crate::record::traffic::Traffic;

/// Something that happened in a match.
///
/// A [`Game`] and a [`Header`] hold the seed, which a view must not pass on.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// A seat was taken by the player of this `name`, or became empty.
    Seat { place: Place, name: Option<&'a str> },
    /// The player who is taking a seat has connected from this address.
    Connected { place: Place, from: std::net::SocketAddr },
    /// In live play, the log has its header, so the match can be resumed from this file.
    LogBegun(&'a Path),
    /// Every seat is taken. After a resume, the score is not zero.
    MatchStarted { header: &'a Header, tally: &'a Tally },
    /// The antes are paid.
    GameStarted(&'a Game),
    /// The coin is flipped, any block is placed, and the mover is about to act.
    Turn(&'a Game),
    /// In live play, the mover's clock is running, and has `used` so much of this turn's `limit`.
    /// It comes when the mover is asked, and again whenever time may have been given back.
    Clock { game: &'a Game, limit: Duration, used: Duration },
    /// Play waits for a player that the referee does not launch, and no player's clock runs. The
    /// match stops if it has not come within the time that is `left`.
    Awaited { place: Place, left: Option<Duration> },
    /// A ply ended: the last of the game's turns.
    Played(&'a Game),
    /// A game is in the log, and is counted in `tally`.
    GameOver { record: &'a GameRecord, tally: &'a Tally },
    /// A line crossed a seat's socket.
    Wire {
        place: Place,
        to_player: bool,
        /// The line, with keys redacted.
        line: &'a str,
        /// Its size on the wire, newline included.
        bytes: usize,
    },
    /// Something happened on a seat's connection other than a whole line.
    Traffic { place: Place, what: Traffic<'a> },
    /// A seat's link was set or changed. In live play the first links are sent once, before anyone
    /// joins. From a log, each game's changes are sent, each after the `Turn` of its ply.
    Link(LinkChange),
    /// A line that a launched player printed and that should be shown at once. Its control
    /// characters are spelt out.
    Output { place: Place, line: &'a str },
    /// A launched program has ended, and nobody was shown what it had printed.
    UnseenOutput { place: Place, player: &'a str },
    /// A player did something that its author should hear of.
    Trouble {
        place: Place,
        /// The player's name, unless the trouble is at the seat's port, where anyone may connect.
        player: Option<&'a str>,
        /// What happened, on one line.
        what: &'a str,
        /// The last lines that a launched player printed.
        output: &'a [String],
    },
    /// The match ended or stopped.
    MatchOver(&'a Summary),
}

/// A seat at one of a match's tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The table, from 0.
    pub table: usize,
    pub seat: Seat,
}

/// Something that shows or records a match. It runs on a table's thread, so it must not wait.
pub trait View: Send {
    /// Takes the next event.
    fn event(&mut self, event: &Event<'_>);

    /// Whether it needs `GameStarted`, `Turn` and `Played`. Asked once.
    fn wants_turns(&self) -> bool {
        false
    }

    /// Whether it needs `Wire` and `Traffic`. Asked once.
    fn wants_wire(&self) -> bool {
        false
    }

    /// A reason to stop, such as that nobody reads the output. Asked after each game.
    fn reason_to_stop(&self) -> Option<String> {
        None
    }
}

/// The view that shows nothing.
impl View for () {
    fn event(&mut self, _: &Event<'_>) {}
}
