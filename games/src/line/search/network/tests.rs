//! The running total is that of the position, whatever moves led there.

use super::{FIT, Features, Network};
use crate::Move;
use crate::line::search::cells::CellIndex;
use crate::line::search::geometry::Geometry;
use crate::line::search::grid::Player;
use crate::position::marks::Symmetry;
use crate::search::fitting::Plan;
use crate::search::move_list::MoveList;
use crate::search::vectors::Portable;

type Marks = Vec<(CellIndex, Player)>;

const PLAN: Plan = Plan { seed: 1, share: 0.0002, report: &|_| {} };

/// Marks of both players, and a few of one who has left.
fn scattered(geometry: &Geometry, case: u64) -> Marks {
    let (mut random, mut cells) = (PLAN.random(0, case), Vec::from_iter(0..geometry.cells()));
    random.shuffle(&mut cells);
    cells.truncate(1 + random.below(geometry.cells() / 2));
    cells.into_iter().map(|cell| (cell, random.pick(&[0, 0, 0, 1, 1, 1, 9]))).collect()
}

fn features<'a>(geometry: &'a Geometry, marks: &Marks) -> Features<'a> {
    Features::new(Network::fitted_for(geometry).unwrap(), geometry, marks)
}

fn opinion(features: &mut Features, mover: Player) -> (i32, Vec<(Move, i32)>) {
    let mut moves = MoveList::default();
    features.list_moves(mover, None, &mut moves);
    (features.lead(mover), std::iter::from_fn(|| moves.take_best()).collect())
}

#[test]
fn moves_that_are_made_and_taken_back_leave_no_trace() {
    for case in 0..60 {
        let geometry = &Geometry::new([9, 15, 20][case as usize % 3], 5);
        let mut marks = scattered(geometry, case);
        let (mut waiting, mut random) = (marks.split_off(1), PLAN.random(1, case));
        let mut kept = features(geometry, &marks);
        for step in 0..100 {
            if let Some((cell, player)) = waiting.pop_if(|_| random.below(3) > 0) {
                kept.place(cell, player);
                marks.push((cell, player));
            } else if marks.len() > 1 {
                kept.take_back();
                waiting.insert(0, marks.pop().unwrap());
            }
            if random.below(3) == 0 {
                let reversed = marks.iter().rev().copied().collect();
                assert_eq!(
                    opinion(&mut kept, step % 2),
                    opinion(&mut features(geometry, &reversed), step % 2)
                );
            }
        }
    }
}

#[test]
fn every_copy_of_a_position_is_rated_alike_with_any_instructions() {
    for case in 0..60 {
        let geometry = &Geometry::new([9, 15, 20][case as usize % 3], 5);
        let marks = scattered(geometry, case);
        let (lead, mut moves) = opinion(&mut features(geometry, &marks), 0);
        moves.sort_unstable();
        for symmetry in Symmetry::ALL {
            let turned =
                |cell| geometry.cell(symmetry.apply(geometry.move_to(cell), geometry.size));
            let exchanged = |player| if player < 2 { 1 - player } else { player };
            let copy =
                marks.iter().map(|&(cell, player)| (turned(cell), exchanged(player))).collect();
            let (mut features, mut list) = (features(geometry, &copy), MoveList::default());
            features.list_with(Portable, 1, None, &mut list);
            let back = |(mv, priority)| (symmetry.inverse().apply(mv, geometry.size), priority);
            let mut listed: Vec<_> = std::iter::from_fn(|| list.take_best()).map(back).collect();
            listed.sort_unstable();
            assert_eq!((features.lead_with(Portable, 1), &listed), (lead, &moves));
        }
    }
}

#[test]
fn a_fit_follows_from_its_seed() {
    let weights = (FIT.run)(&PLAN);
    assert_eq!(weights.len(), 4 * Network::WEIGHTS);
    assert!(weights == (FIT.run)(&PLAN) && weights != (FIT.run)(&Plan { seed: 2, ..PLAN }));
}
