//! Cutting one pairing's games into batches, so that every seating order gets as many.
//!
//! The opener rotates within a batch, but who follows whom stays the same. So batches come in
//! cycles, with one for each order around the table. With two seats there is only one order.

/// How the games of every pairing are cut up. A part is a batch's number within its pairing.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    /// The batches in a cycle.
    pub orders: u64,
    pub games: u64,
    pub seats: u64,
    /// The games in a batch of a whole cycle. It is a multiple of `seats`.
    pub batch: u64,
}

impl Parts {
    pub fn count(&self) -> u64 {
        (self.full_batches() + self.rounds_left().min(self.orders)).max(1)
    }

    /// The games that come before `part`. Games that do not fill a round join the last batch.
    pub fn offset(&self, part: u64) -> u64 {
        if part >= self.count() {
            return self.games;
        }
        // The rounds that whole cycles leave over are shared evenly among one more.
        let (full, left) = (part.min(self.full_batches()), self.rounds_left());
        let short = part - full;
        let rounds = short * (left / self.orders) + short.min(left % self.orders);
        full * self.batch + rounds * self.seats
    }

    /// The rounds of one seating order that come before the cycle of `part`. The batches of a
    /// cycle start their games alike, so this is where all of them continue in an opening book.
    pub fn rounds_before_cycle(&self, part: u64) -> u64 {
        self.offset(part - part % self.orders) / self.orders / self.seats
    }

    pub fn games_in(&self, part: u64) -> u64 {
        self.offset(part + 1) - self.offset(part)
    }

    fn full_batches(&self) -> u64 {
        self.games / (self.batch * self.orders) * self.orders
    }

    fn rounds_left(&self) -> u64 {
        (self.games - self.full_batches() * self.batch) / self.seats
    }
}
