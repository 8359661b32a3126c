//! The chance of each move, once the engine's scores have corrected a human model's guess.
//!
//! `scripts/train-risk` fits the weights.

use shakmaty::{Chess, Move, Position};

use super::{
    candidate::{Candidate, best_of},
    odds::{logistic, logit, softmax, weighed},
    player::Player,
    prior,
};
use crate::chess::score::Eval;

const OWN_WEIGHTS: &[f64] = &include!("correction_own.in");
/// Of the first terms only.
const MAIA_WEIGHTS: &[f64] = &include!("correction_maia.in");
/// Most training games were kept for being long, or worth analysing, so they lack the quick mates.
const LAST_EARLY_MOVE: u32 = 7;
const FULL_BOARD: usize = 26;
/// The term that makes up for them, and so holds in popular openings too.
const QUICK_MATE_TERM: usize = 5;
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
    let weights = match prior {
        Prior::Own => OWN_WEIGHTS,
        Prior::Maia => MAIA_WEIGHTS,
    };
    let each = terms(position, candidates, player, prior).into_iter();
    softmax(each.map(|terms| weighed(&terms, weights)))
}

/// What the weights weigh, for each candidate.
pub(crate) fn terms(
    position: &Chess,
    candidates: &[Candidate],
    player: &Player,
    prior: Prior,
) -> Vec<Vec<f64>> {
    // Where the guess is how often each move was really played, it needs no correction.
    let trust = match prior {
        Prior::Own => prior::trust_in_opening(position),
        Prior::Maia => 0.0,
    };
    let (skill, leisure) = (player.skill(), player.leisure());
    let best = best_of(candidates);
    let lead = (best / CENTIPAWNS_PER_LOGIT).tanh();
    let losses = felt_losses(candidates, Candidate::centipawns);
    let [at_1, at_2, at_3, at_5] =
        [1, 2, 3, 5].map(|depth| felt_losses(candidates, |one| one.centipawns_at(depth)));
    let runner_up = second_least(&losses);

    let of_one = |(place, one): (usize, &Candidate)| {
        let guess = one.prior.max(LEAST_GUESS).ln();
        let (loss, glance) = (losses[place], at_1[place]);
        let is_best = f64::from(one.centipawns() == best);
        let suspicion = logit(one.suspicion) / 2.0;
        let [early_favour, late_favour] = one.favour();
        let [captures, forces, takes_it, takes_another, reply_checks] = looks(position, one);
        let mate = |moves| f64::from(one.score.eval() == Eval::Mate(moves));
        let mut terms = vec![
            guess,
            loss,
            glance,
            loss * skill,
            loss * leisure,
            0.0,
            // How the move looked on the way, and how the engine's mind changed.
            at_2[place],
            at_3[place],
            at_5[place],
            glance * skill,
            early_favour,
            late_favour,
            // The shape of the loss, which in a decided game shows only in pawns.
            loss * loss / 2.0,
            ((best - one.centipawns()) / 50.0).ln_1p(),
            loss * lead,
            is_best,
            is_best * runner_up,
            // What the first stage already knew.
            guess * guess / 10.0,
            guess * loss / 4.0,
            suspicion,
            suspicion * loss,
            // Some points and refutations are easier to see than others.
            loss * captures,
            loss * forces,
            loss * takes_it,
            loss * takes_another,
            loss * reply_checks,
            is_best * captures.max(forces),
            mate(1),
            mate(2),
            mate(-1),
        ];
        terms.iter_mut().for_each(|term| *term *= 1.0 - trust);
        terms[QUICK_MATE_TERM] = f64::from(is_quick_mate(position, one));
        terms.push(trust * guess);
        terms
    };
    candidates.iter().enumerate().map(of_one).collect()
}

/// Whether the move captures, whether it checks, whether the reply takes the piece that moved,
/// whether it takes another, and whether it checks.
fn looks(position: &Chess, one: &Candidate) -> [f64; 5] {
    let mut after = position.clone();
    after.play_unchecked(one.legal);
    let checks = after.is_check();
    let taken_on = one.reply.filter(|reply| reply.is_capture()).map(Move::to);
    let reply_checks = one.reply.is_some_and(|reply| {
        after.play_unchecked(reply);
        after.is_check()
    });
    [
        one.legal.is_capture(),
        checks,
        taken_on == Some(one.legal.to()),
        taken_on.is_some_and(|square| square != one.legal.to()),
        reply_checks,
    ]
    .map(f64::from)
}

fn is_quick_mate(position: &Chess, candidate: &Candidate) -> bool {
    // A FEN without its counters starts at move 1, however late it is.
    let is_early = position.fullmoves().get() <= LAST_EARLY_MOVE
        && position.board().occupied().count() >= FULL_BOARD;
    is_early && candidate.score.eval() == Eval::Mate(1)
}

/// Each candidate's loss in winning chance against the best of them, on a logarithmic scale.
fn felt_losses(candidates: &[Candidate], centipawns: impl Fn(&Candidate) -> f64) -> Vec<f64> {
    let winning_chance = |one| logistic(centipawns(one) / CENTIPAWNS_PER_LOGIT);
    let winning: Vec<f64> = candidates.iter().map(winning_chance).collect();
    let best = winning.iter().copied().fold(0.0, f64::max);
    winning
        .iter()
        .map(|chance| ((best - chance) / NOTICED_LOSS).ln_1p())
        .collect()
}

fn second_least(losses: &[f64]) -> f64 {
    let mut sorted = losses.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(1).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::score::{
        Eval::{Cp, Mate},
        Score,
    };

    const CLUB: Player = Player {
        rating: 1600,
        given: None,
        opponent_lead: 0,
        base_seconds: 600,
        increment_seconds: 0,
    };

    /// No training game reached it.
    fn position() -> Chess {
        let state = crate::Line::parse("a3 a6 h3 h6 Ra2 Ra7").unwrap().end();
        state.position().clone()
    }

    fn candidate(prior: f64, at_a_glance: Eval, in_the_end: Eval) -> Candidate {
        let score = Score::new(in_the_end);
        Candidate {
            legal: position().legal_moves()[0],
            prior,
            suspicion: 0.1,
            score,
            by_depth: vec![(1, Score::new(at_a_glance)), (8, score)],
            reply: None,
            preferred: Vec::new(),
        }
    }

    #[test]
    fn every_term_has_a_weight() {
        let moves = [candidate(1.0, Cp(0), Cp(0))];
        let terms = terms(&position(), &moves, &CLUB, Prior::Own);
        assert_eq!(terms[0].len(), OWN_WEIGHTS.len());
    }

    /// The chance of a move that loses three pawns, against a sound one that is guessed as often.
    fn chance_of_mistake(at_a_glance: Eval, player: Player, prior: Prior) -> f64 {
        let moves = [
            candidate(0.5, at_a_glance, Cp(-300)),
            candidate(0.5, Cp(0), Cp(0)),
        ];
        chances(&position(), &moves, &player, prior)[0]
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
            by_depth: Vec::new(),
            ..candidate(0.0, Mate(1), Mate(1))
        };
        let found = chances(
            &position(),
            &[mating, candidate(0.0, Cp(9000), Mate(-2))],
            &CLUB,
            Prior::Maia,
        );
        assert!((found[0] + found[1] - 1.0).abs() < 1e-12 && found[0] > found[1]);
        assert!(chances(&position(), &[], &CLUB, Prior::Own).is_empty());
    }
}
