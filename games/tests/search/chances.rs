//! The chances of each pairing on 3×3: summed over the whole tree, and sampled from matches.

use std::collections::HashMap;

use games::BlockPolicy::{self, Best, Off, Winning};
use games::core::{Rules, Search, Setup};
use games::search::Options;
use games::{First, Move, Seat, Seed};

use crate::arena::{self, rules};
use crate::positions::{PLAIN, Turn, default_search, search};
use crate::reference::{Reference, block_odds};

/// A player: `None` is `random`.
type Kind = Option<Options>;

const RANDOM: Kind = None;
const BLIND: Kind = Some(PLAIN);
const AWARE: Kind = Some(Options { plain: false, ..PLAIN });

/// The first player's wins, the draws and the second player's wins.
const TABLE: [(BlockPolicy, [Kind; 2], [f64; 3]); 11] = [
    (Off, [BLIND, BLIND], [0.0, 1.0, 0.0]),
    (Off, [RANDOM, RANDOM], [0.5849, 0.1270, 0.2881]),
    (Off, [BLIND, RANDOM], [0.9678, 0.0322, 0.0]),
    (Off, [RANDOM, BLIND], [0.0, 0.2225, 0.7775]),
    (Best, [BLIND, BLIND], [0.4744, 0.3409, 0.1847]),
    (Best, [AWARE, AWARE], [0.6157, 0.3735, 0.0108]),
    (Best, [AWARE, BLIND], [0.7672, 0.2263, 0.0064]),
    (Best, [BLIND, AWARE], [0.3424, 0.2804, 0.3772]),
    (Best, [RANDOM, RANDOM], [0.6336, 0.1447, 0.2217]),
    (Winning, [BLIND, BLIND], [0.0, 1.0, 0.0]),
    (Winning, [RANDOM, RANDOM], [0.6061, 0.1698, 0.2241]),
];

/// The real players and the real blocker, walked through every game that they can play.
struct Tree {
    rules: Rules,
    players: [Option<Box<dyn Search>>; 2],
    blocker: Box<dyn Search>,
    known: HashMap<Turn, [f64; 3]>,
}

impl Tree {
    fn sum(rules: &Rules, kinds: [Kind; 2]) -> [f64; 3] {
        let players = kinds.map(|kind| kind.map(|options| search(rules, options)));
        let mut tree = Tree {
            rules: rules.clone(),
            players,
            blocker: default_search(rules),
            known: HashMap::new(),
        };
        tree.chances(&Turn::start(rules))
    }

    fn chances(&mut self, turn: &Turn) -> [f64; 3] {
        if turn.board.moves().next().is_none() {
            return [0.0, 1.0, 0.0];
        }
        if let Some(&known) = self.known.get(turn) {
            return known;
        }
        let mut sum = [0.0; 3];
        for (blocked, odds) in block_odds(&self.blocker.blocks(&turn.situation(&self.rules, None)))
        {
            let moves: Vec<Move> = match &mut self.players[turn.mover.index()] {
                Some(searcher) => turn.ask(&self.rules, &mut **searcher, blocked).best,
                None => turn.moves().filter(|&mv| Some(mv) != blocked).collect(),
            };
            for &mv in &moves {
                let after = match (turn.wins(mv), turn.mover) {
                    (true, Seat::FIRST) => [1.0, 0.0, 0.0],
                    (true, _) => [0.0, 0.0, 1.0],
                    (false, _) => self.chances(&turn.after(mv)),
                };
                sum = std::array::from_fn(|at| sum[at] + after[at] * odds / moves.len() as f64);
            }
        }
        *self.known.entry(turn.clone()).or_insert(sum)
    }
}

#[test]
fn the_whole_tree_gives_every_row_to_four_places() {
    for (policy, kinds, expected) in TABLE {
        let found = Tree::sum(&rules(3, 3, 2, policy), kinds);
        let close =
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 5.1e-5);
        assert!(close, "{policy} {kinds:?}: {found:?}, not {expected:?}");
    }
}

#[test]
fn seeded_matches_give_every_row_within_sampling_error() {
    const GAMES: u64 = 4000;
    for (row, (policy, kinds, expected)) in TABLE.into_iter().enumerate() {
        let rules = rules(3, 3, 2, policy);
        let mut setup = Setup::new(rules, GAMES, Seed::new(format!("row {row}")));
        setup.first = First::Seat(Seat::FIRST);
        let player =
            |kind: Kind| kind.map_or_else(arena::random, |options| arena::alphabeta(options));
        let found = arena::shares(&setup, &mut kinds.map(player));
        for (found, expected) in found.into_iter().zip(expected) {
            let error = (expected * (1.0 - expected) / GAMES as f64).sqrt();
            assert!((found - expected).abs() <= 4.0 * error, "row {row}: {found}, not {expected}");
        }
    }
}

#[test]
fn the_game_with_blocking_is_worth_0_6048_to_the_first_player() {
    let rules = rules(3, 3, 2, Best);
    let [wins, _, losses] = Tree::sum(&rules, [AWARE, AWARE]);
    let worth = Reference::default().worth(&Turn::start(&rules), Best);
    assert!((wins - losses - worth).abs() < 1e-9);
    assert!((worth - 0.6048).abs() < 5e-5, "{worth}");
}
