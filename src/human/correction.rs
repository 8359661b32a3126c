//! The chance of each move, once the engine's scores have corrected a human model's guess.
//!
//! `scripts/train-risk` fits the weights.

use shakmaty::{Chess, Position};

use super::{candidate::Candidate, odds::softmax, player::Player};
use crate::chess::score::{Eval, Mover, Score};

const TERMS: usize = 6;
/// Most training games were kept for being long, or worth analysing, so they lack the quick mates.
const LAST_EARLY_MOVE: u32 = 7;
const FULL_BOARD: usize = 26;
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

/// The chance that each candidate is played. They sum to 1.
pub(crate) fn chances(
    position: &Chess,
    candidates: &[Candidate],
    player: &Player,
    prior: Prior,
) -> Vec<f64> {
    let weights: [f64; TERMS] = match prior {
        Prior::Own => include!("correction_own.in"),
        Prior::Maia => include!("correction_maia.in"),
    };
    let logit = |terms: [f64; TERMS]| {
        let weighed = terms.iter().zip(weights);
        weighed.map(|(term, weight)| term * weight).sum()
    };
    softmax(terms(position, candidates, player).into_iter().map(logit))
}

/// What the weights weigh, for each candidate.
pub(crate) fn terms(
    position: &Chess,
    candidates: &[Candidate],
    player: &Player,
) -> Vec<[f64; TERMS]> {
    let losses = felt_losses(candidates.iter().map(|one| one.score));
    let glances = felt_losses(candidates.iter().map(|one| one.score_at(1)));
    let each = candidates.iter().zip(losses).zip(glances);
    each.map(|((one, loss), glance)| {
        [
            one.prior.max(LEAST_GUESS).ln(),
            loss,
            glance,
            loss * player.skill(),
            loss * player.leisure(),
            f64::from(is_quick_mate(position, one)),
        ]
    })
    .collect()
}

pub(super) fn is_quick_mate(position: &Chess, candidate: &Candidate) -> bool {
    // A FEN without its counters starts at move 1, however late it is.
    let is_early = position.fullmoves().get() <= LAST_EARLY_MOVE
        && position.board().occupied().count() >= FULL_BOARD;
    is_early && candidate.score.eval() == Eval::Mate(1)
}

/// Each score's loss in winning chance against the best of them, on a logarithmic scale.
fn felt_losses(scores: impl Iterator<Item = Score<Mover>>) -> Vec<f64> {
    let logits = scores.map(|score| f64::from(score.clamped_centipawns()) / CENTIPAWNS_PER_LOGIT);
    let winning: Vec<f64> = logits.map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
    let best = winning.iter().copied().fold(0.0, f64::max);
    winning
        .iter()
        .map(|chance| ((best - chance) / NOTICED_LOSS).ln_1p())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::score::Eval::{self, Cp, Mate};

    const CLUB: Player = Player {
        rating: 1600,
        given: None,
        opponent_lead: 0,
        base_seconds: 600,
        increment_seconds: 0,
    };

    fn any_move() -> shakmaty::Move {
        shakmaty::Position::legal_moves(&shakmaty::Chess::new())[0]
    }

    fn candidate(prior: f64, at_a_glance: Eval, in_the_end: Eval) -> Candidate {
        let score = Score::new(in_the_end);
        Candidate {
            legal: any_move(),
            prior,
            suspicion: 0.1,
            score,
            by_depth: vec![(1, Score::new(at_a_glance)), (8, score)],
        }
    }

    /// The chance of a move that loses three pawns, against a sound one that is guessed as often.
    fn chance_of_mistake(at_a_glance: Eval, player: Player, prior: Prior) -> f64 {
        let moves = [
            candidate(0.5, at_a_glance, Cp(-300)),
            candidate(0.5, Cp(0), Cp(0)),
        ];
        chances(&Chess::new(), &moves, &player, prior)[0]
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
        assert!(
            chance(Player {
                rating: 2000,
                ..CLUB
            }) < chance(CLUB)
        );
        assert!(
            chance(Player {
                increment_seconds: 30,
                ..CLUB
            }) < chance(CLUB)
        );
    }

    #[test]
    fn chances_sum_to_one_even_with_mates_and_guesses_of_nothing() {
        let mating = Candidate {
            legal: any_move(),
            prior: 0.0,
            suspicion: 0.1,
            score: Score::new(Mate(1)),
            by_depth: Vec::new(),
        };
        let found = chances(
            &Chess::new(),
            &[mating, candidate(0.0, Cp(9000), Mate(-2))],
            &CLUB,
            Prior::Maia,
        );
        assert!((found[0] + found[1] - 1.0).abs() < 1e-12 && found[0] > found[1]);
        assert!(chances(&Chess::new(), &[], &CLUB, Prior::Own).is_empty());
    }
}
