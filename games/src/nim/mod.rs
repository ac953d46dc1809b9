//! Nim with three piles, and the schemes that play it.

mod appearance;
mod piles;
mod position;
pub mod schemes;
mod search;

use std::time::Duration;

pub use piles::Piles;

use crate::core::{GameType, LayoutFlag, Preset, Scheme, Variant};

pub(crate) static GAME: GameType = GameType {
    layout: Some(PILES),
    presets: &[Preset { players: &["human", "s1"], ..Preset::new("nim", &[], 2) }],
    takes_betting: false,
    uses_search: false,
    has_marks: false,
    has_own_page: true,
    endings: &[(position::LAST_STONE, "with the last stone")],
    move_prompt: "pile stones",
    move_form: "two numbers",
    notation: "pile,take with piles from 0, such as \"0,2 1,1\"",
    schemes: &[
        Scheme { name: "s1", choose: |position| schemes::s1(*position.downcast()?) },
        Scheme { name: "nimsum", choose: |position| schemes::nim_sum(*position.downcast()?) },
    ],
    reply_delay: Duration::from_secs(1),
    ..GameType::new("nim", "Nim", |_| Ok(Variant::of_position("Nim".into(), Piles([0; 3]))))
};

const PILES: LayoutFlag = LayoutFlag {
    name: "piles",
    rule: "three piles of 0 to 15 stones, not all 0",
    example: "3,4,5",
    accepts: |piles| {
        piles.len() == 3 && piles != [0; 3] && piles.iter().all(|&stones| stones <= Piles::MAX)
    },
};

/// The names and the text of the files that hold the rules and the schemes, for the Nim page.
pub const SOURCES: [(&str, &str); 2] = [
    ("games/src/nim/piles.rs", include_str!("piles.rs")),
    ("games/src/nim/schemes.rs", include_str!("schemes.rs")),
];
