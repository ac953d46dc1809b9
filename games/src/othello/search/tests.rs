//! The model agrees with the rules, and every way to generate moves agrees with every other.

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use super::model::Othello;
use super::patterns::{FITTED, LAYOUT, STAGES};
use super::{FIT, search_with};
use crate::core::{Game, Rules, Setup};
use crate::othello::GAME;
use crate::position::marks::Symmetry;
use crate::search::Options;
use crate::search::bits::Bits;
use crate::search::checks::{assert_agrees, random_game};
use crate::search::fitting::Plan;
use crate::search::vectors::{Portable, with_best};
use crate::{Move, Seed};

fn games_on(size: u8) -> impl Iterator<Item = Vec<Game>> {
    let setup = Setup::new(Rules::new(&GAME, &[("size", size.into())]), 30, Seed::new("othello"));
    (1..=setup.games).map(move |number| random_game(&setup, number))
}

fn model<B: Bits, const WIDE: usize, G: Generator<B, WIDE>>(
    size: u8,
    generator: G,
) -> Othello<'static, B, WIDE, G> {
    Othello { geometry: Geometry::new(size, generator), patterns: None }
}

#[test]
fn the_search_has_the_same_moves_and_endings_as_the_rules() {
    for size in [4, 6, 8, 10] {
        for history in games_on(size) {
            assert_agrees(&model::<u128, 10, _>(size, Portable), &history);
            if size <= 8 {
                assert_agrees(&model::<u64, 8, _>(size, Portable), &history);
                with_best!(|cpu| assert_agrees(&model::<u64, 8, _>(size, cpu), &history));
            }
        }
    }
}

/// Scattered discs have the long runs and the odd edges that real games seldom reach.
#[test]
fn vector_instructions_give_the_same_moves_and_flips_on_any_discs() {
    let mut random = Plan { seed: 1, share: 1.0, report: &|_| {} }.random(0, 0);
    for size in [4, 6, 8] {
        let portable = Geometry::<u64, 8, _>::new(size, Portable);
        with_best!(|cpu| {
            let best = Geometry::<u64, 8, _>::new(size, cpu);
            for case in 0..20_000 {
                let mut discs = Discs { own: 0, theirs: 0 };
                for cell in portable.cells.each() {
                    match random.below(3 + case % 9) {
                        0 => {}
                        1 => discs.own |= cell,
                        _ => discs.theirs |= cell,
                    }
                }
                assert_eq!(best.moves(discs), portable.moves(discs), "{discs:?}");
                for cell in portable.empty(discs).each() {
                    assert_eq!(
                        best.flipped(discs, cell),
                        portable.flipped(discs, cell),
                        "{discs:?}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_search_gives_the_same_answer_with_any_instructions() {
    let options = Options { nodes: Some(20_000), ..Options::default() };
    for game in games_on(8).next().unwrap() {
        let situation = game.situation().unwrap();
        let mut best = with_best!(|cpu| search_with::<u64, 8>(8, cpu, options));
        let mut portable = search_with::<u64, 8>(8, Portable, options);
        assert_eq!(best.analyse(&situation, &|| false), portable.analyse(&situation, &|| false));
    }
}

#[test]
fn the_patterns_rate_every_copy_of_a_position_alike() {
    assert_eq!(FITTED.0.len(), STAGES * LAYOUT.weights);
    let model = Othello { patterns: Some(FITTED), ..model::<u64, 8, _>(8, Portable) };
    for game in games_on(8).flatten() {
        let situation = game.situation().unwrap();
        let discs = model.geometry.discs(situation.position_as(), situation.mover);
        for symmetry in Symmetry::ALL {
            let turned = |cells: u64| {
                let moves =
                    cells.each().map(|cell| symmetry.apply(model.geometry.move_to(cell), 8));
                moves.fold(0, |all, Move(row, column)| all | 1 << (8 * row + column))
            };
            let copy = Discs { own: turned(discs.own), theirs: turned(discs.theirs) };
            assert_eq!(model.lead(copy), model.lead(discs));
        }
    }
}

#[test]
fn a_fit_follows_from_its_seed() {
    let fit = |seed| (FIT.run)(&Plan { seed, share: 0.0001, report: &|_| {} });
    let weights = fit(1);
    assert_eq!(weights.len(), FITTED.0.len());
    assert!(weights == fit(1) && weights != fit(2));
}
