//! Gradient descent on the network's weights, by the method called Adam.
//!
//! The loss is the cross-entropy of the estimate with a position's share of the point, plus that of
//! the policy with its best move.

use rayon::prelude::*;

use super::shapes::{SHAPES, TABLES, Views};
use super::{
    CEILING, HIDDEN, Head, LANES, Network, SMALLEST_BOARD, TOTAL_SCALE, WIDTH, add_times, dot,
    vectors,
};
use crate::line::search::cells::Cells;
use crate::line::search::geometry::Geometry;
use crate::search::fitting::Random;
use crate::search::vectors::{Instructions, with_best};

/// The weights change once for so many positions. They are worked out in parts of a fixed size, so
/// that the sum does not depend on the number of threads.
const BATCH: usize = 512;
const PART: usize = 256;

/// The size of the first step of each call to [`Learner::learn`]. It falls evenly to 0.
const RATE: f32 = 0.01;

/// How much of the mean of the gradients is kept at each step, and of the mean of their squares.
const MOMENTUM: [f32; 2] = [0.9, 0.995];

/// The policy's loss counts this much, beside the estimate's.
const POLICY_WEIGHT: f32 = 0.1;

/// A position with player 0 to move, and what the network should make of it.
#[derive(Clone, Copy)]
pub struct Example {
    pub size: u8,
    pub marks: [Cells; 2],
    /// The moves that a search would list, and the one that it found best.
    pub choices: Cells,
    pub best: Option<u16>,
    /// The share of the point that player 0 can expect.
    pub share: f32,
}

pub struct Learner {
    weights: Vec<f32>,
    /// For each weight, the running means of its gradient and of that squared.
    means: Vec<[f32; 2]>,
    random: Random,
}

/// How the loss on some examples changes with each weight, and the two parts of that loss.
struct Gradient {
    vectors: Vec<[f32; LANES]>,
    head: Head,
    losses: [f64; 2],
}

impl Learner {
    pub fn new(mut random: Random) -> Learner {
        let start = |index: usize| match TABLES.has_marks.get(index / WIDTH) {
            Some(false) => 0.0,
            _ => (random.below(2001) as f32 - 1000.0) * 1e-4,
        };
        let weights = (0..Network::WEIGHTS).map(start).collect();
        Learner { weights, means: vec![[0.0, 1e-4]; Network::WEIGHTS], random }
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Makes so many `passes` over the `examples`. Gives the two mean losses of the last one.
    /// `boards` has one of each size, from the smallest.
    pub fn learn(
        &mut self,
        boards: &[Geometry],
        examples: &mut [&Example],
        passes: usize,
    ) -> [f64; 2] {
        let empty_boards: Vec<Views> = boards.iter().map(Views::new).collect();
        let mut losses = [0.0; 2];
        let batches = examples.len().div_ceil(BATCH);
        for pass in 0..passes {
            self.random.shuffle(examples);
            losses = [0.0; 2];
            for (batch, examples) in examples.chunks(BATCH).enumerate() {
                let (of_shapes, of_head) = self.weights.split_at(SHAPES * WIDTH);
                let (vectors, head) = (vectors(of_shapes), Head::new(of_head));
                let gradient_of = |part: &[&Example]| {
                    let mut sum = Gradient {
                        vectors: vec![[0.0; LANES]; SHAPES],
                        head: Head::ZERO,
                        losses: [0.0; 2],
                    };
                    for example in part {
                        let views =
                            empty_boards[usize::from(example.size - SMALLEST_BOARD)].clone();
                        with_best!(|cpu| cpu.run(
                            #[inline(always)]
                            || sum.add(example, views, &vectors, &head)
                        ));
                    }
                    (sum.losses, sum.by_weight())
                };
                let parts: Vec<_> = examples.par_chunks(PART).map(gradient_of).collect();
                let mut gradient = vec![0.0; Network::WEIGHTS];
                for (loss, part) in &parts {
                    losses = [losses[0] + loss[0], losses[1] + loss[1]];
                    gradient.iter_mut().zip(part).for_each(|(sum, one)| *sum += one / BATCH as f32);
                }
                let done = (pass * batches + batch) as f32 / (passes * batches) as f32;
                self.step(&gradient, RATE * (1.0 - done));
            }
        }
        losses.map(|loss| loss / examples.len() as f64)
    }

    fn step(&mut self, gradient: &[f32], rate: f32) {
        for ((weight, [mean, square]), slope) in
            self.weights.iter_mut().zip(&mut self.means).zip(gradient)
        {
            // Adding a trifle keeps the means from the tiny numbers that processors are slow with.
            *mean = MOMENTUM[0] * *mean + (1.0 - MOMENTUM[0]) * slope + 1e-30;
            *square = MOMENTUM[1] * *square + (1.0 - MOMENTUM[1]) * slope * slope + 1e-14;
            *weight -= rate * *mean / square.sqrt();
        }
    }
}

impl Gradient {
    /// Runs the network on `example`, and then works back from its errors to every weight.
    #[inline(always)]
    fn add(&mut self, example: &Example, mut views: Views, vectors: &[[f32; LANES]], head: &Head) {
        let (tables, marked) = (&*TABLES, example.marks[0] | example.marks[1]);
        for (player, marks) in example.marks.iter().enumerate() {
            marks.iter().for_each(|cell| views.toggle(cell, player, |_, _, _| {}));
        }
        // Each empty cell that matters, with its shapes and its clipped vector.
        let (mut cells, mut total) = (Vec::with_capacity(256), [0.0; LANES]);
        for cell in (0..usize::from(example.size).pow(2)).filter(|&cell| !marked.contains(cell)) {
            let shapes = [0, 1, 2, 3].map(|direction| tables.shape(views.of(cell), direction));
            if shapes.iter().any(|&shape| tables.has_marks[shape]) || example.choices.contains(cell)
            {
                let mut vector = [0.0f32; LANES];
                for shape in shapes {
                    add_times(&mut vector, &vectors[shape], 1.0);
                }
                for lane in &mut vector {
                    *lane = lane.clamp(0.0, CEILING);
                }
                add_times(&mut total, &vector, TOTAL_SCALE);
                cells.push((cell, shapes, vector));
            }
        }
        let hidden = head.hidden(&total);

        let share = (1.0 / (1.0 + (-head.value(&hidden)).exp())).clamp(1e-6, 1.0 - 1e-6);
        let value_error = share - example.share;
        self.losses[0] -=
            f64::from(example.share * share.ln() + (1.0 - example.share) * (1.0 - share).ln());

        // How much too likely the policy finds each cell.
        let (policy, mut move_errors) = (head.policy(&hidden), vec![0.0; cells.len()]);
        let mut policy_errors = [0.0; LANES];
        if let Some(best) = example.best.map(usize::from) {
            for (odds, (cell, _, vector)) in move_errors.iter_mut().zip(&cells) {
                if example.choices.contains(*cell) {
                    *odds = dot(vector, &policy).clamp(-60.0, 60.0).exp();
                }
            }
            let sum: f32 = move_errors.iter().sum();
            for (error, (cell, _, vector)) in move_errors.iter_mut().zip(&cells) {
                if *cell == best {
                    self.losses[1] -= f64::from(*error / sum).max(1e-9).ln();
                }
                *error = POLICY_WEIGHT * (*error / sum - f32::from(*cell == best));
                add_times(&mut policy_errors, vector, *error);
            }
        }

        let mut hidden_errors = [0.0; HIDDEN];
        for (neuron, &input) in hidden.iter().chain([&1.0]).enumerate().filter(|it| *it.1 > 0.0) {
            self.head.value[neuron] += input * value_error;
            add_times(&mut self.head.policy[neuron], &policy_errors, input);
            if let Some(error) = hidden_errors.get_mut(neuron) {
                *error =
                    head.value[neuron] * value_error + dot(&head.policy[neuron], &policy_errors);
            }
        }
        let mut total_errors = [0.0; LANES];
        for (lane, &input) in total.iter().chain([&1.0]).enumerate() {
            add_times(&mut self.head.hidden[lane], &hidden_errors, input);
            if let Some(error) = total_errors.get_mut(lane) {
                *error = TOTAL_SCALE * dot(&head.hidden[lane], &hidden_errors);
            }
        }
        for ((_, shapes, vector), move_error) in cells.iter().zip(move_errors) {
            let mut errors = total_errors;
            add_times(&mut errors, &policy, move_error);
            for lane in 0..LANES {
                // A lane that was clipped does not follow its weights.
                errors[lane] = if (vector[lane] > 0.0) & (vector[lane] < CEILING) {
                    errors[lane]
                } else {
                    0.0
                };
            }
            for &shape in shapes {
                add_times(&mut self.vectors[shape], &errors, 1.0);
            }
        }
    }

    /// In the order of the weights. The shapes with no mark keep theirs at 0.
    fn by_weight(mut self) -> Vec<f32> {
        let (tables, mut slopes) = (&*TABLES, Vec::with_capacity(Network::WEIGHTS));
        for (shape, &exchanged) in tables.exchanged.iter().enumerate() {
            let halves =
                self.vectors[shape].iter().zip(&self.vectors[usize::from(exchanged)][WIDTH..]);
            slopes.extend(
                halves.map(|(own, theirs)| f32::from(tables.has_marks[shape]) * (own + theirs)),
            );
        }
        slopes.extend(self.head.weights().map(|slope| *slope));
        slopes
    }
}
