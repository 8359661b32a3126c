//! Which move a person plays: a small network, trained on rated games, that needs no engine.
//!
//! `examples/train_prior` compiles this folder by itself, so it imports nothing from the crate.

pub(crate) mod features;
pub(crate) mod network;
mod survey;
mod tables;
pub(crate) mod tactics;

use std::{ops::RangeInclusive, sync::LazyLock};

use shakmaty::{Chess, Move};

use self::{features::Features, network::Network};

/// The ratings of which the training games hold enough. Others count as the nearer end.
pub(crate) const COVERED_RATINGS: RangeInclusive<u16> = 1000..=2300;
/// The lengths of game that the training games cover, in seconds for each player.
const COVERED_SECONDS: RangeInclusive<f64> = 40.0..=7200.0;
/// Lichess reckons the length of a game by this many increments.
const USUAL_MOVES: f64 = 40.0;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::unpack(include_bytes!("prior.bin")));

/// Who is to move: a Lichess rating, and the game's time control.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Player {
    pub rating: u16,
    pub base_seconds: u32,
    pub increment_seconds: u32,
}

impl Player {
    /// The rating as a model reads it: 0 at 1600, and 1 more for each 400 points.
    pub(crate) fn skill(&self) -> f64 {
        let rating = self.rating.clamp(*COVERED_RATINGS.start(), *COVERED_RATINGS.end());
        (f64::from(rating) - 1600.0) / 400.0
    }

    /// The time control as a model reads it: 0 at ten minutes, and 1 more for each factor of four.
    pub(crate) fn leisure(&self) -> f64 {
        let seconds =
            f64::from(self.base_seconds) + USUAL_MOVES * f64::from(self.increment_seconds);
        (seconds.clamp(*COVERED_SECONDS.start(), *COVERED_SECONDS.end()) / 600.0).log2() / 2.0
    }
}

/// The chance of each legal move, in the order of `legal_moves`. `last_move` led to the position.
pub(crate) fn move_chances(
    position: &Chess,
    last_move: Option<Move>,
    player: &Player,
) -> Vec<(Move, f64)> {
    let (moves, features) = Features::of(position, last_move, player);
    moves.into_iter().zip(NETWORK.forward(&features).chances()).collect()
}

/// Chances in proportion to the exponentials of the logits.
pub(crate) fn softmax(logits: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut chances: Vec<f64> = logits.collect();
    let largest = chances.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    chances.iter_mut().for_each(|logit| *logit = (*logit - largest).exp());
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

#[cfg(test)]
mod tests;
