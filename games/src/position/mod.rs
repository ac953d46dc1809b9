//! What our own games have in common: a position that a search can try moves on.
//!
//! [`Position`] has the rules. Each other job has a trait and a file of its own, and `state` joins
//! them into the [`GameState`](crate::core::GameState) that the referee plays through.

pub(crate) mod appearance;
pub(crate) mod marks;
pub(crate) mod moves;
pub(crate) mod notation;
pub(crate) mod openings;
pub(crate) mod problem;
pub(crate) mod search;
pub(crate) mod square_names;
mod state;

use std::any::Any;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::core::{Appearance, Ending, IllegalMove, Notation, Openings, Searchable, StartOptions};
use crate::{BlockPolicy, Move, Seat, SeatSet};

/// A position of one game, with that game's rules.
///
/// It knows nothing of the coin, the pot, clocks or players who go out. Only the games of this
/// crate implement it: its hidden methods may change in any release.
pub trait Position:
    Appearance
    + Notation
    + Openings
    + Searchable
    + Boxed
    + Any
    + Debug
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe
{
    /// Replaces `moves` with every move that `mover` has, in ascending order.
    fn moves_into(&self, mover: Seat, moves: &mut Vec<Move>);

    /// Plays `mv` for `mover`, and gives the ending if the game is over. An error changes nothing.
    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove>;

    /// Who moves after `previous`, which has just moved or gone out.
    ///
    /// It must be one of the `active` seats, and have a move.
    fn next_mover(&self, previous: Seat, active: SeatSet) -> Seat {
        active.after(previous)
    }

    /// Sets out the pieces for a new game, on the empty position.
    #[doc(hidden)]
    fn set_up(&mut self, _options: &StartOptions<'_>) {}

    /// The most moves that a game can have under these rules.
    #[doc(hidden)]
    fn longest_game(&self) -> u32;

    /// The moves that `policy` may block, in ascending order. An only move is never blocked.
    ///
    /// Under `winning` the block is a random one of exactly these. Under `best` a search first
    /// keeps those with the best score.
    #[doc(hidden)]
    fn block_candidates(&self, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
        let mut moves = Vec::new();
        self.moves_into(mover, &mut moves);
        match policy {
            _ if moves.len() < 2 => moves.clear(),
            BlockPolicy::Off => moves.clear(),
            BlockPolicy::Best => {}
            BlockPolicy::Winning => {
                let position = self.boxed();
                moves.retain(|&mv| position.wins_at_once(mv, mover));
            }
        }
        moves
    }
}

impl dyn Position {
    /// Whether `mv` ends the game with a win for `mover`.
    pub fn wins_at_once(&self, mv: Move, mover: Seat) -> bool {
        let ending = self.boxed().play(mv, mover);
        matches!(ending, Ok(Some(Ending { winner: Some(winner), .. })) if winner == mover)
    }

    /// Every move that `mover` has, in ascending order.
    pub(crate) fn moves_of(&self, mover: Seat) -> Vec<Move> {
        let mut moves = Vec::new();
        self.moves_into(mover, &mut moves);
        moves
    }

    /// This position as its game's own type.
    pub(crate) fn downcast<P: Position>(&self) -> Option<&P> {
        (self as &dyn Any).downcast_ref()
    }
}

/// `Clone` and `Hash` in a form that works behind a `Box`. A game only derives those two.
pub trait Boxed {
    /// A copy to try moves on.
    fn boxed(&self) -> Box<dyn Position>;

    /// Equal for equal positions, and the same in every run.
    fn fingerprint(&self) -> u64;
}

impl<P: Position + Clone + Hash> Boxed for P {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Box<dyn Position> {
        self.boxed()
    }
}
