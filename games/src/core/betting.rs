//! The stakes, and the ledger that moves tokens between players, the pot and the house.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::word_enum::word_enum;
use crate::{RulesError, Seat, SeatSet};

/// No balance ever exceeds this, 2^53 − 1, so that JavaScript reads every amount exactly.
pub const MAX_TOKENS: i64 = (1 << 53) - 1;

/// The stakes of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Betting {
    /// What each player starts the match with.
    pub tokens: i64,
    /// What each player pays into the pot for each game.
    pub ante: i64,
    /// What a player adds to the pot for each move.
    pub move_cost: i64,
    /// Where the pot goes after a draw.
    pub on_draw: OnDraw,
    /// What happens to a player who cannot pay.
    pub when_broke: WhenBroke,
}

word_enum! {
    /// Where the pot goes after a draw.
    OnDraw {
        /// Everyone gets back what they paid in this game.
        Refund = "refund",
        /// It stays for the next game.
        Carry = "carry",
        /// The house keeps it, which makes the match non-zero-sum.
        House = "house",
    }
}

word_enum! {
    /// What happens to a player who cannot pay.
    WhenBroke {
        /// It sits out, or goes out of the game.
        Stop = "stop",
        /// Its balance goes negative.
        Credit = "credit",
    }
}

impl Betting {
    /// The default stakes for games of at most `moves` moves.
    pub(crate) fn for_games_of(moves: u32) -> Betting {
        Betting {
            tokens: i64::from(moves) * 10,
            ante: 10,
            move_cost: 1,
            on_draw: OnDraw::Refund,
            when_broke: WhenBroke::Stop,
        }
    }

    pub(crate) fn validate(&self, seats: u8) -> Result<(), RulesError> {
        let Betting { tokens, ante, move_cost, .. } = *self;
        let most = MAX_TOKENS / i64::from(seats);
        for (flag, amount) in [("--tokens", tokens), ("--ante", ante), ("--move-cost", move_cost)] {
            RulesError::unless((0..=most).contains(&amount), || {
                format!("{flag} {amount} is out of range: with {seats} seats, use 0 to {most}")
            })?;
        }
        RulesError::unless(ante <= tokens, || {
            format!(
                "the ante, {ante}, is above the {tokens} tokens that players start with: \
                 lower --ante or raise --tokens"
            )
        })
    }

    /// Checks that no debt can exceed [`MAX_TOKENS`] in `games` games of at most `moves` moves.
    pub(crate) fn validate_debts(
        &self,
        seats: u8,
        moves: u32,
        games: u64,
    ) -> Result<(), RulesError> {
        let seats = i128::from(seats);
        let pot = seats * i128::from(self.ante) + i128::from(moves) * i128::from(self.move_cost);
        let most = i128::from(self.tokens) + pot * i128::from(games);
        let fits = self.when_broke == WhenBroke::Stop || most <= i128::from(MAX_TOKENS);
        RulesError::unless(fits, || {
            format!(
                "on credit, {games} games at these stakes could take a balance past {MAX_TOKENS}: \
                 lower --ante, --move-cost, --tokens or --games"
            )
        })
    }
}

/// Who holds the tokens. Balances, pot and house always add up to what the players started with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ledger {
    stakes: Betting,
    seats: u8,
    tokens: [i64; Seat::MAX as usize],
    paid_this_game: [i64; Seat::MAX as usize],
    pot: i64,
    house: i64,
}

impl Ledger {
    /// The ledger before the first game.
    pub(crate) fn new(stakes: Betting, seats: u8) -> Ledger {
        let tokens = [stakes.tokens; Seat::MAX as usize];
        Ledger { stakes, seats, tokens, paid_this_game: Default::default(), pot: 0, house: 0 }
    }

    /// Every seat's balance, in seat order.
    pub fn tokens(&self) -> &[i64] {
        &self.tokens[..usize::from(self.seats)]
    }

    /// What the next winner takes.
    pub fn pot(&self) -> i64 {
        self.pot
    }

    /// What the house has kept from draws.
    pub fn house(&self) -> i64 {
        self.house
    }

    /// The seats that can pay the next ante.
    pub fn solvent(&self) -> SeatSet {
        Seat::all(self.seats).filter(|&seat| self.can_pay(seat, self.stakes.ante)).collect()
    }

    pub(crate) fn can_move(&self, seat: Seat) -> bool {
        self.can_pay(seat, self.stakes.move_cost)
    }

    pub(crate) fn pay_antes(&mut self, seats: SeatSet) {
        for seat in seats.iter() {
            self.pay(seat, self.stakes.ante);
        }
    }

    pub(crate) fn pay_move(&mut self, seat: Seat) {
        self.pay(seat, self.stakes.move_cost);
    }

    pub(crate) fn settle(&mut self, winner: Option<Seat>) {
        let paid = std::mem::take(&mut self.paid_this_game);
        match (winner, self.stakes.on_draw) {
            (Some(seat), _) => self.tokens[seat.index()] += std::mem::take(&mut self.pot),
            (None, OnDraw::Carry) => {}
            (None, OnDraw::House) => self.house += std::mem::take(&mut self.pot),
            (None, OnDraw::Refund) => {
                for (balance, amount) in self.tokens.iter_mut().zip(paid) {
                    *balance += amount;
                    self.pot -= amount;
                }
            }
        }
    }

    fn can_pay(&self, seat: Seat, amount: i64) -> bool {
        self.stakes.when_broke == WhenBroke::Credit || self.tokens[seat.index()] >= amount
    }

    fn pay(&mut self, seat: Seat, amount: i64) {
        self.tokens[seat.index()] -= amount;
        self.paid_this_game[seat.index()] += amount;
        self.pot += amount;
    }
}
