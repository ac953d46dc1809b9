//! The public names of version 0.1, for programs that were written against it.
//!
//! Its enums and structs are closed, so they cannot take another game or field. They stay here as
//! they were, and convert to [`core`](crate::core), which has all the rules. The referee itself
//! uses none of them.

mod game;
mod position;
mod record;
mod rules;

pub use game::{Game, Phase};
pub use position::{Ending, IllegalMove, Position};
pub use record::{GameRecord, Reason, TurnRecord};
pub use rules::{Rules, Setup};

pub use crate::line::rules::LineRules;

/// The line game's search, which is public as part of [`search`](crate::search).
pub(crate) mod search_items {
    pub use crate::line::search::{
        Blocker, LineSituation as Situation, Searcher, is_hopeless, solve,
    };
}
