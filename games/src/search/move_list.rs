//! The moves of one position, to be tried the most promising first.

use crate::Move;

/// Most positions are settled by their first few moves. So each of these is picked out when it is
/// needed, and only then are the rest sorted.
const PICKED_ONE_BY_ONE: usize = 12;

/// Moves with their priorities. Of two that are equal, the lesser move comes first.
#[derive(Debug, Clone, Default)]
pub(crate) struct MoveList {
    /// A priority in the high half of each, and a move in the low half.
    keys: Vec<i32>,
    taken: usize,
    /// Some moves are left out that are only unlikely to be the best.
    pub is_partial: bool,
}

impl MoveList {
    /// Makes it as new, but keeps its memory.
    pub fn clear(&mut self) {
        self.keys.clear();
        (self.taken, self.is_partial) = (0, false);
    }

    /// Adds a move. A `priority` that does not fit 16 bits counts as the nearest that does.
    #[inline(always)]
    pub fn push(&mut self, Move(first, second): Move, priority: i32) {
        let priority = priority.clamp(i16::MIN.into(), i16::MAX.into());
        self.keys.push(priority << 16 | i32::from(!u16::from_be_bytes([first, second])));
    }

    /// Lowers all priorities alike, so that the highest is 0.
    #[inline(always)]
    pub fn count_from_the_best(&mut self) {
        let top = self.keys.iter().max().map_or(0, |key| key >> 16);
        for key in &mut self.keys {
            let priority = ((*key >> 16) - top).max(i16::MIN.into());
            *key = priority << 16 | *key & 0xffff;
        }
    }

    /// How many moves have not been taken yet.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Takes the most promising move, with its priority.
    #[inline]
    pub fn take_best(&mut self) -> Option<(Move, i32)> {
        if self.taken < PICKED_ONE_BY_ONE {
            let top = self.keys.iter().copied().max()?;
            let (place, last) = (self.keys.iter().position(|&key| key == top)?, self.len() - 1);
            self.keys.swap(place, last);
        } else if self.taken == PICKED_ONE_BY_ONE {
            self.keys.sort_unstable();
        }
        self.taken += 1;
        let key = self.keys.pop()?;
        let [first, second] = (!key as u16).to_be_bytes();
        Some((Move(first, second), key >> 16))
    }

    /// Takes all the moves, in order.
    pub fn take_all(&mut self) -> impl Iterator<Item = Move> + '_ {
        std::iter::from_fn(|| Some(self.take_best()?.0))
    }
}
