//! Nim as the referee plays it.

use super::Piles;
use crate::core::{Ending, IllegalMove, Openings, Position, Reason, StartOptions};
use crate::{Move, Seat};

/// The winner took the last stone.
pub(super) const LAST_STONE: Reason = Reason::new("last_stone");

impl Position for Piles {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend(self.moves());
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        let hint = "a move is [pile, take], with piles from 0";
        let left = self.after(mv);
        *self =
            left.map_err(|bad| IllegalMove::Forbidden { mv, problem: bad.to_string(), hint })?;
        Ok(self.is_empty().then(|| Ending::new(Some(mover), LAST_STONE)))
    }

    fn set_up(&mut self, options: &StartOptions<'_>) {
        let given = options.layout.and_then(|piles| piles.try_into().ok());
        *self = given.map_or_else(|| Piles::random(options.seed, options.round), Piles);
    }

    fn longest_game(&self) -> u32 {
        3 * u32::from(Piles::MAX)
    }
}

/// The piles differ from round to round, so a book is of use only with `--piles`.
impl Openings for Piles {}
