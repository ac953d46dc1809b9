//! Tracking the remote seats: noticing that a player has disconnected, and freeing a seat.

use std::time::Duration;

use games::Seat;
use tokio::time::Instant;

use super::Table;
use super::seat::SeatState;
use crate::referee::control::Stop;

/// A table reads only the mover's socket, so it polls the others this often to see whether one has
/// closed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub struct Attendance {
    /// `None` if every player is launched, since the table is told when a process exits.
    pub next_poll: Option<Instant>,
    seats: Vec<SeatAttendance>,
}

#[derive(Clone, Default)]
struct SeatAttendance {
    /// Whether it was freed, and has not been taken since.
    is_freed: bool,
    /// How many requests to free it have been carried out.
    frees: u32,
}

impl Attendance {
    pub fn new(seats: &[SeatState<'_>]) -> Attendance {
        let has_remote_seats = seats.iter().any(|seat| !seat.is_launched());
        Attendance {
            next_poll: has_remote_seats.then(Instant::now),
            seats: vec![SeatAttendance::default(); seats.len()],
        }
    }

    pub fn is_freed(&self, seat: Seat) -> bool {
        self.seats[seat.index()].is_freed
    }

    pub fn note_seated(&mut self, seat: Seat) {
        self.seats[seat.index()].is_freed = false;
    }
}

impl Table<'_> {
    /// If it is due, tells the views of each player that has closed its connection. The connection
    /// is kept until its turn, since the player may have only half-closed it, and still be reading.
    pub(super) fn poll_remote_seats(&mut self) {
        let Some(due) = &mut self.attendance.next_poll else { return };
        let now = Instant::now();
        if now < *due {
            return;
        }
        *due = now + POLL_INTERVAL;
        for state in self.seats.iter_mut().filter(|state| !state.is_launched()) {
            if state.gone().is_some() {
                state.show_empty();
            }
        }
    }

    /// Empties the seats that the match was told to free.
    pub(super) fn free_seats(&mut self) -> Result<(), Stop> {
        let asked = self.inbox.control()?.frees;
        let seats = self.seats.iter_mut().zip(&mut self.attendance.seats);
        for ((state, known), asked) in seats.zip(asked) {
            if known.frees != asked && self.number == 0 && !state.is_launched() {
                (known.frees, known.is_freed) = (asked, true);
                state.free();
            }
        }
        Ok(())
    }

    /// Pauses the game until somebody takes the freed `seat`. Nobody is at fault, so no clock runs.
    pub(super) async fn wait_for_successor(&mut self, seat: Seat) -> Result<(), Stop> {
        while self.attendance.is_freed(seat) {
            self.seats[seat.index()].show_awaited(None);
            self.wait(None, None).await?;
        }
        Ok(())
    }
}
