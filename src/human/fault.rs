//! The chance that a move, if it is played, proves bad in a deep search.
//!
//! A move near the threshold may lie on its other side, and a shallow search misses some
//! refutations altogether. `scripts/train-risk` fits the weights to Lichess's evaluations, under
//! several thresholds on both scales.

use shakmaty::{Chess, Position};

use super::{
    candidate::{Candidate, best_of},
    network::known_skill,
    odds::{logistic, logit, weighed},
    player::Player,
    prior,
};
use crate::{
    chess::score::{CLAMP_CENTIPAWNS, Eval},
    metric::classify::Scale,
};

const WEIGHTS: &[f64] = &include!("fault.in");
const UNSCORED_WEIGHTS: &[f64] = &include!("unscored_fault.in");
/// How often a move too unlikely to be scored is played, as a share of its first guess.
pub(crate) const UNSCORED_SHARE: f64 = include!("unscored_share.in")[0];

/// A shallow search of every move finds fewer of the likely ones bad than one of those alone, to
/// which most weights are fitted. This makes up for it, at the shallowest depth.
const EVERY_MOVE_SHIFT: f64 = include!("every_move.in")[0];

/// The depths that the weights were fitted on. A deeper search is trusted no more.
const FITTED_DEPTHS: [f64; 2] = [4.0, 15.0];
/// The same for the distance from the best score to the threshold, in the unit of `steadied`.
const FITTED_MARGINS: [f64; 2] = [0.1, 3.0];
/// From this depth on, a score is seldom pawns away from that of a deep search.
const STEADY_DEPTH: f64 = 12.0;
/// Two searches disagree by more where the score is large, in proportion from about here on.
const STEADY_CENTIPAWNS: f64 = 200.0;
/// When a game is lost on the scale of winning chance, no score is low enough to be bad.
const LOWEST_BOUNDARY: f64 = -3000.0;
const LOST_CENTIPAWNS: f64 = -300.0;

/// One player's choice in one position, and what counts as bad there.
pub(crate) struct Situation<'a> {
    pub position: &'a Chess,
    pub player: &'a Player,
    pub candidates: &'a [Candidate],
    /// The score in centipawns at which the present search calls a move bad.
    pub bad_from: f64,
    /// It matters because a deep search may find another best score, and so move the threshold.
    pub scale: Scale,
    /// No shortlist has left moves out.
    pub has_every_move: bool,
}

/// About pawns near 0, and less further out, so that a search is as uncertain everywhere.
fn steadied(centipawns: f64) -> f64 {
    (centipawns.max(LOWEST_BOUNDARY) / STEADY_CENTIPAWNS).asinh() * STEADY_CENTIPAWNS / 100.0
}

fn fitted_depth(one: &Candidate) -> f64 {
    let [shallowest, deepest] = FITTED_DEPTHS;
    let depth = one
        .by_depth
        .last()
        .map_or(deepest, |&(depth, _)| depth.into());
    depth.clamp(shallowest, deepest)
}

/// 1 for the shallowest search, and 0 for a steady one.
pub(crate) fn shallowness(one: &Candidate) -> f64 {
    (STEADY_DEPTH - fitted_depth(one)).max(0.0) / (STEADY_DEPTH - FITTED_DEPTHS[0])
}

impl Situation<'_> {
    /// The chance that each candidate is bad.
    pub(crate) fn chances(&self) -> Vec<f64> {
        let shift = f64::from(self.has_every_move) * EVERY_MOVE_SHIFT;
        let chance = |one: &Candidate| match self.logit(one) {
            Some(logit) => logistic(logit + shift * shallowness(one)),
            None => f64::from(one.is_at_most(self.bad_from)),
        };
        self.candidates.iter().map(chance).collect()
    }

    /// Of the chance that a candidate is bad, before any shift. `None` if its class is certain.
    pub(crate) fn logit(&self, one: &Candidate) -> Option<f64> {
        Some(weighed(&self.terms(one)?, WEIGHTS))
    }

    /// The chance that a move without a score is bad, given its first guess and its suspicion.
    pub(crate) fn chance_of_unscored(&self, prior: f64, suspicion: f64) -> f64 {
        let terms = self.unscored_terms(prior, suspicion);
        logistic(weighed(&terms, UNSCORED_WEIGHTS))
    }

    /// What the weights weigh, unless no deeper search could change the move's class.
    pub(crate) fn terms(&self, one: &Candidate) -> Option<Vec<f64>> {
        let best = best_of(self.candidates);
        let is_certain = match one.score.eval() {
            // In a lost game, the best move may be mated too.
            Eval::Mate(moves) => moves > 0 || best > LOST_CENTIPAWNS || best == one.centipawns(),
            Eval::Cp(_) => self.candidates.len() == 1 && self.position.legal_moves().len() == 1,
        };
        if is_certain || one.by_depth.is_empty() {
            return None;
        }
        let shallowness = shallowness(one);
        let depth = (fitted_depth(one) / 8.0).ln();
        let own = steadied(one.centipawns());
        let loss = steadied(best) - own;
        let beyond = steadied(self.bad_from) - own;
        let near = (2.0 * beyond).tanh();
        let suspicion = logit(one.suspicion) / 2.0;
        let glance = (one.centipawns_at(2) + one.centipawns_at(4)) / 2.0;
        let fall = (steadied(glance) - own).tanh();
        let past = beyond.max(0.0).asinh();
        let margin = self.margin(best);
        let mut terms = self.shared_terms(best);
        terms.extend([
            beyond.asinh(),
            past,
            near,
            loss.min(0.3),
            f64::from(loss == 0.0),
            suspicion,
            suspicion * near,
            one.prior.max(0.001).ln() / 2.0,
            fall,
            one.favour()[1],
            depth,
            depth * beyond.asinh(),
            depth * suspicion,
            near * steadied(best).abs() / 2.0,
            near * self.fullness(),
            near * margin,
            suspicion * margin,
            suspicion * f64::from(self.scale == Scale::Win),
            past * steadied(best).abs() / 2.0,
            // A shallow score that has just plunged, for a move that looks sound, is often a spike.
            shallowness * fall,
            shallowness * past * fall,
            shallowness * past * suspicion,
            shallowness * beyond.max(0.0),
        ]);
        Some(terms)
    }

    pub(crate) fn unscored_terms(&self, prior: f64, suspicion: f64) -> Vec<f64> {
        let bad = (self.candidates.iter()).filter(|one| one.is_at_most(self.bad_from));
        let mut terms = self.shared_terms(best_of(self.candidates));
        terms.extend([
            logit(suspicion) / 2.0,
            (prior.max(1e-4) / 0.005).ln() / 2.0,
            // Where the likely moves fail, the others mostly do too.
            bad.count() as f64 / self.candidates.len() as f64,
            (self.candidates.len() as f64 / 8.0).ln(),
        ]);
        terms
    }

    /// Those that are the same for every move.
    fn shared_terms(&self, best: f64) -> Vec<f64> {
        let lead = steadied(best) / 2.0;
        let margin = self.margin(best);
        let limit = f64::from(CLAMP_CENTIPAWNS);
        let is_win = f64::from(self.scale == Scale::Win);
        let haste = self.player.leisure().min(0.0);
        vec![
            1.0,
            margin,
            margin * margin,
            lead,
            lead.abs(),
            lead.abs().min(0.5),
            lead.abs() * margin,
            f64::from(best >= limit),
            f64::from(self.bad_from < -limit),
            is_win,
            is_win * lead,
            is_win * lead.abs(),
            self.fullness(),
            prior::trust_in_opening(self.position),
            // It makes up for how the suspicion follows the rating, and so must stop where that does.
            known_skill(self.player) / 2.0,
            haste,
            haste * haste,
        ]
    }

    /// How far below the best score the threshold lies, on a logarithmic scale.
    fn margin(&self, best: f64) -> f64 {
        let [narrowest, widest] = FITTED_MARGINS;
        let margin = steadied(best) - steadied(self.bad_from);
        margin.clamp(narrowest, widest).ln()
    }

    /// 1 with every man on the board, and 0 with half of them.
    fn fullness(&self) -> f64 {
        self.position.board().occupied().count() as f64 / 16.0 - 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::score::{
            Eval::{Cp, Mate},
            Score,
        },
        human::tests::CLUB,
    };

    fn candidate(eval: Eval, depth: u8) -> Candidate {
        Candidate {
            legal: Chess::new().legal_moves()[0],
            prior: 0.2,
            suspicion: 0.2,
            score: Score::new(eval),
            by_depth: vec![(depth, Score::new(eval))],
            reply: None,
            preferred: Vec::new(),
        }
    }

    /// What is made of a move beside a best one that is level.
    fn ask<T>(eval: Eval, depth: u8, bad_from: f64, question: impl Fn(&Situation) -> T) -> T {
        question(&Situation {
            position: &Chess::new(),
            player: &CLUB,
            candidates: &[candidate(Cp(0), depth), candidate(eval, depth)],
            bad_from,
            scale: Scale::Pawns,
            has_every_move: false,
        })
    }

    fn chance(eval: Eval, depth: u8, bad_from: f64) -> f64 {
        ask(eval, depth, bad_from, |situation| situation.chances()[1])
    }

    #[test]
    fn every_term_has_a_weight() {
        ask(Cp(-50), 8, -120.0, |situation| {
            let terms = situation.terms(&situation.candidates[1]).unwrap();
            assert_eq!(terms.len(), WEIGHTS.len());
            let terms = situation.unscored_terms(0.01, 0.5);
            assert_eq!(terms.len(), UNSCORED_WEIGHTS.len());
        });
    }

    #[test]
    fn a_move_is_likelier_bad_the_more_it_loses_and_the_stricter_the_threshold() {
        for depth in [8, 15, 40] {
            let chances = [-20, -80, -160, -300, -900].map(|one| chance(Cp(one), depth, -120.0));
            assert!(chances.is_sorted(), "{chances:?}");
            assert!(chances[0] < 0.15, "{chances:?}");
            let boundaries = [f64::NEG_INFINITY, -300.0, -120.0, -50.0];
            let chances = boundaries.map(|bad_from| chance(Cp(-150), depth, bad_from));
            assert!(chances.is_sorted(), "{chances:?}");
        }
        assert_eq!(chance(Mate(-2), 8, -120.0), 1.0);
    }

    #[test]
    fn a_deep_search_is_believed_even_of_a_move_that_looks_sound() {
        let [shallow, deep] = [5, 15].map(|depth| chance(Cp(-500), depth, -120.0));
        assert!(shallow < deep && deep > 0.85, "{shallow} and {deep}");
    }

    #[test]
    fn an_unscored_move_is_judged_by_its_looks() {
        let [quiet, suspect] = [0.05, 0.9].map(|suspicion| {
            let question = |situation: &Situation| situation.chance_of_unscored(0.01, suspicion);
            ask(Cp(-20), 8, -120.0, question)
        });
        assert!(quiet < 0.25 && suspect > 0.75, "{quiet} and {suspect}");
    }
}
