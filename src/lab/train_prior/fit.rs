//! Fits the network from nothing, on two cores and from a fixed seed.

use std::{thread, time::Instant};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use super::{
    backward,
    examples::{Example, examples},
    games::Result,
    optimiser::AdamW,
    scout::Scout,
};
use crate::human::{
    network::{Network, Question},
    odds::logistic,
};

const SEED: u64 = 1;
const BATCH: usize = 2048;
const LEARNING_RATE: f32 = 0.0032;
const WARM_UP_STEPS: f32 = 60.0;
/// One game in so many is held back, to show how the fit is going.
const HELD_BACK: usize = 200;

/// What one of the two threads has to itself, so that the result does not depend on timing.
struct Worker {
    gradient: Network,
    random: StdRng,
}

struct Trainer {
    network: Network,
    optimiser: AdamW,
    workers: [Worker; 2],
    random: StdRng,
}

/// Gives each worker half of the items.
fn in_halves<Item: Sync, Answer: Send>(
    workers: &mut [Worker; 2],
    items: &[Item],
    work: impl Fn(&mut Worker, &[Item]) -> Answer + Sync,
) -> [Answer; 2] {
    let [here, there] = workers;
    let (front, back) = items.split_at(items.len() / 2);
    thread::scope(|scope| {
        let other = scope.spawn(|| work(there, back));
        [work(here, front), other.join().expect("a worker ends")]
    })
}

fn untrained(random: &mut StdRng) -> Network {
    let mut network = Network::zeroed();
    let mut scatter = |row: &mut [f32], spread: f32| {
        row.fill_with(|| random.random_range(-spread..spread));
    };
    for row in network.rows() {
        scatter(row, 0.04);
    }
    for row in network.second.weights() {
        scatter(row, 0.15);
    }
    for head in &mut network.heads {
        for row in head.third.weights().chain([&mut head.output.0[..]]) {
            scatter(row, 0.25);
        }
    }
    network
}

impl Trainer {
    fn new() -> Self {
        let mut random = StdRng::seed_from_u64(SEED);
        Self {
            network: untrained(&mut random),
            optimiser: AdamW::new(),
            workers: [(); 2].map(|()| Worker {
                gradient: Network::zeroed(),
                random: StdRng::from_rng(&mut random),
            }),
            random,
        }
    }

    fn examples(&mut self, games: &[&String], thinned: bool) -> Result<Vec<Example>> {
        let [front, back] = in_halves(&mut self.workers, games, |worker, games| {
            let mut scout = thinned.then(Scout::new);
            examples(games, scout.as_mut(), &mut worker.random).map_err(|error| error.to_string())
        });
        let mut all = front?;
        all.extend(back?);
        Ok(all)
    }

    /// The order in which to learn from the examples. The last epoch has only the recent ones, since
    /// it is today's players whom the network is to predict.
    fn schedule<'a>(&mut self, examples: &'a [Example], epochs: usize) -> Vec<&'a Example> {
        let mut schedule = Vec::new();
        for epoch in 1..=epochs {
            let start = schedule.len();
            let is_last = epoch == epochs && epochs > 1;
            schedule.extend(examples.iter().filter(|one| !(is_last && one.dated)));
            schedule[start..].shuffle(&mut self.random);
        }
        schedule
    }

    /// The rate of learning rises quickly, and then falls evenly to nothing.
    fn learn(&mut self, schedule: &[&Example], mut on_tenth: impl FnMut(&Network)) {
        let steps = schedule.len().div_ceil(BATCH);
        for (step, batch) in schedule.chunks(BATCH).enumerate() {
            in_halves(&mut self.workers, batch, |worker, examples| {
                let Worker { gradient, random } = worker;
                for example in examples {
                    backward::add(&self.network, example, gradient, random);
                }
            });
            let rising = (step + 1) as f32 / WARM_UP_STEPS;
            let rate = LEARNING_RATE * rising.min(1.0 - step as f32 / steps as f32);
            let gradients = self.workers.each_mut().map(|one| &mut one.gradient);
            self.optimiser.step(&mut self.network, gradients, rate);
            if 10 * (step + 1) / steps > 10 * step / steps {
                on_tenth(&self.network);
            }
        }
    }
}

/// The inverse of `Network::unpack`.
fn pack(mut network: Network) -> Vec<u8> {
    let mut packed = Vec::new();
    for row in network.rows() {
        let largest = row.iter().fold(0.0, |most, one| one.abs().max(most));
        let scale = largest / 127.0;
        packed.extend(scale.to_le_bytes());
        packed.extend((row.iter()).map(|weight| ((weight / scale).round() as i8).cast_unsigned()));
    }
    packed
}

fn chance_of_fault(network: &Network, example: &Example) -> f64 {
    let sums = network.sums(&example.features);
    logistic(network.logits(Question::Fault, &sums, &example.dials)[example.played])
}

fn quality(network: &Network, examples: &[Example]) -> String {
    let mut choice_loss = 0.0;
    let mut hits = 0.0;
    let mut fault_losses = Vec::new();
    for example in examples {
        let chances = example.chances(network);
        let played = chances[example.played];
        choice_loss -= played.ln();
        hits += f64::from(chances.iter().all(|&chance| chance <= played));
        if let Some(fault) = example.fault.map(f64::from) {
            let chance = chance_of_fault(network, example);
            fault_losses.push(-fault * chance.ln() - (1.0 - fault) * (1.0 - chance).ln());
        }
    }
    let count = examples.len() as f64;
    format!(
        "log loss {:.4}, top move {:.2}%, log loss of faults {:.4}",
        choice_loss / count,
        100.0 * hits / count,
        fault_losses.iter().sum::<f64>() / fault_losses.len() as f64
    )
}

/// The packed weights of a network that has seen its examples so many times.
pub(super) fn weights(games: &[String], epochs: usize) -> Result<Vec<u8>> {
    let start = Instant::now();
    let mut trainer = Trainer::new();
    let mut games: Vec<&String> = games.iter().collect();
    games.shuffle(&mut trainer.random);
    let (held_back, games) = games.split_at(games.len() / HELD_BACK);
    let mut held_back = trainer.examples(held_back, false)?;
    held_back.retain(|example| !example.dated);
    let report = |network: &Network| {
        eprintln!("{:.0?}: {}", start.elapsed(), quality(network, &held_back));
    };

    let all = trainer.examples(games, true)?;
    eprintln!("{:.0?}: {} positions", start.elapsed(), all.len());
    let schedule = trainer.schedule(&all, epochs);
    trainer.learn(&schedule, report);
    let packed = pack(trainer.network);
    report(&Network::unpack(&packed));
    Ok(packed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_heads_learn_from_their_gradient_and_survive_packing() {
        let game = "1500 1500 600 0 recent 0000030 e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#".to_owned();
        let mut trainer = Trainer::new();
        let examples = trainer.examples(&[&game], false).unwrap();
        let blunder = examples.iter().find(|one| one.fault == Some(1.0)).unwrap();
        for _ in 0..20 {
            let [one, other] = &mut trainer.workers;
            backward::add(
                &trainer.network,
                blunder,
                &mut one.gradient,
                &mut one.random,
            );
            let gradients = [&mut one.gradient, &mut other.gradient];
            (trainer.optimiser).step(&mut trainer.network, gradients, 0.01);
        }
        let network = Network::unpack(&pack(trainer.network));
        let chance = blunder.chances(&network)[blunder.played];
        let fault = chance_of_fault(&network, blunder);
        assert!(chance > 0.5 && fault > 0.8, "{chance} and {fault}");
    }
}
