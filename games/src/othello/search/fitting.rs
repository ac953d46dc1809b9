//! Fits the patterns' weights to games of the search against itself.
//!
//! Each round plays with the weights of the round before, and the first with the simple estimate.

use rayon::prelude::*;

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use super::model::{CLEAR_LEAD_IN_DISCS, Othello};
use super::patterns::{
    DISC, FEATURES, LAYOUT, PATTERNS, Patterns, STAGE_LENGTH, STAGES, images_of,
};
use crate::othello::Board;
use crate::search::bits::Bits;
use crate::search::budget::Budget;
use crate::search::fitting::{Fit, Plan, Random};
use crate::search::model::{CLEAR_LEAD, Model, Played};
use crate::search::proof::Proof;
use crate::search::tree::{Goal, Tree};
use crate::search::vectors::with_best;
use crate::{Move, Seat};

pub(crate) const FIT: Fit =
    Fit { name: "othello", path: "games/src/othello/search/patterns.bin", run };

/// The games of each round, and how many moves their players look ahead.
const ROUNDS: [(u64, u8); 3] = [(10_000, 2), (40_000, 3), (200_000, 3)];

/// With this many empty cells, a game's positions get their exact scores.
const SOLVED_EMPTY_CELLS: i32 = 12;

/// A game starts with up to this many random moves, and one move in so many is random later.
const RANDOM_START: usize = 14;
const RANDOM_ONE_IN: usize = 16;

/// A position's target is this much of the next one's, and the rest is what its own search found.
/// That has far less noise than the game's result.
const HINDSIGHT: f32 = 0.8;

/// A stage is fitted to its own positions, and to those that are this many moves outside it.
const OVERLAP: usize = 3;

/// How much of its error each weight of a position takes up, on each pass over the positions.
const RATES: [f32; 4] = [0.004, 0.002, 0.001, 0.0003];

/// A position, and the lead in discs that its estimate should be.
#[derive(Clone, Copy)]
struct Example {
    discs: Discs<u64>,
    moves: [u32; 2],
    lead: f32,
}

fn run(plan: &Plan<'_>) -> Vec<u8> {
    with_best!(|cpu| run_with(plan, cpu))
}

fn run_with(plan: &Plan<'_>, generator: impl Generator<u64, 8>) -> Vec<u8> {
    let (mut weights, mut examples) = (Vec::new(), Vec::new());
    for (round, (games, depth)) in ROUNDS.into_iter().enumerate() {
        let patterns = (round > 0).then_some(Patterns(&weights));
        let model = Othello { geometry: Geometry::new(8, generator), patterns };
        // The first round's games are too poor to keep.
        examples.truncate(if round > 1 { examples.len() } else { 0 });
        let games = (0..plan.games(games)).into_par_iter();
        examples
            .par_extend(games.flat_map_iter(|game| play(&model, depth, plan.random(round, game))));
        plan.random(round, u64::MAX).shuffle(&mut examples);
        let errors;
        (weights, errors) = fit(&examples);
        let (round, count) = (round + 1, examples.len());
        (plan.report)(format!("round {round}: {count} positions, errors in discs {errors:.1?}"));
    }
    weights
}

/// Plays one game, and gives its positions.
fn play<G: Generator<u64, 8>>(
    model: &Othello<'_, u64, 8, G>,
    depth: u8,
    mut random: Random,
) -> Vec<Example> {
    let (geometry, mut board) = (&model.geometry, Board::new(8));
    board.set_out(Seat::FIRST);
    let mut node = (geometry.discs(&board, Seat::FIRST), Seat::FIRST);
    let (random_start, mut turns) = (random.below(RANDOM_START + 1), Vec::new());
    loop {
        let (discs, mover) = node;
        let moves = Vec::from_iter(geometry.moves(discs).each().map(|cell| geometry.move_to(cell)));
        let (mut all_best, lead) = search(model, node, &moves, depth);
        // So that the order in which a search finds them makes no difference to the weights.
        all_best.sort_unstable();
        let best = random.pick(&all_best);
        let is_random = turns.len() < random_start || random.below(RANDOM_ONE_IN) == 0;
        let mv = if is_random { random.pick(&moves) } else { best };
        let counts = [discs, discs.swapped()].map(|side| geometry.moves(side).count_ones());
        let is_exact = geometry.empty(discs).count() <= SOLVED_EMPTY_CELLS;
        // What follows a random move says nothing of the position before it.
        let hindsight = if is_exact || mv != best { 0.0 } else { HINDSIGHT };
        turns.push((Example { discs, moves: counts, lead }, mover, hindsight));
        if let Played::Over(_) = model.play(&mut node, mv) {
            break;
        }
    }
    for ply in (1..turns.len()).rev() {
        let (next, next_mover, _) = turns[ply];
        let (example, mover, hindsight) = &mut turns[ply - 1];
        let later = if *mover == next_mover { next.lead } else { -next.lead };
        example.lead += *hindsight * (later - example.lead);
    }
    turns.into_iter().map(|(example, ..)| example).collect()
}

/// The best of `moves`, and the lead in discs that they seem to give.
fn search<G: Generator<u64, 8>>(
    model: &Othello<'_, u64, 8, G>,
    node: (Discs<u64>, Seat),
    moves: &[Move],
    depth: u8,
) -> (Vec<Move>, f32) {
    let mut budget = Budget::new(u64::MAX, &|| false);
    if model.geometry.empty(node.0).count() <= SOLVED_EMPTY_CELLS {
        let mut proof = Proof::new(model.solver(&node).expect("Othello has a solver"), moves);
        proof.find_ties(&mut budget).expect("it has no limit");
        return (proof.choices(), proof.least() as f32);
    }
    let mut tree = Tree::new(model, node, moves, Goal { max_depth: Some(depth), ..Goal::PLAIN });
    tree.deepen(&mut budget);
    let lead = tree.score() as f32 * (CLEAR_LEAD_IN_DISCS / 100) as f32 / CLEAR_LEAD as f32;
    (tree.best().to_vec(), lead.clamp(-64.0, 64.0))
}

/// Least squares by stochastic gradient descent. Gives the weights, and each stage's root mean
/// square error on its last pass.
fn fit(examples: &[Example]) -> (Vec<u8>, Vec<f32>) {
    let (shared, mut weights) = (shared_places(), vec![0.0f32; LAYOUT.weights]);
    let (mut bytes, mut errors) = (Vec::new(), Vec::new());
    // Each stage starts from the weights of the one after it, which fill the gaps in its own games.
    for stage in 0..STAGES {
        let first = stage * STAGE_LENGTH;
        let empties = first.saturating_sub(OVERLAP)..first + STAGE_LENGTH + OVERLAP;
        let is_near = |one: &&Example| {
            empties.contains(&((one.discs.own | one.discs.theirs).count_zeros() as usize))
        };
        let own: Vec<Example> = examples.iter().filter(is_near).copied().collect();
        let mut squares = 0.0;
        for rate in RATES {
            squares = 0.0;
            for example in &own {
                let places: [usize; FEATURES] = LAYOUT
                    .features(example.discs, example.moves)
                    .map(|at| shared[at as usize] as usize);
                let error = example.lead - places.iter().map(|&at| weights[at]).sum::<f32>();
                places.iter().for_each(|&at| weights[at] += rate * error);
                squares += f64::from(error * error);
            }
        }
        errors.push((squares / own.len() as f64).sqrt() as f32);
        let byte = |&at: &u32| (weights[at as usize] * DISC as f32).round() as i8 as u8;
        bytes.extend(shared.iter().map(byte));
    }
    (bytes, errors)
}

/// For each weight, the one that is fitted for it. Where a pattern is its own mirror image, a way
/// to fill it shares its weight with the mirrored way.
fn shared_places() -> Vec<u32> {
    let mut shared: Vec<u32> = Vec::new();
    for pattern in PATTERNS {
        let places_in = |image: &Vec<u8>| -> Option<Vec<u32>> {
            let place = |cell| Some(pattern.iter().position(|own| own == cell)? as u32);
            image.iter().map(place).collect()
        };
        let mirrors: Vec<Vec<u32>> = images_of(pattern).iter().filter_map(places_in).collect();
        let start = shared.len() as u32;
        for number in 0..3u32.pow(pattern.len() as u32) {
            let mirrored = |places: &Vec<u32>| -> u32 {
                (0..)
                    .zip(places)
                    .map(|(from, &to)| number / 3u32.pow(from) % 3 * 3u32.pow(to))
                    .sum()
            };
            shared.push(start + mirrors.iter().map(mirrored).fold(number, u32::min));
        }
    }
    shared.extend(shared.len() as u32..LAYOUT.weights as u32);
    shared
}
