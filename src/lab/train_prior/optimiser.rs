//! How a batch's gradient moves the weights.

use crate::{human::network::Network, lab::adam::Adam};

pub(super) struct AdamW {
    adam: Adam,
    mean: Network,
    square: Network,
}

impl AdamW {
    pub(super) fn new() -> Self {
        Self {
            // The epsilon is large enough to slow the rows of rare facts, which would otherwise
            // learn their few examples.
            adam: Adam::new(0.13, 0.07),
            mean: Network::zeroed(),
            square: Network::zeroed(),
        }
    }

    /// Applies the sum of two gradients, and clears them.
    pub(super) fn step(&mut self, network: &mut Network, gradients: [&mut Network; 2], rate: f32) {
        self.adam.begin_step(rate);
        let [one, other] = gradients.map(Network::rows);
        let moments = self.mean.rows().into_iter().zip(self.square.rows());
        let rows = network.rows().into_iter().zip(one.into_iter().zip(other));
        for ((weights, (one, other)), (mean, square)) in rows.zip(moments) {
            for (sum, part) in one.iter_mut().zip(other) {
                *sum += std::mem::take(part);
            }
            self.adam.apply(weights, one, mean, square);
        }
    }
}
