//! The training loop.

use std::time::Instant;

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use shakmaty::Color;

use super::{
    examples::{Example, families},
    model::{Errors, Model, Row, Scratch, add},
};
use crate::{
    lab::adam::Adam,
    search::evaluation::{
        inputs::{PLACEMENTS, ROWS, View, ZONES},
        network::WIDTH,
    },
};

const FAMILIES_IN_A_BATCH: usize = 1536;
const FIRST_RATE: f32 = 1.2e-3;
const WARMING_STEPS: f32 = 200.0;
/// The last so many families are kept out, to measure the error.
const CHECKING_FAMILIES: usize = 20_000;

/// A placement's weights in a zone are those that all zones share, plus the zone's own. So a rare
/// zone learns from the common ones.
struct Trainer {
    model: Model,
    gradient: Model,
    /// Only their rows are used: the zones' own weights, and the shared ones in the first zone.
    parts: [Model; 2],
    /// The means and squares of the slopes: of the model, and of the shared weights.
    moments: [[Model; 2]; 2],
    adam: Adam,
    /// For the zones' own weights, which stay near 0 unless the examples insist.
    wary_adam: Adam,
}

impl Trainer {
    fn step(&mut self, rate: f32) {
        self.adam.begin_step(rate);
        self.wary_adam.begin_step(rate / 2.0);
        let [[mean, square], [shared_mean, shared_square]] = &mut self.moments;
        let [own, shared] = &mut self.parts;
        for placement in 0..PLACEMENTS {
            let rows = (0..ZONES).map(|zone| zone * PLACEMENTS + placement);
            let mut slopes = Row([0.0; WIDTH]);
            for row in rows.clone() {
                add(&mut slopes.0, 1.0, &self.gradient.rows[row].0);
            }
            let [weights, its_mean, its_square] =
                [&mut *shared, &mut *shared_mean, &mut *shared_square]
                    .map(|model| &mut model.rows[placement].0);
            self.adam
                .apply(weights, &mut slopes.0, its_mean, its_square);
            for row in rows {
                let [own, slopes, mean, square] =
                    [&mut *own, &mut self.gradient, &mut *mean, &mut *square]
                        .map(|model| &mut model.rows[row].0);
                self.wary_adam.apply(own, slopes, mean, square);
                self.model.rows[row].0 = *own;
                add(&mut self.model.rows[row].0, 1.0, weights);
            }
        }
        for row in ZONES * PLACEMENTS..ROWS {
            let [weights, slopes, mean, square] = [
                &mut self.model,
                &mut self.gradient,
                &mut *mean,
                &mut *square,
            ]
            .map(|model| &mut model.rows[row].0);
            self.adam.apply(weights, slopes, mean, square);
        }
        let [weights, slopes, mean, square] =
            [&mut self.model, &mut self.gradient, mean, square].map(Model::dense_parts);
        let moments = mean.into_iter().zip(square);
        for ((weights, slopes), (mean, square)) in weights.into_iter().zip(slopes).zip(moments) {
            self.adam.apply(weights, slopes, mean, square);
        }
    }
}

/// Gives the file of weights.
pub(super) fn fit(examples: &[Example], epochs: usize) -> Vec<u8> {
    let mut random = StdRng::seed_from_u64(1);
    let mut families = families(examples);
    let checking = families.split_off(families.len() - CHECKING_FAMILIES);
    let model = Model::random(&mut random);
    let mut trainer = Trainer {
        parts: [Model::zeroed(), model.clone()],
        model,
        gradient: Model::zeroed(),
        moments: [(); 2].map(|()| [Model::zeroed(), Model::zeroed()]),
        adam: Adam::new(0.03, 1e-5),
        wary_adam: Adam::new(0.3, 1e-4),
    };
    let all_steps = (epochs * families.len().div_ceil(FAMILIES_IN_A_BATCH)) as f32;
    let (started, mut steps) = (Instant::now(), 0.0);
    let mut scratch = Scratch::default();
    for epoch in 1..=epochs {
        families.shuffle(&mut random);
        let mut seen = Errors::default();
        for batch in families.chunks(FAMILIES_IN_A_BATCH) {
            // Copying first fetches them from memory side by side.
            let batch = batch.concat();
            let mut batch = super::examples::families(&batch);
            // Like positions use the same rows, which then stay in the processor's cache.
            batch.sort_by_cached_key(|family| {
                let men = family[0].men;
                (Color::ALL.map(|side| View::of(men, side)), men.0)
            });
            for family in batch {
                (trainer.model).learn(family, &mut trainer.gradient, &mut scratch, &mut seen);
            }
            steps += 1.0;
            let share = (steps / WARMING_STEPS).min(1.0) * (1.0 - steps / all_steps);
            trainer.step(FIRST_RATE * share);
        }
        let (mut unseen, mut unused) = (Errors::default(), Model::zeroed());
        for family in &checking {
            trainer
                .model
                .learn(family, &mut unused, &mut scratch, &mut unseen);
        }
        let [on_seen, on_unseen] = [&seen, &unseen].map(|sum| sum.absolute / sum.count as f64);
        eprintln!(
            "epoch {epoch}, {} s: the mean error is {on_seen:.2} centipawns on {} examples, and {on_unseen:.2} on others",
            started.elapsed().as_secs(),
            seen.count
        );
    }
    trainer.model.into_file()
}
