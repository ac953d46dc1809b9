//! A small neural network for gomoku: who stands better, and which moves are worth trying.
//!
//! Each of the [`shapes`] has a vector of fitted numbers. An empty cell adds up the vectors of its
//! four shapes, and clips the sum at 0, which lets it tell two attacks that meet from two that do
//! not. The cells' sums are added up over the board, and the [`Head`] makes an estimate of that.
//! A move changes only 32 cells, so [`Features`] keeps the total up to date in little time.

mod features;
mod fitting;
mod lanes;
mod learner;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use features::Features;
pub use fitting::FIT;

use self::lanes::Lanes;
use self::shapes::{SHAPES, TABLES};
use super::geometry::Geometry;
use crate::search::model::{LateMove, Pruning};

/// The numbers in a shape's vector, as one player sees it.
const WIDTH: usize = 16;

/// A cell's vector: as one player sees it, and then as the other does.
const LANES: usize = 2 * WIDTH;

/// The neurons between the board's total and the estimate.
const HIDDEN: usize = 32;

/// A cell's sum is clipped at this too, so that a move's changes fit 16 bits.
const CEILING: f32 = 3.75;

/// The shapes' vectors are kept as whole numbers, in which this much is 1.
const ONE: f32 = 256.0;

/// The board's total is multiplied by this, to bring it near 1.
const TOTAL_SCALE: f32 = 1.0 / 8.0;

/// The estimate of a mover whose odds are e to 1. Odds of 3 to 1 are then a clear lead.
const LEAD_OF_LOGIT: f32 = 273.0;

/// A move's priority is this much lower if it is e times less likely to be the best.
const PRIORITY_OF_LOGIT: f32 = 100.0;

/// Smaller boards are mostly edge, and the network has not seen their games.
const SMALLEST_BOARD: u8 = 9;

/// A move *costs* more the later it comes and the less likely the network finds it. That is how
/// much less deeply it is searched, in hundredths of a move. The figures were tuned by self-play.
pub const PRUNING: Pruning = Pruning {
    first_moves: 16,
    reduction: |LateMove { depth, tried, priority }| {
        let cost = 72 * tried - priority * 5 / 8;
        (cost <= 145 * depth.max(1) + 35).then_some((cost - 15) / 100)
    },
    margin: 100,
    foreseen_moves: 3,
};

/// The weights that `cargo fit gomoku` writes: each an `f32`, least byte first.
static FITTED: LazyLock<Network> = LazyLock::new(|| {
    let (weights, _) = include_bytes!("weights.bin").as_chunks();
    Network::new(&Vec::from_iter(weights.iter().copied().map(f32::from_le_bytes)))
});

pub struct Network {
    /// Each shape's vector, as players 0 and 1 see it.
    vectors: Vec<Lanes>,
    head: Head,
}

impl Network {
    /// How many numbers are fitted: the shapes' and then the head's.
    const WEIGHTS: usize = SHAPES * WIDTH + Head::WEIGHTS;

    /// The fitted network, if it suits this board.
    pub fn fitted_for(geometry: &Geometry) -> Option<&'static Network> {
        (geometry.length == 5 && geometry.size >= SMALLEST_BOARD).then(|| &*FITTED)
    }

    fn new(weights: &[f32]) -> Network {
        let (of_shapes, of_head) = weights.split_at(SHAPES * WIDTH);
        let whole = |vector: [f32; LANES]| Lanes(vector.map(|lane| (lane * ONE).round() as i16));
        Network {
            vectors: vectors(of_shapes).into_iter().map(whole).collect(),
            head: Head::new(of_head),
        }
    }
}

/// Each shape's whole vector, from the `weights` of its first half.
fn vectors(weights: &[f32]) -> Vec<[f32; LANES]> {
    let whole = |(shape, &exchanged): (usize, &u16)| {
        let halves = [shape, exchanged.into()];
        std::array::from_fn(|lane| weights[halves[lane / WIDTH] * WIDTH + lane % WIDTH])
    };
    TABLES.exchanged.iter().enumerate().map(whole).collect()
}

/// The layers that follow the board's total. The last row of each holds its biases.
#[derive(Clone)]
struct Head {
    hidden: [[f32; HIDDEN]; LANES + 1],
    value: [f32; HIDDEN + 1],
    policy: [[f32; LANES]; HIDDEN + 1],
}

impl Head {
    const WEIGHTS: usize = (LANES + 1) * HIDDEN + (HIDDEN + 1) * (1 + LANES);

    const ZERO: Head = Head {
        hidden: [[0.0; HIDDEN]; LANES + 1],
        value: [0.0; HIDDEN + 1],
        policy: [[0.0; LANES]; HIDDEN + 1],
    };

    fn new(weights: &[f32]) -> Head {
        let mut head = Head::ZERO;
        head.weights().zip(weights).for_each(|(own, given)| *own = *given);
        head
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.hidden
            .iter_mut()
            .flatten()
            .chain(&mut self.value)
            .chain(self.policy.iter_mut().flatten())
    }

    /// The hidden neurons, from the board's `total` with the mover's half first.
    #[inline(always)]
    fn hidden(&self, total: &[f32; LANES]) -> [f32; HIDDEN] {
        let mut hidden = layer(&self.hidden, total);
        for neuron in &mut hidden {
            *neuron = if *neuron > 0.0 { *neuron } else { 0.0 };
        }
        hidden
    }

    /// The logarithm of the mover's odds.
    #[inline(always)]
    fn value(&self, hidden: &[f32; HIDDEN]) -> f32 {
        dot(&self.value[..HIDDEN], hidden) + self.value[HIDDEN]
    }

    /// What each lane of a cell's vector adds to the logarithm of its chance to be the best move.
    /// That depends on the whole board, which decides whether it is time to attack or to defend.
    #[inline(always)]
    fn policy(&self, hidden: &[f32; HIDDEN]) -> [f32; LANES] {
        layer(&self.policy, hidden)
    }
}

/// The biases in the last of `rows`, plus each other row times its input.
#[inline(always)]
fn layer<const N: usize>(rows: &[[f32; N]], inputs: &[f32]) -> [f32; N] {
    let mut sum = rows[inputs.len()];
    for (row, &input) in rows.iter().zip(inputs) {
        add_times(&mut sum, row, input);
    }
    sum
}

#[inline(always)]
fn add_times<const N: usize>(sum: &mut [f32; N], vector: &[f32; N], times: f32) {
    for lane in 0..N {
        sum[lane] += vector[lane] * times;
    }
}

/// It adds in a fixed order that suits vector instructions, so all processors get the same sum.
#[inline(always)]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
