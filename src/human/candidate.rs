//! A move with all that the first stage and the engine say of it.

use shakmaty::Move;

use crate::chess::score::{Mover, Score};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub legal: Move,
    /// The human model's chance for the move.
    pub prior: f64,
    /// Its chance of being bad if it is played, by its looks alone.
    pub suspicion: f64,
    pub score: Score<Mover>,
    /// The score at each depth of the move's search, shallowest first. Empty if it ends the game.
    pub by_depth: Vec<(u8, Score<Mover>)>,
    /// The engine's answer to it.
    pub reply: Option<Move>,
    /// For each depth of the position's own search, whether that preferred this move.
    pub preferred: Vec<bool>,
}

impl Candidate {
    pub(crate) fn is_at_most(&self, centipawns: f64) -> bool {
        self.centipawns() <= centipawns
    }

    pub(super) fn centipawns(&self) -> f64 {
        self.score.clamped_centipawns().into()
    }

    /// Its score in centipawns when its search had got no further than this.
    pub(super) fn centipawns_at(&self, depth: u8) -> f64 {
        let reached = self.by_depth.iter().rfind(|&&(other, _)| other <= depth);
        let found = reached.or(self.by_depth.first());
        let score = found.map_or(self.score, |&(_, score)| score);
        score.clamped_centipawns().into()
    }

    /// The share of the position's first few depths that preferred it, and of the later ones.
    pub(super) fn favour(&self) -> [f64; 2] {
        let (first, later) = self.preferred.split_at(self.preferred.len().min(4));
        [first, later].map(|depths| {
            let times = depths.iter().filter(|&&preferred| preferred).count();
            times as f64 / depths.len().max(1) as f64
        })
    }
}

/// The best score among the candidates, in centipawns.
pub(super) fn best_of(candidates: &[Candidate]) -> f64 {
    let scores = candidates.iter().map(Candidate::centipawns);
    scores.fold(f64::MIN, f64::max)
}
