//! What a match tells whoever is watching.
//!
//! Live play and replay send the same events, so a [`View`] cannot tell them apart. The events
//! of games come in the order of the log, however many tables are playing.

use games::{Game, GameRecord, Setup};
use protocol::Summary;

use super::log::Header;
use super::tally::Tally;
use crate::record::event;
pub use crate::record::event::Place;

/// Something that happened in a match.
///
/// A [`Game`] and a [`Header`] hold the seed, which a view must not pass on.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A seat was taken, or fell empty.
    Seat {
        /// Which seat.
        place: Place,
        /// Who sits there now.
        name: Option<&'a str>,
    },
    /// The player who is taking a seat has connected from this address.
    Connected {
        /// Which seat.
        place: Place,
        /// The player's end of the connection.
        from: std::net::SocketAddr,
    },
    /// Every seat is taken.
    MatchStarted {
        /// The rules and the players.
        header: &'a Header,
        /// The score so far, which is not zero after a resume.
        tally: &'a Tally,
    },
    /// The antes are paid.
    GameStarted(&'a Game<'a>),
    /// The coin is flipped, any block is placed, and the mover is about to act.
    Turn(&'a Game<'a>),
    /// A ply ended: the last of the game's turns.
    Played(&'a Game<'a>),
    /// A game is scored, and is in the log.
    GameOver {
        /// The game.
        record: &'a GameRecord,
        /// The score with it.
        tally: &'a Tally,
    },
    /// A line crossed a seat's socket.
    Wire {
        /// Which seat.
        place: Place,
        /// Whether the referee sent it.
        to_player: bool,
        /// The line, with keys blanked.
        line: &'a str,
        /// Its size on the wire, newline included.
        bytes: usize,
    },
    /// A line that a launched player printed and that should be shown at once.
    Output {
        /// Which seat.
        place: Place,
        /// The line, with control characters spelt out.
        line: &'a str,
    },
    /// A player did something that its author should hear of.
    Trouble {
        /// Which seat.
        place: Place,
        /// What happened, on one line.
        what: &'a str,
        /// The last lines that a launched player printed.
        output: &'a [String],
    },
    /// The match ended or stopped.
    MatchOver(&'a Summary),
}

/// Something that shows or records a match. It runs on a table's thread, so it must not wait.
pub trait View: Send {
    /// Takes the next event.
    fn event(&mut self, event: &Event<'_>);

    /// Whether it needs `GameStarted`, `Turn` and `Played`. Asked once.
    fn wants_turns(&self) -> bool {
        false
    }

    /// Whether it needs `Wire`. Asked once.
    fn wants_wire(&self) -> bool {
        false
    }

    /// A reason to go no further, such as that nobody reads the output. Asked after each game.
    fn enough(&self) -> Option<String> {
        None
    }
}

/// The view that shows nothing.
impl View for () {
    fn event(&mut self, _: &Event<'_>) {}
}

/// Passes on the events of one game, which is played under `setup`.
pub(super) fn tell_turn(event: &event::Event<'_>, setup: &Setup, mut tell: impl FnMut(&Event<'_>)) {
    use event::Event::{GameStarted, Played, Turn};
    let (GameStarted(core) | Turn(core) | Played(core)) = *event else { return };
    let Some(game) = Game::from_core(setup, core.clone()) else { return };
    tell(&match event {
        GameStarted(_) => Event::GameStarted(&game),
        Turn(_) => Event::Turn(&game),
        _ => Event::Played(&game),
    });
}

/// Shows the events of a log to a released [`View`].
pub(super) struct Adapter<'a> {
    view: &'a mut dyn View,
    /// `None` before the header, and for a later game.
    header: Option<Header>,
}

impl<'a> Adapter<'a> {
    pub fn new(view: &'a mut dyn View) -> Adapter<'a> {
        Adapter { view, header: None }
    }
}

impl event::View for Adapter<'_> {
    fn event(&mut self, event: &event::Event<'_>) {
        if let event::Event::MatchStarted { header, .. } = event {
            self.header = Header::from_core(header).ok();
        }
        let Some(header) = &self.header else { return };
        match *event {
            event::Event::MatchStarted { tally, .. } => {
                self.view.event(&Event::MatchStarted { header, tally: &Tally(tally.clone()) });
            }
            event::Event::GameOver { record, tally } => {
                if let Some(record) = &GameRecord::from_core(record) {
                    self.view.event(&Event::GameOver { record, tally: &Tally(tally.clone()) });
                }
            }
            event::Event::MatchOver(summary) => self.view.event(&Event::MatchOver(summary)),
            _ => tell_turn(event, &header.setup, |event| self.view.event(event)),
        }
    }

    fn enough(&self) -> Option<String> {
        self.view.enough()
    }
}
