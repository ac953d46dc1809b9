//! An answer depends on the settings and the position, and on nothing that came before.

use std::cell::Cell;

use games::BlockPolicy::{Best, Off, Winning};
use games::core::{Position, Rules};
use games::line::Board;
use games::search::Options;
use games::{Move, Seed};
use proptest::prelude::*;

use crate::arena::rules;
use crate::positions::{Turn, default_search, search, seeded};

fn any_rules() -> impl Strategy<Value = Rules> {
    let block = prop::sample::select(&[Off, Best, Winning][..]);
    let size = prop_oneof![4 => 3..=7u8, 1 => 8..=20u8];
    let seats = prop_oneof![Just(2), 3..=9u8];
    (size, 3..=6u8, seats, block)
        .prop_map(|(size, line, seats, block)| rules(size, line.min(size), seats, block))
}

/// The same position with its rows and columns swapped.
fn mirrored(turn: &Turn) -> Turn {
    let mut board = Board::new(turn.board.size(), turn.board.line());
    for cell in
        (0..board.size()).flat_map(|row| (0..turn.board.size()).map(move |col| Move(row, col)))
    {
        if let Some(seat) = turn.board.at(cell.square()) {
            board.play(Move(cell.1, cell.0), seat).unwrap();
        }
    }
    Turn { board, ..*turn }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_warm_search_answers_as_a_fresh_one(rules in any_rules(), nodes in 0..1500u64, plain: bool, seed: u64) {
        let options = Options { nodes: Some(nodes), plain, ..Options::default() };
        let (mut searcher, mut blocker) = (search(&rules, options), default_search(&rules));
        let cells = Turn::start(&rules).moves().count();
        let game = [0, 1, 2, 5, 8, 2].map(|marks| Turn::random(&rules, cells - marks, false, seed));
        for turn in game.iter().flat_map(|turn| [mirrored(turn), turn.clone()]) {
            let blocked = Seed::new(seed.to_string()).pick("block", &turn.blocks()).unwrap();
            let warm = turn.ask(&rules, &mut *searcher, blocked);
            prop_assert_eq!(&warm, &turn.ask(&rules, &mut *search(&rules, options), blocked));
            prop_assert!(warm.nodes <= nodes && !warm.best.is_empty() && warm.best.is_sorted());
            prop_assert!(warm.best.iter().all(|&mv| turn.board.at(mv.square()).is_none() && Some(mv) != blocked));

            let situation = turn.situation(&rules, None);
            let quick = blocker.quick_blocks(&situation);
            let kept = blocker.blocks(&situation);
            prop_assert!(quick.is_none_or(|quick| quick == kept));
            prop_assert_eq!(blocker.quick_blocks(&situation), Some(kept.clone()));
            prop_assert_eq!(&kept, &default_search(&rules).blocks(&situation));
            let candidates = turn.board.block_candidates(turn.mover, rules.block);
            prop_assert!(kept.is_sorted() && kept.iter().all(|cell| candidates.contains(cell)));
            prop_assert_eq!(kept.is_empty(), candidates.is_empty());
        }
    }
}

#[test]
fn an_interrupted_search_gives_a_move_and_is_not_remembered() {
    for (seats, block) in [(2, Off), (2, Best), (9, Off), (9, Best)] {
        let rules = rules(15, 5, seats, block);
        let turn = Turn::random(&rules, 219, false, 1);
        let options = Options { nodes: Some(5_000), ..Options::default() };
        let (mut searcher, polls) = (search(&rules, options), Cell::new(0));
        let stopped = searcher
            .analyse(&turn.situation(&rules, None), &|| polls.replace(polls.get() + 1) == 1);
        assert!(stopped.interrupted && !stopped.best.is_empty() && stopped.nodes < 1_000);
        assert_eq!(polls.get(), 2, "the search went on after it was told to stop");
        assert_eq!(turn.ask(&rules, &mut *searcher, None), turn.analyse(&rules, options));
    }
}

#[test]
fn the_default_budget_follows_the_clock() {
    let rules = rules(20, 5, 2, Off);
    let turn = Turn::random(&rules, 396, false, 1);
    let nodes =
        |move_time_ms| turn.analyse(&rules, Options { move_time_ms, ..Options::default() }).nodes;
    assert!(nodes(Some(100)) * 50 < nodes(Some(10_000)));
    assert_eq!(nodes(None), nodes(Some(10_000)));
    assert_eq!(nodes(None), nodes(Some(u64::MAX)));
}

/// Windows gives a program's main thread 1 MB.
#[test]
fn a_search_400_moves_deep_fits_a_small_stack() {
    let deep = || {
        for line in [7, 10] {
            let rules = rules(20, line, 2, Off);
            assert!(Turn::start(&rules).solve(&rules, 20_000).best.is_some());
        }
    };
    std::thread::Builder::new().stack_size(768 << 10).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn a_full_board_has_no_best_move() {
    let rules = rules(3, 3, 2, Best);
    let full = Turn::of(&rules, "121 122 211");
    assert_eq!(full.analyse(&rules, Options::default()).best, []);
    assert_eq!(full.solve(&rules, 100).best, None);
}
