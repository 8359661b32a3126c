//! AdamW: how a batch's gradient moves the weights.

use multiversion::multiversion;

use crate::human::network::Network;

const KEEP_MEAN: f32 = 0.9;
const KEEP_SQUARE: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.13;
/// Large enough to slow the rows of rare facts, which would otherwise learn their few examples.
const EPSILON: f32 = 0.07;
/// Keeps the moments of idle rows from the tiniest numbers, on which processors are slow.
const FLOOR: f32 = 1e-12;

pub(super) struct AdamW {
    mean: Network,
    square: Network,
    steps: i32,
}

impl AdamW {
    pub(super) fn new() -> Self {
        Self {
            mean: Network::zeroed(),
            square: Network::zeroed(),
            steps: 0,
        }
    }

    /// Applies the sum of two gradients, and clears them.
    pub(super) fn step(&mut self, network: &mut Network, gradients: [&mut Network; 2], rate: f32) {
        self.steps += 1;
        let unbiased =
            (1.0 - KEEP_SQUARE.powi(self.steps)).sqrt() / (1.0 - KEEP_MEAN.powi(self.steps));
        let [one, other] = gradients.map(Network::rows);
        let moments = self.mean.rows().into_iter().zip(self.square.rows());
        let rows = network.rows().into_iter().zip(one.into_iter().zip(other));
        for ((weights, (one, other)), (mean, square)) in rows.zip(moments) {
            step_row(weights, one, other, mean, square, rate, unbiased);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn step_row(
    weights: &mut [f32],
    one: &mut [f32],
    other: &mut [f32],
    mean: &mut [f32],
    square: &mut [f32],
    rate: f32,
    unbiased: f32,
) {
    let slopes = one.iter_mut().zip(other);
    let moments = mean.iter_mut().zip(square);
    for (weight, ((one, other), (mean, square))) in weights.iter_mut().zip(slopes.zip(moments)) {
        let slope = std::mem::take(one) + std::mem::take(other) + FLOOR;
        *mean = KEEP_MEAN * *mean + (1.0 - KEEP_MEAN) * slope;
        *square = KEEP_SQUARE * *square + (1.0 - KEEP_SQUARE) * slope * slope;
        let direction = unbiased * *mean / (square.sqrt() + EPSILON);
        *weight -= rate * (direction + WEIGHT_DECAY * *weight);
    }
}
