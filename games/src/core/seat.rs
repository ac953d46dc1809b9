//! Seats, which count from 1, kept apart from indexes, which count from 0.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A player's place at the table, from 1 to 9.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    /// The most seats a table can have: a mark is one digit on the wire.
    pub const MAX: u8 = 9;
    /// Seat 1.
    pub const FIRST: Seat = Seat(1);

    /// The seat with this number, if it is from 1 to 9.
    pub fn new(number: u8) -> Option<Seat> {
        (1..=Self::MAX).contains(&number).then_some(Seat(number))
    }

    /// Seats 1 to `count`, in order.
    pub fn all(count: u8) -> impl Iterator<Item = Seat> + Clone {
        (1..=count.min(Self::MAX)).map(Seat)
    }

    /// The number that people and the protocol use.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The place in a list that has one entry for each seat.
    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }

    /// The other seat at a table of two.
    #[doc(hidden)]
    pub fn opponent(self) -> Seat {
        if self == Seat::FIRST { Seat(2) } else { Seat::FIRST }
    }

    /// How the seat's mark is shown to people at a table of `seats`: X and O, or digits.
    pub fn symbol(self, seats: u8) -> char {
        match (seats, self.0) {
            (2, 1) => 'X',
            (2, _) => 'O',
            (_, number) => char::from(b'0' + number),
        }
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(number: u8) -> Result<Seat, String> {
        Seat::new(number).ok_or_else(|| format!("there is no seat {number}: seats are 1 to 9"))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Some of a table's seats, such as those still in a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u16);

impl SeatSet {
    /// Seats 1 to `count`.
    pub fn all(count: u8) -> SeatSet {
        Seat::all(count).collect()
    }

    /// Whether `seat` is in the set.
    pub fn contains(self, seat: Seat) -> bool {
        self.0 & (1 << seat.0) != 0
    }

    /// The set with `seat` taken out.
    pub fn without(self, seat: Seat) -> SeatSet {
        SeatSet(self.0 & !(1 << seat.0))
    }

    /// How many seats the set holds.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set holds no seat.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seats, in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(Seat::MAX).filter(move |&seat| self.contains(seat))
    }

    /// The next seat of the set going round the table from `seat`; `seat` if the set is empty.
    pub fn after(self, seat: Seat) -> Seat {
        let later = self.0 & !((2 << seat.0) - 1);
        let pool = if later == 0 { self.0 } else { later };
        Seat::new(pool.trailing_zeros() as u8).unwrap_or(seat)
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> SeatSet {
        SeatSet(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat.0))
    }
}
