//! The chance of each move, once the engine's scores have corrected a human model's guess.
//!
//! `scripts/risk/correction.py` fits the weights, and mirrors the terms.

use crate::{
    chess::score::{Mover, Score},
    human::{Player, softmax},
};

/// lc0 rounds a smaller chance to nothing, but no move is out of the question.
const LEAST_GUESS: f64 = 3e-5;
/// The lead that multiplies the odds of winning by e.
const CENTIPAWNS_PER_LOGIT: f64 = 270.0;
/// The loss in winning chance beyond which a worse move is hardly rarer than a bad one.
const NOTICED_LOSS: f64 = 0.04;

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

impl Candidate {
    fn score_at_a_glance(&self) -> Score<Mover> {
        self.by_depth.first().map_or(self.score, |&(_, score)| score)
    }
}

/// The chance that each candidate is played. They sum to 1.
pub(crate) fn chances(candidates: &[Candidate], player: &Player, prior: Prior) -> Vec<f64> {
    let weights: [f64; 5] = match prior {
        Prior::Own => include!("../human/correction_own.in"),
        Prior::Maia => include!("../human/correction_maia.in"),
    };
    let losses = felt_losses(candidates.iter().map(|one| one.score));
    let glances = felt_losses(candidates.iter().map(Candidate::score_at_a_glance));
    softmax(candidates.iter().zip(losses).zip(glances).map(|((one, loss), glance)| {
        let guess = one.prior.max(LEAST_GUESS).ln();
        let terms = [guess, loss, glance, loss * player.skill(), loss * player.leisure()];
        terms.iter().zip(weights).map(|(term, weight)| term * weight).sum()
    }))
}

/// Each score's loss in winning chance against the best of them, on a logarithmic scale.
fn felt_losses(scores: impl Iterator<Item = Score<Mover>>) -> Vec<f64> {
    let logits = scores.map(|score| f64::from(score.clamped_centipawns()) / CENTIPAWNS_PER_LOGIT);
    let winning: Vec<f64> = logits.map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
    let best = winning.iter().copied().fold(0.0, f64::max);
    winning.iter().map(|chance| ((best - chance) / NOTICED_LOSS).ln_1p()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::score::Eval::{self, Cp, Mate};

    const CLUB: Player = Player { rating: 1600, base_seconds: 600, increment_seconds: 0 };

    fn candidate(prior: f64, at_a_glance: Eval, in_the_end: Eval) -> Candidate {
        let score = Score::new(in_the_end);
        Candidate { prior, score, by_depth: vec![(1, Score::new(at_a_glance)), (8, score)] }
    }

    /// The chance of a move that loses three pawns, against a sound one that is guessed as often.
    fn chance_of_mistake(at_a_glance: Eval, player: Player, prior: Prior) -> f64 {
        let moves = [candidate(0.5, at_a_glance, Cp(-300)), candidate(0.5, Cp(0), Cp(0))];
        chances(&moves, &player, prior)[0]
    }

    #[test]
    fn a_hidden_mistake_is_likelier_than_a_plain_one() {
        for prior in [Prior::Own, Prior::Maia] {
            let [plain, hidden] =
                [Cp(-300), Cp(0)].map(|eval| chance_of_mistake(eval, CLUB, prior));
            assert!(plain < hidden && hidden < 0.5, "{plain} and {hidden}");
        }
    }

    #[test]
    fn skill_and_time_both_prevent_mistakes() {
        let chance = |player| chance_of_mistake(Cp(0), player, Prior::Own);
        assert!(chance(Player { rating: 2000, ..CLUB }) < chance(CLUB));
        assert!(chance(Player { increment_seconds: 30, ..CLUB }) < chance(CLUB));
    }

    #[test]
    fn chances_sum_to_one_even_with_mates_and_guesses_of_nothing() {
        let mating = Candidate { prior: 0.0, score: Score::new(Mate(1)), by_depth: Vec::new() };
        let found = chances(&[mating, candidate(0.0, Cp(9000), Mate(-2))], &CLUB, Prior::Maia);
        assert!((found[0] + found[1] - 1.0).abs() < 1e-12 && found[0] > found[1]);
        assert!(chances(&[], &CLUB, Prior::Own).is_empty());
    }
}
