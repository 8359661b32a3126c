//! AdamW, one row of weights at a time.

use multiversion::multiversion;

const KEEP_MEAN: f32 = 0.9;
const KEEP_SQUARE: f32 = 0.995;
/// Keeps the moments of idle rows from the tiniest numbers, on which processors are slow.
const FLOOR: f32 = 1e-12;

#[derive(Clone, Copy)]
pub(super) struct Adam {
    weight_decay: f32,
    epsilon: f32,
    steps: i32,
    rate: f32,
    /// Makes up for the moments having started at 0.
    unbiased: f32,
}

impl Adam {
    pub(super) fn new(weight_decay: f32, epsilon: f32) -> Self {
        Self {
            weight_decay,
            epsilon,
            steps: 0,
            rate: 0.0,
            unbiased: 0.0,
        }
    }

    pub(super) fn begin_step(&mut self, rate: f32) {
        self.steps += 1;
        self.rate = rate;
        self.unbiased =
            (1.0 - KEEP_SQUARE.powi(self.steps)).sqrt() / (1.0 - KEEP_MEAN.powi(self.steps));
    }

    /// Moves the weights against their slopes, and clears those.
    pub(super) fn apply(
        self,
        weights: &mut [f32],
        slopes: &mut [f32],
        mean: &mut [f32],
        square: &mut [f32],
    ) {
        apply(self, weights, slopes, mean, square);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn apply(
    adam: Adam,
    weights: &mut [f32],
    slopes: &mut [f32],
    mean: &mut [f32],
    square: &mut [f32],
) {
    let moments = mean.iter_mut().zip(square);
    for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(moments) {
        let slope = std::mem::take(slope) + FLOOR;
        *mean = KEEP_MEAN * *mean + (1.0 - KEEP_MEAN) * slope;
        *square = KEEP_SQUARE * *square + (1.0 - KEEP_SQUARE) * slope * slope;
        let direction = adam.unbiased * *mean / (square.sqrt() + adam.epsilon);
        *weight -= adam.rate * (direction + adam.weight_decay * *weight);
    }
}
