//! A rough and very quick guess at which moves are rare, so that training can skip most of them.

use crate::human::{features::Features, odds::softmax, tables::MOVE_FACTS};

const LEARNING_RATE: f64 = 0.01;

/// A move's logit is the sum of one weight for each of its facts.
pub(super) struct Scout(Vec<f64>);

impl Scout {
    pub(super) fn new() -> Self {
        Self(vec![0.0; MOVE_FACTS])
    }

    /// Each move's chance, as it seemed before the scout learnt which was played.
    pub(super) fn guess_and_learn(&mut self, features: &Features, played: usize) -> Vec<f64> {
        let pieces: Vec<&[u16]> = features.pieces().collect();
        let moves = || (features.moves()).map(|(piece, facts)| pieces[piece].iter().chain(facts));
        let logits = moves().map(|facts| facts.map(|&fact| self.0[usize::from(fact)]).sum());
        let chances = softmax(logits);
        for (place, facts) in moves().enumerate() {
            let step = LEARNING_RATE * (f64::from(place == played) - chances[place]);
            facts.for_each(|&fact| self.0[usize::from(fact)] += step);
        }
        chances
    }
}
