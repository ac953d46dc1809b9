//! The reasons to refuse a move.

use crate::Move;

/// Why a move cannot be played. The text is what the player's author reads.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove<M = Move> {
    /// The game is over, or is waiting for something other than a move.
    #[error("{0} cannot be played: no move is due")]
    NotDue(M),
    /// The referee blocked it.
    #[error("{0} is blocked for this turn")]
    Blocked(M),
    /// The game's own rules forbid it.
    #[error("{mv} {problem}")]
    Forbidden {
        /// The move.
        mv: M,
        /// What is wrong with it, to follow the move in a sentence.
        problem: String,
        /// What its author has most likely misunderstood.
        hint: &'static str,
    },
    /// No move of this game has its shape.
    #[error("{mv} is not {shape}")]
    Malformed {
        /// The move.
        mv: M,
        /// What a move must be, with an example.
        shape: &'static str,
    },
}

impl<M> IllegalMove<M> {
    /// For rules that cannot say what is wrong with `mv`.
    pub(crate) fn not_legal(mv: M) -> Self {
        let hint = "a move is copied whole from the turn";
        IllegalMove::Forbidden { mv, problem: "is not one of the legal moves".into(), hint }
    }

    /// The same reason, with the move in another form, such as the name that a person knows.
    #[doc(hidden)]
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> IllegalMove<N> {
        use IllegalMove::*;
        match self {
            NotDue(mv) => NotDue(convert(mv)),
            Blocked(mv) => Blocked(convert(mv)),
            Forbidden { mv, problem, hint } => Forbidden { mv: convert(mv), problem, hint },
            Malformed { mv, shape } => Malformed { mv: convert(mv), shape },
        }
    }

    /// What the move's author has most likely misunderstood.
    pub fn hint(&self) -> &'static str {
        match self {
            IllegalMove::NotDue(_) => "a move answers a turn",
            IllegalMove::Blocked(_) => "a blocked cell looks empty in board",
            IllegalMove::Forbidden { hint, .. } => hint,
            IllegalMove::Malformed { .. } => "a move is copied whole from the turn",
        }
    }
}
