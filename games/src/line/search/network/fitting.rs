//! Fits the network to games of the search against itself.
//!
//! Each round plays with the network of the round before, and the first with the simple estimate.

use rayon::prelude::*;

use super::learner::{Example, Learner};
use super::{LEAD_OF_LOGIT, Network, SMALLEST_BOARD};
use crate::line::MAX_SIZE;
use crate::line::search::cells::{CellIndex, Cells};
use crate::line::search::geometry::Geometry;
use crate::line::search::grid::Player;
use crate::line::search::model::Lines;
use crate::search::Value;
use crate::search::budget::Budget;
use crate::search::fitting::{Fit, Plan, Random};
use crate::search::model::{Foresight, Model};
use crate::search::tree::{Goal, Tree};
use crate::{BlockPolicy, Move};

pub const FIT: Fit = Fit { name: "gomoku", path: "games/src/line/search/network/weights.bin", run };

/// The games of each round, the positions that their players search for a move, and how many passes
/// the network then makes over its positions.
const ROUNDS: [(u64, u64, usize); 7] = [
    (3_000, 300, 6),
    (5_000, 400, 4),
    (8_000, 600, 3),
    (14_000, 1_000, 3),
    (22_000, 1_500, 2),
    (28_000, 1_500, 2),
    (32_000, 2_000, 6),
];

/// The network learns from the games of this many of the latest rounds.
const KEPT_ROUNDS: usize = 3;

/// One move in so many is the choice of a search that looks one move ahead. A search meets many poor
/// moves, so the network must know what follows them.
const CARELESS_ONE_IN: usize = 12;

/// A position's target is this much of the next one's, and the rest is what its own search found.
/// That has far less noise than the game's result.
const HINDSIGHT: f32 = 0.7;

/// A game that lasts this long is left as it stands.
const LONGEST_GAME: usize = 110;

fn run(plan: &Plan<'_>) -> Vec<u8> {
    let boards: Vec<Geometry> =
        (SMALLEST_BOARD..=MAX_SIZE).map(|size| Geometry::new(size, 5)).collect();
    let (mut learner, mut rounds) = (Learner::new(plan.random(0, u64::MAX)), Vec::new());
    for (round, (games, nodes, passes)) in ROUNDS.into_iter().enumerate() {
        let network = (round > 0).then(|| Network::new(learner.weights()));
        let play = |game| {
            let mut random = plan.random(round, game);
            // Most games are on the usual board.
            let size = if random.below(4) > 0 { 15 } else { random.pick(&[9, 11, 13, 17, 20]) };
            let geometry = &boards[usize::from(size - SMALLEST_BOARD)];
            play(
                &Lines { geometry, block: BlockPolicy::Off, network: network.as_ref() },
                nodes,
                random,
            )
        };
        rounds.push(Vec::from_par_iter((0..plan.games(games)).into_par_iter().flat_map_iter(play)));
        rounds.drain(..rounds.len().saturating_sub(KEPT_ROUNDS));
        let mut examples: Vec<&Example> = rounds.iter().flatten().collect();
        let [value, policy] = learner.learn(&boards, &mut examples, passes);
        let (round, count) = (round + 1, examples.len());
        (plan.report)(format!(
            "round {round}: {count} positions, losses {value:.4} and {policy:.4}"
        ));
    }
    learner.weights().iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

/// The marks of a game, with player 0 to move.
type Marks = Vec<(CellIndex, Player)>;

/// Makes player 0's move, and exchanges the players so that it is player 0's turn again.
fn make(marks: &mut Marks, cell: CellIndex) {
    marks.push((cell, 0));
    marks.iter_mut().for_each(|(_, player)| *player ^= 1);
}

/// Plays one game, and gives the positions in which a search would ask the network.
fn play(model: &Lines<'_>, nodes: u64, mut random: Random) -> Vec<Example> {
    let geometry = model.geometry;
    let mut marks = opening(model, &mut random);
    // For each turn: its example, its mover's share of the point, and the weight of hindsight.
    let mut turns: Vec<(Option<Example>, f32, f32)> = Vec::new();
    while marks.len() < LONGEST_GAME.min(geometry.cells() - 1) {
        let node = model.node(2, &marks);
        let is_attacked = match model.foresee(&node, u32::MAX) {
            Foresight::Won(winner, _) => {
                turns.push((None, f32::from(winner.index() == 0), 0.0));
                break;
            }
            Foresight::Forced(mv) => {
                turns.push((None, 0.5, 1.0));
                make(&mut marks, geometry.cell(mv));
                continue;
            }
            Foresight::Open { is_attacked, .. } => is_attacked,
        };
        let Opinion { best, share, value } = search(model, &marks, nodes, None);
        let is_careless = random.below(CARELESS_ONE_IN) == 0;
        let near = marks.iter().fold(Cells::default(), |all, &(cell, _)| all | geometry.near(cell));
        let choices =
            if is_attacked { node.grid.answers_to_forks(0) } else { near & node.grid.empty() };
        let cell = if is_careless && !choices.is_empty() {
            let some =
                [(); 6].map(|()| geometry.move_to(random.pick(&Vec::from_iter(choices.iter()))));
            search(model, &marks, nodes, Some(&some)).best
        } else {
            best
        };
        let example = Example {
            size: geometry.size,
            marks: [0, 1]
                .map(|who| marks.iter().filter(|mark| mark.1 == who).map(|mark| mark.0).collect()),
            choices,
            // In a lost position no move is better than another.
            best: (value != Value::Loss && choices.contains(best)).then_some(best as u16),
            share,
        };
        let hindsight = if cell == best && value == Value::Unknown { HINDSIGHT } else { 0.0 };
        turns.push((Some(example), share, hindsight));
        make(&mut marks, cell);
    }
    for ply in (1..turns.len()).rev() {
        let later = 1.0 - turns[ply].1;
        let (_, share, hindsight) = &mut turns[ply - 1];
        *share += *hindsight * (later - *share);
    }
    turns
        .into_iter()
        .filter_map(|(example, share, _)| Some(Example { share, ..example? }))
        .collect()
}

/// A few random marks close together, anywhere on the board. Most such openings are won already,
/// so it takes the most even of several.
fn opening(model: &Lines<'_>, random: &mut Random) -> Marks {
    let size = usize::from(model.geometry.size);
    let tries = [(); 6].map(|()| {
        let side = 4 + random.below(6);
        let (top, left) = (random.below(size - side + 1), random.below(size - side + 1));
        let mut cells =
            Vec::from_iter((0..side * side).map(|at| (top + at / side) * size + left + at % side));
        random.shuffle(&mut cells);
        let mut marks = Marks::new();
        cells[..1 + random.below(7)].iter().for_each(|&cell| make(&mut marks, cell));
        ((search(model, &marks, 60, None).share - 0.5).abs(), marks)
    });
    tries.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).expect("there are some").1
}

/// What a search makes of a position.
struct Opinion {
    best: CellIndex,
    /// The share of the point that the mover can expect.
    share: f32,
    value: Value,
}

/// Searches all moves, or takes one glance at only `some`.
fn search(model: &Lines<'_>, marks: &Marks, nodes: u64, some: Option<&[Move]>) -> Opinion {
    let node = model.node(2, marks);
    let all = model.geometry.moves(&node.grid.empty());
    let goal = Goal { ignores_ties: true, max_depth: some.map(|_| 1), ..Goal::PLAIN };
    let mut tree = Tree::new(model, node, some.unwrap_or(&all), goal);
    tree.deepen(&mut Budget::new(nodes, &|| false));
    let share = 1.0 / (1.0 + (-tree.score() as f32 / LEAD_OF_LOGIT).exp());
    Opinion { best: model.geometry.cell(tree.best()[0]), share, value: tree.value() }
}
