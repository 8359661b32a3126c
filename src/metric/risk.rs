//! The chance of each move, once the engine's scores have corrected a human model's guess.

use crate::{
    chess::score::{Mover, Score},
    human::{Player, softmax},
};

/// Where the first guess comes from. Each has its own correction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prior {
    Own,
    Maia,
}

pub(crate) struct Candidate {
    /// The human model's chance for the move.
    pub prior: f64,
    pub score: Score<Mover>,
    /// The score at each depth of the move's search, shallowest first. Empty if it ends the game.
    pub by_depth: Vec<(u8, Score<Mover>)>,
}

/// The chance that each candidate is played. They sum to 1.
pub(crate) fn chances(candidates: &[Candidate], player: &Player, prior: Prior) -> Vec<f64> {
    let weights = match prior {
        Prior::Own | Prior::Maia => [0.832, -0.283, -0.427, -0.515, -0.244],
    };
    let losses = |score: fn(&Candidate) -> Score<Mover>| -> Vec<f64> {
        let scores = candidates.iter().map(|one| score(one).clamped_centipawns());
        let best = scores.clone().max().unwrap_or(0);
        scores.map(|score| (f64::from(best - score) / 50.0).ln_1p()).collect()
    };
    let deep = losses(|one| one.score);
    let shallow = losses(|one| one.by_depth.first().map_or(one.score, |first| first.1));
    softmax(candidates.iter().zip(deep).zip(shallow).map(|((one, deep), shallow)| {
        let prior = one.prior.max(1e-6).ln();
        let terms = [prior, deep, shallow, deep * player.skill(), deep * player.leisure()];
        terms.iter().zip(weights).map(|(term, weight)| term * weight).sum()
    }))
}
