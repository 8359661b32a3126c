//! Fits the network with AdamW, on one core and from a fixed seed.

use std::time::Instant;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use shakmaty::{Color, Position};

use crate::{
    Result, Turn, backward,
    human::{
        features::Features,
        network::{GATE_ROWS, HIDDEN_ROWS, Network, ROWS, Row, WIDTH},
        tactics::material,
    },
    turns,
};

const SEED: u64 = 1;
const BATCH: usize = 1024;
const LEARNING_RATE: f32 = 0.003;
const WARM_UP_STEPS: f32 = 100.0;
const WEIGHT_DECAY: f32 = 0.25;
/// Large enough to slow the rows of rare facts, which would otherwise learn their few examples.
const EPSILON: f32 = 0.05;
/// A position given as a FEN has no last move, so the network must do without one too.
const SHARE_WITHOUT_LAST_MOVE: f64 = 0.25;
/// One game in so many is held back, to show how the fit is going.
const HELD_BACK: usize = 100;

pub(crate) struct Example {
    pub features: Features,
    /// The played move's place among the legal ones.
    pub played: usize,
}

struct AdamW {
    mean: Vec<Row>,
    square: Vec<Row>,
    steps: i32,
}

impl AdamW {
    /// Applies the gradient, and clears it.
    fn step(&mut self, rows: &mut [Row], gradient: &mut [Row], rate: f32) {
        const KEEP_MEAN: f32 = 0.9;
        const KEEP_SQUARE: f32 = 0.995;
        self.steps += 1;
        let unbiased =
            (1.0 - KEEP_SQUARE.powi(self.steps)).sqrt() / (1.0 - KEEP_MEAN.powi(self.steps));
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((row, slope), (mean, square)) in rows.iter_mut().zip(gradient).zip(moments) {
            *mean = Row::from_fn(|at| KEEP_MEAN * mean.0[at] + (1.0 - KEEP_MEAN) * slope.0[at]);
            *square = Row::from_fn(|at| {
                KEEP_SQUARE * square.0[at] + (1.0 - KEEP_SQUARE) * slope.0[at] * slope.0[at]
            });
            *row = Row::from_fn(|at| {
                let direction = unbiased * mean.0[at] / (square.0[at].sqrt() + EPSILON);
                row.0[at] - rate * (direction + WEIGHT_DECAY * row.0[at])
            });
            *slope = Row::ZERO;
        }
    }
}

/// The first moves, lopsided games and the fastest play teach little, so only some are kept.
fn share_kept(turn: &Turn) -> f64 {
    let [white, black] = Color::ALL.map(|side| material(turn.position.board(), side));
    if turn.position.fullmoves().get() <= 2 {
        0.3
    } else if white.abs_diff(black) >= 8 || turn.player.leisure() < -1.5 {
        0.5
    } else {
        1.0
    }
}

fn examples<'a>(
    games: impl Iterator<Item = &'a String>,
    random: &mut StdRng,
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for game in games {
        for turn in turns(game)? {
            if !random.random_bool(share_kept(&turn)) {
                continue;
            }
            let last_move = turn.last_move.filter(|_| !random.random_bool(SHARE_WITHOUT_LAST_MOVE));
            let (moves, features) = Features::of(&turn.position, last_move, &turn.player);
            let played = moves.iter().position(|&one| Some(one) == turn.played);
            examples.extend(
                played.filter(|_| moves.len() > 1).map(|played| Example { features, played }),
            );
        }
    }
    Ok(examples)
}

fn untrained(random: &mut StdRng) -> Network {
    let rows = (0..ROWS).map(|row| {
        let spread = match row {
            ..GATE_ROWS => 0.04,
            GATE_ROWS..HIDDEN_ROWS => 0.03,
            _ => 0.15,
        };
        Row([(); WIDTH].map(|()| random.random_range(-spread..spread)))
    });
    Network { rows: rows.collect() }
}

/// The inverse of `Network::unpack`.
fn pack(network: &Network) -> Vec<u8> {
    let pack_row = |row: &Row| {
        let scale = row.0.iter().fold(0.0, |largest, weight| weight.abs().max(largest)) / 127.0;
        let bytes = row.0.map(|weight| ((weight / scale).round() as i8).cast_unsigned());
        scale.to_le_bytes().into_iter().chain(bytes)
    };
    network.rows.iter().flat_map(pack_row).collect()
}

fn quality(network: &Network, examples: &[Example]) -> String {
    let (mut loss, mut hits) = (0.0, 0.0);
    for example in examples {
        let chances = network.forward(&example.features).chances();
        loss -= chances[example.played].ln();
        hits += f64::from(chances.iter().all(|&chance| chance <= chances[example.played]));
    }
    let count = examples.len() as f64;
    format!("log loss {:.4}, top move {:.2}%", loss / count, 100.0 * hits / count)
}

/// The packed weights of a network that has seen every move of the games so many times.
pub(crate) fn weights(games: &[String], epochs: usize) -> Result<Vec<u8>> {
    let (mut random, start) = (StdRng::seed_from_u64(SEED), Instant::now());
    let held_back = examples(games.iter().step_by(HELD_BACK), &mut random)?;
    let others = games.chunks(HELD_BACK).flat_map(|chunk| &chunk[1..]);
    let mut training = examples(others, &mut random)?;
    eprintln!("{} positions, described in {:.0?}", training.len(), start.elapsed());

    let mut network = untrained(&mut random);
    let mut gradient = vec![Row::ZERO; ROWS];
    let mut optimiser = AdamW { mean: gradient.clone(), square: gradient.clone(), steps: 0 };
    let all_steps = (epochs * training.len().div_ceil(BATCH)) as f32;
    for epoch in 1..=epochs {
        training.shuffle(&mut random);
        for batch in training.chunks(BATCH) {
            for example in batch {
                backward::add(&network, example, &mut gradient, &mut random);
            }
            let step = optimiser.steps as f32;
            let rate = LEARNING_RATE * ((step + 1.0) / WARM_UP_STEPS).min(1.0 - step / all_steps);
            optimiser.step(&mut network.rows, &mut gradient, rate);
        }
        eprintln!("epoch {epoch}, {:.0?}: {}", start.elapsed(), quality(&network, &held_back));
    }
    let packed = pack(&network);
    eprintln!("packed: {}", quality(&Network::unpack(&packed), &held_back));
    Ok(packed)
}
