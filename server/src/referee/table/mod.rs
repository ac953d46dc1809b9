//! One table: the thin layer of sockets and clocks around [`games::core::Game`].
//!
//! A table is a single task on a thread of its own, so nothing in it is shared or locked. It
//! reads only the mover's socket; a line sent out of turn waits in the system's buffer.

mod attendance;
mod blame;
mod cpu_watch;
mod farewell;
mod idle_watch;
mod play;
mod seat;
mod seating;
mod turn;
mod waiting;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use games::search::Blocker;
use games::{Action, Ledger, Seat};

use attendance::Attendance;
pub use play::check_solvent;
use seat::SeatState;
use turn::TurnNotes;
use waiting::Inbox;

use crate::net::SeatPort;
use crate::process::cores::{self, Cores};
use crate::record::event::Place;
use crate::referee::control::Stop;
use crate::referee::failure::RefereeFailure;
use crate::referee::options::SessionOptions;
use crate::referee::scorer::Scorer;
use crate::settings::{Pin, Settings};

/// All that the tables of a match have in common.
pub struct MatchContext {
    pub settings: Settings,
    pub options: SessionOptions,
    /// For each table, each seat's port.
    pub ports: Vec<Vec<Arc<SeatPort>>>,
    /// With betting, the tokens before this run's first game.
    pub ledger: Option<Ledger>,
    pub scorer: Scorer,
}

struct Table<'a> {
    context: &'a MatchContext,
    number: usize,
    cores: Cores,
    seats: Vec<SeatState<'a>>,
    inbox: Inbox,
    /// It is lent to another thread for a long search.
    blocker: Blocker,
    /// The latest `turn`, kept so that its memory is used again.
    turn: Option<protocol::message::Turn<Action>>,
    /// Each seat's thinking time in this game, if the log records it.
    thinking: Option<Vec<Duration>>,
    /// What the log may keep of the latest turn that was asked.
    notes: TurnNotes,
    /// Time that is yet to be given back to the clock that is running: the time for which play was
    /// paused, and the CPU time that sandboxed programs have taken between their turns.
    clock_refund: Duration,
    attendance: Attendance,
    /// The number of the game that players are being launched for.
    next_game: u64,
    /// How many single steps had been asked for when the latest step was taken.
    steps: u64,
}

/// Plays table `number` of `context` on this thread, to the end.
pub fn run(context: &MatchContext, number: usize, cores: Cores) {
    if context.settings.pin != Pin::Nothing {
        cores::pin(cores, context.options.slot + number);
    }
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = match builder.enable_all().max_blocking_threads(1).build() {
        Ok(runtime) => runtime,
        Err(error) => return abandon(&context.scorer, error),
    };
    let mut table = {
        let _entered = runtime.enter();
        let ports = Seat::all(Seat::MAX).zip(&context.ports[number]);
        let seat = |(seat, port)| SeatState::new(context, Place { table: number, seat }, port);
        let seats: Vec<_> = ports.map(seat).collect();
        Table {
            context,
            number,
            cores,
            attendance: Attendance::new(&seats),
            seats,
            inbox: Inbox::new(&context.scorer.control),
            blocker: Blocker::default(),
            turn: None,
            thinking: None,
            notes: TurnNotes::default(),
            clock_refund: Duration::ZERO,
            next_game: context.scorer.games() + 1,
            steps: 0,
        }
    };
    // Even a bug in one table must not leave the others waiting for it.
    let played = catch_unwind(AssertUnwindSafe(|| runtime.block_on(table.play_games())));
    if let Err(stop) = played.unwrap_or(Err(Stop::RefereeFailed(RefereeFailure::Bug))) {
        context.scorer.control.stop(stop);
    }
    runtime.block_on(table.say_bye());
    // A search for a block may still be running, and nobody needs it.
    runtime.shutdown_background();
}

/// Stops the match for a table that could not be set up.
pub fn abandon(scorer: &Scorer, error: std::io::Error) {
    scorer.control.stop(Stop::system("start a table", error));
    scorer.leave();
}
